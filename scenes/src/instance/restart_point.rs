use std::sync::Arc;

use greenroom_protocol::{Capture, RestartState};

/// With its hash, which stands for it in the scene's state.
pub(super) struct RestartPoint {
    pub(super) fallback: RestartState,
    pub(super) hash: u64,
}

impl RestartPoint {
    pub(super) fn of(capture: Arc<Capture>) -> Self {
        Self { hash: capture.state.digest(), fallback: RestartState::Taken(capture) }
    }
}
