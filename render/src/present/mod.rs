//! Where frames go: to a window, through the render thread, or to an image.

pub(crate) mod frame_callback;
mod intermediate;
pub(crate) mod offscreen;
pub(crate) mod presenter;
pub(crate) mod surface;
pub(crate) mod thread;
