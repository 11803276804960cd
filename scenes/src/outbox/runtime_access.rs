use std::sync::{Arc, LazyLock};

use greenroom_protocol::{
    Facts, GameRequest, PreferenceChange, Request,
    online::{OnlineRequest, SceneValue},
};

use super::{
    any_scene::{AnyScene, name_of_scene},
    queue::Outbox,
};

/// The empty facts that a scene holds until the runtime gives it real ones.
pub(crate) static NO_FACTS: LazyLock<Arc<Facts>> = LazyLock::new(Arc::default);

/// What a part of `Cx` needs in order to reach beyond its scene: the runtime's facts about the game
/// at the start of the frame, and the outbox for requests.
pub(crate) struct RuntimeAccess {
    pub(crate) facts: Arc<Facts>,
    pub(crate) outbox: Outbox,
}

impl RuntimeAccess {
    pub(crate) fn new(outbox: Outbox) -> Self {
        Self { facts: NO_FACTS.clone(), outbox }
    }

    /// Returns the facts, and records that they were read, so that a `view` that reads them is run
    /// again when they change.
    pub(crate) fn facts(&self) -> &Facts {
        self.outbox.set_facts_read(true);
        &self.facts
    }

    pub(crate) fn request_online(&self, request: OnlineRequest) {
        self.outbox.request(Request::Game(GameRequest::Online(Box::new(request))));
    }

    /// The scene as plain data, for another machine. A scene that cannot be written is a fault.
    #[track_caller]
    pub(crate) fn scene_value(&self, scene: impl Into<AnyScene>) -> Option<SceneValue> {
        let scene = scene.into();
        let (name, value) = (name_of_scene(&scene).to_owned(), scene.to_json());
        let unwritable =
            |why| format!("scene \"{name}\" cannot be written: {why}. Fix its `Serialize`.");
        self.outbox.is_fine(value.as_ref().err().map(unwritable));
        Some((name, value.ok()?))
    }

    #[track_caller]
    pub(crate) fn prefer(&self, change: PreferenceChange) {
        if self.outbox.may_use_machine("change a player's settings") {
            self.outbox.request(Request::Game(GameRequest::Prefer(Box::new(change))));
        }
    }
}
