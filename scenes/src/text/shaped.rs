//! The result of shaping.

use std::{ops::Range, sync::Arc};

use greenroom_protocol::{Rect, draw::TextLayout};

/// The height of a line, in ems.
pub(super) const LINE_HEIGHT: f32 = 1.2;

/// Laid-out text, and what a caret and a reveal need to know about it. Lengths are in ems.
pub(crate) struct ShapedText {
    pub(crate) layout: Arc<TextLayout>,
    /// One for each of the layout's glyphs.
    pub(super) sources: Vec<GlyphSource>,
    pub(crate) pictures: Vec<InlinePicture>,
    /// Whether the first line reads from right to left.
    pub(crate) is_right_to_left: bool,
    /// The characters that none of the fonts has.
    pub(super) missing: Vec<char>,
    /// Whether the fonts could not shape it, so that the built-in one was used.
    pub(super) has_damaged_font: bool,
}

/// The part of the text that a glyph shows, and the room that it takes in its line.
pub(super) struct GlyphSource {
    pub(super) bytes: Range<usize>,
    pub(super) left: f32,
    pub(super) right: f32,
    pub(super) is_right_to_left: bool,
}

pub(crate) struct InlinePicture {
    /// The index of its span.
    pub(super) span: usize,
    /// The offset in the text of the character that stands for it.
    pub(super) offset: usize,
    pub(super) rect: Rect,
}
