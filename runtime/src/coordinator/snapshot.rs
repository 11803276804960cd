//! Taking the whole game's state, for a save or for a hash.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use greenroom_protocol::{
    Answer, Button, Effects, Message, Policy, Restarts, Role, SceneId,
    sound::Soundscape,
    value::{Tape, ValueError, without_modules},
};
use greenroom_scenes::contain;
use serde::{Deserialize, Serialize};

use super::{Coordinator, entry::Entry, faults::SeenFaults};
use crate::{
    Error, ErrorKind,
    format::{SceneSnapshot, Snapshot},
    rules::{FrameClock, Owed, UiGrip},
};

/// What a save holds of the game itself, shared values aside.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedGame {
    pub(super) seed: u64,
    pub(super) clock: FrameClock,
    pub(super) time_scale: f32,
    pub(super) paused: bool,
    pub(super) pause_on_blur: bool,
    pub(super) pointer_locked: bool,
    #[serde(default)]
    pub(super) effects: Effects,
    #[serde(default)]
    pub(super) sound: Arc<Soundscape>,
    pub(super) held: BTreeSet<Button>,
    pub(super) ui: UiGrip,
    /// The global scenes that the game starts with, and that were stopped in play.
    pub(super) removed_globals: Vec<String>,
    pub(super) failed_starts: BTreeMap<String, SeenFaults>,
}

/// What a save holds of one scene from outside it.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedEntry {
    pub(super) name: String,
    pub(super) id: SceneId,
    pub(super) role: Role,
    pub(super) policy: Policy,
    pub(super) opener: SceneId,
    pub(super) paused_by_hand: bool,
    /// If a reason for it is not saved, `resume` runs after the load.
    pub(super) paused: bool,
    pub(super) seen_faults: SeenFaults,
    #[serde(default, skip_serializing_if = "Owed::is_nothing")]
    pub(super) owed: Owed,
    #[serde(default, skip_serializing_if = "Restarts::is_empty")]
    pub(super) restarts: Restarts,
}

impl Coordinator {
    /// All that the state hash covers. Of a scene that is away, that is only its place in the game.
    pub(crate) async fn state(&mut self) -> Result<Snapshot, Error> {
        let refused = |why| Error::new(ErrorKind::Save, format!("cannot hash the game: {why}"));
        self.snapshot(false).await.map_err(refused)
    }

    /// The same with rapier's state, if a load would know every type in it.
    pub(crate) async fn snapshot_to_save(&mut self, slot: &str) -> Result<Snapshot, String> {
        self.snapshot(true).await.map_err(|why| format!("cannot save \"{slot}\": {why}"))
    }

    /// Global ones too, which a load starts afresh.
    pub(crate) fn has_unsaved_scenes(&self) -> bool {
        self.scenes.iter().any(|scene| !scene.of.saved)
    }

    async fn snapshot(&mut self, to_save: bool) -> Result<Snapshot, String> {
        let saved = || self.scenes.iter().enumerate().filter(|(_, scene)| scene.of.saved);
        if to_save && self.is_in_transition() {
            return Err("a transition is under way. Save when it has ended.".into());
        }
        if to_save && self.has_lost_a_scene {
            return Err("a scene failed as the game was ending, and the save would lack it. The \
                        slot is as it was."
                .into());
        }
        if let Some(absent) = self.attendance.absent.first().filter(|_| to_save) {
            return Err(format!("scene \"{}\" has not returned.", absent.scene.name));
        }
        if to_save {
            saved().try_for_each(|(_, scene)| self.check_registered(scene))?;
        }
        let places: Vec<_> = saved().map(|(place, scene)| (place, scene.away.is_some())).collect();
        let capture = |scene: &Entry| Message::Capture { inbox: scene.inbox.clone(), to_save };
        let present = saved().filter(|(_, scene)| scene.away.is_none());
        let messages = present.map(|(place, scene)| (place, capture(scene))).collect();
        let (mut answers, mut scenes) =
            (self.ask_all(messages).await.answers.into_iter(), Vec::new());
        for (place, was_away) in places {
            let scene = &self.scenes[place];
            let captured = match scene.away {
                Some(_) if was_away => Ok(Arc::default()),
                Some(_) => Err("did not return from writing its state.".into()),
                None => match answers.next() {
                    Some((_, Answer::Captured(it))) => it,
                    _ => Err("panicked.".into()),
                },
            };
            let capture = captured.map_err(|why| format!("scene \"{}\" {why}", scene.name))?;
            let entry = Tape::of(&self.saved_entry(scene)).map_err(|error| error.to_string())?;
            scenes.push(SceneSnapshot { name: scene.name, entry, capture });
        }

        let game = contain("it", || self.write_game())
            .unwrap_or_else(|it| Err(ValueError::new(it.message)));
        let game = game.map_err(|error| {
            format!("a shared value cannot be written: {error}.\nFix that type's `Serialize`.")
        })?;
        let is_left_out = |scene: &Entry| {
            !scene.of.saved && !scene.is_global()
                || scene.paused_by.is_some() != self.outlasts_a_save(scene.paused_by)
        };
        let is_partial =
            self.scenes.iter().any(is_left_out) || self.facts.paused != self.saved_pause();
        Ok(Snapshot {
            game,
            scenes,
            pointer: self.devices.logical_pointer(self.letterbox()),
            is_partial,
        })
    }

    fn check_registered(&self, scene: &Entry) -> Result<(), String> {
        if self.config.scene_types.get(scene.name).is_ok_and(|known| known.kind == scene.of.kind) {
            return Ok(());
        }
        Err(format!(
            "the game holds scene \"{}\", which a load would not know.\nAdd `.scene::<{}>()` to the `Game`.",
            scene.name,
            without_modules(scene.of.rust_name)
        ))
    }

    /// A pause is left out with the scene that asked for it.
    fn outlasts_a_save(&self, paused_by: Option<SceneId>) -> bool {
        paused_by
            .is_some_and(|id| self.place_of(id).is_none_or(|place| self.scenes[place].of.saved))
    }

    fn saved_pause(&self) -> bool {
        self.facts.paused && self.outlasts_a_save(self.paused_by)
    }

    fn saved_entry(&self, scene: &Entry) -> SavedEntry {
        SavedEntry {
            name: scene.name.into(),
            id: scene.id,
            role: scene.role,
            policy: scene.policy,
            opener: scene.opener,
            paused_by_hand: self.outlasts_a_save(scene.paused_by),
            paused: scene.paused,
            seen_faults: scene.seen_faults.clone(),
            owed: scene.owed,
            restarts: scene.restarts.clone(),
        }
    }

    fn write_game(&self) -> Result<Tape, ValueError> {
        let globals = &self.scenes[self.stack_len()..];
        let removed = self.first_globals.iter().map(|recipe| recipe.of.name);
        let removed = removed.filter(|&name| globals.iter().all(|scene| scene.name != name));
        let game = SavedGame {
            seed: self.settings.seed,
            clock: self.clock.clone(),
            time_scale: self.facts.time_scale,
            paused: self.saved_pause(),
            pause_on_blur: self.facts.pause_on_blur,
            pointer_locked: self.facts.pointer_locked,
            effects: self.facts.effects,
            sound: self.facts.sound.clone(),
            held: self.devices.held.clone(),
            ui: self.ui.clone(),
            failed_starts: self.failed_starts.clone(),
            removed_globals: removed.map(Into::into).collect(),
        };
        let mut shared: Vec<_> = self.facts.shared.values().map(|it| (it.name(), it)).collect();
        shared.sort_by(|a, b| a.0.cmp(&b.0));
        let mut tape = Tape::default();
        tape.record(|tape| {
            tape.field("game", &game)?;
            let assets = self.facts.assets.iter().map(|(key, settled)| (key, settled.is_some()));
            tape.field("assets", &assets.collect::<Vec<_>>())?;
            // Only ever for the hash.
            let transition =
                self.passage.as_ref().map(|it| (it.progress.elapsed, it.has_swapped()));
            transition.map_or(Ok(()), |transition| tape.field("transition", &transition))?;
            tape.key("shared")
                .record(|tape| shared.iter().try_for_each(|(name, it)| it.write(tape.key(name))))
        })?;
        Ok(tape)
    }
}
