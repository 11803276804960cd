//! The engine's own events. They arrive like mail, at every scene that listens for them.

use serde::{Deserialize, Serialize};

use crate::SceneId;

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

/// The window gained or lost the keyboard.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FocusChanged {
    /// Whether it has the keyboard now.
    pub focused: bool,
}

/// The game is about to end. Every scene hears this before the first one exits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Quitting;

/// A [`SceneEntered`].
pub fn entered(id: SceneId, name: &str) -> SceneEntered {
    SceneEntered { id, name: name.into() }
}

/// A [`SceneExited`].
pub fn exited(id: SceneId, name: &str) -> SceneExited {
    SceneExited { id, name: name.into() }
}

/// A [`FocusChanged`].
pub fn focus_changed(focused: bool) -> FocusChanged {
    FocusChanged { focused }
}
