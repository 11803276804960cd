//! Bringing a scene back from its entry in a save.

use std::collections::BTreeSet;

use greenroom_protocol::{
    AnyEvent, FaultKind, Restored,
    value::{self, Json, ValueError},
};

use super::SceneInstance;
use crate::{cx::timers::Table, scene::Hook, util::catch_panic, world::TypesByName};

impl SceneInstance {
    /// The scene's own value has been read already. A failure is in words that follow its name.
    pub(super) fn restore(&mut self, json: &Json) -> Result<Restored, String> {
        let restored = self.wire_and_read(json)?;
        self.run_restored().map(|()| restored)
    }

    /// Whether a load could read this entry. No hook runs but `wire`.
    pub fn check_readable(mut self, json: &Json) -> Result<(), String> {
        let read = self.wire_and_read(json);
        let result = read.as_ref().map(drop).map_err(String::clone);
        // A `Drop` that panics does not keep the save from loading.
        catch_panic("dropping the scene", || drop((self, read))).ok();
        result
    }

    pub(super) fn wire_and_read(&mut self, json: &Json) -> Result<Restored, String> {
        let read = catch_panic("reading it", || {
            self.wire();
            let known = self.wiring.mentioned.by_name(super::built_in::components)?;
            self.read(json, &known).map_err(|error| format!("has {error}."))
        });
        read.map_err(|fault| format!("is not restored: {}.", fault.message))?
    }

    pub(super) fn run_restored(&mut self) -> Result<(), String> {
        let mut dispatcher = self.dispatcher_between_frames();
        // Listed first, since what `restored` spawns is added and not restored.
        let behaviours = dispatcher.wiring.behaviours.iter();
        let saved: Vec<_> =
            behaviours.map(|it| (it.restored, (it.all)(&dispatcher.cx.world))).collect();
        dispatcher.finish();
        dispatcher.hook(Hook::Restored);
        for (restored, entities) in saved {
            for entity in entities {
                dispatcher.call("a behaviour's `restored`", |_, cx| restored(cx, entity));
                dispatcher.settle();
            }
        }
        dispatcher.finish();
        if !dispatcher.panicked {
            return Ok(());
        }
        let (_, faults) = self.cx.outbox.take();
        let panic = faults.into_iter().find(|fault| fault.kind == FaultKind::Panic);
        let (message, place) = panic.map(|it| (it.message, it.location)).unwrap_or_default();
        Err(format!("is not restored: {message} (at {}).", place.unwrap_or_default()))
    }

    fn read(&mut self, json: &Json, known: &TypesByName) -> Result<Restored, ValueError> {
        self.read_kept(json)?;
        let (cx, plugins) = (&mut self.cx, &mut self.owners.plugins);
        value::members(json, "plugins", |name, saved| {
            let plugin = plugins.iter_mut().find(|plugin| plugin.name() == name);
            plugin.ok_or_else(|| ValueError::unknown_type(name))?.read(saved)
        })?;
        cx.world.read(&json["world"], known).map_err(|error| error.inside("world"))?;
        cx.timers.table =
            Table::read(&json["timers"], known, &cx.world).map_err(|it| it.inside("timers"))?;
        cx.time.state = value::field(json, "time")?;
        cx.camera.state = value::field(json, "camera")?;
        cx.rng.state = value::field(json, "rng")?;
        cx.input.unstepped = value::field(json, "unstepped_input")?;
        self.ui.state = value::field(json, "ui")?;
        self.hovered = value::field(json, "hovered")?;
        cx.stack.started = value::field(json, "scenes_started")?;
        cx.events.next_id = value::field(json, "listeners_added")?;
        cx.effects = value::field_or_default(json, "effects")?;
        cx.assets.state = value::field_or_default(json, "assets")?;
        cx.audio.started = value::field_or_default(json, "sounds_started")?;
        cx.tasks.spawned = value::field_or_default(json, "tasks_spawned")?;
        cx.saves.asked = value::field(json, "jobs_asked")?;
        let (inbox, unknown_letters) = read_inbox(json, known)?;
        Ok(Restored { inbox, unknown_letters, inexact: cx.physics.load(json, &mut cx.world)? })
    }
}

/// A letter whose listener the game no longer has is dropped, as it would be on arrival. Also
/// returns the types of those that are the game's own, which may only have been renamed.
fn read_inbox(
    json: &Json,
    known: &TypesByName,
) -> Result<(Vec<AnyEvent>, Vec<String>), ValueError> {
    let mut unknown = BTreeSet::new();
    let letters = value::items(json, "inbox", |letter| {
        let name: String = value::field(letter, "type")?;
        if known.get(&name).is_ok() {
            return known.read_event(letter).map(Some);
        }
        unknown.extend((!name.starts_with("greenroom::")).then_some(name));
        Ok(None)
    })?;
    Ok((letters.into_iter().flatten().collect(), unknown.into_iter().collect()))
}
