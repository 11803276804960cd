//! Random numbers that a scene can hold, so that they are saved and hashed with it.

use serde::{Deserialize, Serialize};

/// SplitMix64.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Dice(pub(super) u64);

impl Dice {
    pub(super) fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Makes every later roll depend on this, so that the smallest difference reaches the hash.
    pub(super) fn stir(&mut self, with: u64) {
        self.0 = self.roll() ^ with;
    }

    pub(super) fn split(&mut self) -> Self {
        Self(self.roll())
    }

    pub(super) fn below(&mut self, end: usize) -> usize {
        usize::try_from(self.roll() % end as u64).unwrap()
    }

    pub(super) fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub(super) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}
