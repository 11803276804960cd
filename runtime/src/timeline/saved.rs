//! A timeline in a save: writing it, and reading it back.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use greenroom_protocol::{
    Button, Cursor, Effects, Limit, NewScene, Policy, Role, SaveDocument, SavedScene, SceneId,
    Settings, check_amount, checked_effects, ids,
    sound::SoundState,
    value::{self, Json, ROUND_TRIP_REMEDY, Tape, ValueError},
};
use greenroom_scenes::{ReadyScene, SceneInstance, catch_panic};
use serde::{Deserialize, Serialize};

use super::{
    Timeline,
    clock::{FrameClock, MissedTime},
    entry::SceneEntry,
    game_state::GameState,
    restarts::Restarts,
    seen_faults::SeenFaults,
};
use crate::{
    config::Config,
    executor::{ActorId, SceneRef},
    input::{SavedButtons, UiCapture},
};

/// The most scenes that a save may hold, unless the game's `Limit::Scenes` is higher. Each scene
/// costs an actor, however few bytes it takes in the file.
const MOST_SCENES: usize = 65_536;

/// What a save holds of the game itself, shared values and assets aside.
#[derive(Serialize, Deserialize)]
struct SavedGame {
    seed: u64,
    clock: FrameClock,
    time_scale: f32,
    paused: bool,
    pause_on_blur: bool,
    pointer_locked: bool,
    #[serde(default)]
    effects: Effects,
    #[serde(default)]
    sound: Arc<SoundState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cursor: Option<Cursor>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    capturing_scene: Option<SceneId>,
    held: BTreeSet<Button>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    held_by_pads: BTreeSet<(usize, Button)>,
    ui: UiCapture,
    /// The global scenes that the game starts with, and that were stopped in play.
    removed_globals: Vec<String>,
    failed_starts: BTreeMap<String, SeenFaults>,
}

/// What a save holds of one scene's entry.
#[derive(Serialize, Deserialize)]
struct SavedEntry {
    name: String,
    id: SceneId,
    role: Role,
    policy: Policy,
    opener: SceneId,
    paused_by_hand: bool,
    /// Whether the scene has had its `pause` hook. If the cause of the pause is not saved, `resume`
    /// runs after the load.
    paused: bool,
    seen_faults: SeenFaults,
    #[serde(rename = "owed", default, skip_serializing_if = "MissedTime::is_zero")]
    missed_time: MissedTime,
    #[serde(default, skip_serializing_if = "Restarts::is_empty")]
    restarts: Restarts,
}

/// A save that has been read, except for the parts that each scene reads itself.
pub(crate) struct SaveContents {
    /// The save's timeline, whose stack is still empty.
    pub(crate) timeline: Timeline,
    pub(crate) scenes: Vec<UnstartedScene>,
    /// The buttons that were down.
    pub(crate) held: SavedButtons,
    pub(crate) removed_globals: Vec<String>,
    /// The name of each global scene that could not be read, and why.
    pub(crate) failed_globals: Vec<(String, String)>,
}

pub(crate) struct UnstartedScene {
    /// The scene's index among the save's scenes.
    pub(crate) index: usize,
    entry: SavedEntry,
    value: ReadyScene,
}

impl Timeline {
    /// Writes the state that belongs to no scene.
    pub(crate) fn write(&self, config: &Config, held: SavedButtons) -> Result<Tape, ValueError> {
        let (state, initial) =
            (&self.state, config.globals.iter().map(|global| global.scene_type.name));
        let removed = initial.filter(|&name| self.stack.globals().all(|it| it.name() != name));
        let mut sound = state.sound.clone();
        if sound.loops.values().any(|voice| voice.scene.is_some()) {
            Arc::make_mut(&mut sound)
                .loops
                .retain(|_, voice| voice.scene.is_none_or(|it| self.is_saved(it)));
        }
        let game = SavedGame {
            seed: self.settings.seed,
            clock: state.clock.clone(),
            time_scale: state.time_scale,
            paused: state.is_paused && self.is_pause_saved(state.paused_by),
            pause_on_blur: state.pauses_on_blur,
            pointer_locked: state.is_pointer_locked,
            effects: state.effects,
            sound,
            cursor: state.cursor.clone(),
            capturing_scene: state.capturing_scene.filter(|&it| self.is_saved(it)),
            held: held.all,
            held_by_pads: held.by_pads,
            ui: self.ui.clone(),
            removed_globals: removed.map(Into::into).collect(),
            failed_starts: self.failed_starts.clone(),
        };
        let mut shared: Vec<_> = state.shared.values().map(|it| (it.name(), it)).collect();
        shared.sort_by(|a, b| a.0.cmp(&b.0));
        let mut tape = Tape::default();
        tape.record(|tape| {
            tape.field("game", &game)?;
            let assets = state.assets.iter().map(|(key, result)| (key, result.is_some()));
            tape.field("assets", &assets.collect::<Vec<_>>())?;
            // No save is taken during a transition, so only the hash ever has this.
            if let Some(transition) = &self.transition {
                let has_swapped = transition.pending_swap().is_none();
                tape.field("transition", &(transition.elapsed(), has_swapped))?;
            }
            tape.key("shared")
                .record(|tape| shared.iter().try_for_each(|(name, it)| it.write(tape.key(name))))
        })?;
        Ok(tape)
    }

    pub(crate) fn write_entry(&self, scene: &SceneEntry) -> Result<Tape, ValueError> {
        Tape::of(&SavedEntry {
            name: scene.name().into(),
            id: scene.id,
            role: scene.role,
            policy: scene.policy,
            opener: scene.opener,
            paused_by_hand: self.is_pause_saved(scene.paused_by),
            paused: scene.is_paused,
            seen_faults: scene.seen_faults.clone(),
            missed_time: scene.missed_time,
            restarts: scene.restarts.clone(),
        })
    }

    /// Whether a save would lack an unsaved scene of the stack, or a pause or a wait for a press
    /// that such a scene began.
    pub(crate) fn is_only_partly_saved(&self) -> bool {
        let is_left_out = |scene: &SceneEntry| {
            !scene.scene_type.saved && !scene.is_global()
                || scene.paused_by.is_some() && !self.is_pause_saved(scene.paused_by)
        };
        self.stack.iter().any(is_left_out)
            || self.state.is_paused && !self.is_pause_saved(self.state.paused_by)
            || self.state.capturing_scene.is_some_and(|it| !self.is_saved(it))
    }

    /// Whether a save keeps a pause. It drops one that an unsaved scene or the debug overlay asked
    /// for.
    fn is_pause_saved(&self, paused_by: Option<SceneId>) -> bool {
        paused_by.is_some_and(|id| self.is_saved(id))
    }

    /// False only for a scene that is running, and that saves leave out.
    fn is_saved(&self, scene: SceneId) -> bool {
        self.stack.index_of(scene).is_none_or(|index| self.stack[index].scene_type.saved)
    }
}

impl SaveContents {
    /// Reads a save. An error is a sentence about the save.
    pub(crate) fn read(config: &Config, save: &Json) -> Result<Self, String> {
        let (json, has) = (&save["state"], |error| format!("it has {error}."));
        let game: SavedGame = value::field(json, "game").map_err(has)?;
        let state = catch_panic("reading a shared value", || read_state(config, json, &game));
        let state = state.map_err(|fault| fault.message)?.map_err(has)?;
        let entries = value::items(json, "scenes", value::from_json::<SavedEntry>).map_err(has)?;
        check_entries(&entries, MOST_SCENES.max(config.settings.limits.of(Limit::Scenes)))?;

        let (mut scenes, mut failed_globals) = (Vec::new(), Vec::new());
        for (index, entry) in entries.into_iter().enumerate() {
            let name = &entry.name;
            let value = config.scene_types.get(name).and_then(|scene_type| {
                let value = scene_type.read(&json["scenes"][index]["state"]);
                value.map_err(|cause| format!("scene \"{name}\" has {cause} in its `state`."))
            });
            match value {
                Ok(value) => scenes.push(UnstartedScene { index, entry, value }),
                Err(why) if entry.role == Role::Global => failed_globals.push((entry.name, why)),
                Err(why) => return Err(why),
            }
        }
        let SavedGame { seed, ui, failed_starts, held, held_by_pads, removed_globals, .. } = game;
        let held = SavedButtons { all: held, by_pads: held_by_pads };
        let settings = Arc::new(Settings { seed, ..config.settings.clone() });
        let timeline = Timeline { settings, state, ui, failed_starts, ..Timeline::new(config) };
        Ok(Self { timeline, scenes, held, removed_globals, failed_globals })
    }
}

impl UnstartedScene {
    /// `spawn` is given the scene's value, and returns its actor.
    pub(crate) fn into_entry(
        self,
        spawn: impl FnOnce(SceneRef, ReadyScene) -> ActorId,
    ) -> SceneEntry {
        let SavedEntry { id, role, policy, opener, .. } = self.entry;
        let new = NewScene { id, start: self.value, policy: Some(policy), role };
        let mut scene = SceneEntry::new(new, opener, spawn);
        scene.paused_by = self.entry.paused_by_hand.then_some(ids::ROOT);
        (scene.is_paused, scene.seen_faults) = (self.entry.paused, self.entry.seen_faults);
        (scene.missed_time, scene.restarts) = (self.entry.missed_time, self.entry.restarts);
        scene
    }
}

/// Reads a save as a load would, with no hook but `wire`. An error is whole sentences.
pub(crate) fn check_loadable(config: &Config, save: &Arc<SaveDocument>) -> Result<(), String> {
    check_readable(config, save).map_err(|why| {
        format!("no load could read it, so the slot is as it was: {why}\n{ROUND_TRIP_REMEDY}")
    })
}

/// The same check, whose error is only the cause.
pub(crate) fn check_readable(config: &Config, save: &Arc<SaveDocument>) -> Result<(), String> {
    let check = || {
        let SaveContents { timeline, scenes, failed_globals, .. } =
            SaveContents::read(config, save.outline())?;
        failed_globals.into_iter().try_for_each(|(_, why)| Err(why))?;
        scenes.into_iter().try_for_each(|UnstartedScene { index, entry, value }| {
            let instance = SceneInstance::new(
                entry.id,
                value,
                timeline.settings.clone(),
                config.plugins.clone(),
            );
            let read = instance.check_readable(&SavedScene { save: save.clone(), index });
            read.map_err(|why| format!("scene \"{}\" {why}", entry.name))
        })
    };
    catch_panic("reading it", check).unwrap_or_else(|fault| Err(fault.message))
}

/// Reads the game's own state. A shared value that the save lacks goes back to what the game starts
/// with.
fn read_state(config: &Config, json: &Json, game: &SavedGame) -> Result<GameState, ValueError> {
    let mut state = GameState::new(config);
    value::members(json, "shared", |name, json| {
        let value = state.shared.values_mut().find(|value| value.name() == name);
        let value = value.ok_or_else(|| ValueError::unknown_type(name))?;
        value.read(json).map(|read| *value = read)
    })?;
    state.time_scale =
        check_amount("", game.time_scale).map_err(|_| ValueError::new("a bad time scale"))?;
    state.effects =
        checked_effects(game.effects).map_err(|_| ValueError::new("bad screen effects"))?;
    if !game.sound.is_possible() {
        return Err(ValueError::new("a bad volume or looping sound"));
    }
    (state.clock, state.sound) = (game.clock.clone(), game.sound.clone());
    (state.is_paused, state.paused_by) = (game.paused, Some(ids::ROOT));
    (state.pauses_on_blur, state.is_pointer_locked) = (game.pause_on_blur, game.pointer_locked);
    (state.cursor, state.capturing_scene) = (game.cursor.clone(), game.capturing_scene);
    Ok(state)
}

fn check_entries(scenes: &[SavedEntry], most: usize) -> Result<(), String> {
    if scenes.len() > most {
        Err(format!("it has more than the limit of {most} scenes."))
    } else if BTreeSet::from_iter(scenes.iter().map(|scene| scene.id)).len() < scenes.len() {
        Err("it has two scenes with one id.".into())
    } else if !scenes.is_sorted_by_key(|scene| scene.role == Role::Global) {
        Err("it has a global scene inside the stack.".into())
    } else {
        Ok(())
    }
}
