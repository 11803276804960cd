//! Decides where glyphs and bitmaps go in textures. The renderer does the uploading.

pub(crate) mod bitmaps;
pub(crate) mod glyphs;
pub(crate) mod mips;
mod outline;
