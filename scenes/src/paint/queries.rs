//! Questions about where entities are drawn, for picking, the camera and particles.

use glam::Vec2;
use greenroom_protocol::{Data, Rect, draw::Item};
use hecs::Entity;
use rustc_hash::FxHashMap;

use super::{
    context::DrawContext,
    entities::for_each_item,
    placement::{Placement, PlacementQuery, placement_of},
};
use crate::world::Transform;

/// Where in the world each entity with a `wanted` component is drawn.
pub(crate) fn drawn_transforms<T: Data>(
    cx: &DrawContext<'_>,
    wanted: impl Fn(&T) -> bool,
) -> Vec<(Entity, Transform)> {
    let mut placer = cx.placer();
    let rows =
        cx.world.iter::<(&T, PlacementQuery)>().filter(|(_, (component, _))| wanted(component));
    rows.map(|(entity, (_, row))| (entity, placer.place(entity, row).transform)).collect()
}

/// Where in the world the entity is drawn, or `None` if it is not alive.
pub(crate) fn drawn_position(cx: &DrawContext<'_>, entity: Entity) -> Option<Vec2> {
    placement_of(cx.world, cx.physics, entity).map(|placement| placement.transform.pos)
}

/// Where on the screen the entity is drawn, or `None` if it is not alive.
pub(crate) fn screen_position(cx: &DrawContext<'_>, entity: Entity) -> Option<Vec2> {
    let Placement { transform, on_screen, .. } = placement_of(cx.world, cx.physics, entity)?;
    Some(if on_screen { transform.pos } else { cx.camera.to_screen(transform.pos) })
}

pub(crate) fn is_in_screen_space(cx: &DrawContext<'_>, entity: Entity) -> bool {
    placement_of(cx.world, cx.physics, entity).is_some_and(|placement| placement.on_screen)
}

/// The frontmost of the `wanted` entities that are drawn at this point of the screen.
pub(crate) fn topmost(
    cx: &DrawContext<'_>,
    point: Vec2,
    wanted: impl Fn(Entity) -> bool,
) -> Option<Entity> {
    let mut top = None;
    for_each_item(
        cx,
        &[],
        wanted,
        Some(cx.cull_rect()),
        &mut Vec::new(),
        |entity, key, item: Item| {
            if Some((key, entity)) > top && item.covers(point) {
                top = Some((key, entity));
            }
        },
    );
    top?.1
}

/// The bounds in screen pixels of all that each `wanted` entity draws, on the screen or off it.
pub(crate) fn extents(
    cx: &DrawContext<'_>,
    wanted: impl Fn(Entity) -> bool,
) -> FxHashMap<Entity, Rect> {
    let mut extents = FxHashMap::<_, Rect>::default();
    for_each_item(cx, &[], wanted, None, &mut Vec::new(), |entity, _, item: Item| {
        let (Some(entity), new) = (entity, item.bounds()) else { return };
        let all = extents.entry(entity).or_insert(new);
        *all = Rect::enclosing([all.min, all.max, new.min, new.max]);
    });
    extents
}
