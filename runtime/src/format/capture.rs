//! The whole game at the end of one frame, in the form that is quick to take.

use std::sync::Arc;

use glam::Vec2;
use greenroom_protocol::{
    Capture,
    value::{Json, Tape},
};
use serde::{Deserialize, Serialize};

const COST_OF_AN_ENTITY: usize = 64;

pub(crate) struct GameCapture {
    /// The state that belongs to no scene.
    pub(crate) game: Tape,
    pub(crate) scenes: Vec<SceneCapture>,
    /// The pointer's position in logical pixels. It belongs to the player, so the hash leaves it
    /// out.
    pub(crate) pointer: Option<Vec2>,
    /// Whether the capture lacks an unsaved scene of the stack, or a pause that saves leave out.
    pub(crate) is_partial: bool,
}

pub(crate) struct SceneCapture {
    pub(crate) name: &'static str,
    /// What the coordinator knows of the scene.
    pub(crate) entry: Tape,
    pub(crate) capture: Arc<Capture>,
}

/// The parts of the state hash, so that a difference can be traced to one scene.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hashes {
    game: u64,
    scenes: Vec<(String, u64)>,
}

impl GameCapture {
    pub(crate) fn hashes(&self) -> Hashes {
        let of = |scene: &SceneCapture| {
            scene.capture.state.digest()
                ^ scene.capture.entities_hash.0
                ^ scene.entry.digest().rotate_left(1)
        };
        let scenes = self.scenes.iter().map(|scene| (scene.name.into(), of(scene))).collect();
        Hashes { game: self.game.digest(), scenes }
    }

    /// What the hash costs, as the number of bytes of a tape that would cost as much.
    pub(crate) fn size(&self) -> usize {
        let size = |it: &Capture| it.state.size() + it.entities_hash.1 * COST_OF_AN_ENTITY;
        self.game.size() + self.scenes.iter().map(|it| size(&it.capture)).sum::<usize>()
    }

    /// Describes each thing in the scenes that a save cannot hold.
    pub(crate) fn left_out(&self) -> Vec<String> {
        let each = self
            .scenes
            .iter()
            .flat_map(|it| it.capture.left_out.iter().map(|what| (it.name, what)));
        each.map(|(name, what)| format!("{what} in scene \"{name}\"")).collect()
    }

    /// All of a capture that was taken for a comparison.
    pub(crate) fn to_json(&self) -> Json {
        self.state(Capture::to_json)
    }

    /// The `state` of a save file, in which `own_part` makes each scene's own part.
    pub(super) fn state(&self, own_part: fn(&Capture) -> Json) -> Json {
        let mut state = self.game.to_json();
        state["scenes"] = self.scenes.iter().map(|scene| scene.to_json(own_part)).collect();
        state
    }
}

impl SceneCapture {
    pub(super) fn to_json(&self, own_part: fn(&Capture) -> Json) -> Json {
        let mut json = self.entry.to_json();
        if let (Some(all), Json::Object(own)) = (json.as_object_mut(), own_part(&self.capture)) {
            all.extend(own);
        }
        json
    }
}

impl Hashes {
    /// The state hash of the whole game.
    pub(crate) fn whole(&self) -> u64 {
        Tape::of(self).map_or(0, |tape| tape.digest())
    }

    /// The place in the list of the first scene that differs, if both lists have the same names.
    pub(super) fn differing_scene(&self, other: &Self) -> Option<usize> {
        let differs = self.scenes.iter().zip(&other.scenes).position(|(a, b)| a != b);
        differs.filter(|_| self.names() == other.names())
    }

    /// Names the part in which `other` differs, as a phrase that can follow the word "in".
    pub(crate) fn where_differs(&self, other: &Self) -> String {
        match self.differing_scene(other) {
            Some(place) => format!("scene \"{}\"", self.scenes[place].0),
            None if self.names() != other.names() => {
                format!(
                    "its scenes, which are {:?} and should be {:?}",
                    other.names(),
                    self.names()
                )
            }
            None => "the state outside the scenes".into(),
        }
    }

    fn names(&self) -> Vec<&str> {
        self.scenes.iter().map(|(name, _)| name.as_str()).collect()
    }
}
