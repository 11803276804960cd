//! Turning each frame's real time into fixed steps.

use greenroom_protocol::Ticks;
use serde::{Deserialize, Serialize};

use crate::config::FrameLimits;

/// One accumulator for the whole game, so that all scenes take their fixed steps together.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct FrameClock {
    /// Real time that no fixed step has covered yet.
    unstepped: Ticks,
    pub(super) game_time: Ticks,
    /// The fraction of a tick that scaling `game_time` has rounded away.
    carry: f64,
}

/// How much time one frame holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FrameTime {
    pub(super) dt: Ticks,
    pub(super) steps: u32,
    /// The real time that is left after those steps.
    pub(super) leftover: Ticks,
}

/// The time that has passed while a background scene was busy. Its next tick gets all of it.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct MissedTime {
    dt: Ticks,
    steps: u32,
}

impl MissedTime {
    /// The most steps that are caught up. Without a bound, a slow `fixed_update` would fall further
    /// behind with each tick.
    const MOST_STEPS: u32 = 30;

    pub(super) fn add(&mut self, frame: FrameTime) {
        self.dt += frame.dt;
        self.steps = self.steps.saturating_add(frame.steps).min(Self::MOST_STEPS);
    }

    /// Returns `frame` with the missed time added, and resets the missed time.
    pub(super) fn catch_up(&mut self, frame: FrameTime) -> FrameTime {
        let Self { dt, steps } = std::mem::take(self);
        let steps = frame.steps.saturating_add(steps.min(Self::MOST_STEPS));
        FrameTime { dt: frame.dt + dt, steps, ..frame }
    }

    pub(super) fn is_zero(&self) -> bool {
        *self == Self::default()
    }
}

impl FrameClock {
    pub(super) fn advance(
        &mut self,
        real: Ticks,
        step: Ticks,
        limits: FrameLimits,
        scale: f32,
    ) -> FrameTime {
        let dt = real.clamp(Ticks::ZERO, limits.max_dt);
        self.game_time += dt.scaled(scale, &mut self.carry);
        let unstepped = (self.unstepped + dt).max(Ticks::ZERO);
        let due = u32::try_from(unstepped.0 / step.0).unwrap_or(u32::MAX);
        let (steps, leftover) = (due.min(limits.max_steps), Ticks(unstepped.0 % step.0));
        self.unstepped = step * (due - steps).min(limits.carried_steps) + leftover;
        FrameTime { dt, steps, leftover }
    }
}
