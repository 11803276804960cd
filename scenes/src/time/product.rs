//! Multiplying time scales.

/// Multiplies two time scales. The result stays finite, so that a freeze (a factor of 0) still
/// gives 0 with scales whose product would overflow.
pub(super) fn product(a: f32, b: f32) -> f32 {
    (a * b).min(f32::MAX)
}

/// A product of many factors, any of which can be taken out again without visiting the others.
///
/// It is a sum of logarithms in fixed point. Dividing a float would leave rounding errors that
/// depend on what came and went, and a loaded game would not have the same ones.
#[derive(Clone, Copy, Default)]
pub(super) struct RunningProduct {
    factors: usize,
    zeros: usize,
    log_sum: i128,
}

/// The fixed-point value of 1.0 in `log_sum`. It keeps far more digits than an `f32` has.
const LOG_UNIT: f64 = (1_u64 << 52) as f64;

impl RunningProduct {
    pub(super) fn factors(self) -> usize {
        self.factors
    }

    pub(super) fn with(self, factor: f32) -> Self {
        Self {
            factors: self.factors + 1,
            zeros: self.zeros + usize::from(factor == 0.0),
            log_sum: self.log_sum + log(factor),
        }
    }

    /// Takes out a factor, which must have been added by [`Self::with`].
    pub(super) fn without(self, factor: f32) -> Self {
        Self {
            factors: self.factors - 1,
            zeros: self.zeros - usize::from(factor == 0.0),
            log_sum: self.log_sum - log(factor),
        }
    }

    #[expect(clippy::cast_possible_truncation, reason = "scales are `f32`")]
    pub(super) fn value(self) -> f32 {
        let value = || libm::exp2(self.log_sum as f64 / LOG_UNIT) as f32;
        if self.zeros > 0 { 0.0 } else { value().min(f32::MAX) }
    }
}

/// A factor's base 2 logarithm, in fixed point. A factor of 0 gives `i64::MIN`, which is harmless
/// because the sum is not read until that factor has been taken out again.
#[expect(clippy::cast_possible_truncation, reason = "the logarithm of any positive `f32` fits")]
fn log(factor: f32) -> i128 {
    i128::from((libm::log2(f64::from(factor)) * LOG_UNIT) as i64)
}
