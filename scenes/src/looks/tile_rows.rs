//! The characters of a tile grid.

use std::{fmt, iter};

use serde::{Deserialize, Serialize};

use super::shared_vec::SharedVec;

/// Saved as text. A short row counts as ending in spaces, which take no memory.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub(super) struct Rows {
    width: usize,
    /// The sum of the rows' own lengths.
    written: usize,
    all: SharedVec<SharedVec<char>>,
}

impl Rows {
    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn height(&self) -> usize {
        self.all.len()
    }

    /// Without the spaces that it counts as ending in.
    pub(super) fn len_of(&self, row: usize) -> usize {
        self.all.get(row).map_or(0, SharedVec::len)
    }

    /// How many cells are past the end of a short row.
    pub(super) fn padding(&self) -> u64 {
        self.width as u64 * self.height() as u64 - self.written as u64
    }

    /// None outside the grid.
    #[inline]
    pub(super) fn get(&self, column: usize, row: usize) -> Option<char> {
        let row = self.all.get(row).filter(|_| column < self.width)?;
        Some(row.get(column).copied().unwrap_or(' '))
    }

    /// The cell must be inside the grid.
    pub(super) fn set(&mut self, column: usize, row: usize, character: char) {
        let Some(row) = self.all.get_mut(row) else { return };
        if let Some(cell) = row.get_mut(column) {
            *cell = character;
        } else {
            self.written += column + 1 - row.len();
            let padded = row.iter().copied().chain(iter::repeat(' ')).take(column);
            *row = padded.chain([character]).collect();
        }
    }

    /// Whether one is a copy of the other, and neither has been changed since.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        self.all.is_shared_with(&other.all)
    }

    /// The column and row of each cell in which two grids of one size differ.
    pub(super) fn differences(&self, other: &Self) -> Vec<(usize, usize)> {
        let mut cells = Vec::new();
        self.all.visit_unshared(&other.all, |row| {
            let Some((ours, theirs)) = self.all.get(row).zip(other.all.get(row)) else { return };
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
        let mut pairs = self.all.iter().zip(other.all.iter());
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
        let all: SharedVec<SharedVec<char>> =
            rows.iter().map(|row| row.chars().collect()).collect();
        let lengths = || all.iter().map(SharedVec::len);
        Self { width: lengths().max().unwrap_or(0), written: lengths().sum(), all }
    }
}

impl From<Rows> for Vec<String> {
    fn from(rows: Rows) -> Self {
        rows.all.iter().map(|row| row.iter().collect()).collect()
    }
}
