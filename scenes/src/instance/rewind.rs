//! Takes a snapshot of a scene, and takes the scene back to one.

use std::sync::Arc;

use greenroom_protocol::{
    Answer,
    value::{Tape, ValueError},
};

use super::{
    SceneInstance,
    snapshot::{PreparedScene, SceneSnapshot},
};
use crate::{scene::Hook, util::catch_panic};

impl SceneInstance {
    /// The error is worded to follow the scene's name.
    pub(super) fn snapshot(&mut self) -> Result<SceneSnapshot, String> {
        let taken = catch_panic("it", || {
            let mut value = Tape::default();
            self.owners.scene.write(&mut value)?;
            Ok(SceneSnapshot::new(self.scene_type, value, self.copy_parts()?))
        });
        taken.unwrap_or_else(|fault| Err(ValueError::new(fault.message))).map_err(|error| {
            format!("holds a value that cannot be written: {error}. Fix that type's `Serialize`.")
        })
    }

    pub(super) fn rewind(&mut self, prepared: PreparedScene) -> Answer {
        let snapshot = prepared.snapshot.clone();
        if prepared.value.is_none() {
            self.wire();
        }
        self.set(prepared);
        if self.refill_skipped_fields(&snapshot) { Answer::Done } else { Answer::Failed }
    }

    /// The scene must be as `snapshot` has it. Returns whether it has all its skipped fields again.
    pub(super) fn refill_skipped_fields(&mut self, snapshot: &Arc<SceneSnapshot>) -> bool {
        let is_whole = self.cx.empty_hooks.is_restored_empty
            || self.rebuild_skipped_fields(|| snapshot.prepare().ok());
        // Nothing here has really happened, so the game must not hear of it.
        self.cx.saves.checkpoint_request = None;
        self.cx.outbox.take_entity_checks();
        self.cx.outbox.take_missing();
        drop(self.cx.outbox.take());
        is_whole
    }

    fn set(&mut self, PreparedScene { value, parts, .. }: PreparedScene) {
        // The old value is dropped last, since its `Drop` may panic.
        let old = value.map(|it| std::mem::replace(&mut self.owners.scene, it.value));
        self.set_parts(parts);
        self.cx.events.queue.clear();
        self.cx.events.have_kinds_changed = true;
        self.checked_components = self.cx.world.component_types().count();
        self.ui.forget_widgets();
        drop(old);
    }

    /// The scene's value, and components that are not cloned, have lost their `#[serde(skip)]`
    /// fields, which a game makes again in `restored`. So that hook runs, and the scene is then set
    /// a second time to undo the rest of what it did. The value and the components that the hook
    /// left are each kept if they still serialise as they should. Returns whether both were.
    fn rebuild_skipped_fields(&mut self, prepare: impl FnOnce() -> Option<PreparedScene>) -> bool {
        let mut dispatcher = self.dispatcher_between_frames();
        let is_whole =
            dispatcher.call(Hook::Restored.name(), |it, cx| it.scene.run(Hook::Restored, cx));
        if self.cx.empty_hooks.is_restored_empty {
            return true;
        }
        let Some((value, again)) = prepare().and_then(|mut it| Some((it.take_value()?, it))) else {
            return false;
        };
        let [value_hash, world_hash] =
            self.value_and_world_hashes().map(|it| it.filter(|_| is_whole));
        let components = self.cx.world.take_components();
        let rebuilt = std::mem::replace(&mut self.owners.scene, value.value);
        self.set(again);

        let [right_value_hash, right_world_hash] = self.value_and_world_hashes();
        let keeps_value = value_hash.is_some() && value_hash == right_value_hash;
        let keeps_components = world_hash.is_some() && world_hash == right_world_hash;
        if keeps_value {
            self.owners.scene = rebuilt;
        }
        if keeps_components {
            self.cx.world.set_components(components);
        }
        keeps_value && keeps_components
    }

    fn value_and_world_hashes(&self) -> [Option<u64>; 2] {
        let mut tapes = [Tape::default(), Tape::default()];
        let value = self.owners.scene.write(&mut tapes[0]).ok().map(|()| tapes[0].digest());
        let world = self.cx.world.write(&mut tapes[1]).and_then(|()| self.cx.world.hash_entities());
        [value, world.ok().map(|entities| entities ^ tapes[1].digest())]
    }
}
