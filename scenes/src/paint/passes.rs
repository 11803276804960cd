//! The loops over shapes and over sprites, which are what a scene has many thousands of. A helper
//! thread can run them too.

use glam::Vec2;
use greenroom_protocol::draw::Figure;
use hecs::{Batch, Entity, Query, QueryShared};

use super::{
    context::PaintContext,
    painter::{ItemSink, Painter},
    placement::{Placement, PlacementQuery, Placer},
    texture_regions::RegionTable,
};
use crate::looks::{Animation, Pivot, Shape, Sprite};

/// Which entities are to be painted.
pub(super) trait Wanted {
    const IS_ALL: bool = false;

    fn contains(&self, entity: Entity) -> bool;
}

pub(super) struct All;

impl Wanted for All {
    const IS_ALL: bool = true;

    #[inline(always)]
    fn contains(&self, _: Entity) -> bool {
        true
    }
}

impl<F: Fn(Entity) -> bool> Wanted for F {
    #[inline(always)]
    fn contains(&self, entity: Entity) -> bool {
        self(entity)
    }
}

/// Paints one kind of entity.
pub(super) trait Pass {
    type Query: Query + QueryShared + 'static;

    fn paint<'a, S: ItemSink<'a>, C: PaintContext<'a>>(
        painter: &mut Painter<'a, S, C>,
        placer: &mut Placer<'_>,
        regions: &mut RegionTable<'a, '_, C>,
        rows: Batch<'a, Self::Query>,
        wanted: &impl Wanted,
    );
}

pub(super) struct Shapes;

impl Pass for Shapes {
    type Query = (Entity, &'static Shape, Option<&'static Pivot>, PlacementQuery<'static>);

    #[inline(never)]
    fn paint<'a, S: ItemSink<'a>, C: PaintContext<'a>>(
        painter: &mut Painter<'a, S, C>,
        placer: &mut Placer<'_>,
        _: &mut RegionTable<'a, '_, C>,
        rows: Batch<'a, Self::Query>,
        wanted: &impl Wanted,
    ) {
        for (entity, shape, pivot, row) in rows {
            if wanted.contains(entity) && !painter.world.is_dying(entity) {
                let origin = pivot.map_or(Vec2::ZERO, |pivot| {
                    let bounds = shape.bounds();
                    bounds.min + bounds.size() * pivot.0
                });
                painter.shape(Some(entity), placer.place(entity, row), origin, shape);
            }
        }
    }
}

pub(super) struct Sprites;

impl Pass for Sprites {
    type Query = (
        Entity,
        &'static Sprite,
        Option<&'static Animation>,
        Option<&'static Pivot>,
        PlacementQuery<'static>,
    );

    /// This is never inlined, so that the hottest loop has the registers to itself.
    #[inline(never)]
    fn paint<'a, S: ItemSink<'a>, C: PaintContext<'a>>(
        painter: &mut Painter<'a, S, C>,
        placer: &mut Placer<'_>,
        regions: &mut RegionTable<'a, '_, C>,
        rows: Batch<'a, Self::Query>,
        wanted: &impl Wanted,
    ) {
        for (entity, sprite, animation, pivot, row) in rows {
            if wanted.contains(entity) && !painter.world.is_dying(entity) {
                let cell = animation.map_or(sprite.cell, Animation::cell);
                match region_and_size(regions, sprite, cell) {
                    Ok(Some(it)) => {
                        painter.sprite(entity, placer.place(entity, row), pivot, sprite, it)
                    }
                    Ok(None) => {}
                    Err(problem) => painter.cx.report(entity, &problem),
                }
            }
        }
    }
}

impl<'a, S: ItemSink<'a>, C: PaintContext<'a>> Painter<'a, S, C> {
    #[inline(always)]
    fn sprite(
        &mut self,
        entity: Entity,
        placement: Placement,
        pivot: Option<&Pivot>,
        sprite: &Sprite,
        (region, size): (usize, Vec2),
    ) {
        let at = if pivot.is_none() && !(placement.hidden || placement.on_screen) {
            // This is the fast path for the usual case. `add` checks that the numbers are finite.
            Some(self.camera * placement.transform.affine())
        } else {
            let origin = size * (pivot.unwrap_or(&Pivot::CENTER).0 - 0.5);
            self.to_screen(Some(entity), placement, origin)
        };
        if let Some(at) = at {
            let figure = Figure::Sprite { region, size };
            self.add(Some(entity), placement, sprite.mirrored(at), sprite.color, figure);
        }
    }
}

/// The region's index and the drawn size of one of a sprite's cells. `None` while its texture
/// loads.
#[inline(always)]
pub(super) fn region_and_size<'a>(
    regions: &mut RegionTable<'a, '_, impl PaintContext<'a>>,
    sprite: &'a Sprite,
    cell: u32,
) -> Result<Option<(usize, Vec2)>, String> {
    let Some((region, whole)) = regions.find(sprite, cell)? else { return Ok(None) };
    let Some(size) = sprite.known_size() else { return Ok(Some((region, whole))) };
    if size.cmpge(Vec2::ZERO).all() && size.cmple(Vec2::MAX).all() {
        Ok(Some((region, size)))
    } else {
        Err(bad_size(size))
    }
}

#[cold]
fn bad_size(size: Vec2) -> String {
    format!("has a sprite of size {size}. Give finite numbers, 0 or more.")
}
