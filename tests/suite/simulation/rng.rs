//! Random numbers that a scene can hold, so that they are saved and hashed with it.

use serde::{Deserialize, Serialize};

/// A SplitMix64 generator.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Rng(pub(crate) u64);

impl Rng {
    pub(crate) fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Makes every later number depend on `with`, so that the smallest difference between two runs
    /// reaches the state hash.
    pub(crate) fn mix_in(&mut self, with: u64) {
        self.0 = self.next_u64() ^ with;
    }

    pub(crate) fn split(&mut self) -> Self {
        Self(self.next_u64())
    }

    pub(crate) fn below(&mut self, end: usize) -> usize {
        usize::try_from(self.next_u64() % end as u64).unwrap()
    }

    pub(crate) fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}
