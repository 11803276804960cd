//! Sorts a picture's items into draw order.

use super::recycling::recycle;

/// With fewer items than this, a comparison sort is quicker than a radix sort.
const MIN_RADIX_SORT_LEN: usize = 512;
/// The radix sort's counts for longer digits would not fit the processor's cache.
const MAX_DIGIT_BITS: u32 = 16;

/// What an item is sorted by. Items with equal keys stay in the order that they were painted, so an
/// entity's outline and text are above its fill.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey {
    /// The top bit puts screen space in front of the world. Then come 32 bits of z, and 31 of y.
    depth: u64,
    spawn_order: u64,
}

impl SortKey {
    pub(super) const BACKDROP: Self = Self { depth: 0, spawn_order: 0 };

    /// `z` must be finite.
    #[inline]
    pub(super) fn new(on_screen: bool, z: f32, y: SortY, spawn_order: u64) -> Self {
        let depth = u64::from(on_screen) << 63 | u64::from(ordered_bits(z)) << 31 | u64::from(y.0);
        Self { depth, spawn_order }
    }

    pub(super) fn is_on_screen(self) -> bool {
        self.depth >> 63 != 0
    }
}

/// Where something stands, for sorting by y. The default is behind all that is sorted so.
#[derive(Clone, Copy, Default)]
pub(super) struct SortY(u32);

impl SortY {
    #[inline]
    pub(super) fn at(y: f32) -> Self {
        Self(ordered_bits(y) >> 1)
    }
}

/// An integer that sorts in the same order as the float.
#[inline]
fn ordered_bits(number: f32) -> u32 {
    // Adding 0 turns -0 into 0.
    let bits = (number + 0.0).to_bits().cast_signed();
    let signed = if bits < 0 { -(bits & i32::MAX) } else { bits };
    signed.cast_unsigned() ^ 1 << 31
}

/// The sort key of each item of a picture, and scratch memory for sorting them.
#[derive(Default)]
pub(super) struct SortKeys {
    depths: Vec<u64>,
    spawn_orders: Vec<u64>,
    scratch: Vec<u32>,
    counts: Vec<u32>,
}

impl SortKeys {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.depths.len()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, key: SortKey) {
        self.depths.push(key.depth);
        self.spawn_orders.push(key.spawn_order);
    }

    pub(super) fn clear(&mut self) {
        recycle(&mut self.depths);
        recycle(&mut self.spawn_orders);
        recycle(&mut self.scratch);
        recycle(&mut self.counts);
    }

    /// Fills the empty `order` with the items' indices, back to front. It stays empty if the items
    /// are in order already.
    pub(super) fn sort(&mut self, order: &mut Vec<u32>) {
        let Self { depths, spawn_orders, scratch, counts } = self;
        if depths.iter().zip(&*spawn_orders).is_sorted() {
            return;
        }
        order.extend(0..u32::try_from(depths.len()).unwrap_or(u32::MAX));
        if order.len() < MIN_RADIX_SORT_LEN {
            return order
                .sort_unstable_by_key(|&at| (depths[at as usize], spawn_orders[at as usize], at));
        }
        if !spawn_orders.is_sorted() {
            radix_sort(order, spawn_orders, scratch, counts);
        }
        radix_sort(order, depths, scratch, counts);
    }
}

/// A stable radix sort that skips the high and low bits which all of the keys share.
fn radix_sort(order: &mut Vec<u32>, keys: &[u64], scratch: &mut Vec<u32>, offsets: &mut Vec<u32>) {
    let varying = keys.iter().fold(0, |bits, key| bits | key ^ keys[0]);
    let Some(highest) = varying.checked_ilog2() else { return };
    let (lowest, max_bits) = (varying.trailing_zeros(), keys.len().ilog2().min(MAX_DIGIT_BITS));
    let passes = (highest + 1 - lowest).div_ceil(max_bits);
    let bits = (highest + 1 - lowest).div_ceil(passes);
    scratch.resize(order.len(), 0);
    for shift in (lowest..=highest).step_by(bits as usize) {
        #[expect(clippy::cast_possible_truncation, reason = "only the low bits are wanted")]
        let digit = |key: u64| (key >> shift) as usize & ((1 << bits) - 1);
        offsets.clear();
        offsets.resize(1 << bits, 0);
        keys.iter().for_each(|&key| offsets[digit(key)] += 1);
        offsets.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &index in &*order {
            let offset = &mut offsets[digit(keys[index as usize])];
            scratch[*offset as usize] = index;
            *offset += 1;
        }
        std::mem::swap(order, scratch);
    }
}
