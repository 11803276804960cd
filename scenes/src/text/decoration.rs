//! Outlines, shadows and revealing. None of them moves a glyph.

use std::sync::Arc;

use glam::Vec2;
use greenroom_protocol::{
    Color,
    draw::{Glyph, GlyphRun, TextLayout},
};
use unicode_segmentation::UnicodeSegmentation;

use super::shaped::ShapedText;

/// Lengths are in pixels.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Decoration {
    pub(crate) outline: Option<(f32, Color)>,
    pub(crate) shadow: Option<(Vec2, Color)>,
    /// How many characters show. None is all.
    pub(crate) revealed: Option<usize>,
}

impl Decoration {
    /// Whether its lengths and colours are finite, and its outline is not negative.
    pub(crate) fn is_valid(&self) -> bool {
        let is_finite = |it: Color| (it.r + it.g + it.b + it.a).is_finite();
        self.outline
            .is_none_or(|(width, color)| (0.0..=f32::MAX).contains(&width) && is_finite(color))
            && self.shadow.is_none_or(|(offset, color)| offset.is_finite() && is_finite(color))
    }

    /// What to draw at this font size. Its text is only what has been revealed.
    pub(crate) fn apply(&self, shaped: &ShapedText, size: f32) -> Arc<TextLayout> {
        let plain = &shaped.layout;
        if *self == Self::default() || size <= 0.0 {
            return plain.clone();
        }
        let first_hidden =
            self.revealed.and_then(|count| plain.text.grapheme_indices(true).nth(count));
        let shown_bytes = first_hidden.map_or(plain.text.len(), |(offset, _)| offset);
        let outline_width = self.outline.map_or(0.0, |(width, _)| width);
        let layers = [
            self.shadow.map(|(offset, color)| (offset, outline_width, Some(color))),
            self.outline.map(|(width, color)| (Vec2::ZERO, width, Some(color))),
            Some((Vec2::ZERO, 0.0, None)),
        ];
        let (mut glyphs, mut runs) = (Vec::new(), Vec::new());
        for (offset, width, color) in layers.into_iter().flatten() {
            for run in &plain.runs {
                let start = glyphs.len();
                let shown =
                    run.glyphs.clone().filter(|&it| shaped.sources[it].bytes.start < shown_bytes);
                let shown = shown.map(|index| plain.glyphs[index]);
                glyphs.extend(shown.map(|it| Glyph { origin: it.origin + offset / size, ..it }));
                runs.push(GlyphRun {
                    glyphs: start..glyphs.len(),
                    color: color.or(run.color),
                    thickening: run.thickening + width / size,
                    ..run.clone()
                });
            }
        }
        let text = plain.text[..shown_bytes].into();
        Arc::new(TextLayout { text, extent: plain.extent, glyphs, runs })
    }
}
