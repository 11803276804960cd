//! What entities look like, and the draw list that follows from it.

mod looks;
mod paint;
mod place;
mod shape;
mod shaping;
mod text;

pub use looks::{Hidden, Opacity, Pivot, ScreenSpace};
pub(crate) use paint::{Extra, paint};
pub(crate) use place::{drawn_position, screen_position};
pub use shape::Shape;
pub(crate) use text::Typeface;
pub use text::{Align, Text};
