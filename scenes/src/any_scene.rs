//! Scenes of any type, given as a value or by name.

use std::{any::TypeId, collections::BTreeMap};

use greenroom_protocol::{
    Policy,
    value::{self, Json, ValueError},
};
use serde::Serialize;

use crate::{
    contain::contain,
    scene::{Scene, SceneObject},
};

/// A scene to start. Any [`Scene`] converts to it.
pub struct AnyScene(Source);

enum Source {
    Ready(ReadyScene),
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

impl<S: Scene> From<S> for AnyScene {
    fn from(scene: S) -> Self {
        Self(Source::Ready(ReadyScene::of(scene)))
    }
}

/// A scene's value, which has not entered yet.
pub struct ReadyScene {
    /// [`Scene::NAME`].
    pub name: &'static str,
    /// [`Scene::POLICY`].
    pub policy: Policy,
    /// The scene's type.
    pub kind: TypeId,
    pub(crate) value: Box<dyn SceneObject>,
}

impl ReadyScene {
    /// Forgets a scene's type.
    pub fn of<S: Scene>(scene: S) -> Self {
        Self { name: S::NAME, policy: S::POLICY, kind: TypeId::of::<S>(), value: Box::new(scene) }
    }
}

/// The scenes that a game has registered.
#[derive(Clone, Default)]
pub struct SceneTypes(BTreeMap<&'static str, SceneType>);

#[derive(Clone, Copy)]
struct SceneType {
    kind: TypeId,
    rust_name: &'static str,
    read: fn(&Json) -> Result<ReadyScene, ValueError>,
}

impl SceneTypes {
    /// Registers `S`, unless another type has its name.
    pub fn add<S: Scene>(&mut self) -> Result<(), String> {
        let new = SceneType {
            kind: TypeId::of::<S>(),
            rust_name: std::any::type_name::<S>(),
            read: |json| value::from_json::<S>(json).map(ReadyScene::of),
        };
        match self.0.entry(S::NAME).or_insert(new) {
            first if first.kind == new.kind => Ok(()),
            first => Err(format!(
                "`{}` and `{}` are both named \"{}\". Give one of them another `NAME`.",
                first.rust_name,
                new.rust_name,
                S::NAME
            )),
        }
    }

    /// The scene's value, or why there is none.
    pub fn resolve(&self, scene: AnyScene) -> Result<ReadyScene, String> {
        let (name, arguments) = match scene.0 {
            Source::Ready(scene) => return Ok(scene),
            Source::Named(name, arguments) => (name, arguments),
        };
        let Some(scene_type) = self.0.get(name.as_str()) else {
            let known = self.0.keys().copied().collect::<Vec<_>>().join(", ");
            return Err(format!(
                "no scene is named \"{name}\" (registered: {known}). Register it with `Game::scene`."
            ));
        };
        let read = || arguments.and_then(|json| (scene_type.read)(&json));
        let read = contain("reading them", read).map_err(|fault| fault.message);
        read.and_then(|read| read.map_err(|error| error.to_string())).map_err(|cause| {
            format!(
                "the arguments for scene \"{name}\" do not fit: {cause}. Give the fields of `{}`.",
                scene_type.rust_name
            )
        })
    }
}
