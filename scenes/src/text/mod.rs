//! Turns text into placed glyphs. Only the game's own fonts are used, never the system's, since a
//! layout decides what a click hits.

mod built_in_font;
mod characters;
mod decoration;
mod entity_cache;
mod font_system;
mod shaped;
mod shaper_cache;
mod shaping;
mod spans;
mod typeface;

pub(crate) use characters::{CharacterBox, character_boxes};
pub(crate) use decoration::Decoration;
pub(crate) use entity_cache::{TextCache, lay_out_entity_text};
pub(crate) use shaped::ShapedText;
pub(crate) use spans::ResolvedSpans;
pub(crate) use typeface::Typeface;
