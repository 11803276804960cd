//! Fills a picture with a scene's entities, and sorts them.

use greenroom_protocol::{
    Color, Rect,
    draw::{Item, Picture},
};
use hecs::Entity;

use super::{
    context::{DrawContext, SNAP_BIAS},
    entities::for_each_item,
    recycling::trim,
    sorting::{SortKey, SortKeys},
};
use crate::{looks::ImmediateShape, util::prefetch};

/// An old item is prefetched this many items before it is overwritten.
const PREFETCH_DISTANCE: usize = 16;

/// Which of a scene's entities and immediate shapes go into a picture.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Space {
    Both,
    World,
    Screen,
}

/// Fills a picture with the backdrop, and with the entities and immediate shapes that the camera
/// shows.
pub(crate) fn paint_world(
    cx: &DrawContext<'_>,
    space: Space,
    backdrop: Option<Color>,
    immediate_shapes: &[ImmediateShape],
    picture: &mut Picture,
) {
    let steady = cx.pixel_scale.zip(cx.camera.locked_on());
    if space == Space::Both && steady.is_none() {
        // The usual case has a loop of its own, with no test for each item.
        return paint_with(cx, backdrop, immediate_shapes, picture, |_, _, _| true);
    }
    // Snapping would make the entity that the camera is locked on tremble, so it is undone there.
    let unsnap = steady.map(|(scale, entity)| {
        let snapped_by = cx.world_to_screen().translation - cx.camera.world_to_screen().translation;
        (entity, SNAP_BIAS / scale - snapped_by)
    });
    paint_with(cx, backdrop, immediate_shapes, picture, |entity, key, item| {
        if key.is_on_screen() {
            return space != Space::World;
        }
        if let Some(((steady, by), entity)) = unsnap.zip(entity)
            && (entity == steady
                || cx.world.has_hierarchy()
                    && cx.world.self_and_ancestors(entity).any(|it| it == steady))
        {
            item.transform.translation += by;
        }
        space != Space::Screen
    });
}

/// `adjust` may change each item, and returns whether to keep it.
fn paint_with(
    cx: &DrawContext<'_>,
    backdrop: Option<Color>,
    immediate_shapes: &[ImmediateShape],
    picture: &mut Picture,
    adjust: impl Fn(Option<Entity>, SortKey, &mut Item) -> bool,
) {
    let Picture { items, order, texture_regions, .. } = picture;
    let sort_keys = &mut *cx.draw_cache.sort_keys.borrow_mut();
    sort_keys.clear();
    if let Some(color) = backdrop {
        let screen = cx.camera.screen();
        // The backdrop reaches past the screen, so that its anti-aliased edge never shows.
        let everywhere = Rect::around(screen.center(), screen.size() * 2.0);
        add(items, sort_keys, SortKey::BACKDROP, Item::filling(everywhere, color));
    }
    for_each_item(
        cx,
        immediate_shapes,
        |_| true,
        Some(cx.cull_rect()),
        texture_regions,
        #[inline(always)]
        |entity, key, mut item| {
            if adjust(entity, key, &mut item) {
                add(items, sort_keys, key, item)
            }
        },
    );
    items.truncate(sort_keys.len());
    trim(items);
    sort_keys.sort(order);
}

/// Adds an item by overwriting an old one. Clearing the list first would be one more pass over its
/// memory.
#[inline(always)]
fn add(items: &mut Vec<Item>, sort_keys: &mut SortKeys, key: SortKey, item: Item) {
    if item.color.a > 0.0 {
        items.get(sort_keys.len() + PREFETCH_DISTANCE).into_iter().for_each(prefetch);
        match items.get_mut(sort_keys.len()) {
            Some(old) => *old = item,
            None => items.push(item),
        }
        sort_keys.push(key);
    }
}
