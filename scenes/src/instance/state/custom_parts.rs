//! The parts of a scene's state that are more than one serde value.

use std::collections::BTreeSet;

use greenroom_protocol::{
    Edges, RestartState,
    value::{self, ValueError},
};

use super::part::{PartCopy, Prepared, ReadOrder, StatePart, StateReader, StateWriter, cloned};
use crate::{
    cx::{
        Cameras, Input,
        timers::{ScriptType, TimerTable},
    },
    instance::{built_in, restart_point::RestartPoint},
    looks::Emitter,
    physics::{Physics, PhysicsCopy},
    scene::{DynPlugin, DynScene},
    world::{ClonedTypes, PreparedWorld, RegisteredTypes, World, WorldCopy},
};

/// The value of the game's `Scene` type.
pub(super) struct SceneValue<'a>(pub(super) &'a dyn DynScene);

impl StatePart for SceneValue<'_> {
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError> {
        self.0.write(writer.tape.key(key)).map_err(|error| error.inside(key))
    }

    /// `SceneType::read` has read the value already, since an instance cannot be made without it.
    fn read_state(&mut self, _: &str, _: &mut StateReader<'_>) -> Result<(), ValueError> {
        Ok(())
    }

    /// `SceneSnapshot` holds the value itself, for the same reason.
    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        cloned((), 0)
    }

    fn set(&mut self, _: Prepared) {}
}

/// The scene's copy of each plugin, by the plugin's name.
pub(super) struct PluginValues<'a>(pub(super) &'a mut [Box<dyn DynPlugin>]);

impl StatePart for PluginValues<'_> {
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError> {
        writer.tape.key(key).record(|tape| {
            self.0.iter().try_for_each(|plugin| plugin.write(tape.key(&plugin.name())))
        })
    }

    fn read_state(&mut self, key: &str, reader: &mut StateReader<'_>) -> Result<(), ValueError> {
        value::members(reader.entry, key, |name, saved| {
            let plugin = self.0.iter_mut().find(|plugin| plugin.name() == name);
            plugin.ok_or_else(|| ValueError::unknown_type(name))?.read(saved)
        })
    }

    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        cloned(self.0.to_vec(), 0)
    }

    fn set(&mut self, prepared: Prepared) {
        self.0.swap_with_slice(&mut prepared.take::<Vec<_>>());
    }
}

/// It is left out of a scene that has no split screen.
impl StatePart for Cameras {
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError> {
        let states: Vec<_> = self.list.iter().map(|(camera, _)| &camera.state).collect();
        if states.is_empty() { Ok(()) } else { writer.tape.field(key, &states) }
    }

    fn read_state(&mut self, key: &str, reader: &mut StateReader<'_>) -> Result<(), ValueError> {
        let fits = self.restore(value::field_or_default(reader.entry, key)?);
        fits.then_some(()).ok_or_else(|| ValueError::new("too many cameras").inside(key))
    }

    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        cloned(Vec::from_iter(self.list.iter().map(|it| it.0.state.clone())), 0)
    }

    fn set(&mut self, prepared: Prepared) {
        self.restore(prepared.take());
    }
}

/// Each player's presses and releases that no fixed step has seen. It is left out if there are none.
pub(super) struct PlayersInput<'a>(pub(super) &'a mut [Input]);

impl StatePart for PlayersInput<'_> {
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError> {
        let edges: Vec<_> = self.0.iter().map(|player| &player.unstepped_edges).collect();
        let is_empty = edges.iter().all(|it| **it == Edges::default());
        if is_empty { Ok(()) } else { writer.tape.field(key, &edges) }
    }

    fn read_state(&mut self, key: &str, reader: &mut StateReader<'_>) -> Result<(), ValueError> {
        let saved: Vec<Edges> = value::field_or_default(reader.entry, key)?;
        self.0.iter_mut().zip(saved).for_each(|(player, edges)| player.unstepped_edges = edges);
        Ok(())
    }

    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        cloned(
            Vec::from_iter(self.0.iter().map(|it| (it.unstepped_edges.clone(), it.frame.clone()))),
            0,
        )
    }

    fn set(&mut self, prepared: Prepared) {
        for (player, copy) in self.0.iter_mut().zip(prepared.take::<Vec<_>>()) {
            (player.unstepped_edges, player.frame) = copy;
        }
    }
}

pub(super) struct WorldPart<'a> {
    pub(super) world: &'a mut World,
    pub(super) cloned_types: &'a ClonedTypes,
}

impl StatePart for WorldPart<'_> {
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError> {
        self.world.write(writer.tape.key(key))
    }

    fn read_state(&mut self, key: &str, reader: &mut StateReader<'_>) -> Result<(), ValueError> {
        self.world
            .read(&reader.entry[key], reader.entities, reader.types)
            .map_err(|error| error.inside(key))
    }

    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        let copy = self.world.copy(&[&built_in::CLONED_TYPES, self.cloned_types])?;
        let particles = self.world.iter::<&Emitter>().map(|(_, it)| it.heap_size()).sum();
        Ok(Box::new(WorldPartCopy { copy, particle_bytes: particles }))
    }

    fn set(&mut self, prepared: Prepared) {
        self.world.set(prepared.take::<PreparedWorld>());
    }
}

struct WorldPartCopy {
    copy: WorldCopy,
    particle_bytes: usize,
}

impl PartCopy for WorldPartCopy {
    fn prepare(&self) -> Result<Prepared, ValueError> {
        self.copy.prepare().map(Prepared::new)
    }

    fn size(&self) -> usize {
        self.copy.size() + self.particle_bytes
    }
}

/// The timers and tweens. They are read after the world, which says whose entities are alive.
pub(super) struct TimersPart<'a> {
    pub(super) table: &'a mut TimerTable,
    pub(super) scripts: &'a [ScriptType],
    pub(super) world: &'a World,
}

impl StatePart for TimersPart<'_> {
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError> {
        self.table.write(writer.tape.key(key))
    }

    fn read_state(&mut self, key: &str, reader: &mut StateReader<'_>) -> Result<(), ValueError> {
        let table = TimerTable::read(&reader.entry[key], reader.types, self.scripts, self.world);
        *self.table = table.map_err(|error| error.inside(key))?;
        Ok(())
    }

    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        cloned(self.table.clone(), self.table.size())
    }

    fn set(&mut self, prepared: Prepared) {
        *self.table = prepared.take();
    }
}

/// The mail that is on its way to the scene. The runtime holds it, and a load hands it back.
pub(super) struct Inbox<'a> {
    pub(super) registered_types: &'a RegisteredTypes,
}

impl StatePart for Inbox<'_> {
    /// Leaves out mail of unregistered types, which would have no listener after a load.
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError> {
        let mut mail =
            writer.inbox.iter().filter(|event| self.registered_types.contains(event.kind()));
        writer.tape.key(key).list(|tape| mail.try_for_each(|event| event.write(tape)))
    }

    /// Drops mail for which the game no longer has a listener, as delivery would. The game's own
    /// types among that mail are reported, since they may only have been renamed.
    fn read_state(&mut self, key: &str, reader: &mut StateReader<'_>) -> Result<(), ValueError> {
        let mut unknown = BTreeSet::new();
        let mail = value::items(reader.entry, key, |event| {
            let name: String = value::field(event, "type")?;
            if reader.types.get(&name).is_ok() {
                return reader.types.read_event(event).map(Some);
            }
            unknown.extend((!name.starts_with("greenroom::")).then_some(name));
            Ok(None)
        })?;
        reader.restored.inbox = mail.into_iter().flatten().collect();
        reader.restored.unknown_letters = unknown.into_iter().collect();
        Ok(())
    }

    /// The runtime copies the mail itself.
    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        cloned((), 0)
    }

    fn set(&mut self, _: Prepared) {}

    fn read_order(&self) -> ReadOrder {
        ReadOrder::Last
    }
}

/// The engine's own physics state. rapier's state is not hashed: `SceneInstance::capture` adds it
/// to a save, and `Physics::load` finds it there, or rebuilds it from the world.
pub(super) struct PhysicsPart<'a> {
    pub(super) physics: &'a mut Physics,
    pub(super) world: &'a mut World,
}

impl StatePart for PhysicsPart<'_> {
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError> {
        writer.tape.field(key, &self.physics.state)
    }

    fn read_state(&mut self, _: &str, reader: &mut StateReader<'_>) -> Result<(), ValueError> {
        reader.restored.inexact = self.physics.load(reader.entry, self.world)?;
        Ok(())
    }

    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        let copy = self.physics.copy();
        let size = copy.size();
        cloned(copy, size)
    }

    fn set(&mut self, prepared: Prepared) {
        self.physics.set(prepared.take::<PhysicsCopy>(), self.world);
    }

    fn read_order(&self) -> ReadOrder {
        ReadOrder::Last
    }
}

/// What the scene goes back to after a panic. Only its hash is written here:
/// `SceneInstance::capture` adds the rest to a save, under "fallback".
pub(super) struct RestartPointPart<'a> {
    pub(super) restart_point: &'a mut Option<RestartPoint>,
    pub(super) can_restart: bool,
}

impl StatePart for RestartPointPart<'_> {
    fn write_state(&self, key: &str, writer: &mut StateWriter<'_>) -> Result<(), ValueError> {
        self.restart_point.as_ref().map_or(Ok(()), |point| writer.tape.field(key, &point.hash))
    }

    /// A scene that is going back to a checkpoint has its restart point already, and keeps it.
    fn read_state(&mut self, key: &str, reader: &mut StateReader<'_>) -> Result<(), ValueError> {
        if self.can_restart && self.restart_point.is_none() {
            // A save that was made when the scene did not restart is itself the restart point.
            let mut saved = reader.entry.get("fallback").unwrap_or(reader.entry).clone();
            if let (None, Some(mut entities)) = (reader.entry.get("fallback"), reader.entities) {
                saved["world"]["entities"] = entities.read()?;
            }
            let state = RestartState::Loaded(saved.into());
            let hash = value::field_or_default(reader.entry, key)?;
            *self.restart_point = Some(RestartPoint { state, hash });
        }
        Ok(())
    }

    fn copy(&self) -> Result<Box<dyn PartCopy>, ValueError> {
        cloned(self.restart_point.clone(), 0)
    }

    fn set(&mut self, prepared: Prepared) {
        *self.restart_point = prepared.take();
    }

    fn read_order(&self) -> ReadOrder {
        ReadOrder::First
    }
}
