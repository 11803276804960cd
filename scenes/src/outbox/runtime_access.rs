use std::sync::{Arc, LazyLock};

use greenroom_protocol::Facts;

use super::Outbox;

/// What a scene holds before its first message.
pub(crate) static NO_FACTS: LazyLock<Arc<Facts>> = LazyLock::new(Arc::default);

/// Facts in, requests out.
pub(crate) struct RuntimeAccess {
    pub(crate) facts: Arc<Facts>,
    pub(crate) outbox: Outbox,
}

impl RuntimeAccess {
    pub(crate) fn new(outbox: Outbox) -> Self {
        Self { facts: NO_FACTS.clone(), outbox }
    }

    /// Notes the read, so that a `view` that made it is run again when the facts change.
    pub(crate) fn facts(&self) -> &Facts {
        self.outbox.set_facts_read(true);
        &self.facts
    }
}
