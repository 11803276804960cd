use std::any::Any;

use greenroom_protocol::value::{self, Json, ValueError};
use serde::Serialize;

/// A scene to start. Any [`Scene`](crate::api::Scene) converts to it.
pub struct AnyScene(pub(crate) Source);

pub(crate) enum Source {
    /// A scene's name, and its `ReadyScene`. That is boxed as `Any` because it depends on `Cx`,
    /// which depends on this type, and naming it here would make an import cycle.
    Ready(&'static str, Box<dyn Any + Send>),
    /// The name of a registered scene, and its arguments.
    Named(String, Result<Json, ValueError>),
}

impl AnyScene {
    /// The scene that the game registered under this name.
    ///
    /// Its value is read from `arguments`, which may be any serde value of the same shape. `()`
    /// will do for a scene with no fields, or with defaults for all of them.
    pub fn named(name: &str, arguments: impl Serialize) -> Self {
        Self(Source::Named(name.into(), value::to_json(&arguments)))
    }
}

/// The name of the scene that `scene` would start.
pub fn name_of_scene(scene: &AnyScene) -> &str {
    match &scene.0 {
        Source::Ready(name, _) => name,
        Source::Named(name, _) => name,
    }
}
