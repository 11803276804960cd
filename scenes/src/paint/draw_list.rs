//! Fills a picture with a scene's entities, and sorts them.

use greenroom_protocol::{
    Color, Rect,
    draw::{Item, Picture},
};

use super::{
    context::DrawContext,
    entities::for_each_item,
    recycling::trim,
    sorting::{SortKey, SortKeys},
};
use crate::{looks::ImmediateShape, util::prefetch};

/// An old item is prefetched this many items before it is overwritten.
const PREFETCH_DISTANCE: usize = 16;

/// Fills a picture with the backdrop, and with the entities and immediate shapes that are on the
/// screen.
pub(crate) fn paint_world(
    cx: &DrawContext<'_>,
    backdrop: Option<Color>,
    immediate_shapes: &[ImmediateShape],
    picture: &mut Picture,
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
        |_, key, item| add(items, sort_keys, key, item),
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
