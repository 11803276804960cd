//! Repeating a held key or direction for the UI. The system's own repeats would leave out gamepads,
//! tests and scripts.

use greenroom_protocol::{Button, SceneId, Ticks};
use serde::{Deserialize, Serialize};

use super::held::Holder;

const DELAY_SECONDS: f32 = 0.4;
const INTERVAL_SECONDS: f32 = 0.06;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct KeyRepeat {
    pub(super) press: (Button, Holder),
    /// The scene that got the press. No other gets its repeats.
    pub(super) scene: SceneId,
    until_next: Ticks,
}

impl KeyRepeat {
    pub(super) fn new(press: (Button, Holder), scene: SceneId) -> Self {
        Self { press, scene, until_next: Ticks::from_secs(DELAY_SECONDS) }
    }

    /// Returns whether a repeat is due. A long frame has only one.
    pub(super) fn advance(&mut self, dt: Ticks) -> bool {
        self.until_next = self.until_next - dt.clamp(Ticks::ZERO, self.until_next.max(Ticks::ZERO));
        let is_due = self.until_next <= Ticks::ZERO;
        if is_due {
            self.until_next = Ticks::from_secs(INTERVAL_SECONDS);
        }
        is_due
    }
}
