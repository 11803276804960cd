//! Fills a picture with a scene's entities, and sorts them.

use std::{mem::ManuallyDrop, sync::Arc};

use glam::Vec2;
use greenroom_protocol::{
    Color, Rect,
    draw::{Item, Picture, Shading},
};
use hecs::Entity;

use super::{
    context::{DrawContext, SNAP_BIAS},
    entities::for_each_item,
    lights::lighting,
    overwrite::overwrite,
    painter::ItemSink,
    passes::All,
    recycling::trim,
    sorting::{SortKey, SortKeys},
    styles::{StyleTable, may_have_styles},
};
use crate::{
    looks::{ImmediateShape, Material},
    world::World,
};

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
    let Picture { items, order, texture_regions, shading, .. } = picture;
    let sort_keys = &mut *cx.draw_cache.sort_keys.borrow_mut();
    sort_keys.clear();
    let backdrop = backdrop.map(|color| {
        let screen = cx.camera.screen();
        // The backdrop reaches past the screen, so that its anti-aliased edge never shows.
        Item::filling(Rect::around(screen.center(), screen.size() * 2.0), color)
    });
    let lighting = if space == Space::Screen { None } else { lighting(cx) };
    let lists = &mut *cx.draw_cache.styles.borrow_mut();
    let mut styles = (lighting.is_some() || may_have_styles(cx.world))
        .then(|| StyleTable::new(cx, lists, lighting.is_some()));
    let (steady, cull_rect) = (cx.pixel_scale.zip(cx.camera.locked_on()), Some(cx.cull_rect()));

    if space == Space::Both && steady.is_none() && styles.is_none() {
        // The usual case has a loop of its own, with no test for each item.
        backdrop.into_iter().for_each(|item| add(items, sort_keys, SortKey::BACKDROP, item));
        for_each_item(
            cx,
            immediate_shapes,
            All,
            cull_rect,
            texture_regions,
            #[inline(always)]
            |_, key, item| add(items, sort_keys, key, item),
        );
    } else {
        let unsnap = steady.map(|(scale, entity)| {
            let snapped_by =
                cx.world_to_screen().translation - cx.camera.world_to_screen().translation;
            (entity, SNAP_BIAS / scale - snapped_by)
        });
        let (world, styles) = (cx.world, styles.as_mut());
        let mut sink = GeneralSink { items, sort_keys, world, space, unsnap, styles };
        backdrop.into_iter().for_each(|item| sink.add(None, SortKey::BACKDROP, item));
        for_each_item(cx, immediate_shapes, All, cull_rect, texture_regions, sink);
    }
    items.truncate(sort_keys.len());
    trim(items);
    sort_keys.sort(order);
    *shading =
        styles.map(|it| Box::new(Shading { lighting: lighting.map(Arc::new), ..it.finish(order) }));
}

/// Takes the items of a picture that has styles, a snapped camera, or only one space.
struct GeneralSink<'a, 'b> {
    items: &'b mut Vec<Item>,
    sort_keys: &'b mut SortKeys,
    world: &'a World,
    space: Space,
    /// Snapping would make the entity that the camera is locked on tremble, so that entity is moved
    /// back by this much.
    unsnap: Option<(Entity, Vec2)>,
    styles: Option<&'b mut StyleTable<'a>>,
}

impl<'a> ItemSink<'a> for GeneralSink<'a, '_> {
    #[inline(always)]
    fn add(&mut self, entity: Option<Entity>, key: SortKey, mut item: Item) {
        let is_on_screen = key.is_on_screen();
        if self.space == if is_on_screen { Space::World } else { Space::Screen } {
            return;
        }
        if let Some(((steady, by), entity)) = self.unsnap.zip(entity).filter(|_| !is_on_screen)
            && (entity == steady
                || self.world.has_hierarchy()
                    && self.world.self_and_ancestors(entity).any(|it| it == steady))
        {
            item.transform.translation += by;
        }
        let count = self.sort_keys.len();
        add(self.items, self.sort_keys, key, item);
        if let Some(styles) = self.styles.as_mut().filter(|_| self.sort_keys.len() > count) {
            styles.add_item(entity, is_on_screen);
        }
    }

    fn set_layer(&mut self, layer: Option<(Entity, &'a Material)>) {
        self.styles.iter_mut().for_each(|styles| styles.set_layer(layer));
    }
}

#[inline(always)]
fn add(items: &mut Vec<Item>, sort_keys: &mut SortKeys, key: SortKey, item: Item) {
    let item = ManuallyDrop::new(item);
    if item.color.a > 0.0 {
        overwrite(items, sort_keys.len(), item);
        sort_keys.push(key);
    } else {
        drop(ManuallyDrop::into_inner(item));
    }
}
