use std::sync::Arc;

use greenroom_protocol::{Capture, RestartState};

/// What a scene goes back to after a panic: its initial value, or its last checkpoint.
#[derive(Clone)]
pub(super) struct RestartPoint {
    pub(super) state: RestartState,
    /// The hash of `state`, which stands in for it in the scene's state hash.
    pub(super) hash: u64,
}

impl RestartPoint {
    pub(super) fn new(capture: Arc<Capture>) -> Self {
        let hash = capture.state.digest() ^ capture.entities.digest();
        Self { hash, state: RestartState::Taken(capture) }
    }
}
