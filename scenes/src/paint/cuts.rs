//! The parts of bitmaps that a picture shows, each looked up and checked once.

use glam::Vec2;
use greenroom_protocol::draw::TextureRegion;
use rustc_hash::FxHashMap;

use crate::assets::Assets;
use crate::looks::{RegionKey, Sprite};

const RECENT: usize = 256;

/// A cut's index and the size of its whole bitmap, or None while that loads.
type Found = Option<(usize, Vec2)>;

pub(super) struct Cuts<'a> {
    assets: &'a Assets,
    all: &'a mut Vec<TextureRegion>,
    /// A sprite and a cell that asked for each.
    known: Vec<(&'a Sprite, u32, Found)>,
    /// Indices into `known`. This finds sprites whose handles are clones of one another.
    recent: [u16; RECENT],
    /// And this finds the rest, by their paths.
    by_recipe: FxHashMap<RegionKey<'a>, usize>,
}

impl<'a> Cuts<'a> {
    pub(super) fn new(assets: &'a Assets, all: &'a mut Vec<TextureRegion>) -> Self {
        Self {
            assets,
            all,
            known: Vec::new(),
            recent: [0; RECENT],
            by_recipe: FxHashMap::default(),
        }
    }

    /// An error follows an entity's name.
    #[inline(always)]
    pub(super) fn find(&mut self, sprite: &'a Sprite, cell: u32) -> Result<Found, String> {
        let slot = sprite.quick_hash().wrapping_add(cell as usize) % RECENT;
        match self.known.get(usize::from(self.recent[slot])) {
            Some(&(other, its_cell, found))
                if its_cell == cell && other.has_same_regions(sprite) =>
            {
                Ok(found)
            }
            _ => self.find_by_recipe(sprite, cell, slot),
        }
    }

    #[inline(never)]
    fn find_by_recipe(
        &mut self,
        sprite: &'a Sprite,
        cell: u32,
        slot: usize,
    ) -> Result<Found, String> {
        let recipe = sprite.region_key(cell);
        let index = match self.by_recipe.get(&recipe) {
            Some(&index) => index,
            None => {
                let pixels = self.assets.bitmap(&sprite.texture);
                let cut = pixels.map(|pixels| sprite.region(pixels, cell)).transpose()?;
                let found = cut.as_ref().map(|cut| (self.all.len(), cut.bitmap.size.as_vec2()));
                self.all.extend(cut);
                self.by_recipe.insert(recipe, self.known.len());
                self.known.push((sprite, cell, found));
                self.known.len() - 1
            }
        };
        self.recent[slot] = index.try_into().unwrap_or_default();
        self.known[index].0 = sprite;
        Ok(self.known[index].2)
    }
}
