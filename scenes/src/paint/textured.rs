//! Paints sprites, tile grids and particles. Each error here is worded to follow an entity's name.

use glam::{Affine2, Vec2};
use greenroom_protocol::{
    Color,
    draw::{Figure, Paint},
};
use hecs::Entity;

use super::{
    painter::{ItemSink, Painter, transformed_bounds},
    passes::{Sprites, Wanted, region_and_size},
    placement::{Placement, PlacementQuery, Placer},
    texture_regions::RegionTable,
};
use crate::looks::{Emitter, TileGrid};
use crate::world::Transform;

impl<'a, S: ItemSink<'a>> Painter<'a, S> {
    pub(super) fn textured(
        &mut self,
        placer: &mut Placer<'_>,
        regions: &mut RegionTable<'a, '_>,
        wanted: &impl Wanted,
    ) {
        let world = self.cx.world;
        let report = |entity, outcome: Result<(), String>| {
            outcome.unwrap_or_else(|problem| world.report(entity, &problem));
        };
        for (entity, (grid, row)) in world.iter::<(&TileGrid, PlacementQuery)>() {
            if wanted.contains(entity) {
                report(entity, self.tiles(entity, placer.place(entity, row), grid, regions));
            }
        }
        self.paint_all::<Sprites, _>(placer, regions, wanted);
        for (entity, (emitter, row)) in world.iter::<(&Emitter, PlacementQuery)>() {
            if wanted.contains(entity) {
                report(entity, self.particles(entity, placer.place(entity, row), emitter, regions));
            }
        }
    }

    fn tiles(
        &mut self,
        id: Entity,
        placement: Placement,
        grid: &'a TileGrid,
        regions: &mut RegionTable<'a, '_>,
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
        let Some(cull_rect) = self.cull_rect else {
            let (bounds, color) = (grid.bounds(), grid.sheet.color);
            let whole = Figure::Rect { size: bounds.size(), radius: 0.0, paint: Paint::FILL };
            let at = at * Affine2::from_translation(bounds.center());
            self.add(Some(id), placement, at, color, whole);
            return Ok(());
        };
        if self.cx.assets.bitmap(&grid.sheet.texture).is_none() || !at.inverse().is_finite() {
            return Ok(());
        }
        let (visible, (_, rows)) = (transformed_bounds(cull_rect, at.inverse()), grid.dimensions());
        let ((left, top), (right, bottom)) = (grid.cell_at(visible.min), grid.cell_at(visible.max));
        let mut outcome = Ok(());
        for row in top.max(0)..=bottom.min(rows - 1) {
            let columns = grid.layout.columns_in_use(row);
            for cell in (left.max(0)..=right.min(columns - 1)).map(|column| (column, row)) {
                let Some(shown) = grid.layout.tile(cell).and_then(|it| it.cell) else { continue };
                let at = at * Affine2::from_translation(grid.cell_center(cell));
                match regions.find(&grid.sheet, shown) {
                    Ok(Some((region, _))) => {
                        let figure = Figure::Sprite { region, size: tile_size };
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
        placement: Placement,
        emitter: &'a Emitter,
        regions: &mut RegionTable<'a, '_>,
    ) -> Result<(), String> {
        emitter.problem().map_or(Ok(()), Err)?;
        let dot = Figure::Rect { size: Vec2::ONE, radius: 0.5, paint: Paint::FILL };
        let (figure, mirror, tint) = match &emitter.sprite {
            Some(sprite) => {
                let found = region_and_size(regions, sprite, sprite.cell)?;
                let figure = found.map(|(region, size)| Figure::Sprite { region, size });
                (figure, sprite.mirrored(Affine2::IDENTITY), sprite.color)
            }
            None => (Some(dot), Affine2::IDENTITY, Color::WHITE),
        };
        let Some(figure) = figure.filter(|it| it.bounds().size().x > 0.0) else { return Ok(()) };
        if self.to_screen(Some(id), placement, Vec2::ZERO).is_none() {
            return Ok(());
        }
        let space = if placement.on_screen { Affine2::IDENTITY } else { self.camera };
        let own_width = figure.bounds().size().x;
        for (pos, width, Color { r, g, b, a }) in emitter.particles_to_draw() {
            let at = space * Transform::from(pos).scaled(width / own_width).affine() * mirror;
            let color = Color { r: r * tint.r, g: g * tint.g, b: b * tint.b, a: a * tint.a };
            self.add(Some(id), placement, at, color, figure.clone());
        }
        Ok(())
    }
}
