//! A loaded tile map, whichever editor made it. It never changes, and scenes share it.

mod cells;
mod grid;
mod object;
mod tile;

use std::sync::Arc;

use glam::{BVec2, Vec2};
use rustc_hash::FxHashMap;

pub use self::{
    cells::{CHUNK_SIDE, Cells},
    grid::{Grid, Projection},
    object::{Object, ObjectShape, ObjectText, REFERENCE_KEY, polygons},
    tile::{FLIP_X, FLIP_Y, ID_BITS, TileImage, TileType, Tiles},
};
use crate::{Color, Rect, value::Json};

/// One file's levels.
#[derive(Debug, Default)]
pub struct MapData {
    /// In drawing order.
    pub levels: Vec<Level>,
    /// What was left out, though the map can be used without it.
    pub warnings: Vec<String>,
}

/// What a map file says about one of its levels.
///
/// ```
#[doc = in_a_scene!()]
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((TileMap::new(cx.assets.map("crypt/crypt.world")),));
/// }
///
/// fn update(&mut self, cx: &mut Cx) {
///     let hero = vec2(100.0, -100.0);
///     let mut rooms = cx.world.iter::<&TileMap>().flat_map(|(_, map)| map.levels());
///     if let Some(room) = rooms.find(|it| it.bounds.contains(hero)) {
///         self.message = room.name.clone();
///         cx.camera.set_bounds(room.bounds);
///     }
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "cistern");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MapLevel {
    /// Its name in LDtk, or for a Tiled map, the file's name without its ending.
    pub name: String,
    /// The name of the LDtk world that it is in, if the project has several.
    pub world: String,
    /// Its world depth in LDtk. Levels at different depths may lie over each other.
    pub depth: i32,
    /// What it covers, relative to the map's entity.
    pub bounds: Rect,
    /// The colour that the editor shows behind it.
    pub background: Option<Color>,
    /// The names of the levels that touch it.
    pub neighbours: Vec<String>,
    /// Its own properties, as a JSON object.
    pub properties: Json,
}

/// One level of an LDtk project, or one Tiled map.
#[derive(Debug, Default)]
pub struct Level {
    /// What games can read of it.
    pub info: MapLevel,
    /// From back to front. Groups are flattened into their layers.
    pub layers: Vec<Layer>,
}

/// One layer, with all that it inherits from its groups.
#[derive(Debug)]
pub struct Layer {
    /// No other layer of the level has this name.
    pub name: String,
    /// What else a game may call it: its name in the file, its class, its true properties, and
    /// those of its groups.
    pub aliases: Vec<String>,
    /// Where its origin is in the map.
    pub offset: Vec2,
    /// Its tint, with its opacity.
    pub color: Color,
    /// A hidden layer still collides.
    pub is_visible: bool,
    /// How far it moves with the camera: 1 is as far as the world, and 0 is not at all.
    pub parallax: Vec2,
    /// Where in the map the camera is when parallax does not move the layer.
    pub parallax_origin: Vec2,
    /// What the values of its cells and the tiles of its objects stand for.
    pub tiles: Arc<Tiles>,
    /// What is on it.
    pub content: Content,
}

/// What a layer holds.
#[derive(Debug)]
pub enum Content {
    /// Tiles on a grid.
    Cells(CellLayer),
    /// A picture, and the rectangle that it is stretched over. It may repeat along either axis.
    Image(TileImage, Rect, BVec2),
    /// In drawing order.
    Objects(Vec<Object>),
}

/// A layer of cells.
#[derive(Debug)]
pub struct CellLayer {
    /// Where the cells are.
    pub grid: Grid,
    /// Each cell's value, of which 0 is empty.
    pub cells: Cells,
    /// For LDtk, what is drawn in place of the values of cells that have not been changed. They are
    /// listed by the chunk of their cell.
    pub placed_tiles: Option<FxHashMap<(i32, i32), Vec<PlacedTile>>>,
    /// How many pixels from the centre of its cell any tile or shape can reach.
    pub reach: f32,
}

/// A tile that has a place of its own, and may be one of several in its cell.
#[derive(Debug)]
pub struct PlacedTile {
    /// Its position in the layer's drawing order.
    pub order: usize,
    /// The cell that it belongs to.
    pub cell: (i32, i32),
    /// Its centre in the layer.
    pub center: Vec2,
    /// What it shows.
    pub image: TileImage,
    /// -1 along an axis on which it is mirrored, and otherwise 1.
    pub flips: Vec2,
    /// Its opacity.
    pub alpha: f32,
    /// See [`TileType::sort_offset`].
    pub sort_offset: f32,
}

impl Layer {
    /// Whether a game's rule for this name is meant for this layer.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().any(|it| it == name)
    }

    /// Its cells, if it has any.
    pub fn cells(&self) -> Option<&CellLayer> {
        if let Content::Cells(cells) = &self.content { Some(cells) } else { None }
    }

    /// Its objects, if it has any.
    pub fn objects(&self) -> &[Object] {
        if let Content::Objects(objects) = &self.content { objects } else { &[] }
    }
}
