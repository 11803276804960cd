//! What the engine itself draws: the debug overlay, and the progress bar before the first scene.

mod debug;
mod debug_panel;
#[cfg(feature = "window")]
mod loading_bar;

pub(crate) use debug::{DebugOverlay, OverlayLog};
#[cfg(feature = "window")]
pub(crate) use loading_bar::loading_frame;
