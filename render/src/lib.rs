//! greenroom's renderer: draw lists in, pixels out.
//!
//! This crate is an internal part of `greenroom` and may change in any release. Depend on
//! `greenroom` instead.
//!
//! A [`RenderThread`] draws frames to a window and an [`Offscreen`] draws them to an [`Image`], with
//! the same code. Colours are sRGB and blend as they are stored, as in a browser.

mod adapter;
mod atlas;
mod batch;
mod buffers;
mod canvas;
mod effects;
mod error;
mod frame_callback;
mod gpu;
mod image;
mod mesh;
mod mips;
mod offscreen;
mod pipeline;
mod presenter;
mod relay;
mod renderer;
mod sheets;
mod surface;
#[cfg(test)]
mod tests;
mod thread;
mod viewport;
#[cfg(target_os = "linux")]
mod wayland_log;

pub use error::RenderError;
pub use frame_callback::FrameCallback;
pub use image::Image;
pub use offscreen::Offscreen;
pub use presenter::RenderEvent;
pub use surface::{Surface, Surfaces, Window};
pub use thread::RenderThread;
