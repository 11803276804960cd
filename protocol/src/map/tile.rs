//! What the values of cells stand for.

use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2, vec2};
use rustc_hash::FxHashMap;

use super::grid::Grid;
use crate::{Rect, draw::Bitmap, value::Json};

/// The bit of a cell's value that mirrors its tile from left to right. The flags are Tiled's.
pub const FLIP_X: u32 = 1 << 31;
/// The bit that mirrors it from top to bottom.
pub const FLIP_Y: u32 = 1 << 30;
/// The bit that swaps its axes or, on a hexagonal grid, turns it by 60°.
const FLIP_DIAGONAL: u32 = 1 << 29;
const TURN_120: u32 = 1 << 28;
/// The bits that say which tile it is.
pub const ID_BITS: u32 = TURN_120 - 1;

/// The tiles of a layer, by their ids.
pub type Tiles = FxHashMap<u32, TileType>;

/// A part of a bitmap.
#[derive(Clone, Debug)]
pub struct TileImage {
    /// The pixels.
    pub bitmap: Arc<Bitmap>,
    /// The part to show.
    pub source: Rect,
}

/// One tile of a tileset, or one value of an IntGrid.
#[derive(Clone, Debug, Default)]
pub struct TileType {
    /// None if it draws nothing.
    pub image: Option<TileImage>,
    /// How far it is moved from its cell, in its own pixels.
    pub offset: Vec2,
    /// Whether it is stretched to the size of a cell.
    pub fills_cell: bool,
    /// Whether stretching keeps its proportions.
    pub keeps_proportions: bool,
    /// The point of an object's box that is at the object's position. None leaves it to the grid.
    pub object_anchor: Option<Vec2>,
    /// The tiles that it shows in turn, each with the time in milliseconds at which it ends.
    pub frames: Vec<(u32, u32)>,
    /// Its collision polygons, in its own pixels from its top left corner.
    pub shapes: Vec<Vec<Vec2>>,
    /// Its class in Tiled; or in LDtk its enum tags, or the names of its value and its group.
    pub classes: Vec<String>,
    /// A JSON object, or null.
    pub properties: Json,
    /// How far below its cell it counts as standing, in a layer that is sorted by y.
    pub sort_offset: f32,
}

impl TileType {
    /// The size of its picture.
    pub fn size(&self) -> Option<Vec2> {
        self.image.as_ref().map(|image| image.source.size())
    }

    /// Its collision polygons, placed by [`Self::in_cell`] or [`Self::in_box`]. A tile with no picture
    /// counts as having `size`.
    pub fn placed_shapes(&self, at: Affine2, size: Vec2) -> Vec<Vec<Vec2>> {
        let half = self.size().unwrap_or(size) / 2.0;
        let place =
            |shape: &Vec<Vec2>| shape.iter().map(|&it| at.transform_point2(it - half)).collect();
        self.shapes.iter().map(place).collect()
    }

    /// The tile that it shows at this time.
    #[inline]
    pub fn frame_at<'a>(&'a self, milliseconds: u64, tiles: &'a Tiles) -> &'a Self {
        let Some(&(_, length)) = self.frames.last() else { return self };
        let now = milliseconds % u64::from(length.max(1));
        let index = self.frames.partition_point(|&(_, end)| u64::from(end) <= now);
        self.frames.get(index).and_then(|(id, _)| tiles.get(id)).unwrap_or(self)
    }

    /// From its pixels, counted from its centre, to the layer. It stands on the bottom left corner
    /// of the cell's box.
    #[inline]
    pub fn in_cell(&self, value: u32, grid: &Grid, center: Vec2) -> Affine2 {
        let size = self.size().filter(|_| !self.fills_cell).unwrap_or(grid.cell_size);
        let corner = center + vec2(-0.5, 0.5) * grid.cell_size;
        let at = self.in_box(value, size, grid.is_hexagonal());
        Affine2 { translation: at.translation + corner + vec2(0.5, -0.5) * size, ..at }
    }

    /// From its pixels to a box of this size, each counted from its centre.
    #[inline]
    pub fn in_box(&self, value: u32, size: Vec2, is_hexagonal: bool) -> Affine2 {
        let has = |flag: u32| value & flag != 0;
        let stretch = size / self.size().unwrap_or(size);
        let scale =
            if self.keeps_proportions { Vec2::splat(stretch.min_element()) } else { stretch };
        let flips = Mat2::from_diagonal(vec2(
            if has(FLIP_X) { -1.0 } else { 1.0 },
            if has(FLIP_Y) { -1.0 } else { 1.0 },
        ));
        let (mut turn, mut shift) = (flips, self.offset * scale);
        if is_hexagonal && (has(FLIP_DIAGONAL) || has(TURN_120)) {
            let sixths = u8::from(has(FLIP_DIAGONAL)) + 2 * u8::from(has(TURN_120));
            turn = Mat2::from_angle(f32::from(sixths) * std::f32::consts::FRAC_PI_3) * flips;
        } else if has(FLIP_DIAGONAL) {
            turn = flips * Mat2::from_cols(Vec2::Y, Vec2::X);
            // This keeps its bottom left corner in place.
            shift += (size.y - size.x) / 2.0;
        }
        Affine2::from_mat2_translation(turn * Mat2::from_diagonal(scale), shift)
    }
}
