//! A scene's draw list, and what it keeps so that the next one needs no new memory.

use std::{cell::RefCell, sync::Arc};

use glam::Vec2;
use greenroom_protocol::{
    Color, Rect,
    draw::{Item, Picture},
};
use hecs::Entity;
use rustc_hash::FxHashMap;

use super::{
    DrawContext,
    entities::gather,
    labels::Labels,
    place::Ancestors,
    ranks::{Rank, Ranks},
    recycling::{recycle, trim},
};
use crate::{looks::ImmediateShape, util::prefetch};

/// An old item is asked for this many before it is painted over.
const LOOK_AHEAD: usize = 16;

/// None of it is state: a picture is the same with or without it.
#[derive(Default)]
pub(crate) struct DrawCache {
    shown: Option<Arc<Picture>>,
    /// The one before, to paint over once the renderer has let go of it.
    spare: Option<Arc<Picture>>,
    ranks: RefCell<Ranks>,
    pub(super) labels: RefCell<Labels>,
    pub(super) ancestors: RefCell<Ancestors>,
}

impl DrawCache {
    /// A picture to [`paint`] over.
    pub(crate) fn begin(&mut self) -> Picture {
        let spare = self.spare.as_mut().and_then(Arc::get_mut);
        let Some(mut picture) = spare.map(std::mem::take) else { return Picture::default() };
        let Picture { order, texture_regions: cuts, hit_regions: regions, .. } = &mut picture;
        recycle(order);
        recycle(cuts);
        recycle(regions);
        picture
    }

    /// A picture that equals the last one keeps its `Arc`, and so is not batched or uploaded again.
    pub(crate) fn show(&mut self, picture: Picture) -> Arc<Picture> {
        self.labels.get_mut().age();
        let unchanged = self.shown.as_ref().filter(|shown| ***shown == picture).cloned();
        if let (Some(shown), 0) = (&unchanged, picture.items.capacity()) {
            return shown.clone();
        }
        let newest = match self.spare.as_mut().and_then(Arc::get_mut) {
            Some(spare) => {
                *spare = picture;
                self.spare.take().unwrap_or_default()
            }
            None => Arc::new(picture),
        };
        if let Some(shown) = unchanged {
            self.spare = Some(newest);
            return shown;
        }
        self.spare = self.shown.replace(newest.clone());
        newest
    }
}

/// Gives a picture the backdrop, and what is on the screen of the entities and extras.
pub(crate) fn paint(
    cx: &DrawContext<'_>,
    backdrop: Option<Color>,
    extras: &[ImmediateShape],
    picture: &mut Picture,
) {
    let Picture { items, order, texture_regions: cuts, .. } = picture;
    let ranks = &mut *cx.draw_cache.ranks.borrow_mut();
    ranks.clear();
    if let Some(color) = backdrop {
        let screen = cx.camera.screen();
        // Past the edges, so that no soft rim shows at any window size.
        let everywhere = Rect::around(screen.center(), screen.size() * 2.0);
        add(items, ranks, Rank::BACKDROP, Item::filling(everywhere, color));
    }
    gather(
        cx,
        extras,
        |_| true,
        Some(view(cx)),
        cuts,
        #[inline(always)]
        |_, rank, item| add(items, ranks, rank, item),
    );
    items.truncate(ranks.len());
    trim(items);
    ranks.sort(order);
}

/// Over an old item, since dropping those first would be one more pass over their memory.
#[inline(always)]
fn add(items: &mut Vec<Item>, ranks: &mut Ranks, rank: Rank, item: Item) {
    if item.color.a > 0.0 {
        items.get(ranks.len() + LOOK_AHEAD).into_iter().for_each(prefetch);
        match items.get_mut(ranks.len()) {
            Some(old) => *old = item,
            None => items.push(item),
        }
        ranks.push(rank);
    }
}

/// Of the `wanted` entities that are drawn at this point of the screen, the one in front.
pub(crate) fn topmost(
    cx: &DrawContext<'_>,
    point: Vec2,
    wanted: impl Fn(Entity) -> bool,
) -> Option<Entity> {
    let mut top = None;
    gather(cx, &[], wanted, Some(view(cx)), &mut Vec::new(), |entity, rank, item| {
        if Some((rank, entity)) > top && item.covers(point) {
            top = Some((rank, entity));
        }
    });
    top?.1
}

/// The bounds in screen pixels of all that each `wanted` entity draws, on the screen or off it.
pub(crate) fn extents(
    cx: &DrawContext<'_>,
    wanted: impl Fn(Entity) -> bool,
) -> FxHashMap<Entity, Rect> {
    let mut extents = FxHashMap::<_, Rect>::default();
    gather(cx, &[], wanted, None, &mut Vec::new(), |entity, _, item| {
        let (Some(entity), new) = (entity, item.bounds()) else { return };
        let all = extents.entry(entity).or_insert(new);
        *all = Rect::enclosing([all.min, all.max, new.min, new.max]);
    });
    extents
}

/// Soft edges reach a little past a figure.
fn view(cx: &DrawContext<'_>) -> Rect {
    let screen = cx.camera.screen();
    Rect::around(screen.center(), screen.size() + 4.0)
}
