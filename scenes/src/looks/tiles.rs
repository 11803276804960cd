use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use greenroom_protocol::{Color, Rect, draw::Filter};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{Sprite, tile_rows::Rows};
use crate::{assets::Texture, world::World};

/// If a space is a tile, the padding at the end of short rows is made of tiles too, and each costs
/// as much as any other. This is the most padding cells that such a grid may have.
const MAX_PADDING: u64 = 4_000_000;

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
///
/// ```
#[doc = in_a_hook!()]
/// let level = TileGrid::new(cx.assets.texture("platformer/meadow-tiles.png"), 16.0, 16.0)
///     .tile('#', Tile::new(0).solid())
///     .tile('-', Tile::new(1).one_way())
///     .tile('*', Tile::new(2))
///     .rows([" --", "*  ", "###"]);
/// assert!(level.is_solid((0, 2)) && !level.is_solid((0, 1)));
/// cx.world.spawn((level,));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    pub(crate) cell: Option<u32>,
    #[serde(rename = "footing")]
    collision: Option<TileCollision>,
}

/// How a tile stops bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename = "Footing", rename_all = "snake_case")]
pub(crate) enum TileCollision {
    Solid,
    OneWay,
}

/// The part of a [`TileGrid`] that physics depends on. Copying it is cheap, and so is finding what
/// has changed since the copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    rows: Rows,
    legend: BTreeMap<char, Tile>,
    pub(crate) tile_size: Vec2,
    pub(crate) friction: f32,
    pub(crate) layers: u32,
}

impl Tile {
    /// Draws nothing: `Tile::INVISIBLE.solid()` is an unseen wall.
    pub const INVISIBLE: Self = Self { cell: None, collision: None };

    /// Draws this cell of the sheet, and stops nothing.
    pub const fn new(cell: u32) -> Self {
        Self { cell: Some(cell), collision: None }
    }

    /// Stops bodies from every side.
    pub const fn solid(self) -> Self {
        Self { collision: Some(TileCollision::Solid), ..self }
    }

    /// Stops only what comes down onto its top.
    pub const fn one_way(self) -> Self {
        Self { collision: Some(TileCollision::OneWay), ..self }
    }
}

impl TileGrid {
    /// An empty grid, drawn from a sheet whose cells measure this many pixels.
    pub fn new(texture: Texture, cell_width: f32, cell_height: f32) -> Self {
        Self {
            sheet: Sprite::new(texture).sheet(cell_width, cell_height),
            layout: Layout::empty(vec2(cell_width, cell_height)),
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

    /// The pixels between the sheet's cells, as in [`Sprite::spacing`].
    pub fn spacing(self, pixels: f32) -> Self {
        Self { sheet: self.sheet.spacing(pixels), ..self }
    }

    /// The pixels before the sheet's cells, as in [`Sprite::margin`].
    pub fn margin(self, pixels: f32) -> Self {
        Self { sheet: self.sheet.margin(pixels), ..self }
    }

    /// Tints every tile, as [`Sprite::color`] does.
    pub fn color(self, color: Color) -> Self {
        Self { sheet: self.sheet.color(color), ..self }
    }

    /// Sets how the sheet is sampled, as [`Sprite::filter`] does.
    pub fn filter(self, filter: Filter) -> Self {
        Self { sheet: self.sheet.filter(filter), ..self }
    }

    /// Sets the friction of the tiles, as `Collider::friction` does.
    pub fn friction(mut self, friction: f32) -> Self {
        self.layout.friction = friction;
        self
    }

    /// Sets the collision layers of the tiles, as `Collider::layers` does.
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
        let (old, (column, row)) = (self.get(cell)?, index(cell)?);
        if old != character {
            self.layout.rows.set(column, row, character);
        }
        Some(old)
    }

    /// The cells that hold this character, row by row.
    pub fn find(&self, character: char) -> Vec<(i32, i32)> {
        let columns = |row| self.layout.columns(row, character == ' ');
        let rows = 0..self.dimensions().1;
        let all = rows.flat_map(|row| (0..columns(row)).map(move |column| (column, row)));
        all.filter(|&cell| self.get(cell) == Some(character)).collect()
    }

    /// Whether the cell's tile stops bodies from every side.
    pub fn is_solid(&self, cell: (i32, i32)) -> bool {
        self.layout.collision(cell) == Some(TileCollision::Solid)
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
    pub(crate) fn empty(tile_size: Vec2) -> Self {
        let (rows, legend) = Default::default();
        Self { rows, legend, tile_size, friction: 0.5, layers: 1 }
    }

    pub(crate) fn dimensions(&self) -> (i32, i32) {
        (saturating_i32(self.rows.width()), saturating_i32(self.rows.height()))
    }

    /// How many cells from the start of a row may hold a tile.
    pub(crate) fn columns_in_use(&self, row: i32) -> i32 {
        self.columns(row, self.pads_with_tiles())
    }

    fn columns(&self, row: i32, with_padding: bool) -> i32 {
        let stored = || usize::try_from(row).map_or(0, |row| self.rows.stored_len(row));
        saturating_i32(if with_padding { self.rows.width() } else { stored() })
    }

    /// Whether a space is a tile, so that the padding of short rows is drawn or solid.
    fn pads_with_tiles(&self) -> bool {
        self.legend.get(&' ').is_some_and(|tile| *tile != Tile::INVISIBLE)
    }

    /// The problem and its remedy, if the grid has too much padding. The problem continues a
    /// sentence that starts with the entity's name.
    pub(crate) fn problem(&self) -> Option<(String, &'static str)> {
        let padding = self.rows.padding();
        (padding > MAX_PADDING && self.pads_with_tiles()).then(|| {
            let what = format!(
                "has a tile grid in which a space is a tile, and short rows leave {padding} cells \
                 to spaces, of at most {MAX_PADDING}"
            );
            (what, "Make its rows more even, or give that tile another character")
        })
    }

    /// Whether one is a copy of the other, and neither has been changed since.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        self.rows.is_shared_with(&other.rows) && self.has_same_settings(other)
    }

    /// The cells whose collision differs from that in `old`. Returns `None` if the size or the
    /// settings differ too, or if the grid has a problem.
    pub(crate) fn changed_collisions(&self, old: &Self) -> Option<Vec<(i32, i32)>> {
        let is_alike = self.dimensions() == old.dimensions() && self.has_same_settings(old);
        (is_alike && self.problem().is_none()).then(|| {
            let cells = self.rows.differences(&old.rows).into_iter();
            let cells = cells.map(|(column, row)| (saturating_i32(column), saturating_i32(row)));
            cells.filter(|&cell| self.collision(cell) != old.collision(cell)).collect()
        })
    }

    fn has_same_settings(&self, other: &Self) -> bool {
        let numbers = |it: &Self| (it.tile_size, it.friction, it.layers);
        numbers(self) == numbers(other) && self.legend == other.legend
    }

    pub(crate) fn collision(&self, cell: (i32, i32)) -> Option<TileCollision> {
        self.tile(cell)?.collision
    }

    /// Whether any character stands for something that stops bodies.
    pub(crate) fn has_collision(&self) -> bool {
        self.legend.values().any(|tile| tile.collision.is_some())
    }

    #[inline]
    pub(crate) fn tile(&self, cell: (i32, i32)) -> Option<&Tile> {
        self.legend.get(&self.get(cell)?)
    }

    #[inline]
    fn get(&self, cell: (i32, i32)) -> Option<char> {
        let (column, row) = index(cell)?;
        self.rows.get(column, row)
    }
}

#[inline]
fn index((column, row): (i32, i32)) -> Option<(usize, usize)> {
    usize::try_from(column).ok().zip(usize::try_from(row).ok())
}

fn saturating_i32(count: usize) -> i32 {
    count.try_into().unwrap_or(i32::MAX)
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
