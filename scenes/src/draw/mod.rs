//! What entities look like, and the draw list that follows from it.

mod animation;
mod cuts;
mod easel;
mod labels;
mod looks;
mod paint;
mod particles;
mod place;
mod ranks;
mod shape;
mod shaping;
mod sprite;
mod text;
mod textured;
mod tiles;

pub use animation::{Animation, AnimationEnded};
pub(crate) use easel::{Easel, extents, paint, topmost};
pub use greenroom_protocol::draw::Filter;
pub use looks::{Hidden, Opacity, Pivot, ScreenSpace};
pub(crate) use paint::Extra;
pub use particles::Emitter;
pub(crate) use place::{drawn_position, screen_position};
pub use shape::Shape;
pub use sprite::Sprite;
pub(crate) use text::Typeface;
pub use text::{Align, Text};
pub(crate) use tiles::{Footing, Layout};
pub use tiles::{Tile, TileGrid};
