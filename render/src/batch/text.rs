//! Text, as one instance for each glyph.

use glam::{Affine2, Mat2, Vec2, vec2};
use greenroom_protocol::draw::{GlyphRun, TextLayout};
use greenroom_protocol::{Color, Rect};

use super::data::{Batch, CAPACITY};
use super::instance::{Instance, Kind};
use super::params::{DrawParams, is_length};
use crate::atlas::glyphs::{AtlasFull, GlyphAtlas, GlyphKey, SUBPIXEL_STEPS};

/// Text whose em is more pixels than this is rasterised at this size and scaled up.
const MAX_SIZE: f32 = 384.0;
/// Above this size, subpixel positioning does not show in the spacing, and is not worth the extra
/// bitmaps.
const MAX_SHIFTED_SIZE: f32 = 64.0;
/// Bitmaps that cannot line up with the pixels are this much finer, or filtering would blur them.
const OVERSAMPLING: f32 = 2.0;
/// No glyph reaches further from its origin than this many ems.
const GLYPH_REACH: f32 = 2.5;
/// A glyph is grown by at most this many of its ems.
const MAX_THICKENING: f32 = 0.5;

/// Adds the glyphs from `first` on. Returns the index of the first that found no room, if any.
#[inline(never)]
pub(super) fn add(
    batch: &mut Batch,
    (params, item_color): (DrawParams<'_>, Color),
    layout: &TextLayout,
    size: f32,
    first: usize,
    atlas: &mut GlyphAtlas,
) -> Option<usize> {
    layout.runs.iter().find_map(|run| {
        let params = match run.color {
            Some(color) => params.with_color(color.alpha(color.a * item_color.a))?,
            None => params,
        };
        add_run(batch, params, (layout, run), size, first, atlas)
    })
}

fn add_run(
    batch: &mut Batch,
    params: DrawParams<'_>,
    (layout, run): (&TextLayout, &GlyphRun),
    size: f32,
    first: usize,
    atlas: &mut GlyphAtlas,
) -> Option<usize> {
    let em = params.transform.matrix2 * size;
    let glyph_em = em * run.scale;
    if !(is_length(size) && glyph_em.determinant().is_normal()) {
        return None;
    }
    let raster = Raster::of(glyph_em);
    let face = run.face.file().serial;
    let thickening = steps(raster.size * (run.thickening / run.scale).min(MAX_THICKENING));
    let reach = (glyph_em.x_axis.abs() + glyph_em.y_axis.abs()) * GLYPH_REACH;
    for index in run.glyphs.start.max(first)..run.glyphs.end {
        let glyph = layout.glyphs[index];
        let origin = params.transform.translation + em * glyph.origin;
        let bounds = Rect { min: origin - reach, max: origin + reach };
        if !origin.is_finite() || params.viewport.visible(bounds).is_none() {
            continue;
        }
        if batch.len() >= CAPACITY {
            return Some(index);
        }
        let (origin, shift) = raster.snap(origin);
        let key = GlyphKey { face, id: glyph.id, size: steps(raster.size), shift, thickening };
        let slot = match atlas.slot(&run.face, key) {
            Ok(Some(slot)) => slot,
            Ok(None) => continue,
            Err(AtlasFull) => return Some(index),
        };
        let (position, size) = (slot.position.as_vec2(), slot.size.as_vec2());
        let center = origin + raster.texel * (slot.bearing.as_vec2() + size / 2.0);
        let transform = Affine2::from_mat2_translation(raster.texel, center);
        let shape = [position.x, position.y, size.x, size.y];
        batch.instances.extend(Instance::around(
            &params,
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
    /// The size of one em, in texels.
    size: f32,
    /// The transform from texels to pixels.
    texel: Mat2,
    /// Whether each texel lands on one pixel.
    is_aligned: bool,
}

impl Raster {
    /// `em` is the transform from ems to pixels.
    fn of(em: Mat2) -> Self {
        let on_screen = em.x_axis.length().max(em.y_axis.length());
        let upright = em.abs_diff_eq(Mat2::IDENTITY * on_screen, on_screen * 1e-4);
        if upright && on_screen <= MAX_SIZE {
            // A size that rounds to zero would draw nothing.
            return Self {
                size: on_screen.max(1.0 / SUBPIXEL_STEPS),
                texel: Mat2::IDENTITY,
                is_aligned: true,
            };
        }
        let size = (on_screen * OVERSAMPLING).round().clamp(1.0, MAX_SIZE);
        Self { size, texel: em / size, is_aligned: false }
    }

    /// Where to put a bitmap's origin, and how far to shift the glyph inside the bitmap.
    fn snap(&self, origin: Vec2) -> (Vec2, u16) {
        if !self.is_aligned {
            (origin, 0)
        } else if self.size > MAX_SHIFTED_SIZE {
            (origin.round(), 0)
        } else {
            let x = (origin.x * SUBPIXEL_STEPS).round() / SUBPIXEL_STEPS;
            (vec2(x.floor(), origin.y.round()), steps(x - x.floor()))
        }
    }
}

#[expect(clippy::cast_possible_truncation, reason = "rounded, and at most MAX_SIZE pixels")]
fn steps(pixels: f32) -> u16 {
    (pixels * SUBPIXEL_STEPS).round() as u16
}
