//! The one list of a scene's state, for saves, snapshots, checkpoints, restarts and the state hash.
//!
//! To add state, add a line to `for_each_part`. It is then saved, hashed and rewound. A restart
//! resets it, since a restart builds a new `SceneInstance`.

mod custom_parts;
mod part;

use std::{any::Any, convert::Infallible};

use greenroom_protocol::{
    AnyEvent, Restored,
    value::{Json, Reader, Tape, ValueError},
};

pub(super) use self::part::{PartCopy, Prepared};
use self::{
    custom_parts::{
        Inbox, PhysicsPart, PlayersInput, PluginValues, RestartPointPart, SceneValue, TimersPart,
        WorldPart,
    },
    part::{Cloned, Field, IdCounter, ReadOrder, StatePart, StateReader, StateWriter, Unsaved},
};
use super::{SceneInstance, owners::HandlerOwners};
use crate::{cx::Cx, world::TypesByName};

/// The key of the scene's own value in its entry in a save.
pub(super) const SCENE_VALUE_KEY: &str = "state";
/// The key of the scene's entities in its entry in a save.
pub(super) const WORLD_KEY: &str = "world";

/// A scene's entry in a save, and its list of entities if that is not in the entry.
pub(super) type SavedEntry<'a> = (&'a Json, Option<Reader<'a>>);

/// The values of a scene's `IdCounter` parts, in the order of the list.
pub(super) struct IdCounters(Vec<u64>);

/// The copy of the part whose type is `T`.
pub(super) fn find_copy<T: 'static>(copies: &[Box<dyn PartCopy>]) -> Option<&T> {
    copies.iter().find_map(|it| (&**it as &dyn Any).downcast_ref::<Cloned<T>>()).map(|it| &it.0)
}

impl SceneInstance {
    /// Calls `visit` with each part of the scene's state, and with its key in a save.
    ///
    /// The keys and their order are part of the saved format and of the state hash. A new part
    /// must load from a save that lacks it, as `Field::or_default` does.
    #[deny(unused_variables)]
    fn for_each_part<E>(
        &mut self,
        mut visit: impl FnMut(&str, &mut dyn StatePart) -> Result<(), E>,
    ) -> Result<(), E> {
        // Neither pattern has `..`, so a new field does not compile until it is either listed
        // below or marked here as not being state.
        let Self {
            owners: HandlerOwners { scene, plugins },
            cx,
            ui,
            hovered,
            restart_point,
            scene_type,
            // `wire` makes it again on a load. It only says how the game's types are treated.
            wiring,
            // These are the game's configuration.
            plugins: _,
            settings: _,
            // These are caches.
            last_save: _,
            unpainted: _,
            checked_components: _,
        } = self;
        let Cx {
            world,
            input,
            time,
            timers,
            events,
            physics,
            camera,
            cameras,
            rng,
            stack,
            saves,
            assets,
            audio,
            tasks,
            effects,
            // The runtime owns and saves what these show.
            game: _,
            shared: _,
            players: _,
            bindings: _,
            online: _,
            // It is emptied into the report of each message.
            outbox: _,
            // It is the game's configuration.
            settings: _,
            // These are caches.
            empty_hooks: _,
            draw_cache: _,
        } = cx;
        let can_restart = scene_type.on_panic.restarts();

        visit(SCENE_VALUE_KEY, &mut SceneValue(&**scene))?;
        visit("plugins", &mut PluginValues(plugins))?;
        visit(WORLD_KEY, &mut WorldPart { world, cloned_types: &wiring.cloned_types })?;
        visit(
            "timers",
            &mut TimersPart { table: &mut timers.table, scripts: &wiring.scripts, world },
        )?;
        visit("inbox", &mut Inbox { registered_types: &wiring.registered_types })?;
        visit("time", &mut Field::required(&mut time.state))?;
        visit("physics", &mut PhysicsPart { physics, world })?;
        visit("camera", &mut Field::required(&mut camera.state))?;
        visit("cameras", cameras)?;
        visit("rng", &mut Field::required(&mut rng.state))?;
        visit("unstepped_input", &mut Field::required(&mut input.unstepped_edges))?;
        visit("players_unstepped_input", &mut PlayersInput(&mut input.players))?;
        visit("ui", &mut Field::required(&mut ui.state))?;
        visit("hovered", &mut Field::required(hovered))?;
        visit("scenes_started", &mut IdCounter(Field::required(&mut stack.scenes_started)))?;
        visit("listeners_added", &mut Field::required(&mut events.next_id))?;
        visit("effects", &mut Field::or_default(effects))?;
        visit("assets", &mut Field::or_default(&mut assets.state))?;
        visit("sounds_started", &mut IdCounter(Field::or_default(&mut audio.sounds_started)))?;
        visit("tasks_spawned", &mut IdCounter(Field::or_default(&mut tasks.tasks_spawned)))?;
        visit("jobs_asked", &mut IdCounter(Field::required(&mut saves.jobs_requested)))?;
        visit("fallback_hash", &mut RestartPointPart { restart_point, can_restart })?;
        visit("listeners", &mut Unsaved(&mut events.listeners))?;
        visit("tasks", &mut Unsaved(&mut tasks.running))?;
        visit("input", &mut Unsaved(&mut input.frame))?;
        visit("tied_sounds", &mut Unsaved(&mut audio.tied))
    }

    pub(super) fn copy_parts(&mut self) -> Result<Vec<Box<dyn PartCopy>>, ValueError> {
        let mut copies = Vec::with_capacity(32);
        self.for_each_part(|_, part| part.copy().map(|copy| copies.push(copy)))?;
        Ok(copies)
    }

    /// Sets every part but the scene's own value. The scene must be wired.
    pub(super) fn set_parts(&mut self, prepared: Vec<Prepared>) {
        let mut prepared = prepared.into_iter();
        let Ok(()) = self.for_each_part::<Infallible>(|_, part| {
            prepared.next().into_iter().for_each(|it| part.set(it));
            Ok(())
        });
    }

    /// Writes every part. `inbox` is the mail that the runtime holds for the scene's next frame.
    pub(super) fn write_state(
        &mut self,
        inbox: &[AnyEvent],
        tape: &mut Tape,
    ) -> Result<(), ValueError> {
        tape.record(|tape| {
            let mut writer = StateWriter { tape, inbox };
            self.for_each_part(|key, part| part.write_state(key, &mut writer))
        })
    }

    /// Reads every part from the scene's entry in a save. The scene must be new, and wired.
    pub(super) fn read_state(
        &mut self,
        (entry, entities): SavedEntry<'_>,
        types: &TypesByName,
    ) -> Result<Restored, ValueError> {
        let restored = Restored { inbox: Vec::new(), unknown_letters: Vec::new(), inexact: None };
        let mut reader = StateReader { entry, entities, types, restored };
        for order in [ReadOrder::First, ReadOrder::Normal, ReadOrder::Last] {
            self.for_each_part(|key, part| {
                if part.read_order() == order { part.read_state(key, &mut reader) } else { Ok(()) }
            })?;
        }
        Ok(reader.restored)
    }

    pub(super) fn id_counters(&mut self) -> IdCounters {
        let mut values = Vec::new();
        self.for_each_id_counter(|counter| values.push(*counter));
        IdCounters(values)
    }

    pub(super) fn set_id_counters(&mut self, counters: IdCounters) {
        let mut values = counters.0.into_iter();
        self.for_each_id_counter(|counter| *counter = values.next().unwrap_or(*counter));
    }

    fn for_each_id_counter(&mut self, mut visit: impl FnMut(&mut u64)) {
        let Ok(()) = self.for_each_part::<Infallible>(|_, part| {
            part.id_counter().into_iter().for_each(&mut visit);
            Ok(())
        });
    }
}
