//! From a frame's real time to fixed steps.

use greenroom_protocol::Ticks;
use serde::{Deserialize, Serialize};

/// What a long frame may do.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub(crate) max_dt: Ticks,
    pub(crate) max_steps: u32,
    pub(crate) carried_steps: u32,
}

/// One accumulator for the whole game, so that all scenes take their fixed steps together.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct FrameClock {
    unstepped: Ticks,
    pub(crate) game_time: Ticks,
    carry: f64,
}

/// How much time one frame holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Beat {
    pub(crate) dt: Ticks,
    pub(crate) steps: u32,
    pub(crate) leftover: Ticks,
}

/// The time that has passed a background scene by while it was busy.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Owed {
    dt: Ticks,
    steps: u32,
}

impl Owed {
    /// Without a bound, a slow `fixed_update` would fall further behind with each tick.
    const MOST_STEPS: u32 = 30;

    pub(crate) fn add(&mut self, beat: Beat) {
        self.dt += beat.dt;
        self.steps = self.steps.saturating_add(beat.steps).min(Self::MOST_STEPS);
    }

    /// `beat` with all that is owed, which is then paid.
    pub(crate) fn pay(&mut self, beat: Beat) -> Beat {
        let Self { dt, steps } = std::mem::take(self);
        Beat {
            dt: beat.dt + dt,
            steps: beat.steps.saturating_add(steps.min(Self::MOST_STEPS)),
            ..beat
        }
    }

    pub(crate) fn is_nothing(&self) -> bool {
        *self == Self::default()
    }
}

impl FrameClock {
    pub(crate) fn advance(&mut self, real: Ticks, step: Ticks, pace: Pace, scale: f32) -> Beat {
        let dt = real.clamp(Ticks::ZERO, pace.max_dt);
        self.game_time += dt.scaled(scale, &mut self.carry);
        let owed = (self.unstepped + dt).max(Ticks::ZERO);
        let due = u32::try_from(owed.0 / step.0).unwrap_or(u32::MAX);
        let (steps, leftover) = (due.min(pace.max_steps), Ticks(owed.0 % step.0));
        self.unstepped = step * (due - steps).min(pace.carried_steps) + leftover;
        Beat { dt, steps, leftover }
    }
}
