//! What entities look like, and the draw list that follows from it.

mod animation;
mod looks;
mod paint;
mod particles;
mod place;
mod shape;
mod shaping;
mod sprite;
mod text;
mod textured;
mod tiles;

pub use animation::{Animation, AnimationEnded};
pub use greenroom_protocol::draw::Filter;
pub use looks::{Hidden, Opacity, Pivot, ScreenSpace};
pub(crate) use paint::{Extra, extents, paint};
pub use particles::Emitter;
pub(crate) use place::{drawn_position, screen_position};
pub use shape::Shape;
pub use sprite::Sprite;
pub(crate) use text::Typeface;
pub use text::{Align, Text};
pub(crate) use tiles::{Footing, Layout};
pub use tiles::{Tile, TileGrid};
