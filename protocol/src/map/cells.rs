//! The values of a layer's cells.

use glam::IVec2;
use rustc_hash::FxHashMap;

/// The side of a chunk, in cells.
pub const CHUNK_SIDE: i32 = 16;
const CHUNK_LEN: usize = (CHUNK_SIDE * CHUNK_SIDE) as usize;

/// Only the chunks that hold a value take memory.
#[derive(Debug, Default)]
pub struct Cells {
    chunks: FxHashMap<(i32, i32), Box<[u32; CHUNK_LEN]>>,
    /// The first cell that can have a value.
    pub min: IVec2,
    /// The cell just past the last.
    pub max: IVec2,
}

impl Cells {
    /// Empty cells from `min` up to `max`.
    pub fn new(min: IVec2, max: IVec2) -> Self {
        Self { chunks: FxHashMap::default(), min, max }
    }

    /// The chunk that a cell is in.
    #[inline]
    pub fn chunk_of(cell: IVec2) -> (i32, i32) {
        cell.div_euclid(IVec2::splat(CHUNK_SIDE)).into()
    }

    /// Whether the cell is in the layer.
    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    /// The cell's value, or 0.
    #[inline]
    pub fn get(&self, cell: IVec2) -> u32 {
        self.chunks.get(&Self::chunk_of(cell)).map_or(0, |chunk| chunk[index(cell)])
    }

    /// Sets the cells from `start` to the right. Returns how many bytes that allocated.
    pub fn set_row(&mut self, mut start: IVec2, mut values: &[u32]) -> usize {
        let before = self.chunks.len();
        while !values.is_empty() {
            let room = CHUNK_SIDE - start.x.rem_euclid(CHUNK_SIDE);
            let (now, rest) = values.split_at(values.len().min(room as usize));
            if now.iter().any(|&value| value != 0) {
                let chunk = self
                    .chunks
                    .entry(Self::chunk_of(start))
                    .or_insert_with(|| Box::new([0; CHUNK_LEN]));
                chunk[index(start)..][..now.len()].copy_from_slice(now);
            }
            (start.x, values) = (start.x + room, rest);
        }
        (self.chunks.len() - before) * size_of::<[u32; CHUNK_LEN]>()
    }

    /// The first cell of the chunks that hold a value, and the cell just past their last.
    pub fn used_bounds(&self) -> Option<(IVec2, IVec2)> {
        let corners = || self.chunks.keys().map(|&chunk| IVec2::from(chunk) * CHUNK_SIDE);
        corners().reduce(IVec2::min).zip(corners().reduce(IVec2::max).map(|it| it + CHUNK_SIDE))
    }
}

#[inline]
fn index(cell: IVec2) -> usize {
    let inside = cell.rem_euclid(IVec2::splat(CHUNK_SIDE));
    (inside.y * CHUNK_SIDE + inside.x) as usize
}
