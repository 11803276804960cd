//! What a replay holds of an online match. It holds only confirmed input, and no rollbacks.

use std::ops::Range;

use greenroom_protocol::{
    SceneId,
    online::{MatchEvent, SceneValue},
};
use serde::{Deserialize, Serialize};

use crate::input::PackedInput;

/// All that a match starts from, beside the game's code and its assets.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct MatchSetup {
    pub(crate) seed: u64,
    pub(crate) first: SceneValue,
    /// The number of each player's machine. A machine's players are next to each other.
    pub(crate) machines: Vec<u8>,
    /// This machine's number. A spectator's is that of no player.
    pub(crate) machine: u8,
}

/// What a match brought after one frame of the game outside it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct MatchStep {
    /// The match begins, under this scene.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) start: Option<(SceneId, MatchSetup)>,
    /// For each frame that has been confirmed, the players whose input differs from their last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) frames: Vec<InputChanges>,
    /// One of those frames, and the hash after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) check: Option<Check>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) events: Vec<MatchEvent>,
}

pub(crate) type InputChanges = Box<[(usize, PackedInput)]>;

/// A match's state hash after one frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Check {
    pub(crate) frame: u32,
    pub(crate) hash: u64,
}

impl MatchSetup {
    /// The players at the machine with this number.
    pub(crate) fn players_at(&self, machine: u8) -> Range<usize> {
        let before = |end: u8| self.machines.partition_point(|&it| it < end);
        before(machine)..before(machine.saturating_add(1))
    }

    pub(crate) fn local_players(&self) -> Range<usize> {
        self.players_at(self.machine)
    }

    pub(crate) fn is_spectator(&self, machine: u8) -> bool {
        self.players_at(machine).is_empty()
    }
}

impl MatchStep {
    pub(crate) fn is_empty(&self) -> bool {
        self.start.is_none()
            && self.frames.is_empty()
            && self.check.is_none()
            && self.events.is_empty()
    }
}
