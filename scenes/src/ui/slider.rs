//! A slider's numbers. They are worked out in `f64`, so that steps of 0.1 land on round values.

use std::ops::RangeInclusive;

/// How many presses of a key cross a slider that has no step.
const PRESSES: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slider {
    pub(super) value: f32,
    pub(super) step: Option<f32>,
    start: f32,
    end: f32,
}

impl Slider {
    /// Stands in for one whose numbers are bad.
    pub(super) const STUCK: Self = Self { value: 0.0, step: None, start: 0.0, end: 0.0 };

    pub(super) fn new(value: f32, range: &RangeInclusive<f32>) -> Option<Self> {
        let (start, end) = (*range.start(), *range.end());
        let is_sound = start.is_finite() && end.is_finite() && start <= end && !value.is_nan();
        is_sound.then(|| Self { value: value.clamp(start, end), step: None, start, end })
    }

    /// How far along it is, from 0 to 1.
    pub(super) fn share(&self) -> f32 {
        if self.start < self.end { narrow(self.travelled() / self.span()) } else { 0.0 }
    }

    /// The value that is this far along.
    pub(super) fn at(&self, share: f32) -> f32 {
        let wanted = f64::from(share.clamp(0.0, 1.0)) * self.span();
        let Some(step) = self.step.map(widen) else { return self.after(wanted) };
        // The end is a stop too, and may be less than a step from the one before.
        let below = (wanted / step).floor() * step;
        let above = (below + step).min(self.span());
        self.after(if wanted - below < above - wanted { below } else { above })
    }

    /// The next stop up or down.
    pub(super) fn nudged(&self, up: bool) -> f32 {
        let step = self.step.map_or(self.span() / PRESSES, widen);
        if step == 0.0 {
            return self.value;
        }
        // A value that rounding has left beside a stop counts as on it.
        let stops = self.travelled() / step;
        let next = if up { (stops + 0.01).floor() + 1.0 } else { (stops - 0.01).ceil() - 1.0 };
        self.after(next * step)
    }

    fn span(&self) -> f64 {
        widen(self.end) - widen(self.start)
    }

    fn travelled(&self) -> f64 {
        widen(self.value) - widen(self.start)
    }

    fn after(&self, distance: f64) -> f32 {
        let value = widen(self.start) + distance;
        // Or steps of 0.1 from -0.3 would miss zero.
        let is_zero = value.abs() < distance * 1e-12;
        narrow(if is_zero { 0.0 } else { value }).clamp(self.start, self.end)
    }
}

/// The decimal that the game wrote: 0.1, and not 0.10000000149.
fn widen(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

#[expect(clippy::cast_possible_truncation, reason = "games count in f32")]
fn narrow(number: f64) -> f32 {
    number as f32
}
