//! The colliders of a tile grid: a compound collider for each square chunk of cells.
//!
//! Changing a tile gives one chunk a new shape, and takes the same time in a grid of any size.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, ivec2};
use rapier2d::prelude::ColliderHandle;
use serde::{Deserialize, Serialize};

use crate::{
    looks::{Layout, TileCollision, TileGrid},
    physics::Collider,
};

/// The side of a chunk, in cells.
pub(super) const CHUNK_SIZE: i32 = 16;

/// A column and a row of chunks.
pub(crate) type Chunk = (i32, i32);

/// A grid's layout as of the last sync, and the colliders that were built from it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TileColliders {
    pub(crate) layout: Layout,
    pub(crate) chunks: BTreeMap<(Chunk, TileCollision), (ColliderHandle, Collider)>,
    /// The separate box colliders that a layout 4 save has in place of chunks. They stay until the
    /// grid is first changed.
    pub(crate) boxes: Vec<(ColliderHandle, Collider)>,
    /// What `Simulation::gives_chunks_bodies` returned when the chunks were built.
    pub(crate) chunks_have_bodies: bool,
}

impl TileColliders {
    pub(crate) fn colliders(&self) -> impl Iterator<Item = &(ColliderHandle, Collider)> {
        self.chunks.values().chain(&self.boxes)
    }
}

/// The grid's layout, or None if the grid is only drawn and has nothing to collide with.
pub(crate) fn solid_layout(grid: &TileGrid) -> Option<&Layout> {
    Some(&grid.layout).filter(|layout| layout.has_collision())
}

/// The chunks that may hold a tile. It follows the lengths of the rows, so a grid of one long row
/// and many short ones has few chunks.
pub(super) fn all_chunks(layout: &Layout) -> BTreeSet<Chunk> {
    let rows = layout.dimensions().1;
    let band = |top: i32| {
        let columns =
            (top..rows).take(CHUNK_SIZE as usize).map(|row| layout.columns_in_use(row)).max();
        let lefts = (0..columns.unwrap_or(0)).step_by(CHUNK_SIZE as usize);
        lefts.map(move |left| (left / CHUNK_SIZE, top / CHUNK_SIZE))
    };
    (0..rows).step_by(CHUNK_SIZE as usize).flat_map(band).collect()
}

/// How each cell of a chunk stops bodies, row by row.
pub(super) fn cell_collisions(
    layout: &Layout,
    (column, row): Chunk,
) -> Vec<Vec<Option<TileCollision>>> {
    let (left, top) = (column * CHUNK_SIZE, row * CHUNK_SIZE);
    let row = |row: i32| {
        let columns = (left..layout.columns_in_use(row)).take(CHUNK_SIZE as usize);
        columns.map(|column| layout.collision((column, row))).collect()
    };
    (top..layout.dimensions().1).take(CHUNK_SIZE as usize).map(row).collect()
}

/// Builds the collider for a chunk's cells of one kind, with a box for each run of cells along a
/// row. Solid runs that span the same columns in adjacent rows are merged into one box.
pub(super) fn chunk_collider(
    layout: &Layout,
    chunk: Chunk,
    cells: &[Vec<Option<TileCollision>>],
    collision: TileCollision,
) -> Option<Collider> {
    // The top left cell of each box, and the cell just past its bottom right.
    let mut boxes = Vec::<[IVec2; 2]>::new();
    for (top, row) in (0..).zip(cells) {
        let mut right = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let left = right;
            right += i32::try_from(run.len()).unwrap_or(0);
            let is_above = |[min, max]: &&mut [IVec2; 2]| {
                collision == TileCollision::Solid && min.x == left && *max == ivec2(right, top)
            };
            if run[0] == Some(collision) {
                match boxes.iter_mut().rfind(is_above) {
                    Some([_, max]) => max.y += 1,
                    None => boxes.push([ivec2(left, top), ivec2(right, top + 1)]),
                }
            }
        }
    }
    (!boxes.is_empty()).then_some(())?;
    let parts = boxes.into_iter().map(|corners| {
        let [min, max] = corners.map(|cell| cell.as_vec2() * layout.tile_size);
        let (size, center) = (max - min, min.midpoint(max));
        Collider::rect(size.x, size.y).offset(center.x, center.y)
    });
    let origin = (IVec2::from(chunk) * CHUNK_SIZE).as_vec2() * layout.tile_size;
    let whole = Collider::compound(parts).offset(origin.x, origin.y);
    let whole = whole.friction(layout.friction).layers(layout.layers);
    Some(if collision == TileCollision::OneWay { whole.one_way() } else { whole })
}
