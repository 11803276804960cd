use std::ops::{Bound, RangeBounds};

use glam::Vec2;
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{RngCore, SeedableRng},
};

use crate::outbox::Outbox;

/// Random numbers that follow from the game's seed and the scene's id, on every machine.
///
/// ```
#[doc = in_a_hook!()]
/// let roll: u32 = cx.rng.range(1..=6);
/// assert!((1..=6).contains(&roll));
/// assert!(cx.rng.choose(&["sword", "shield"]).is_some());
/// # });
/// ```
// Ranges are mapped here and not by `rand`, whose mapping may change between versions.
pub struct Rng {
    pub(crate) state: Xoshiro256PlusPlus,
    outbox: Outbox,
}

impl Rng {
    /// A number from the range, each equally likely. An empty or endless range is a fault.
    #[track_caller]
    pub fn range<T: Sample>(&mut self, range: impl RangeBounds<T>) -> T {
        let (start, end) = (range.start_bound().cloned(), range.end_bound().cloned());
        T::pick(self.state.next_u64(), start, end).unwrap_or_else(|| {
            self.outbox
                .misuse("cannot pick from this range. Give one that is finite and not empty.");
            if let Bound::Included(start) = start { start } else { T::default() }
        })
    }

    /// True with this probability, from 0 to 1.
    #[track_caller]
    pub fn chance(&mut self, probability: f32) -> bool {
        if !probability.is_finite() {
            self.outbox.misuse(format!("a probability is {probability}. Give one from 0 to 1."));
            return false;
        }
        self.range(0.0..1.0) < probability
    }

    /// One of the items, or None if there are none.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        (!items.is_empty()).then(|| &items[self.range(0..items.len())])
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.range(0..=last)));
    }

    /// A vector of length 1 in a random direction.
    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.range(0.0..std::f32::consts::TAU))
    }

    pub(crate) fn new(seed: u64, outbox: Outbox) -> Self {
        Self { state: Xoshiro256PlusPlus::seed_from_u64(seed), outbox }
    }
}

/// The number types that [`Rng::range`] picks.
///
/// ```
#[doc = in_a_hook!()]
/// let die: u8 = cx.rng.range(1..=6);
/// let x: f32 = cx.rng.range(40.0..920.0);
/// assert!((1..=6).contains(&die) && x < 920.0);
/// # });
/// ```
pub trait Sample: sealed::Pick {}

mod sealed {
    use std::ops::Bound;

    #[expect(unnameable_types, reason = "it seals the trait")]
    pub trait Pick: Copy + Default {
        fn pick(bits: u64, start: Bound<Self>, end: Bound<Self>) -> Option<Self>;
    }
}

fn pick_integer(bits: u64, first: i128, last: i128) -> Option<i128> {
    let count = u128::try_from(last - first).ok()? + 1;
    Some(first + i128::try_from((u128::from(bits) * count) >> 64).ok()?)
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Sample for $integer {}
        impl sealed::Pick for $integer {
            fn pick(bits: u64, start: Bound<Self>, end: Bound<Self>) -> Option<Self> {
                let inclusive = |bound, inward: i128, extreme: Self| match bound {
                    Bound::<Self>::Included(number) => number as i128,
                    Bound::Excluded(number) => number as i128 + inward,
                    Bound::Unbounded => extreme as i128,
                };
                let (first, last) = (inclusive(start, 1, Self::MIN), inclusive(end, -1, Self::MAX));
                pick_integer(bits, first, last)?.try_into().ok()
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Sample for $float {}
        impl sealed::Pick for $float {
            fn pick(bits: u64, start: Bound<Self>, end: Bound<Self>) -> Option<Self> {
                let inclusive = |bound, inward: fn(Self) -> Self| match bound {
                    Bound::<Self>::Included(number) if number.is_finite() => Some(number),
                    Bound::Excluded(number) if number.is_finite() => Some(inward(number)),
                    _ => None,
                };
                let first = inclusive(start, Self::next_up)?;
                let last = inclusive(end, Self::next_down)?;
                let digits = Self::MANTISSA_DIGITS;
                let share = (bits >> (64 - digits)) as Self / (1_u64 << digits) as Self;
                (first <= last).then(|| (first * (1.0 - share) + last * share).clamp(first, last))
            }
        }
    )*};
}

floats!(f32 f64);
