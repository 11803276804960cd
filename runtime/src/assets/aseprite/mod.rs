//! Imports Aseprite's own files, and the JSON sheets that it exports. Either becomes one bitmap of
//! equal frames.

mod atlas;
mod blend;
mod cels;
mod compose;
mod document;
mod exported;

pub(super) use self::{compose::decode, exported::load_exported};
