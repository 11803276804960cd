//! The characters of a tile grid.

use std::{fmt, iter};

use serde::{Deserialize, Serialize};

use super::shared_vec::SharedVec;

/// The rows of a grid, which are saved as strings. A short row counts as padded with spaces, which
/// take no memory.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub(super) struct Rows {
    width: usize,
    /// The sum of the rows' own lengths.
    stored_cells: usize,
    rows: SharedVec<SharedVec<char>>,
}

impl Rows {
    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn height(&self) -> usize {
        self.rows.len()
    }

    /// The length of a row without its padding.
    pub(super) fn stored_len(&self, row: usize) -> usize {
        self.rows.get(row).map_or(0, SharedVec::len)
    }

    /// How many cells are past the end of a short row.
    pub(super) fn padding(&self) -> u64 {
        self.width as u64 * self.height() as u64 - self.stored_cells as u64
    }

    /// The character in a cell, or `None` outside the grid.
    #[inline]
    pub(super) fn get(&self, column: usize, row: usize) -> Option<char> {
        let row = self.rows.get(row).filter(|_| column < self.width)?;
        Some(row.get(column).copied().unwrap_or(' '))
    }

    /// The cell must be inside the grid.
    pub(super) fn set(&mut self, column: usize, row: usize, character: char) {
        let Some(row) = self.rows.get_mut(row) else { return };
        if let Some(cell) = row.get_mut(column) {
            *cell = character;
        } else {
            self.stored_cells += column + 1 - row.len();
            let padded = row.iter().copied().chain(iter::repeat(' ')).take(column);
            *row = padded.chain([character]).collect();
        }
    }

    /// Whether one is a copy of the other, and neither has been changed since.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        self.rows.is_shared_with(&other.rows)
    }

    /// The column and row of each cell in which two grids of one size differ.
    pub(super) fn differences(&self, other: &Self) -> Vec<(usize, usize)> {
        let mut cells = Vec::new();
        self.rows.visit_unshared(&other.rows, |row| {
            let Some((ours, theirs)) = self.rows.get(row).zip(other.rows.get(row)) else { return };
            ours.visit_unshared(theirs, |column| {
                if ours.get(column).unwrap_or(&' ') != theirs.get(column).unwrap_or(&' ') {
                    cells.push((column, row));
                }
            });
        });
        cells
    }
}

impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.rows.iter().zip(other.rows.iter());
        self.is_shared_with(other)
            || self.height() == other.height() && pairs.all(|(a, b)| a.iter().eq(b.iter()))
    }
}

impl fmt::Debug for Rows {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Vec::from(self.clone()).fmt(formatter)
    }
}

impl Default for Rows {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<Vec<String>> for Rows {
    fn from(rows: Vec<String>) -> Self {
        let rows: SharedVec<SharedVec<char>> =
            rows.iter().map(|row| row.chars().collect()).collect();
        let lengths = || rows.iter().map(SharedVec::len);
        Self { width: lengths().max().unwrap_or(0), stored_cells: lengths().sum(), rows }
    }
}

impl From<Rows> for Vec<String> {
    fn from(rows: Rows) -> Self {
        rows.rows.iter().map(|row| row.iter().collect()).collect()
    }
}
