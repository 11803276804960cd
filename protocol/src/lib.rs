//! The plain data that crosses greenroom's channels.
//!
//! This crate is an internal part of `greenroom` and may change in any release. Depend on
//! `greenroom` instead.

mod color;
pub mod draw;
mod geometry;

pub use color::Color;
pub use geometry::{Letterbox, Rect};
