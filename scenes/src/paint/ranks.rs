//! The order that items are drawn in.

use super::recycling::recycle;

/// Below this many items, comparing them is quicker than counting their digits.
const FEW: usize = 512;
/// The counts of longer digits would not fit the processor's cache.
const LONGEST_DIGIT: u32 = 16;

/// What an item is sorted by. Equal ones stay as they were painted, so an entity's outline and
/// text are above its fill.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    /// The world or the screen, and then z.
    depth: u64,
    spawn_order: u64,
}

impl Rank {
    pub(super) const BACKDROP: Self = Self { depth: 0, spawn_order: 0 };

    /// `z` must be finite.
    #[inline]
    pub(super) fn new(on_screen: bool, z: f32, spawn_order: u64) -> Self {
        // Adding 0 makes -0 and 0 one layer. Negated, the bits of a float sort as it does.
        let bits = (z + 0.0).to_bits().cast_signed();
        let signed = if bits < 0 { -(bits & i32::MAX) } else { bits };
        let depth = u64::from(on_screen) << 32 | u64::from(signed.cast_unsigned() ^ 1 << 31);
        Self { depth, spawn_order }
    }
}

/// One rank for each item of a picture.
#[derive(Default)]
pub(super) struct Ranks {
    depths: Vec<u64>,
    births: Vec<u64>,
    spare: Vec<u32>,
    counts: Vec<u32>,
}

impl Ranks {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.depths.len()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, rank: Rank) {
        self.depths.push(rank.depth);
        self.births.push(rank.spawn_order);
    }

    pub(super) fn clear(&mut self) {
        recycle(&mut self.depths);
        recycle(&mut self.births);
        recycle(&mut self.spare);
        recycle(&mut self.counts);
    }

    /// Fills an empty `order` with the items' indices, unless they are in order already.
    pub(super) fn sort(&mut self, order: &mut Vec<u32>) {
        let Self { depths, births, spare, counts } = self;
        if depths.iter().zip(&*births).is_sorted() {
            return;
        }
        order.extend(0..u32::try_from(depths.len()).unwrap_or(u32::MAX));
        if order.len() < FEW {
            return order
                .sort_unstable_by_key(|&at| (depths[at as usize], births[at as usize], at));
        }
        if !births.is_sorted() {
            sort_by_digits(order, births, spare, counts);
        }
        sort_by_digits(order, depths, spare, counts);
    }
}

/// A stable radix sort that passes over the bits which all of the keys share.
fn sort_by_digits(order: &mut Vec<u32>, keys: &[u64], spare: &mut Vec<u32>, next: &mut Vec<u32>) {
    let varying = keys.iter().fold(0, |bits, key| bits | key ^ keys[0]);
    let Some(highest) = varying.checked_ilog2() else { return };
    let (lowest, longest) = (varying.trailing_zeros(), keys.len().ilog2().min(LONGEST_DIGIT));
    let passes = (highest + 1 - lowest).div_ceil(longest);
    let bits = (highest + 1 - lowest).div_ceil(passes);
    spare.resize(order.len(), 0);
    for shift in (lowest..=highest).step_by(bits as usize) {
        #[expect(clippy::cast_possible_truncation, reason = "only the low bits are wanted")]
        let digit = |key: u64| (key >> shift) as usize & ((1 << bits) - 1);
        next.clear();
        next.resize(1 << bits, 0);
        keys.iter().for_each(|&key| next[digit(key)] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &index in &*order {
            let place = &mut next[digit(keys[index as usize])];
            spare[*place as usize] = index;
            *place += 1;
        }
        std::mem::swap(order, spare);
    }
}
