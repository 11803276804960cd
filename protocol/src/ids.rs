use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// One run of a scene. A scene that is started again gets a new id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SceneId(u64);

impl SceneId {
    /// The opener of the scenes that a game starts with.
    #[doc(hidden)]
    pub const ROOT: Self = Self(0);

    /// The id of the `nth` scene that this one starts. No counter is shared between actors.
    #[doc(hidden)]
    pub fn child(self, nth: u64) -> Self {
        Self(self.mixed_with(nth))
    }

    /// A number that depends on this id and on `salt`, and on nothing else.
    #[doc(hidden)]
    pub fn mixed_with(self, salt: u64) -> u64 {
        xxh3_64_with_seed(&salt.to_le_bytes(), self.0)
    }
}

impl fmt::Display for SceneId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for SceneId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SceneId({self})")
    }
}

/// Work that a scene has asked for outside itself. The event that ends it carries the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobId(u64);

impl JobId {
    /// The `nth` job of this scene.
    #[doc(hidden)]
    pub fn new(scene: SceneId, nth: u64) -> Self {
        Self(scene.mixed_with(nth))
    }
}

/// Which scene a request means. Methods take a [`SceneId`] or a name and convert it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// Exactly this run of a scene.
    Id(SceneId),
    /// The topmost scene of this name.
    #[non_exhaustive]
    Name(SmolStr),
}

impl Target {
    /// Whether a scene with this id and name is meant.
    #[doc(hidden)]
    pub fn matches(&self, id: SceneId, name: &str) -> bool {
        self.look_up(|wanted| wanted == id, |wanted| wanted == name)
    }

    /// Calls the one that fits.
    #[doc(hidden)]
    pub fn look_up<T>(
        &self,
        by_id: impl FnOnce(SceneId) -> T,
        by_name: impl FnOnce(&str) -> T,
    ) -> T {
        match self {
            Self::Id(id) => by_id(*id),
            Self::Name(name) => by_name(name),
        }
    }
}

impl From<SceneId> for Target {
    fn from(id: SceneId) -> Self {
        Self::Id(id)
    }
}

impl From<&str> for Target {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<&String> for Target {
    fn from(name: &String) -> Self {
        Self::Name(name.into())
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "scene {id}"),
            Self::Name(name) => write!(f, "scene \"{name}\""),
        }
    }
}
