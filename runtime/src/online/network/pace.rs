//! How many frames of a match this machine plays in each frame of its own.

use greenroom_protocol::Ticks;

/// The most frames of a match in one frame of the game. After a longer one, the others slow down.
const MOST_FRAMES_AT_ONCE: u32 = 6;
/// A machine that is ahead runs this much slower for each frame of its lead, up to ten.
const SLOWING_PER_FRAME: f32 = 0.02;

#[derive(Clone, Copy)]
pub(super) struct Timing {
    /// The length of a frame of the match.
    pub(super) step: Ticks,
    /// How many frames this machine's input waits before it counts.
    pub(super) input_delay: u8,
}

pub(super) struct Pace {
    step: Ticks,
    /// Real time that no frame has covered yet.
    due: Ticks,
}

impl Pace {
    pub(super) fn new(step: Ticks) -> Self {
        // With half a step in hand, a display's jitter does not give 0 steps and then 2.
        Self { step, due: Ticks(step.0 / 2) }
    }

    /// `frames_ahead` is this machine's lead over the slowest other one.
    pub(super) fn add_time(&mut self, dt: Ticks, frames_ahead: i32) {
        let lead = if frames_ahead > 1 { frames_ahead.min(10) } else { 0 };
        let dt = dt.scaled(1.0 - SLOWING_PER_FRAME * lead as f32, &mut 0.0);
        self.due = (self.due + dt).min(self.step * MOST_FRAMES_AT_ONCE);
    }

    /// Returns whether a frame is due, and if so counts it as played.
    pub(super) fn take_frame(&mut self) -> bool {
        let is_due = self.due >= self.step;
        if is_due {
            self.due -= self.step;
        }
        is_due
    }

    /// Forgets the frames that are due, so that time spent waiting is not made up for.
    pub(super) fn reset(&mut self) {
        *self = Self::new(self.step);
    }
}
