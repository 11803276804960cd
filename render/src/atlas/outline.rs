//! Turns a glyph's outline into a bitmap.

use std::panic::{self, AssertUnwindSafe};

use greenroom_protocol::draw::Face;
use skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
    outline::OutlinePen,
};
use zeno::{Command, Fill, Join, Mask, Origin, PathBuilder, Placement, Scratch, Stroke, Style};

/// Sizes and offsets are rounded to this many steps a pixel, so that glyphs can be shared.
pub(crate) const SUBPIXEL_STEPS: f32 = 4.0;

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

/// How much of each pixel a glyph covers, in one byte each.
pub(super) struct Coverage {
    pub(super) placement: Placement,
    pub(super) data: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Rasteriser {
    scratch: Scratch,
}

impl Rasteriser {
    /// `None` if the glyph is blank or damaged.
    pub(super) fn rasterise(&mut self, face: &Face, key: GlyphKey) -> Option<Coverage> {
        // The libraries trust parts of a font, and panic on some damaged ones.
        panic::catch_unwind(AssertUnwindSafe(|| self.try_rasterise(face, key))).unwrap_or_else(
            |_| {
                *self = Self::default();
                None
            },
        )
    }

    fn try_rasterise(&mut self, face: &Face, key: GlyphKey) -> Option<Coverage> {
        let [size, shift, thickening] =
            [key.size, key.shift, key.thickening].map(|steps| f32::from(steps) / SUBPIXEL_STEPS);
        let font = FontRef::from_index(&face.file().bytes, 0).ok()?;
        let mut pen = Pen(Vec::new());
        let glyph = font.outline_glyphs().get(key.id.into())?;
        glyph.draw((Size::new(size), LocationRef::default()), &mut pen).ok()?;
        // A damaged outline could ask for a bitmap of any size.
        let bounds = self.scratch.bounds(&pen.0, Fill::NonZero, None);
        let reach = [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y];
        if !reach.iter().all(|reach| reach.abs() + thickening < MAX_REACH) {
            return None;
        }
        let filled = self.cover(&pen.0, Fill::NonZero.into(), shift);
        if filled.data.is_empty() || key.thickening == 0 {
            return Some(filled).filter(|it| !it.data.is_empty());
        }
        let stroke = *Stroke::new(2.0 * thickening).join(Join::Round);
        Some(add_coverage(self.cover(&pen.0, stroke.into(), shift), &filled))
    }

    fn cover(&mut self, path: &[Command], style: Style<'_>, shift: f32) -> Coverage {
        let mut data = Vec::new();
        let placement = Mask::with_scratch(path, &mut self.scratch)
            .origin(Origin::BottomLeft)
            .style(style)
            .offset([shift, 0.0])
            .render_offset([shift, 0.0])
            .inspect(|format, width, height| data.resize(format.buffer_size(width, height), 0))
            .render_into(&mut data, None);
        Coverage { placement, data }
    }
}

/// Collects the outline that skrifa draws, as zeno reads it.
struct Pen(Vec<Command>);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to([x, y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to([x, y]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to([x1, y1], [x, y]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to([x1, y1], [x2, y2], [x, y]);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

/// Adds the coverage of a filled glyph to that of its stroked outline, which surrounds it.
fn add_coverage(mut stroked: Coverage, filled: &Coverage) -> Coverage {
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
