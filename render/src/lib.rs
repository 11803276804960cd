//! greenroom's renderer: draw lists in, pixels out.
//!
//! This crate is an internal part of `greenroom` and may change in any release. Depend on
//! `greenroom` instead.
//!
//! A [`RenderThread`] draws frames to a window and an [`Offscreen`] draws them to an [`Image`],
//! with the same code. Colours are sRGB and blend as they are stored, as in a browser.
//!
//! A frame passes through the folders in this order: `present` takes it and provides a texture,
//! `renderer` walks its layers, `batch` turns each picture into instances, `atlas` finds room in
//! textures for their glyphs and bitmaps, `materials` compiles the shaders of those that have a
//! style, and `gpu` holds the device that draws them.

mod atlas;
mod batch;
mod error;
mod gpu;
mod image;
mod materials;
mod present;
mod renderer;
#[cfg(test)]
mod tests;
mod viewport;

pub use error::RenderError;
pub use image::Image;
pub use materials::compile_shader;
#[cfg(target_family = "wasm")]
pub use present::canvas::CanvasPresenter;
pub use present::frame_callback::FrameCallback;
pub use present::offscreen::Offscreen;
pub use present::presenter::RenderEvent;
pub use present::surface::{Surface, Surfaces, Window};
pub use present::thread::RenderThread;
