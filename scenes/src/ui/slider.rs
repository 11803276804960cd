//! A slider's numbers. They are worked out in `f64`, so that steps of 0.1 land on round values.

use std::ops::RangeInclusive;

/// How many key presses it takes to cross a slider that has no step.
const DEFAULT_STEPS: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slider {
    pub(super) value: f32,
    pub(super) step: Option<f32>,
    start: f32,
    end: f32,
}

impl Slider {
    /// Stands in for a slider whose value or range is not valid. It cannot be moved.
    pub(super) const INVALID: Self = Self { value: 0.0, step: None, start: 0.0, end: 0.0 };

    pub(super) fn new(value: f32, range: &RangeInclusive<f32>) -> Option<Self> {
        let (start, end) = (*range.start(), *range.end());
        let is_valid = start.is_finite() && end.is_finite() && start <= end && !value.is_nan();
        is_valid.then(|| Self { value: value.clamp(start, end), step: None, start, end })
    }

    /// How far along its range the value is, from 0 to 1.
    pub(super) fn share(&self) -> f32 {
        if self.start < self.end { to_f32(self.distance_from_start() / self.span()) } else { 0.0 }
    }

    /// The value at this fraction of the range, rounded to the nearest step.
    pub(super) fn at(&self, share: f32) -> f32 {
        let wanted = f64::from(share.clamp(0.0, 1.0)) * self.span();
        let Some(step) = self.step.map(to_decimal) else { return self.value_at_distance(wanted) };
        // The end is a stop too, and may be less than a step from the one before.
        let below = (wanted / step).floor() * step;
        let above = (below + step).min(self.span());
        self.value_at_distance(if wanted - below < above - wanted { below } else { above })
    }

    /// The value after one key press up or down.
    pub(super) fn stepped(&self, up: bool) -> f32 {
        let step = self.step.map_or(self.span() / DEFAULT_STEPS, to_decimal);
        if step == 0.0 {
            return self.value;
        }
        // A value that is only a rounding error away from a step counts as on it.
        let stops = self.distance_from_start() / step;
        let next = if up { (stops + 0.01).floor() + 1.0 } else { (stops - 0.01).ceil() - 1.0 };
        self.value_at_distance(next * step)
    }

    fn span(&self) -> f64 {
        to_decimal(self.end) - to_decimal(self.start)
    }

    fn distance_from_start(&self) -> f64 {
        to_decimal(self.value) - to_decimal(self.start)
    }

    /// The value at this distance from the start of the range.
    fn value_at_distance(&self, distance: f64) -> f32 {
        let value = to_decimal(self.start) + distance;
        // Without this, steps of 0.1 from -0.3 would miss zero.
        let is_zero = value.abs() < distance * 1e-12;
        to_f32(if is_zero { 0.0 } else { value }).clamp(self.start, self.end)
    }
}

/// Converts to the decimal that the game wrote: 0.1, and not 0.10000000149.
fn to_decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

#[expect(clippy::cast_possible_truncation, reason = "games count in f32")]
fn to_f32(number: f64) -> f32 {
    number as f32
}
