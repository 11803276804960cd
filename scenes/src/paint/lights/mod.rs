//! Lights and their shadows, as the renderer takes them.

mod lighting;
mod occluders;
mod outline;
mod tiles;

pub(super) use lighting::lighting;
pub(super) use tiles::OutlineCache;
