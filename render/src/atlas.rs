//! Rasterises glyphs and finds them room in one texture of a fixed size. Needs no GPU.

use std::panic::{self, AssertUnwindSafe};

use etagere::{AtlasAllocator, size2};
use glam::{IVec2, UVec2, ivec2, uvec2};
use greenroom_protocol::draw::Face;
use rustc_hash::FxHashMap;
use swash::FontRef;
use swash::scale::image::Image;
use swash::scale::{Render, ScaleContext, Source};
use swash::zeno::Vector;

/// The texture's width and height: the most that every GPU allows.
pub(crate) const ATLAS_SIDE: u16 = 2048;

/// Sizes and offsets are rounded to this many steps a pixel, so that glyphs can be shared.
pub(crate) const STEPS: f32 = 4.0;

/// Blank glyphs take no room in the texture, so it cannot be what bounds the table.
const MAX_ENTRIES: usize = 1 << 15;

/// A glyph that reaches this many pixels from its origin is left out. Any other fits the texture.
const MAX_REACH: f32 = 1000.0;

/// One glyph at one size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct GlyphKey {
    /// The font file's serial number. Holding the face itself would keep its file alive.
    pub(crate) face: u64,
    pub(crate) id: u16,
    /// Of one em, in [`STEPS`].
    pub(crate) size: u16,
    /// How far right of a whole pixel its origin is, in [`STEPS`].
    pub(crate) shift: u16,
}

/// A glyph's bitmap in the texture.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) position: UVec2,
    pub(crate) size: UVec2,
    /// From the glyph's origin to the bitmap's top left corner.
    pub(crate) bearing: IVec2,
}

/// The atlas must be cleared before it takes another glyph.
pub(crate) struct Full;

pub(crate) struct Atlas {
    allocator: AtlasAllocator,
    slots: FxHashMap<GlyphKey, Option<Slot>>,
    uploads: Vec<(Slot, Vec<u8>)>,
    scaler: ScaleContext,
}

impl Atlas {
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
    /// An empty atlas is never [`Full`].
    pub(crate) fn slot(&mut self, face: &Face, key: GlyphKey) -> Result<Option<Slot>, Full> {
        if let Some(&slot) = self.slots.get(&key) {
            return Ok(slot);
        }
        if self.slots.len() >= MAX_ENTRIES {
            return Err(Full);
        }
        // swash trusts parts of a font, and panics on some damaged ones.
        let attempt = panic::catch_unwind(AssertUnwindSafe(|| self.rasterise(face, key)));
        let image = attempt.unwrap_or_else(|_| {
            self.scaler = ScaleContext::new();
            None
        });
        let slot = match image {
            Some(image) => self.place(image)?,
            None => None,
        };
        self.slots.insert(key, slot);
        Ok(slot)
    }

    /// The bitmaps that the texture does not have yet, a byte a pixel.
    pub(crate) fn take_uploads(&mut self) -> Vec<(Slot, Vec<u8>)> {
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
            .size(f32::from(key.size) / STEPS)
            .build();
        // A damaged outline could ask for a bitmap of any size.
        let bounds = scaler.scale_outline(key.id)?.bounds();
        let reach = [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y];
        if !reach.iter().all(|reach| reach.abs() < MAX_REACH) {
            return None;
        }
        Render::new(&[Source::Outline])
            .offset(Vector::new(f32::from(key.shift) / STEPS, 0.0))
            .render(&mut scaler, key.id)
            .filter(|image| !image.data.is_empty())
    }

    fn place(&mut self, image: Image) -> Result<Option<Slot>, Full> {
        let placement = image.placement;
        let size = uvec2(placement.width, placement.height);
        let Some(room) = self.allocator.allocate(size2(size.x, size.y).to_i32()) else {
            return if self.allocator.is_empty() { Ok(None) } else { Err(Full) };
        };
        let slot = Slot {
            position: ivec2(room.rectangle.min.x, room.rectangle.min.y).as_uvec2(),
            size,
            bearing: ivec2(placement.left, -placement.top),
        };
        self.uploads.push((slot, image.data));
        Ok(Some(slot))
    }
}
