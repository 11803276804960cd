//! Writing down everything that a scene's next frame depends on.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, LazyLock},
};

use greenroom_protocol::{
    AnyEvent, Capture, fault,
    value::{Tape, ValueError, without_modules},
};

use super::SceneInstance;
use crate::{util::catch_panic, world::RegisteredTypes};

/// From this many bytes on, new memory comes from the system, and costs as much as writing it does.
const WORTH_KEEPING: usize = 128 << 10;

impl SceneInstance {
    /// A failure is in words that follow the scene's name.
    pub(super) fn capture(
        &mut self,
        inbox: &[AnyEvent],
        to_save: bool,
    ) -> Result<Arc<Capture>, String> {
        let mut capture = Capture::default();
        if to_save {
            self.check_that_a_load_knows_all()?;
            capture.left_out = self.left_out();
            capture.restart_state =
                self.restart_point.as_ref().map(|restart_point| restart_point.fallback.clone());
        }
        let spare =
            self.last_save.take_if(|_| to_save).and_then(Arc::into_inner).unwrap_or_default();
        let written = catch_panic("it", || {
            capture.state = spare.state.cleared();
            self.write(inbox, &mut capture.state)?;
            if to_save {
                let room = spare.physics.map(|it| it.bytes).unwrap_or_default();
                capture.physics = self.cx.physics.save_exact(&self.cx.world, room)?;
            }
            Ok(Arc::new(capture))
        });
        let written = written.unwrap_or_else(|fault| Err(ValueError::new(fault.message)));
        let capture = written.map_err(|error| {
            format!("holds a value that cannot be written: {error}.\nFix that type's `Serialize`.")
        })?;
        if to_save && capture.state.size() >= WORTH_KEEPING {
            self.last_save = Some(capture.clone());
        }
        Ok(capture)
    }

    fn write(&self, inbox: &[AnyEvent], tape: &mut Tape) -> Result<(), ValueError> {
        let (cx, plugins) = (&self.cx, &self.owners.plugins);
        // After a load, no listener would be there for the other letters.
        let mut inbox = inbox.iter().filter(|letter| self.wiring.mentioned.contains(letter.kind()));
        tape.record(|tape| {
            self.owners.scene.write(tape.key("state")).map_err(|error| error.inside("state"))?;
            tape.key("plugins")
                .record(|tape| plugins.iter().try_for_each(|it| it.write(tape.key(&it.name()))))?;
            cx.world.write(tape.key("world"))?;
            cx.timers.table.write(tape.key("timers"))?;
            tape.key("inbox").list(|tape| inbox.try_for_each(|letter| letter.write(tape)))?;
            tape.field("time", &cx.time.state)?;
            tape.field("physics", &cx.physics.state)?;
            tape.field("camera", &cx.camera.state)?;
            tape.field("rng", &cx.rng.state)?;
            tape.field("unstepped_input", &cx.input.unstepped)?;
            tape.field("ui", &self.ui.state)?;
            tape.field("hovered", &self.hovered)?;
            tape.field("scenes_started", &cx.stack.started)?;
            tape.field("listeners_added", &cx.events.next_id)?;
            tape.field("effects", &cx.effects)?;
            tape.field("assets", &cx.assets.state)?;
            tape.field("sounds_started", &cx.audio.started)?;
            tape.field("tasks_spawned", &cx.tasks.spawned)?;
            tape.field("jobs_asked", &cx.saves.asked)?;
            self.restart_point
                .iter()
                .try_for_each(|restart_point| tape.field("fallback_hash", &restart_point.hash))
        })
    }

    /// Those that the world has begun to hold since the last call, and that would fail a save.
    pub(super) fn newly_unwired_components(&mut self) -> Vec<&'static str> {
        static BUILT_IN: LazyLock<RegisteredTypes> = LazyLock::new(|| {
            let mut all = RegisteredTypes::default();
            super::built_in::components(&mut all);
            all
        });
        let mut unwired = Vec::new();
        for (kind, name) in self.cx.world.component_types().skip(self.checked_components) {
            self.checked_components += 1;
            if !BUILT_IN.contains(kind) && !self.wiring.mentioned.contains(kind) {
                unwired.push(name);
            }
        }
        unwired
    }

    fn check_that_a_load_knows_all(&self) -> Result<(), String> {
        let known = self.wiring.mentioned.by_name(super::built_in::components)?;
        let events = self.cx.timers.table.events().map(|event| (event.kind(), event.rust_name()));
        let held: BTreeMap<_, _> = self.cx.world.component_types().chain(events).collect();
        let unknown = held.into_iter().filter(|(kind, _)| !known.contains(*kind));
        let unknown =
            Vec::from_iter(BTreeSet::from_iter(unknown.map(|(_, it)| without_modules(it))));
        let tuple = match unknown.as_slice() {
            [] => return Ok(()),
            [only] => format!("{only},"),
            all => all.join(", "),
        };
        Err(format!(
            "holds {}`{}`, which a load would not know.\nAdd `wire.saves::<({tuple})>()` to `{}::wire`, or \
             `wire.behaviour` for one that is a behaviour.",
            if unknown.len() == 1 { "a " } else { "" },
            unknown.join("`, `"),
            without_modules(self.owners.scene.rust_name())
        ))
    }

    /// One line for each place in the code.
    fn left_out(&self) -> Vec<String> {
        let listeners = self.cx.events.sites().map(|site| ("a closure listener", site));
        let tasks = self.cx.tasks.sites().map(|site| ("a task", site));
        let all: BTreeSet<_> =
            self.cx.timers.table.left_out().chain(listeners).chain(tasks).collect();
        all.into_iter()
            .map(|(what, site)| format!("{what} at {}", fault::format_location(site)))
            .collect()
    }
}
