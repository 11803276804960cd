//! Restores a scene from its entry in a save.

use greenroom_protocol::{FaultKind, Restored, SavedScene};

use super::{SceneInstance, built_in, state::SavedEntry};
use crate::{kit, scene::Hook, util::catch_panic};

impl SceneInstance {
    /// Restores all but the scene's own value, which the instance was made with, and runs the
    /// `restored` hooks. The error is worded to follow the scene's name.
    pub(super) fn restore(&mut self, entry: SavedEntry<'_>) -> Result<Restored, String> {
        let restored = self.wire_and_read(entry)?;
        self.run_restored().map(|()| restored)
    }

    /// Checks that a load could read this entry of a save. No hook runs but `wire`.
    pub fn check_readable(mut self, saved: &SavedScene) -> Result<(), String> {
        let read = self.wire_and_read(saved.entry());
        let result = read.as_ref().map(drop).map_err(String::clone);
        // A `Drop` that panics does not keep the save from loading.
        catch_panic("dropping the scene", || drop((self, read))).ok();
        result
    }

    pub(super) fn wire_and_read(&mut self, entry: SavedEntry<'_>) -> Result<Restored, String> {
        let read = catch_panic("reading it", || {
            self.wire();
            let types = self.wiring.registered_types.by_name(built_in::register_components)?;
            self.read_state(entry, &types).map_err(|error| format!("has {error}."))
        });
        read.map_err(|fault| format!("is not restored: {}.", fault.message))?
    }

    pub(super) fn run_restored(&mut self) -> Result<(), String> {
        let mut dispatcher = self.dispatcher_between_frames();
        // The entities are listed first, since one that `restored` spawns must get `added`, and not
        // `restored`.
        let behaviours = dispatcher.wiring.behaviours.iter();
        let saved: Vec<_> =
            behaviours.map(|it| (it.restored, (it.entities)(&dispatcher.cx.world))).collect();
        kit::link_maps(dispatcher.cx, false);
        kit::refresh_saved_sheets(dispatcher.cx);
        dispatcher.activate_spawns();
        dispatcher.run_hook(Hook::Restored);
        for (restored, entities) in saved {
            for entity in entities {
                dispatcher.call("a behaviour's `restored`", |_, cx| restored(cx, entity));
                dispatcher.deliver_pending();
            }
        }
        dispatcher.activate_spawns();
        if !dispatcher.panicked {
            return Ok(());
        }
        let (_, faults) = self.cx.outbox.take();
        let panic = faults.into_iter().find(|fault| fault.kind == FaultKind::Panic);
        let (message, place) = panic.map(|it| (it.message, it.location)).unwrap_or_default();
        Err(format!("is not restored: {message} (at {}).", place.unwrap_or_default()))
    }
}
