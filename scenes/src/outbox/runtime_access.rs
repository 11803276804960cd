use std::sync::{Arc, LazyLock};

use greenroom_protocol::{Facts, GameRequest, PreferenceChange, Request};

use super::Outbox;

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

    pub(crate) fn prefer(&self, change: PreferenceChange) {
        self.outbox.request(Request::Game(GameRequest::Prefer(Box::new(change))));
    }
}
