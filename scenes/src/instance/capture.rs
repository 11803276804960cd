//! Captures a scene's state for a save, a checkpoint or the state hash.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, LazyLock},
};

use greenroom_protocol::{
    AnyEvent, Capture, CapturePurpose, fault,
    value::{ValueError, without_modules},
};

use super::{SceneInstance, built_in};
use crate::{util::catch_panic, world::RegisteredTypes};

/// The size from which a save's buffers are kept for the next save. Allocations this large come
/// from the operating system, and cost as much as filling them does.
const MIN_REUSED_BYTES: usize = 128 << 10;

impl SceneInstance {
    /// Writes the scene's state. For a save, it also checks that a load could read the state,
    /// and adds what a save needs beyond the hash. The error is worded to follow the scene's name.
    pub(super) fn capture(
        &mut self,
        inbox: &[AnyEvent],
        purpose: CapturePurpose,
    ) -> Result<Arc<Capture>, String> {
        let (mut capture, to_save) = (Capture::default(), purpose == CapturePurpose::Save);
        if to_save {
            self.check_types_are_registered()?;
            capture.left_out = self.left_out();
            capture.restart_state = self.restart_point.as_ref().map(|point| point.state.clone());
        }
        let previous =
            self.last_save.take_if(|_| to_save).and_then(Arc::into_inner).unwrap_or_default();
        let written = catch_panic("it", || {
            (capture.state, capture.entities) =
                (previous.state.cleared(), previous.entities.cleared());
            self.write_state(inbox, &mut capture.state)?;
            let world = &self.cx.world;
            if to_save {
                let buffer = previous.physics.map(|it| it.bytes).unwrap_or_default();
                let write_entities = || world.write_entities(&mut capture.entities);
                capture.physics = self.cx.physics.save_exact(world, buffer, write_entities)?;
            } else {
                if purpose != CapturePurpose::Hash {
                    world.write_entities(&mut capture.entities)?;
                }
                capture.entities_hash = (world.hash_entities()?, world.len());
            }
            Ok(Arc::new(capture))
        });
        let written = written.unwrap_or_else(|fault| Err(ValueError::new(fault.message)));
        let capture = written.map_err(|error| {
            format!("holds a value that cannot be written: {error}.\nFix that type's `Serialize`.")
        })?;
        if to_save && capture.state.size() + capture.entities.size() >= MIN_REUSED_BYTES {
            self.last_save = Some(capture.clone());
        }
        Ok(capture)
    }

    /// The component types that the world has gained since the last call, and that would make a
    /// save fail because the wiring does not register them.
    pub(super) fn newly_unwired_components(&mut self) -> Vec<&'static str> {
        static BUILT_IN: LazyLock<RegisteredTypes> = LazyLock::new(|| {
            let mut all = RegisteredTypes::default();
            built_in::register_components(&mut all);
            all
        });
        let mut unwired = Vec::new();
        for (kind, name) in self.cx.world.component_types().skip(self.checked_components) {
            self.checked_components += 1;
            if !BUILT_IN.contains(kind) && !self.wiring.registered_types.contains(kind) {
                unwired.push(name);
            }
        }
        unwired
    }

    fn check_types_are_registered(&self) -> Result<(), String> {
        let types = self.wiring.registered_types.by_name(built_in::register_components)?;
        let is_wired = |kind| self.wiring.scripts.iter().any(|it| it.kind == kind);
        if let Some(script) = self.cx.timers.table.scripts().find(|it| !is_wired(it.kind())) {
            let [script, owner] =
                [script.rust_name(), self.owners.scene.rust_name()].map(without_modules);
            return Err(format!(
                "runs a `{script}`, which a load would not know.\nAdd \
                 `wire.saved_script::<{script}>()` to `{owner}::wire`."
            ));
        }
        let events = self.cx.timers.table.events().map(|event| (event.kind(), event.rust_name()));
        let held: BTreeMap<_, _> = self.cx.world.component_types().chain(events).collect();
        let unknown = held.into_iter().filter(|(kind, _)| !types.contains(*kind));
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

    /// Describes the closures, scripts and tasks that a save leaves out, with one line for each
    /// place in the code.
    fn left_out(&self) -> Vec<String> {
        let listeners = self.cx.events.listeners.closures().map(|it| ("a closure listener", it.0));
        let timers = self.cx.timers.table.closures().map(|it| (it.0, it.1));
        let tasks = self.cx.tasks.sites().map(|site| ("a task", site));
        let all: BTreeSet<_> = timers.chain(listeners).chain(tasks).collect();
        all.into_iter()
            .map(|(what, site)| format!("{what} at {}", fault::format_location(site)))
            .collect()
    }
}
