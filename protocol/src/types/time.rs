use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use serde::{Deserialize, Serialize};

/// Time in whole 1/72,000 s, which is exact for frames of 30, 50, 60, 120 and 144 Hz.
///
/// Arithmetic saturates, so no duration that a game or a file gives can overflow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ticks(pub i64);

impl Ticks {
    /// No time.
    pub const ZERO: Self = Self(0);
    /// Longer than anything lasts.
    pub const NEVER: Self = Self(i64::MAX);
    /// One second.
    pub const SECOND: Self = Self(72_000);

    /// Converts seconds, rounding to the nearest tick.
    pub fn from_secs(seconds: impl Into<f64>) -> Self {
        Self::nearest(seconds.into() * Self::SECOND.0 as f64)
    }

    /// In seconds.
    #[inline]
    pub fn secs(self) -> f64 {
        self.0 as f64 / Self::SECOND.0 as f64
    }

    /// In seconds, for a span as short as a frame.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the API's durations are f32")]
    pub fn secs_f32(self) -> f32 {
        self.secs() as f32
    }

    /// Multiplies by `scale`. What rounding loses is kept in `carry` for the next call.
    pub fn scaled(self, scale: f32, carry: &mut f64) -> Self {
        let exact = self.0 as f64 * f64::from(scale) + *carry;
        let whole = Self::nearest(exact).max(Self::ZERO);
        *carry = (exact - whole.0 as f64).clamp(-0.5, 0.5);
        whole
    }

    /// This span as a fraction of `whole`, at most 1.
    pub fn share_of(self, whole: Self) -> f32 {
        if self >= whole { 1.0 } else { self.0 as f32 / whole.0 as f32 }
    }

    #[expect(clippy::cast_possible_truncation, reason = "rounded first, and the cast saturates")]
    fn nearest(ticks: f64) -> Self {
        Self(ticks.round_ties_even() as i64)
    }
}

/// Returns a scale or a duration if it is finite and not negative. Otherwise it returns a fault's
/// message, in which `what` names the number.
pub fn check_amount(what: &str, amount: f32) -> Result<f32, String> {
    if amount.is_finite() && amount >= 0.0 {
        Ok(amount)
    } else {
        Err(format!("{what} is {amount}. Give a finite number that is 0 or more."))
    }
}

impl Add for Ticks {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Ticks {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u32> for Ticks {
    type Output = Self;
    fn mul(self, times: u32) -> Self {
        Self(self.0.saturating_mul(times.into()))
    }
}

impl AddAssign for Ticks {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Ticks {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
