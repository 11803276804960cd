//! Text, as one instance for each glyph.

use glam::{Affine2, Mat2, Vec2, vec2};
use greenroom_protocol::Rect;
use greenroom_protocol::draw::TextLayout;

use super::instance::{Instance, Kind};
use super::{Batch, Brush, CAPACITY, is_length};
use crate::atlas::{Atlas, Full, GlyphKey, STEPS};

/// Text of more pixels to the em is rasterised at this size and scaled up.
const MAX_SIZE: f32 = 384.0;
/// Above this size a fraction of a pixel does not show in the spacing, and is not worth a bitmap.
const MAX_SHIFTED_SIZE: f32 = 64.0;
/// Bitmaps that cannot line up with the pixels are this much finer, or filtering would blur them.
const OVERSAMPLING: f32 = 2.0;
/// No glyph reaches further from its origin than this many ems.
const GLYPH_REACH: f32 = 2.5;

/// Adds the glyphs from `first` on. Returns the index of the first that found no room, if any.
#[inline(never)]
pub(super) fn add(
    batch: &mut Batch,
    brush: Brush<'_>,
    layout: &TextLayout,
    size: f32,
    first: usize,
    atlas: &mut Atlas,
) -> Option<usize> {
    let em = brush.transform.matrix2 * size;
    if !(is_length(size) && em.determinant().is_normal()) {
        return None;
    }
    let raster = Raster::of(em);
    let face = layout.face.file().serial;
    let reach = (em.x_axis.abs() + em.y_axis.abs()) * GLYPH_REACH;
    for (index, glyph) in layout.glyphs.iter().enumerate().skip(first) {
        let origin = brush.transform.translation + em * glyph.origin;
        let bounds = Rect { min: origin - reach, max: origin + reach };
        if !origin.is_finite() || brush.viewport.visible(bounds).is_none() {
            continue;
        }
        if batch.len() >= CAPACITY {
            return Some(index);
        }
        let (origin, shift) = raster.snap(origin);
        let key = GlyphKey { face, id: glyph.id, size: steps(raster.size), shift };
        let slot = match atlas.slot(&layout.face, key) {
            Ok(Some(slot)) => slot,
            Ok(None) => continue,
            Err(Full) => return Some(index),
        };
        let (position, size) = (slot.position.as_vec2(), slot.size.as_vec2());
        let center = origin + raster.texel * (slot.bearing.as_vec2() + size / 2.0);
        let transform = Affine2::from_mat2_translation(raster.texel, center);
        let shape = [position.x, position.y, size.x, size.y];
        batch.instances.extend(Instance::around(
            &brush,
            transform,
            size / 2.0 + 0.5,
            Kind::Glyph,
            shape,
        ));
    }
    None
}

/// How one item's glyphs are rasterised.
struct Raster {
    /// Texels to the em.
    size: f32,
    /// From texels to pixels.
    texel: Mat2,
    /// Whether each texel lands on one pixel.
    aligned: bool,
}

impl Raster {
    /// `em` goes from ems to pixels.
    fn of(em: Mat2) -> Self {
        let on_screen = em.x_axis.length().max(em.y_axis.length());
        let upright = em.abs_diff_eq(Mat2::IDENTITY * on_screen, on_screen * 1e-4);
        if upright && on_screen <= MAX_SIZE {
            // To swash, a size of zero means unscaled.
            return Self { size: on_screen.max(1.0 / STEPS), texel: Mat2::IDENTITY, aligned: true };
        }
        let size = (on_screen * OVERSAMPLING).round().clamp(1.0, MAX_SIZE);
        Self { size, texel: em / size, aligned: false }
    }

    /// Where to put a bitmap's origin, and how far to shift the glyph inside the bitmap.
    fn snap(&self, origin: Vec2) -> (Vec2, u16) {
        if !self.aligned {
            (origin, 0)
        } else if self.size > MAX_SHIFTED_SIZE {
            (origin.round(), 0)
        } else {
            let x = (origin.x * STEPS).round() / STEPS;
            (vec2(x.floor(), origin.y.round()), steps(x - x.floor()))
        }
    }
}

#[expect(clippy::cast_possible_truncation, reason = "rounded, and at most MAX_SIZE pixels")]
fn steps(pixels: f32) -> u16 {
    (pixels * STEPS).round() as u16
}
