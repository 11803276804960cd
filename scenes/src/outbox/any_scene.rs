use std::{any::Any, sync::Arc};

use greenroom_protocol::value::{self, Json, ValueError};
use serde::Serialize;

/// A scene to start. Any [`Scene`](crate::api::Scene) converts to it.
///
/// ```
#[doc = in_a_test!()]
/// // A door can name where it leads, if `Game::scene` has registered that scene.
/// let mut game = Game::new("quest").scene::<Pause>().headless(Level).await?;
/// game.with(|_: &mut Level, cx| cx.stack.push(AnyScene::named("pause", ()))).await?;
/// assert_eq!(game.stack(), ["level", "pause"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct AnyScene(pub(crate) Source);

pub(crate) enum Source {
    /// A scene's name, and its `ReadyScene`. That is behind a trait because it depends on `Cx`,
    /// which depends on this type, and naming it here would make an import cycle.
    Ready(&'static str, Box<dyn UnstartedValue>),
    /// The name of a registered scene, and its arguments.
    Named(String, Result<Json, ValueError>),
}

pub(crate) trait UnstartedValue: Any + Send {
    fn to_json(&self) -> Result<Arc<Json>, String>;
}

impl AnyScene {
    /// The scene that the game registered under this name.
    ///
    /// Its value is read from `arguments`, which may be any serde value of the same shape. `()`
    /// will do for a scene with no fields, or with defaults for all of them.
    pub fn named(name: &str, arguments: impl Serialize) -> Self {
        Self(Source::Named(name.into(), value::to_json(&arguments)))
    }

    pub(super) fn to_json(&self) -> Result<Arc<Json>, String> {
        match &self.0 {
            Source::Ready(_, scene) => scene.to_json(),
            Source::Named(_, arguments) => {
                arguments.clone().map(Arc::new).map_err(|it| it.to_string())
            }
        }
    }
}

/// The name of the scene that `scene` would start.
pub fn name_of_scene(scene: &AnyScene) -> &str {
    match &scene.0 {
        Source::Ready(name, _) => name,
        Source::Named(name, _) => name,
    }
}

/// The registered scene of this name, with a value that has been written already.
pub fn scene_named(name: &str, value: &Json) -> AnyScene {
    AnyScene(Source::Named(name.into(), Ok(value.clone())))
}
