//! Dropping the values that several scenes may hold at once: letters, and shared values that have
//! been replaced.
//!
//! Each is kept here until no one else has it. So its `Drop`, which is the game's code and may panic,
//! runs at the same point of every run, and not in whichever scene happens to finish last.

use std::{any::Any, sync::Arc};

use greenroom_protocol::AnyEvent;
use greenroom_scenes::catch_panic;

use crate::executor::SceneRef;

type Value = Arc<dyn Any + Send + Sync>;

/// Each value, with the scene that is blamed if dropping it panics.
#[derive(Default)]
pub(super) struct DeferredDrops(Vec<(SceneRef, Value)>);

impl DeferredDrops {
    pub(super) fn add(&mut self, owner: SceneRef, value: Value) {
        self.0.push((owner, value));
    }

    pub(super) fn add_letter(&mut self, owner: SceneRef, letter: &AnyEvent) {
        self.0.extend(letter.share_if_it_needs_drop().map(|value| (owner, value)));
    }

    pub(super) fn take_unused(&mut self) -> Vec<(SceneRef, Value)> {
        self.0.extract_if(.., |(_, value)| Arc::strong_count(value) == 1).collect()
    }
}

impl Drop for DeferredDrops {
    fn drop(&mut self) {
        // The game has ended, so nobody is left to hear of a panic.
        self.0.drain(..).for_each(|value| drop(catch_panic("dropping a value", || drop(value))));
    }
}
