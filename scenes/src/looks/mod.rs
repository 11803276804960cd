//! The components that say what an entity looks like.

mod animation;
mod emitter_path;
mod light;
mod material;
mod modifiers;
mod particles;
mod rich_text;
mod shape;
mod shared_vec;
mod sheet_clip;
mod sprite;
mod text;
mod tile_rows;
mod tiles;

pub use animation::{Animation, AnimationEnded, FrameReached};
pub use greenroom_protocol::draw::{
    Blend, Filter, ScreenEffect, SheetSlice, SheetTag, SpriteSheet,
};
pub use light::{CastsShadow, Glow, Light, Unlit};
pub use material::{Material, MaterialValue};
pub use modifiers::{Flash, Hidden, Opacity, Pivot, ScreenSpace, YSort};
pub use particles::Emitter;
pub use rich_text::RichText;
pub(crate) use rich_text::Span;
pub(crate) use rich_text::sets_direction;
pub(crate) use shape::ImmediateShape;
pub use shape::Shape;
pub use sprite::Sprite;
pub(crate) use sprite::{RegionKey, ResolvedSprite};
pub use text::{Align, Text};
pub(crate) use tiles::{Layout, TileCollision};
pub use tiles::{Tile, TileGrid};
