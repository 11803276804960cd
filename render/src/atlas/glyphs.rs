//! Packs rasterised glyphs into one texture of a fixed size. This needs no GPU.

use etagere::{AtlasAllocator, size2};
use glam::{IVec2, UVec2, ivec2, uvec2};
use greenroom_protocol::draw::Face;
use rustc_hash::FxHashMap;

use super::outline::{Coverage, Rasteriser};
pub(crate) use super::outline::{GlyphKey, SUBPIXEL_STEPS};

/// The texture's width and height: the most that every GPU allows.
pub(crate) const ATLAS_SIDE: u16 = 2048;

/// The most glyphs that are cached. Blank glyphs take no room in the texture, so a full texture
/// alone would not bound the cache.
const MAX_ENTRIES: usize = 1 << 15;

/// A glyph's bitmap in the texture.
#[derive(Clone, Copy)]
pub(crate) struct GlyphSlot {
    pub(crate) position: UVec2,
    pub(crate) size: UVec2,
    /// The offset from the glyph's origin to the bitmap's top left corner.
    pub(crate) bearing: IVec2,
}

/// The atlas must be cleared before it takes another glyph.
pub(crate) struct AtlasFull;

pub(crate) struct GlyphAtlas {
    allocator: AtlasAllocator,
    slots: FxHashMap<GlyphKey, Option<GlyphSlot>>,
    uploads: Vec<(GlyphSlot, Vec<u8>)>,
    rasteriser: Rasteriser,
}

impl GlyphAtlas {
    pub(crate) fn new() -> Self {
        Self {
            allocator: AtlasAllocator::new(size2(ATLAS_SIDE.into(), ATLAS_SIDE.into())),
            slots: FxHashMap::default(),
            uploads: Vec::new(),
            rasteriser: Rasteriser::default(),
        }
    }

    /// Where the glyph is until the next [`Self::clear`], or `None` if it is blank.
    ///
    /// An empty atlas is never [`AtlasFull`].
    pub(crate) fn slot(
        &mut self,
        face: &Face,
        key: GlyphKey,
    ) -> Result<Option<GlyphSlot>, AtlasFull> {
        if let Some(&slot) = self.slots.get(&key) {
            return Ok(slot);
        }
        if self.slots.len() >= MAX_ENTRIES {
            return Err(AtlasFull);
        }
        let slot = match self.rasteriser.rasterise(face, key) {
            Some(image) => self.allocate(image)?,
            None => None,
        };
        self.slots.insert(key, slot);
        Ok(slot)
    }

    /// Takes the bitmaps that are still to be copied to the texture. They have one byte per pixel.
    pub(crate) fn take_uploads(&mut self) -> Vec<(GlyphSlot, Vec<u8>)> {
        std::mem::take(&mut self.uploads)
    }

    pub(crate) fn clear(&mut self) {
        self.allocator.clear();
        self.slots.clear();
        self.uploads.clear();
    }

    fn allocate(&mut self, image: Coverage) -> Result<Option<GlyphSlot>, AtlasFull> {
        let placement = image.placement;
        let size = uvec2(placement.width, placement.height);
        let Some(area) = self.allocator.allocate(size2(size.x, size.y).to_i32()) else {
            return if self.allocator.is_empty() { Ok(None) } else { Err(AtlasFull) };
        };
        let slot = GlyphSlot {
            position: ivec2(area.rectangle.min.x, area.rectangle.min.y).as_uvec2(),
            size,
            bearing: ivec2(placement.left, -placement.top),
        };
        self.uploads.push((slot, image.data));
        Ok(Some(slot))
    }
}
