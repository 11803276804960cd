//! What a frame takes in from outside the game. A replay records exactly this.

use greenroom_protocol::{
    InputEvent, SceneId, Ticks,
    asset::LoadedAsset,
    store::{SlotInfo, StoreOutcome},
    task::TaskOutcome,
};
use serde::{Deserialize, Serialize};

use crate::input::PackedInput;

/// Everything unpredictable that one frame takes in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FrameInput {
    /// Real time since the last frame, not yet clamped.
    pub(crate) dt: Ticks,
    /// The player's and the window's events, in the order that they happened.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) events: Vec<InputEvent>,
    /// The store's jobs that have ended, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) stored: Vec<StoreOutcome>,
    /// The list of saves after those jobs, if they changed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) slots: Option<Vec<SlotInfo>>,
    /// The assets that have loaded or failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) assets: Vec<LoadedAsset>,
    /// The tasks that have finished.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) tasks: Vec<TaskOutcome>,
    /// The late and background scenes that have replied since the last frame.
    #[serde(rename = "back", default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) replied: Vec<SceneId>,
    /// The scenes that have been stalled for too long, and are to be removed.
    #[serde(rename = "lost", default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) given_up: Vec<SceneId>,
    /// Background scenes skip this frame, so that their state can be hashed after it.
    #[serde(rename = "rests", default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) skips_slow_scenes: bool,
    /// The history is over its cap, and now starts at this time. Sizes differ between platforms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) history_start: Option<Ticks>,
    /// Inside an online match, each player's input, in place of `events`.
    #[serde(skip)]
    pub(crate) players: Vec<PackedInput>,
}

impl FrameInput {
    /// Whether the scenes get nothing from it but its time.
    pub(crate) fn is_only_time(&self) -> bool {
        let Self {
            events,
            stored,
            slots,
            assets,
            tasks,
            replied,
            given_up,
            skips_slow_scenes,
            dt: _,
            history_start: _,
            players: _,
        } = self;
        events.len() + stored.len() + assets.len() + tasks.len() + replied.len() + given_up.len()
            == 0
            && slots.is_none()
            && !skips_slow_scenes
    }
}

/// A frame went on without a scene's reply. This is known only once the frame has run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stall {
    /// The index of the wait in which the scene stalled. A frame waits for replies several times.
    pub(crate) wait: u32,
    pub(crate) scene: SceneId,
    /// The scene used up its whole stall limit in that one wait, and was removed.
    #[serde(rename = "for_good", default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_given_up: bool,
}
