//! The part of the coordinator that a load replaces, and reading it from a save.

use std::{collections::BTreeSet, mem::swap, sync::Arc};

use greenroom_protocol::{
    Facts, Limit, Role, SavedScene, SceneId, Settings,
    asset::Catalog,
    check_amount, checked_effects, ids,
    value::{self, Json, ROUND_TRIP_REMEDY, ValueError},
};
use greenroom_scenes::{ReadyScene, Stage, contain};

use super::{
    Coordinator,
    entry::Entry,
    snapshot::{SavedEntry, SavedGame},
};
use crate::{
    config::Config,
    rules::{FrameClock, UiGrip},
};

/// Each scene of a save costs an actor, however little the file says of it. A game whose
/// `Limit::Scenes` is higher may have that many.
const MOST_SCENES: usize = 65_536;

pub(super) struct Timeline {
    settings: Arc<Settings>,
    scenes: Vec<Entry>,
    facts: Arc<Facts>,
    paused_by: Option<SceneId>,
    clock: FrameClock,
    ui: UiGrip,
}

/// A save's scenes have actors, which have not read their state yet.
pub(super) struct Unpacked {
    pub(super) timeline: Timeline,
    pub(super) game: SavedGame,
    /// Beside the timeline's scenes.
    pub(super) entries: Vec<SavedScene>,
    /// Each global scene that could not be read, and why.
    pub(super) failed_globals: Vec<(String, String)>,
}

impl Coordinator {
    pub(super) fn swap_timeline(&mut self, other: &mut Timeline) {
        swap(&mut self.settings, &mut other.settings);
        swap(&mut self.scenes, &mut other.scenes);
        swap(&mut self.facts, &mut other.facts);
        swap(&mut self.paused_by, &mut other.paused_by);
        swap(&mut self.clock, &mut other.clock);
        swap(&mut self.ui, &mut other.ui);
        self.facts_version += 1;
        self.roster.note_move(0);
    }

    /// Changes nothing. A failure is a clause about the save.
    pub(super) fn unpack(
        &self,
        save: &Arc<Json>,
        assets: Arc<Catalog>,
    ) -> Result<Unpacked, String> {
        let (game, facts, listed) = read_outline(&self.config, &self.facts, save)?;
        let settings = Arc::new(Settings { seed: game.seed, ..self.config.settings.clone() });

        let (mut scenes, mut entries, mut failed_globals) = (Vec::new(), Vec::new(), Vec::new());
        for (index, saved) in listed.into_iter().enumerate() {
            let entry = SavedScene { save: save.clone(), index };
            match read_scene(&self.config, &saved.name, entry.json()) {
                Ok(value) => {
                    let mut scene =
                        self.new_entry(saved.id, value, saved.role, saved.policy, &settings);
                    (scene.opener, scene.paused, scene.seen_faults) =
                        (saved.opener, saved.paused, saved.seen_faults);
                    scene.paused_by = saved.paused_by_hand.then_some(ids::ROOT);
                    (scene.owed, scene.restarts) = (saved.owed, saved.restarts);
                    scenes.push(scene);
                    entries.push(entry);
                }
                Err(why) if saved.role == Role::Global => failed_globals.push((saved.name, why)),
                Err(why) => return Err(why),
            }
        }
        let (clock, ui, paused_by) = (game.clock.clone(), game.ui.clone(), Some(ids::ROOT));
        let timeline = Timeline {
            settings,
            scenes,
            facts: Arc::new(Facts { assets, ..facts }),
            paused_by,
            clock,
            ui,
        };
        Ok(Unpacked { timeline, game, entries, failed_globals })
    }
}

/// Reads a save as a load would, with no hook but `wire`. An error is whole sentences.
pub(super) fn check_loadable(config: &Config, save: &Json) -> Result<(), String> {
    let check = || {
        let (_, _, listed) = read_outline(config, &Facts::default(), save)?;
        let settings = Arc::new(config.settings.clone());
        listed.iter().enumerate().try_for_each(|(index, SavedEntry { id, name, .. })| {
            let entry = &save["state"]["scenes"][index];
            let scene = read_scene(config, name, entry)?;
            let stage = Stage::new(*id, scene, settings.clone(), config.plugins.clone());
            stage.check_readable(entry).map_err(|why| format!("scene \"{name}\" {why}"))
        })
    };
    contain("reading it", check).unwrap_or_else(|fault| Err(fault.message)).map_err(|why| {
        format!("no load could read it, so the slot is as it was: {why}\n{ROUND_TRIP_REMEDY}")
    })
}

/// All of a save but the insides of its scenes.
fn read_outline(
    config: &Config,
    facts: &Facts,
    save: &Json,
) -> Result<(SavedGame, Facts, Vec<SavedEntry>), String> {
    let (state, has) = (&save["state"], |error| format!("it has {error}."));
    let game: SavedGame = value::field(state, "game").map_err(has)?;
    let facts = contain("reading a shared value", || saved_facts(config, facts, state, &game));
    let facts = facts.map_err(|fault| fault.message)?.map_err(has)?;
    let listed = value::items(state, "scenes", value::from_json::<SavedEntry>).map_err(has)?;
    check_list(&listed, MOST_SCENES.max(config.settings.limits.of(Limit::Scenes)))?;
    Ok((game, facts, listed))
}

fn read_scene(config: &Config, name: &str, entry: &Json) -> Result<ReadyScene, String> {
    let scene = config.scene_types.get(name)?.read(&entry["state"]);
    scene.map_err(|cause| format!("scene \"{name}\" has {cause} in its `state`."))
}

/// A shared value that the save lacks goes back to what the game starts with.
fn saved_facts(
    config: &Config,
    facts: &Facts,
    state: &Json,
    game: &SavedGame,
) -> Result<Facts, ValueError> {
    let mut shared = config.shared.clone();
    value::members(state, "shared", |name, json| {
        let value = shared.values_mut().find(|value| value.name() == name);
        let value = value.ok_or_else(|| ValueError::unknown_type(name))?;
        value.read(json).map(|read| *value = read)
    })?;
    let time_scale =
        check_amount("", game.time_scale).map_err(|_| ValueError::new("a bad time scale"))?;
    let effects =
        checked_effects(game.effects).map_err(|_| ValueError::new("bad screen effects"))?;
    if !game.sound.is_possible() {
        return Err(ValueError::new("a bad volume or looping sound"));
    }
    let SavedGame { paused, pause_on_blur, pointer_locked, .. } = *game;
    Ok(Facts {
        shared,
        effects,
        sound: game.sound.clone(),
        time_scale,
        paused,
        pause_on_blur,
        pointer_locked,
        ..Facts::clone(facts)
    })
}

fn check_list(scenes: &[SavedEntry], most: usize) -> Result<(), String> {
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
