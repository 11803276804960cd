//! Maps from Tiled and LDtk as a scene holds them, and paths over any grid.

mod geometry;
mod layers;
mod object;
mod path;
mod rules;
pub(crate) mod spelling;
mod tile_map;

pub(crate) use geometry::{Piece, opaque_polygons, pieces_in};
pub use greenroom_protocol::map::{MapLevel, ObjectShape};
pub(crate) use layers::LayerView;
pub(crate) use object::Look;
pub use object::{MapObject, ObjectRef};
pub use path::PathSearch;
pub(crate) use rules::Role;
pub use rules::Selector;
pub use tile_map::{MapOpened, TileMap};
