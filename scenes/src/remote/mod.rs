//! What lies beyond the scene. Reads see the start of the frame, and writes apply at its end.

mod audio;
mod game;
mod request;
mod saves;
mod shared;
mod stack;
mod tasks;

use std::sync::{Arc, LazyLock};

pub use audio::{Audio, NewSound};
pub use game::GameControl;
use greenroom_protocol::Facts;
pub use request::Request;
pub use saves::{NewSave, Saves};
pub use shared::Shared;
pub use stack::Stack;
pub use tasks::Tasks;

use crate::outbox::Outbox;

/// What a scene holds before its first message.
pub(crate) static NO_FACTS: LazyLock<Arc<Facts>> = LazyLock::new(Arc::default);

/// Facts in, requests out.
pub(crate) struct Link {
    pub(crate) facts: Arc<Facts>,
    pub(crate) outbox: Outbox,
}

impl Link {
    pub(crate) fn new(outbox: Outbox) -> Self {
        Self { facts: NO_FACTS.clone(), outbox }
    }

    /// Notes the read, so that a `view` that made it is run again when the facts change.
    fn facts(&self) -> &Facts {
        self.outbox.set_facts_read(true);
        &self.facts
    }
}
