//! Rasterises glyphs and packs them into one texture of a fixed size. This needs no GPU.

use std::panic::{self, AssertUnwindSafe};

use etagere::{AtlasAllocator, size2};
use glam::{IVec2, UVec2, ivec2, uvec2};
use greenroom_protocol::draw::Face;
use rustc_hash::FxHashMap;
use swash::FontRef;
use swash::scale::image::Image;
use swash::scale::{Render, ScaleContext, Source};
use swash::zeno::{Join, Stroke, Vector};

/// The texture's width and height: the most that every GPU allows.
pub(crate) const ATLAS_SIDE: u16 = 2048;

/// Sizes and offsets are rounded to this many steps a pixel, so that glyphs can be shared.
pub(crate) const SUBPIXEL_STEPS: f32 = 4.0;

/// The most glyphs that are cached. Blank glyphs take no room in the texture, so a full texture
/// alone would not bound the cache.
const MAX_ENTRIES: usize = 1 << 15;

/// A glyph that reaches this many pixels from its origin is left out. Any other fits the texture.
const MAX_REACH: f32 = 1000.0;

/// One glyph at one size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GlyphKey {
    /// The font file's serial number. Holding the face itself would keep its file alive.
    pub(crate) face: u64,
    pub(crate) id: u16,
    /// The size of one em, in [`SUBPIXEL_STEPS`].
    pub(crate) size: u16,
    /// How far the glyph's origin is to the right of a whole pixel, in [`SUBPIXEL_STEPS`].
    pub(crate) shift: u16,
    /// How far the glyph is grown on every side, in [`SUBPIXEL_STEPS`].
    pub(crate) thickening: u16,
}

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
    scaler: ScaleContext,
}

impl GlyphAtlas {
    pub(crate) fn new() -> Self {
        Self {
            allocator: AtlasAllocator::new(size2(ATLAS_SIDE.into(), ATLAS_SIDE.into())),
            slots: FxHashMap::default(),
            uploads: Vec::new(),
            scaler: ScaleContext::new(),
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
        // swash trusts parts of a font, and panics on some damaged ones.
        let attempt = panic::catch_unwind(AssertUnwindSafe(|| self.rasterise(face, key)));
        let image = attempt.unwrap_or_else(|_| {
            self.scaler = ScaleContext::new();
            None
        });
        let slot = match image {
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

    fn rasterise(&mut self, face: &Face, key: GlyphKey) -> Option<Image> {
        let font = FontRef::from_index(&face.file().bytes, 0)?;
        let mut scaler = self
            .scaler
            .builder_with_id(font, [key.face, 0])
            .size(f32::from(key.size) / SUBPIXEL_STEPS)
            .build();
        // A damaged outline could ask for a bitmap of any size.
        let bounds = scaler.scale_outline(key.id)?.bounds();
        let reach = [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y];
        let thickening = f32::from(key.thickening) / SUBPIXEL_STEPS;
        if !reach.iter().all(|reach| reach.abs() + thickening < MAX_REACH) {
            return None;
        }
        let mut render = Render::new(&[Source::Outline]);
        render.offset(Vector::new(f32::from(key.shift) / SUBPIXEL_STEPS, 0.0));
        let filled = render.render(&mut scaler, key.id).filter(|image| !image.data.is_empty())?;
        if key.thickening == 0 {
            return Some(filled);
        }
        render.style(*Stroke::new(2.0 * thickening).join(Join::Round));
        Some(add_coverage(render.render(&mut scaler, key.id)?, &filled))
    }

    fn allocate(&mut self, image: Image) -> Result<Option<GlyphSlot>, AtlasFull> {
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

/// Adds the coverage of a filled glyph to that of its stroked outline, which surrounds it.
fn add_coverage(mut stroked: Image, filled: &Image) -> Image {
    let (outer, inner) = (stroked.placement, filled.placement);
    let [left, top] =
        [inner.left - outer.left, outer.top - inner.top].map(|it| it.unsigned_abs() as usize);
    let rows = stroked.data.chunks_mut(outer.width.max(1) as usize).skip(top);
    for (row, added) in rows.zip(filled.data.chunks(inner.width as usize)) {
        let pixels = row.iter_mut().skip(left).zip(added);
        pixels.for_each(|(pixel, added)| *pixel = pixel.saturating_add(*added));
    }
    stroked
}
