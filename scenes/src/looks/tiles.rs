use std::{collections::BTreeMap, sync::Arc};

use glam::{Vec2, vec2};
use greenroom_protocol::{Color, Rect, draw::Filter};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::Sprite;
use crate::{assets::Texture, world::World};

/// Rows of characters, drawn from a sheet, that bodies can stand on.
///
/// Its top left corner is at the entity's position. A cell is `(column, row)`. A character that
/// has no [`Tile`] is kept, and is neither drawn nor solid.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// # let game = Game::new("art").asset_dir("../examples/assets/platformer");
/// # let mut game = game.headless(Level).await?;
/// # game.with(|_: &mut Level, cx| {
/// let level = TileGrid::new(cx.assets.texture("sprites.png"), 16.0, 16.0)
///     .tile('#', Tile::new(0).solid())
///     .rows([" P ", "###"]);
/// assert_eq!(level.find('P'), [(1, 0)]);
/// assert!(level.is_solid((1, 1)));
/// cx.world.spawn((level,));
/// # }).await?;
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TileGrid {
    pub(crate) sheet: Sprite,
    pub(crate) layout: Layout,
}

/// What a character of a [`TileGrid`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    pub(crate) cell: Option<u32>,
    footing: Option<Footing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Footing {
    Solid,
    OneWay,
}

/// All of a grid that physics depends on. A copy is cheap, and so is comparing one with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    rows: Rows,
    legend: BTreeMap<char, Tile>,
    pub(crate) tile_size: Vec2,
    pub(crate) friction: f32,
    pub(crate) layers: u32,
}

/// Saved as text. A short row counts as ending in spaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
struct Rows {
    width: usize,
    all: Arc<Vec<Vec<char>>>,
}

impl From<Vec<String>> for Rows {
    fn from(rows: Vec<String>) -> Self {
        let all: Vec<Vec<char>> = rows.iter().map(|row| row.chars().collect()).collect();
        Self { width: all.iter().map(Vec::len).max().unwrap_or(0), all: Arc::new(all) }
    }
}

impl From<Rows> for Vec<String> {
    fn from(rows: Rows) -> Self {
        rows.all.iter().map(String::from_iter).collect()
    }
}

impl Tile {
    /// Draws nothing: `Tile::INVISIBLE.solid()` is an unseen wall.
    pub const INVISIBLE: Self = Self { cell: None, footing: None };

    /// Draws this cell of the sheet, and stops nothing.
    pub const fn new(cell: u32) -> Self {
        Self { cell: Some(cell), footing: None }
    }

    /// Stops bodies from every side.
    pub const fn solid(self) -> Self {
        Self { footing: Some(Footing::Solid), ..self }
    }

    /// Stops only what comes down onto its top.
    pub const fn one_way(self) -> Self {
        Self { footing: Some(Footing::OneWay), ..self }
    }
}

impl TileGrid {
    /// An empty grid, drawn from a sheet whose cells measure this many pixels.
    pub fn new(texture: Texture, cell_width: f32, cell_height: f32) -> Self {
        let (rows, legend) = Default::default();
        let tile_size = vec2(cell_width, cell_height);
        Self {
            sheet: Sprite::new(texture).sheet(cell_width, cell_height),
            layout: Layout { rows, legend, tile_size, friction: 0.5, layers: 1 },
        }
    }

    /// With these rows, from the top: an array of strings, or `text.lines()`.
    pub fn rows(mut self, rows: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let rows: Vec<String> = rows.into_iter().map(|row| row.as_ref().into()).collect();
        self.layout.rows = rows.into();
        self
    }

    /// Says what a character stands for: `tile('#', Tile::new(0).solid())`.
    pub fn tile(mut self, character: char, tile: Tile) -> Self {
        self.layout.legend.insert(character, tile);
        self
    }

    /// The size of a tile in the world. The default is that of the sheet's cells.
    pub fn tile_size(mut self, width: f32, height: f32) -> Self {
        self.layout.tile_size = vec2(width, height);
        self
    }

    /// As [`Sprite::color`].
    pub fn color(self, color: Color) -> Self {
        Self { sheet: self.sheet.color(color), ..self }
    }

    /// As [`Sprite::filter`].
    pub fn filter(self, filter: Filter) -> Self {
        Self { sheet: self.sheet.filter(filter), ..self }
    }

    /// As `Collider::friction`.
    pub fn friction(mut self, friction: f32) -> Self {
        self.layout.friction = friction;
        self
    }

    /// As `Collider::layers`.
    pub fn layers(mut self, bits: u32) -> Self {
        self.layout.layers = bits;
        self
    }

    /// The character in a cell. None outside the grid.
    pub fn get(&self, cell: (i32, i32)) -> Option<char> {
        self.layout.get(cell)
    }

    /// Changes a cell, and returns what was there. Outside the grid it does nothing.
    pub fn set(&mut self, cell: (i32, i32), character: char) -> Option<char> {
        let (old, (column, row)) = (self.get(cell)?, self.layout.index(cell)?);
        if old != character {
            let row = &mut Arc::make_mut(&mut self.layout.rows.all)[row];
            row.resize(row.len().max(column + 1), ' ');
            row[column] = character;
        }
        Some(old)
    }

    /// The cells that hold this character, row by row.
    pub fn find(&self, character: char) -> Vec<(i32, i32)> {
        let (columns, rows) = self.dimensions();
        let all = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        all.filter(|&cell| self.get(cell) == Some(character)).collect()
    }

    /// Whether the cell's tile stops bodies from every side.
    pub fn is_solid(&self, cell: (i32, i32)) -> bool {
        self.layout.footing(cell) == Some(Footing::Solid)
    }

    /// How many columns and rows it has.
    pub fn dimensions(&self) -> (i32, i32) {
        self.layout.dimensions()
    }

    /// What it covers, relative to its entity.
    pub fn bounds(&self) -> Rect {
        let (columns, rows) = self.dimensions();
        Rect { min: Vec2::ZERO, max: vec2(columns as f32, rows as f32) * self.layout.tile_size }
    }

    /// The cell at a point that is relative to its entity. It may be outside the grid.
    pub fn cell_at(&self, point: Vec2) -> (i32, i32) {
        (point / self.layout.tile_size).floor().as_ivec2().into()
    }

    /// The centre of a cell, relative to its entity.
    pub fn cell_center(&self, (column, row): (i32, i32)) -> Vec2 {
        (vec2(column as f32, row as f32) + 0.5) * self.layout.tile_size
    }
}

impl Layout {
    pub(crate) fn dimensions(&self) -> (i32, i32) {
        let count = |count: usize| count.try_into().unwrap_or(i32::MAX);
        (count(self.rows.width), count(self.rows.all.len()))
    }

    pub(crate) fn footing(&self, cell: (i32, i32)) -> Option<Footing> {
        self.tile(cell)?.footing
    }

    /// Whether any character stands for something that stops bodies.
    pub(crate) fn has_footing(&self) -> bool {
        self.legend.values().any(|tile| tile.footing.is_some())
    }

    #[inline]
    pub(crate) fn tile(&self, cell: (i32, i32)) -> Option<&Tile> {
        self.legend.get(&self.get(cell)?)
    }

    #[inline]
    fn get(&self, cell: (i32, i32)) -> Option<char> {
        let (column, row) = self.index(cell)?;
        Some(self.rows.all[row].get(column).copied().unwrap_or(' '))
    }

    #[inline]
    fn index(&self, (column, row): (i32, i32)) -> Option<(usize, usize)> {
        let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
        (column < self.rows.width && row < self.rows.all.len()).then_some((column, row))
    }
}

impl World {
    /// The cell of an entity's [`TileGrid`] at a point of the world. None outside the grid.
    pub fn cell_at(&self, grid: Entity, point: Vec2) -> Option<(i32, i32)> {
        let (tiles, at) = (self.get::<TileGrid>(grid)?, self.world_transform(grid));
        let (local, _) = at.unwrap_or_default().to_local(point, 0.0);
        Some(tiles.cell_at(local)).filter(|&cell| local.is_finite() && tiles.get(cell).is_some())
    }

    /// Where in the world the centre of a cell is, if the entity has a [`TileGrid`].
    pub fn cell_center(&self, grid: Entity, cell: (i32, i32)) -> Option<Vec2> {
        let local = self.get::<TileGrid>(grid)?.cell_center(cell);
        Some(self.world_transform(grid).unwrap_or_default().affine().transform_point2(local))
    }
}
