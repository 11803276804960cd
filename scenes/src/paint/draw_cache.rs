//! What a scene keeps from one picture to the next, to save allocations and work.

use std::{
    cell::{Cell, RefCell},
    sync::{Arc, Mutex},
};

use greenroom_protocol::draw::{HitRegion, Item, Picture};
use hecs::Entity;

use super::{
    lights::OutlineCache,
    placement::AncestorCache,
    recycling::recycle,
    sorting::{SortKey, SortKeys},
};
use crate::{text::TextCache, util::prefetch};

/// None of this is game state: a picture is the same with an empty cache.
#[derive(Default)]
pub(crate) struct DrawCache {
    shown: Option<Arc<Picture>>,
    /// The picture before `shown`. Its memory is reused once the renderer has dropped it.
    spare: Option<Arc<Picture>>,
    pub(super) sort_keys: RefCell<SortKeys>,
    pub(super) texts: RefCell<TextCache>,
    pub(super) ancestors: RefCell<AncestorCache>,
    pub(super) styles: RefCell<StyleLists>,
    pub(super) outlines: RefCell<OutlineCache>,
    /// Empty lists for helper threads to paint into.
    spare_batches: Mutex<Vec<PaintedBatch>>,
    has_used_batches: Cell<bool>,
}

/// The items of one batch that a helper has painted. Its memory is kept between frames.
#[derive(Default)]
pub(super) struct PaintedBatch {
    /// Those past the end of `keys` are left from an earlier batch.
    pub(super) items: Vec<Item>,
    pub(super) keys: Vec<(Option<Entity>, SortKey)>,
}

/// The long lists of a `StyleTable`.
#[derive(Default)]
pub(super) struct StyleLists {
    /// The index of each entity's components, by its id.
    pub(super) of_entities: Vec<u32>,
    /// The index of each item's style.
    pub(super) of_items: Vec<u32>,
}

impl DrawCache {
    pub(crate) fn prefetch(&self) {
        self.shown.iter().for_each(|picture| prefetch::<Picture>(picture));
    }

    pub(super) fn spare_batches(&self) -> &Mutex<Vec<PaintedBatch>> {
        self.has_used_batches.set(true);
        &self.spare_batches
    }

    /// Returns an empty list for hit regions, which reuses the spare picture's memory if it can.
    pub(crate) fn take_hit_region_list(&mut self) -> Vec<HitRegion> {
        let Some(spare) = self.spare.as_mut().and_then(Arc::get_mut) else { return Vec::new() };
        recycle(&mut spare.hit_regions);
        std::mem::take(&mut spare.hit_regions)
    }

    /// Returns a picture to paint into. It may still hold an earlier frame's items, which painting
    /// overwrites.
    pub(crate) fn begin(&mut self) -> Picture {
        let spare = self.spare.as_mut().and_then(Arc::get_mut);
        let Some(mut picture) = spare.map(std::mem::take) else { return Picture::default() };
        recycle(&mut picture.order);
        picture.below.clear();
        picture.clips.clear();
        picture.shading = None;
        recycle(&mut picture.texture_regions);
        picture
    }

    /// Makes the picture shareable. One that equals the last keeps the same `Arc`, so that the
    /// renderer does not batch or upload it again.
    pub(crate) fn finish(&mut self, picture: Picture) -> Arc<Picture> {
        self.texts.get_mut().evict_unused();
        if !self.has_used_batches.take() {
            self.spare_batches = Mutex::default();
        }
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
