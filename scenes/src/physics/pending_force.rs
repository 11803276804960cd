//! The forces that have been applied to a body, and that no step has simulated yet.

use greenroom_protocol::Ticks;
use serde::{Deserialize, Serialize};

use super::pose::Pose;

/// The remaining time over which a force or a kinematic move is shared out among steps.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename = "Spread")]
pub(super) struct TimeSpread {
    #[serde(rename = "over")]
    remaining: Ticks,
    /// Whether more force or movement has been added since `remaining` was last extended.
    #[serde(rename = "renewed")]
    has_additions: bool,
}

impl TimeSpread {
    pub(super) fn mark_added(&mut self) {
        self.has_additions = true;
    }

    /// Extends the remaining time to `over`, but only if something was added since the last call.
    pub(super) fn extend_if_added(&mut self, over: Ticks) {
        if std::mem::take(&mut self.has_additions) {
            self.remaining = self.remaining.max(over);
        }
    }

    /// Uses up one step, and returns the fraction of the remaining amount that belongs to that
    /// step.
    pub(super) fn take(&mut self, step: Ticks) -> f32 {
        let share = step.share_of(self.remaining);
        self.remaining = (self.remaining - step).max(Ticks::ZERO);
        share
    }
}

/// The forces and impulses that wait to be applied to one body. In each `Pose`, `pos` is the linear
/// part and `angle` is the angular part.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Push")]
pub(super) struct PendingForce {
    pub(super) impulse: Pose,
    /// The sum of force × time that has not been applied yet.
    #[serde(rename = "work")]
    pub(super) force_time: Pose,
    pub(super) spread: TimeSpread,
}
