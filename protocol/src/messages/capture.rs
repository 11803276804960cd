//! A scene's state as it is captured for a hash or a save, and as it is handed back for a load.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    AnyEvent, SaveDocument,
    value::{Json, Reader, Tape},
};

/// What a scene's state is captured for.
#[derive(Clone, Copy, PartialEq)]
pub enum CapturePurpose {
    /// The state hash.
    Hash,
    /// The hash, and naming a value that differs from another capture's.
    Comparison,
    /// A save, which a load must be able to read.
    Save,
}

/// All of one scene's state.
#[derive(Clone, Debug, Default)]
pub struct Capture {
    /// All that the hash covers, with null in place of the list of entities.
    pub state: Tape,
    /// That list. It is empty in a capture for the hash alone.
    pub entities: Tape,
    /// The hash of the entities, and how many there are. Both are 0 in a capture for a save, and the
    /// later fields are filled in only for that.
    pub entities_hash: (u64, usize),
    /// The physics engine's internal state, which lets a load go on bit for bit.
    pub physics: Option<ExactPhysics>,
    /// The closures and scripts that `state` lacks, by source line.
    pub left_out: Vec<String>,
    /// What the scene goes back to after a panic. `state` holds only the hash of this.
    pub restart_state: Option<RestartState>,
}

impl Capture {
    /// The scene's own part of its entry in a save.
    pub fn to_json(&self) -> Json {
        let mut json = self.to_outline();
        if self.entities.size() > 0 {
            json["world"]["entities"] = self.entities.to_json();
        }
        json
    }

    /// The same, with null in place of the list of entities.
    pub fn to_outline(&self) -> Json {
        let mut json = self.state.to_json();
        if let Some(physics) = &self.physics {
            json["exact_physics"] = physics.to_json();
        }
        if let Some(restart_state) = &self.restart_state {
            json["fallback"] = restart_state.to_json();
        }
        json
    }
}

/// What a scene restarts from after a panic: its last checkpoint, or else only the value that it
/// started with.
#[derive(Clone, Debug)]
pub enum RestartState {
    /// Captured in this run. Converting it to JSON is slow, so that waits until it is needed.
    Taken(Arc<Capture>),
    /// Read from a save.
    Loaded(Arc<Json>),
}

impl RestartState {
    /// The state as JSON, with the same keys as a scene's entry in a save.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Taken(capture) => capture.to_json(),
            Self::Loaded(json) => Json::clone(json),
        }
    }
}

/// The physics engine's whole state, which only the same version of it can read.
#[derive(Clone, Debug)]
pub struct ExactPhysics {
    /// The version of the physics engine, and of the layout of `bytes`.
    pub version: String,
    /// A hash of the components that the state was captured with, and is only valid for.
    pub components: u64,
    /// The serialised state.
    pub bytes: Vec<u8>,
}

/// The form that [`ExactPhysics`] has in a save.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Written")]
struct ExactPhysicsJson {
    version: String,
    components: String,
    checksum: String,
    data: String,
}

impl ExactPhysics {
    /// The state as a save holds it. It has a checksum of its own, since damaged bytes would often
    /// load, and then panic or diverge.
    pub fn to_json(&self) -> Json {
        serde_json::json!(ExactPhysicsJson {
            version: self.version.clone(),
            components: format!("{:016x}", self.components),
            checksum: format!("{:016x}", xxh3_64(&self.bytes)),
            data: BASE64_STANDARD.encode(&self.bytes),
        })
    }

    /// Reads what [`Self::to_json`] wrote. Returns `None` if it is damaged.
    pub fn from_json(json: &Json) -> Option<Self> {
        let ExactPhysicsJson { version, components, checksum, data } =
            ExactPhysicsJson::deserialize(json).ok()?;
        let (bytes, hex) = (BASE64_STANDARD.decode(data).ok()?, |it| u64::from_str_radix(it, 16));
        (hex(&checksum).ok()? == xxh3_64(&bytes)).then_some(())?;
        Some(Self { version, components: hex(&components).ok()?, bytes })
    }
}

/// One scene's entry in a save. The file is shared, so that no actor needs a copy of its part.
#[derive(Clone, Debug)]
pub struct SavedScene {
    /// The whole file.
    pub save: Arc<SaveDocument>,
    /// The scene's index in the file's list of scenes.
    pub index: usize,
}

impl SavedScene {
    /// The scene's entry in the file, and its list of entities if that is not in the entry.
    pub fn entry(&self) -> (&Json, Option<Reader<'_>>) {
        (&self.save.outline()["state"]["scenes"][self.index], self.save.entities(self.index))
    }
}

/// What a restored scene hands back.
#[derive(Debug)]
pub struct Restored {
    /// The mail that was waiting for the scene when it was saved.
    pub inbox: Vec<AnyEvent>,
    /// The names of the game's own letter types that were dropped from the inbox, because the
    /// scene's `wire` no longer registers them.
    pub unknown_letters: Vec<String>,
    /// Why the scene's physics had to be rebuilt from its components, if it was.
    pub inexact: Option<&'static str>,
}
