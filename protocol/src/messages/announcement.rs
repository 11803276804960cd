//! The engine's own events. They arrive like mail, at every scene that listens for them.

use serde::{Deserialize, Serialize};

use crate::{Fault, SceneId};

/// The game has drawn its first frame.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ready;

/// A scene has run its `enter`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneEntered {
    /// Its id.
    pub id: SceneId,
    /// Its name.
    pub name: String,
}

/// A scene has stopped.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneExited {
    /// Its id.
    pub id: SceneId,
    /// Its name.
    pub name: String,
}

/// A scene has panicked, and has been restarted as its `ON_PANIC` says. That scene gets this event
/// too.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneRestarted {
    /// Its id, which a restart does not change.
    pub id: SceneId,
    /// Its name.
    pub name: String,
    /// Whether it went back to a checkpoint, and not to its start.
    pub from_checkpoint: bool,
    /// The panic.
    pub fault: Fault,
}

/// A scene was stopped for a panic, or removed since it did not return. [`SceneExited`] comes too.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SceneFailed {
    /// Its id.
    pub id: SceneId,
    /// Its name.
    pub name: String,
    /// The panic or the stall.
    pub fault: Fault,
}

/// The window gained or lost the keyboard.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FocusChanged {
    /// Whether it has the keyboard now.
    pub focused: bool,
}

/// The game has gone back in time. Every scene that is running afterwards hears this.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rewound {
    /// How many real seconds it went back. It is less than was asked for at the start of the history.
    pub seconds: f32,
}

/// An asset's file has changed while the game runs, and the new version is in use.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AssetReloaded {
    /// The asset's path, as a scene gave it. For a map, the file that changed may be one that it names.
    pub path: String,
}

/// The game is about to end. Every scene hears this before the first one exits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Quitting;

/// Makes a [`SceneEntered`].
pub fn entered(id: SceneId, name: &str) -> SceneEntered {
    SceneEntered { id, name: name.into() }
}

/// Makes a [`SceneExited`].
pub fn exited(id: SceneId, name: &str) -> SceneExited {
    SceneExited { id, name: name.into() }
}

/// Makes a [`SceneRestarted`].
pub fn restarted(id: SceneId, from_checkpoint: bool, fault: Fault) -> SceneRestarted {
    SceneRestarted { id, name: fault.scene.clone(), from_checkpoint, fault }
}

/// Makes a [`SceneFailed`].
pub fn failed(id: SceneId, fault: Fault) -> SceneFailed {
    SceneFailed { id, name: fault.scene.clone(), fault }
}

/// Makes a [`FocusChanged`].
pub fn focus_changed(focused: bool) -> FocusChanged {
    FocusChanged { focused }
}

/// Makes a [`Rewound`].
pub fn rewound(seconds: f32) -> Rewound {
    Rewound { seconds }
}

/// Makes an [`AssetReloaded`].
pub fn asset_reloaded(path: &str) -> AssetReloaded {
    AssetReloaded { path: path.into() }
}
