//! What is known of each type of scene, and the values that start them.

use std::{any::TypeId, collections::BTreeMap, sync::Arc};

use greenroom_protocol::{
    Policy, TransitionPlan,
    value::{self, Json, Tape, ValueError},
};

use super::{
    hooks::{Scene, SceneObject},
    on_panic::PanicRule,
};
use crate::{
    outbox::{AnyScene, Source},
    util::catch_panic,
};

impl<S: Scene> From<S> for AnyScene {
    fn from(scene: S) -> Self {
        Self(Source::Ready(S::NAME, Box::new(ReadyScene::new(scene))))
    }
}

/// What is known of a type of scene.
#[derive(Clone, Copy)]
pub struct SceneType {
    /// [`Scene::NAME`].
    pub name: &'static str,
    /// [`Scene::POLICY`].
    pub policy: Policy,
    /// [`Scene::TRANSITION`].
    pub transition: TransitionPlan,
    /// [`Scene::SAVED`].
    pub saved: bool,
    /// [`Scene::ON_PANIC`].
    pub on_panic: PanicRule,
    /// [`Scene::BACKGROUND`].
    pub background: bool,
    /// The type.
    pub kind: TypeId,
    /// Its path in the code.
    pub rust_name: &'static str,
    read: fn(&Json) -> Result<ReadyScene, ValueError>,
}

impl SceneType {
    fn of<S: Scene>() -> Self {
        Self {
            name: S::NAME,
            policy: S::POLICY,
            transition: TransitionPlan::of(S::TRANSITION),
            saved: S::SAVED,
            on_panic: S::ON_PANIC.0,
            background: S::BACKGROUND,
            kind: TypeId::of::<S>(),
            rust_name: std::any::type_name::<S>(),
            read: |json| value::from_json::<S>(json).map(ReadyScene::new),
        }
    }

    /// A scene of this type, or why the JSON is not one.
    pub fn read(&self, json: &Json) -> Result<ReadyScene, String> {
        let read =
            catch_panic("reading it", || (self.read)(json)).map_err(|fault| fault.message)?;
        read.map_err(|error| error.to_string())
    }
}

/// A scene's value, which has not entered yet.
pub struct ReadyScene {
    /// Its type.
    pub scene_type: SceneType,
    pub(crate) value: Box<dyn SceneObject>,
}

impl ReadyScene {
    /// Forgets a scene's type.
    pub fn new<S: Scene>(scene: S) -> Self {
        Self { scene_type: SceneType::of::<S>(), value: Box::new(scene) }
    }

    /// Writes the value down, so that the scene can be started afresh later.
    pub fn serialize(&self) -> Result<SerializedScene, String> {
        let mut tape = Tape::default();
        let written = catch_panic("writing it", || self.value.write(&mut tape));
        written.map_err(|fault| fault.message)?.map_err(|error| error.to_string())?;
        Ok(SerializedScene { scene_type: self.scene_type, value: Arc::new(tape.to_json()) })
    }
}

/// The value that a scene started with.
#[derive(Clone)]
pub struct SerializedScene {
    /// Its type.
    pub scene_type: SceneType,
    /// The value.
    pub value: Arc<Json>,
}

/// The scenes that a game has registered.
#[derive(Clone, Default)]
pub struct SceneTypes(BTreeMap<&'static str, SceneType>);

impl SceneTypes {
    /// Registers `S`, unless another type has its name.
    pub fn add<S: Scene>(&mut self) -> Result<(), String> {
        let new = SceneType::of::<S>();
        match self.0.entry(S::NAME).or_insert(new) {
            first if first.kind == new.kind => Ok(()),
            first => Err(format!(
                "`{}` and `{}` are both named \"{}\". Give one of them another `NAME`.",
                first.rust_name, new.rust_name, new.name
            )),
        }
    }

    /// The type of this name, or a message that says how to register it.
    pub fn get(&self, name: &str) -> Result<&SceneType, String> {
        self.0.get(name).ok_or_else(|| {
            let known = self.0.keys().copied().collect::<Vec<_>>().join(", ");
            format!("no scene is named \"{name}\" (registered: {known}). Register it with `Game::scene`.")
        })
    }

    /// The scene's value, or why there is none.
    pub fn resolve(&self, scene: AnyScene) -> Result<ReadyScene, String> {
        let (name, arguments) = match scene.0 {
            Source::Ready(_, scene) => return Ok(*scene.downcast().expect("only `from` makes it")),
            Source::Named(name, arguments) => (name, arguments),
        };
        let scene_type = self.get(&name)?;
        let arguments = arguments.map_err(|error| error.to_string());
        arguments.and_then(|json| scene_type.read(&json)).map_err(|cause| {
            format!(
                "the arguments for scene \"{name}\" do not fit: {cause}. Give the fields of `{}`.",
                scene_type.rust_name
            )
        })
    }
}
