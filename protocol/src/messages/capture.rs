//! A scene's state on its way out of the actor, and back in.

use std::sync::Arc;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    AnyEvent,
    value::{Json, Tape},
};

/// All of one scene's state.
#[derive(Clone, Debug, Default)]
pub struct Capture {
    /// What the state hash covers.
    pub state: Tape,
    /// The rest is filled in only for a save.
    pub physics: Option<ExactPhysics>,
    /// The closures and scripts that `state` lacks, by source line.
    pub left_out: Vec<String>,
    /// What the scene goes back to after a panic. `state` has its hash.
    pub restart_state: Option<RestartState>,
}

impl Capture {
    /// The scene's own part of its entry in a save.
    pub fn to_json(&self) -> Json {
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

/// A scene's last checkpoint, or only the `state` that it started with.
#[derive(Clone, Debug)]
pub enum RestartState {
    /// It is not made into JSON until that is needed, which is slow.
    Taken(Arc<Capture>),
    /// From a save.
    Loaded(Arc<Json>),
}

impl RestartState {
    /// With the keys of a scene's entry in a save.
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
    /// Of the engine and of the layout.
    pub version: String,
    /// A hash of the components that it belongs with.
    pub components: u64,
    /// The state.
    pub bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    version: String,
    components: String,
    checksum: String,
    data: String,
}

impl ExactPhysics {
    /// With a checksum of its own: a damaged one would often load, and then panic or diverge.
    pub fn to_json(&self) -> Json {
        serde_json::json!(Written {
            version: self.version.clone(),
            components: format!("{:016x}", self.components),
            checksum: format!("{:016x}", xxh3_64(&self.bytes)),
            data: BASE64_STANDARD.encode(&self.bytes),
        })
    }

    /// None if it is damaged.
    pub fn from_json(json: &Json) -> Option<Self> {
        let Written { version, components, checksum, data } = Written::deserialize(json).ok()?;
        let (bytes, hex) = (BASE64_STANDARD.decode(data).ok()?, |it| u64::from_str_radix(it, 16));
        (hex(&checksum).ok()? == xxh3_64(&bytes)).then_some(())?;
        Some(Self { version, components: hex(&components).ok()?, bytes })
    }
}

/// One scene's entry in a save. The file is shared, so that no actor needs a copy of its part.
#[derive(Clone, Debug)]
pub struct SavedScene {
    /// The whole file.
    pub save: Arc<Json>,
    /// Which of its scenes.
    pub index: usize,
}

impl SavedScene {
    /// The entry.
    pub fn json(&self) -> &Json {
        &self.save["state"]["scenes"][self.index]
    }
}

/// What a restored scene hands back.
#[derive(Debug)]
pub struct Restored {
    /// The mail that was on its way to it.
    pub inbox: Vec<AnyEvent>,
    /// The game's own types of the letters that were dropped, since `wire` no longer mentions them.
    pub unknown_letters: Vec<String>,
    /// If its physics was rebuilt from the components, why.
    pub inexact: Option<&'static str>,
}
