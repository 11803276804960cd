//! Builds a picture's list of texture regions, in which each is looked up and checked only once.

use glam::Vec2;
use greenroom_protocol::draw::{Filter, TextureRegion};
use rustc_hash::FxHashMap;

use super::context::{DrawContext, PaintContext};
use crate::looks::{RegionKey, Sprite};

const RECENT_SLOTS: usize = 256;

/// A region's index in the picture and its size, or `None` while its bitmap loads.
type Lookup = Option<(usize, Vec2)>;

pub(super) struct RegionTable<'a, 'r, C = &'a DrawContext<'a>> {
    cx: C,
    default_filter: Filter,
    regions: &'r mut Vec<TextureRegion>,
    /// Each lookup so far: the last sprite that asked, the cell that it asked for, and the result.
    lookups: Vec<(&'a Sprite, u32, Lookup)>,
    /// A small hash table of indices into `lookups`. It quickly finds sprites whose texture handles
    /// are clones of one another.
    recent: [u16; RECENT_SLOTS],
    /// Indices into `lookups` by the texture's path, for whatever `recent` misses.
    by_key: FxHashMap<RegionKey<'a>, usize>,
}

impl<'a, 'r, C: PaintContext<'a>> RegionTable<'a, 'r, C> {
    pub(super) fn new(cx: C, default_filter: Filter, regions: &'r mut Vec<TextureRegion>) -> Self {
        Self {
            cx,
            default_filter,
            regions,
            lookups: Vec::new(),
            recent: [0; RECENT_SLOTS],
            by_key: FxHashMap::default(),
        }
    }

    /// The picture's list, for adding a region that is already known.
    pub(super) fn list(&mut self) -> &mut Vec<TextureRegion> {
        self.regions
    }

    /// A sprite and a cell for each lookup so far, in the order that they were first made.
    pub(super) fn into_keys(self) -> Vec<(&'a Sprite, u32)> {
        self.lookups.into_iter().map(|(sprite, cell, _)| (sprite, cell)).collect()
    }

    /// Finds the region for one cell of a sprite. An error is worded to follow the entity's name.
    #[inline(always)]
    pub(super) fn find(&mut self, sprite: &'a Sprite, cell: u32) -> Result<Lookup, String> {
        let slot = sprite.quick_hash().wrapping_add(cell as usize) % RECENT_SLOTS;
        match self.lookups.get(usize::from(self.recent[slot])) {
            Some(&(other, its_cell, found))
                if its_cell == cell && other.has_same_regions(sprite) =>
            {
                Ok(found)
            }
            _ => self.find_by_key(sprite, cell, slot),
        }
    }

    #[inline(never)]
    fn find_by_key(
        &mut self,
        sprite: &'a Sprite,
        cell: u32,
        slot: usize,
    ) -> Result<Lookup, String> {
        let key = sprite.region_key(cell);
        let index = match self.by_key.get(&key) {
            Some(&index) => index,
            None => {
                let pixels = self.cx.bitmap(&sprite.texture);
                let region = pixels
                    .map(|pixels| sprite.region(pixels, cell, self.default_filter))
                    .transpose()?;
                let found =
                    region.as_ref().map(|region| (self.regions.len(), region.source.size()));
                self.regions.extend(region);
                self.by_key.insert(key, self.lookups.len());
                self.lookups.push((sprite, cell, found));
                self.lookups.len() - 1
            }
        };
        self.recent[slot] = index.try_into().unwrap_or_default();
        self.lookups[index].0 = sprite;
        Ok(self.lookups[index].2)
    }
}
