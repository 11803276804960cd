//! What the engine itself draws: the debug overlay, and the progress bar before the first scene.

mod debug;
mod debug_panel;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
mod loading_bar;

pub(crate) use debug::{DebugOverlay, OverlayLog};
#[cfg(all(feature = "window", not(target_family = "wasm")))]
pub(crate) use loading_bar::loading_frame;
