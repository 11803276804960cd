//! Painting sprites, tiles and particles. An error follows an entity's name.

use glam::{Affine2, Vec2};
use greenroom_protocol::{
    Color, Rect,
    draw::{Figure, Paint},
};
use hecs::Entity;

use super::{
    cuts::Cuts,
    entities::{Painter, Sink},
    place::{Looks, Placement, Placer},
};
use crate::looks::{Animation, Emitter, Pivot, Sprite, TileGrid};
use crate::world::Transform;

impl<'a, S: Sink> Painter<'a, S> {
    pub(super) fn textured(
        &mut self,
        placer: &mut Placer<'_>,
        cuts: &mut Cuts<'a>,
        wanted: impl Fn(Entity) -> bool,
    ) {
        let world = self.cx.world;
        let report = |entity, outcome: Result<(), String>| {
            outcome.unwrap_or_else(|problem| world.report(entity, &problem));
        };
        for (entity, (grid, looks)) in world.iter::<(&TileGrid, Looks)>() {
            if wanted(entity) {
                report(entity, self.tiles(entity, placer.place(entity, looks), grid, cuts));
            }
        }
        self.sprites(placer, cuts, &wanted);
        for (entity, (emitter, looks)) in world.iter::<(&Emitter, Looks)>() {
            if wanted(entity) {
                report(entity, self.particles(entity, placer.place(entity, looks), emitter, cuts));
            }
        }
    }

    /// On its own, so that the hottest loop has the registers to itself.
    #[inline(never)]
    fn sprites(
        &mut self,
        placer: &mut Placer<'_>,
        cuts: &mut Cuts<'a>,
        wanted: impl Fn(Entity) -> bool,
    ) {
        let world = self.cx.world;
        let sprites = world.iter::<(&Sprite, Option<&Animation>, Option<&Pivot>, Looks)>();
        for (entity, (sprite, animation, pivot, looks)) in sprites {
            if wanted(entity) {
                let cell = animation.map_or(sprite.cell, Animation::cell);
                match figure(cuts, sprite, cell) {
                    Ok(Some(it)) => {
                        self.sprite(entity, placer.place(entity, looks), pivot, sprite, it)
                    }
                    Ok(None) => {}
                    Err(problem) => world.report(entity, &problem),
                }
            }
        }
    }

    #[inline(always)]
    fn sprite(
        &mut self,
        entity: Entity,
        placement: Placement,
        pivot: Option<&Pivot>,
        sprite: &Sprite,
        (cut, size): (usize, Vec2),
    ) {
        let at = if pivot.is_none() && !(placement.hidden || placement.on_screen) {
            // The usual case. `add` checks the numbers.
            Some(self.camera * placement.transform.affine())
        } else {
            let origin = size * (pivot.unwrap_or(&Pivot::CENTER).0 - 0.5);
            self.to_screen(Some(entity), placement, origin)
        };
        if let Some(at) = at {
            let figure = Figure::Sprite { region: cut, size };
            self.add(Some(entity), placement, sprite.mirrored(at), sprite.color, figure);
        }
    }

    fn tiles(
        &mut self,
        id: Entity,
        placement: Placement,
        grid: &'a TileGrid,
        cuts: &mut Cuts<'a>,
    ) -> Result<(), String> {
        let tile_size = grid.layout.tile_size;
        if self.cx.physics.is_rejected(id) {
            return Ok(());
        } else if !(tile_size.is_finite() && tile_size.min_element() > 0.0) {
            return Err(format!("has tiles of size {tile_size}. Give a finite size above 0."));
        } else if let Some((problem, remedy)) = grid.layout.problem() {
            return Err(format!("{problem}. {remedy}."));
        }
        let Some(at) = self.to_screen(Some(id), placement, Vec2::ZERO) else { return Ok(()) };
        let Some(view) = self.view else {
            let (bounds, color) = (grid.bounds(), grid.sheet.color);
            let whole = Figure::Rect { size: bounds.size(), radius: 0.0, paint: Paint::FILL };
            let at = at * Affine2::from_translation(bounds.center());
            self.add(Some(id), placement, at, color, whole);
            return Ok(());
        };
        if self.cx.assets.bitmap(&grid.sheet.texture).is_none() || !at.inverse().is_finite() {
            return Ok(());
        }
        let (seen, (_, rows)) = (moved(view, at.inverse()), grid.dimensions());
        let ((left, top), (right, bottom)) = (grid.cell_at(seen.min), grid.cell_at(seen.max));
        let mut outcome = Ok(());
        for row in top.max(0)..=bottom.min(rows - 1) {
            let columns = grid.layout.columns_in_use(row);
            for cell in (left.max(0)..=right.min(columns - 1)).map(|column| (column, row)) {
                let Some(shown) = grid.layout.tile(cell).and_then(|it| it.cell) else { continue };
                let at = at * Affine2::from_translation(grid.cell_center(cell));
                match cuts.find(&grid.sheet, shown) {
                    Ok(Some((cut, _))) => {
                        let figure = Figure::Sprite { region: cut, size: tile_size };
                        self.add(Some(id), placement, at, grid.sheet.color, figure);
                    }
                    Ok(None) => {}
                    Err(problem) => outcome = Err(problem),
                }
            }
        }
        outcome
    }

    fn particles(
        &mut self,
        id: Entity,
        own: Placement,
        emitter: &'a Emitter,
        cuts: &mut Cuts<'a>,
    ) -> Result<(), String> {
        emitter.problem().map_or(Ok(()), Err)?;
        let dot = Figure::Rect { size: Vec2::ONE, radius: 0.5, paint: Paint::FILL };
        let (figure, mirror, tint) = match &emitter.sprite {
            Some(sprite) => {
                let found = figure(cuts, sprite, sprite.cell)?;
                let figure = found.map(|(cut, size)| Figure::Sprite { region: cut, size });
                (figure, sprite.mirrored(Affine2::IDENTITY), sprite.color)
            }
            None => (Some(dot), Affine2::IDENTITY, Color::WHITE),
        };
        let Some(figure) = figure.filter(|it| it.bounds().size().x > 0.0) else { return Ok(()) };
        if self.to_screen(Some(id), own, Vec2::ZERO).is_none() {
            return Ok(());
        }
        let space = if own.on_screen { Affine2::IDENTITY } else { self.camera };
        let own_width = figure.bounds().size().x;
        for (pos, width, Color { r, g, b, a }) in emitter.particles_to_draw() {
            let at = space * Transform::from(pos).scaled(width / own_width).affine() * mirror;
            let color = Color { r: r * tint.r, g: g * tint.g, b: b * tint.b, a: a * tint.a };
            self.add(Some(id), own, at, color, figure.clone());
        }
        Ok(())
    }
}

/// The cut and the size of one of a sprite's cells. None while its texture loads.
#[inline(always)]
fn figure<'a>(
    cuts: &mut Cuts<'a>,
    sprite: &'a Sprite,
    cell: u32,
) -> Result<Option<(usize, Vec2)>, String> {
    let Some((cut, whole)) = cuts.find(sprite, cell)? else { return Ok(None) };
    let Some(size) = sprite.known_size() else { return Ok(Some((cut, whole))) };
    if size.cmpge(Vec2::ZERO).all() && size.cmple(Vec2::MAX).all() {
        Ok(Some((cut, size)))
    } else {
        Err(bad_size(size))
    }
}

#[cold]
fn bad_size(size: Vec2) -> String {
    format!("has a sprite of size {size}. Give finite numbers, 0 or more.")
}

/// The smallest upright rectangle that holds this one after the transform.
#[inline(always)]
pub(super) fn moved(rect: Rect, by: Affine2) -> Rect {
    let size = rect.size().abs();
    let size = by.matrix2.x_axis.abs() * size.x + by.matrix2.y_axis.abs() * size.y;
    Rect::around(by.transform_point2(rect.center()), size)
}
