//! Scenes that come with the engine.

mod debug_overlay;
mod debug_panel;
#[cfg(feature = "window")]
mod loading;

pub(crate) use debug_overlay::{DebugOverlay, SceneStatus};
#[cfg(feature = "window")]
pub(crate) use loading::loading_frame;
