//! The registered types of scene, and the values that scenes start from.

use std::{
    any::{Any, TypeId},
    collections::BTreeMap,
    sync::Arc,
};

use greenroom_protocol::{
    Policy, TransitionPlan,
    value::{Json, Tape, ValueError},
};

use super::{
    hooks::{DynScene, Scene},
    on_panic::PanicRule,
};
use crate::{
    outbox::{AnyScene, Source, UnstartedValue},
    util::catch_panic,
};

impl<S: Scene> From<S> for AnyScene {
    fn from(scene: S) -> Self {
        Self(Source::Ready(S::NAME, Box::new(ReadyScene::new(scene))))
    }
}

/// Returns a function that makes copies of a scene that has been asked for and has not started.
pub fn scene_factory(
    scene: &AnyScene,
) -> Result<impl Fn() -> Result<AnyScene, String> + Send + Sync + use<>, String> {
    let source = match &scene.0 {
        Source::Ready(_, ready) => Ok((&**ready as &dyn Any)
            .downcast_ref::<ReadyScene>()
            .expect("only `from` makes it")
            .serialize()?),
        Source::Named(name, arguments) => Err((name.clone(), arguments.clone())),
    };
    Ok(move || match source.clone() {
        Ok(SerializedScene { scene_type, value }) => {
            Ok(AnyScene(Source::Ready(scene_type.name, Box::new(scene_type.read(&value)?))))
        }
        Err((name, arguments)) => Ok(AnyScene(Source::Named(name, arguments))),
    })
}

/// The constants of one `Scene` type, and a way to read its value.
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
    /// [`Scene::REWOUND`].
    pub rewound: bool,
    /// [`Scene::ON_PANIC`].
    pub on_panic: PanicRule,
    /// [`Scene::BACKGROUND`].
    pub background: bool,
    /// The scene's Rust type.
    pub type_id: TypeId,
    /// The path of the scene's Rust type, for error messages.
    pub rust_name: &'static str,
    pub(crate) read_tape: fn(&Tape) -> Result<ReadyScene, ValueError>,
}

impl SceneType {
    fn of<S: Scene>() -> Self {
        Self {
            name: S::NAME,
            policy: S::POLICY,
            transition: TransitionPlan::of(S::TRANSITION),
            saved: S::SAVED,
            rewound: S::REWOUND,
            on_panic: S::ON_PANIC.rule,
            background: S::BACKGROUND,
            type_id: TypeId::of::<S>(),
            rust_name: std::any::type_name::<S>(),
            read_tape: |tape| tape.read::<S>().map(ReadyScene::new),
        }
    }

    /// Reads a scene of this type from JSON. The error says why the JSON is not such a scene.
    pub fn read(&self, json: &Json) -> Result<ReadyScene, String> {
        let read = catch_panic("reading it", || (self.read_tape)(&Tape::from_json(json)))
            .map_err(|fault| fault.message)?;
        read.map_err(|error| error.to_string())
    }
}

/// A scene's value, which has not entered yet.
pub struct ReadyScene {
    /// The scene's type.
    pub scene_type: SceneType,
    pub(crate) value: Box<dyn DynScene>,
}

impl ReadyScene {
    /// Erases a scene's type.
    pub fn new<S: Scene>(scene: S) -> Self {
        Self { scene_type: SceneType::of::<S>(), value: Box::new(scene) }
    }

    /// Serialises the value, so that the scene can be started afresh later.
    pub fn serialize(&self) -> Result<SerializedScene, String> {
        let mut tape = Tape::default();
        let written = catch_panic("writing it", || self.value.write(&mut tape));
        written.map_err(|fault| fault.message)?.map_err(|error| error.to_string())?;
        Ok(SerializedScene { scene_type: self.scene_type, value: Arc::new(tape.to_json()) })
    }
}

impl UnstartedValue for ReadyScene {
    fn to_json(&self) -> Result<Arc<Json>, String> {
        self.serialize().map(|it| it.value)
    }
}

/// The value that a scene started with, as JSON.
#[derive(Clone)]
pub struct SerializedScene {
    /// The scene's type.
    pub scene_type: SceneType,
    /// The scene's value.
    pub value: Arc<Json>,
}

/// The scenes that a game has registered.
#[derive(Clone, Default)]
pub struct SceneTypes(BTreeMap<&'static str, SceneType>);

impl SceneTypes {
    /// Registers `S`, unless another type has its name.
    pub fn add<S: Scene>(&mut self) -> Result<(), String> {
        self.insert(SceneType::of::<S>())
    }

    fn insert(&mut self, new: SceneType) -> Result<(), String> {
        match self.0.entry(new.name).or_insert(new) {
            first if first.type_id == new.type_id => Ok(()),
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

    /// Makes the value for a scene that was requested. It fails for an unknown name, or for
    /// arguments that do not fit.
    pub fn resolve(&self, scene: AnyScene) -> Result<ReadyScene, String> {
        let (name, arguments) = match scene.0 {
            Source::Ready(_, scene) => {
                return Ok(*(scene as Box<dyn Any>).downcast().expect("only `from` makes it"));
            }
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
