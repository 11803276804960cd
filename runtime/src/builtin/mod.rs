//! Scenes that come with the engine.

mod debug_overlay;
mod debug_panel;

pub(crate) use debug_overlay::{DebugOverlay, SceneStatus};
