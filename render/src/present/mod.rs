//! Where frames go: to a window, through the render thread, to a web page's canvas, or to an image.

#[cfg(target_family = "wasm")]
pub(crate) mod canvas;
pub(crate) mod frame_callback;
mod intermediate;
pub(crate) mod offscreen;
pub(crate) mod presenter;
pub(crate) mod surface;
pub(crate) mod thread;
