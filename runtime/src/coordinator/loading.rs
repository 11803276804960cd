//! Replacing the running game with a save. The new stack is built whole before the old one goes.

use std::{any::TypeId, sync::Arc};

use glam::Vec2;
use greenroom_protocol::{
    Answer, ExitReason, Facts, Fault, FaultKind, Message, Newcomer, Request, Role, SavedScene,
    asset::Catalog,
    exit, fault, ids,
    value::{self, Json, Tape},
};
use greenroom_scenes::Recipe;

use super::{Attendance, Coordinator, Job, requests::Pending, timeline::Unpacked};
use crate::rules::Surroundings;

const REMEDY: &str = "If the game has changed, add a `Game::migration`, or make the type known.";

/// What came of restoring a timeline's scenes.
#[derive(Default)]
struct Restoration {
    requests: Vec<Pending>,
    failed_globals: Vec<(String, String)>,
    warnings: Vec<String>,
    is_inexact: bool,
}

impl Coordinator {
    /// Returns whether it is exact. After a failure the game is as it was.
    pub(super) async fn load(
        &mut self,
        slot: &str,
        save: &Arc<Json>,
        assets: Arc<Catalog>,
    ) -> Result<bool, String> {
        let was_patient = std::mem::replace(&mut self.attendance.is_patient, true);
        let loaded = self.load_over(self.running_globals(), slot, save, assets).await;
        self.attendance.is_patient = was_patient;
        loaded
    }

    /// For a test or a script, whose pointer is as made up as the rest of its input.
    pub(crate) async fn load_between_frames(
        &mut self,
        slot: &str,
        save: &Arc<Json>,
        assets: Arc<Catalog>,
    ) -> Result<(), String> {
        self.load(slot, save, assets).await?;
        let pointer = value::field::<Vec2>(save, "pointer").ok().filter(|it| it.is_finite());
        self.devices.put_pointer(pointer, self.letterbox());
        Ok(())
    }

    pub(crate) fn surroundings(&self) -> Surroundings {
        let Facts { window, focused, debug_overlay, .. } = *self.facts;
        let (devices, stored) = (self.devices.clone(), (*self.facts.stored).clone());
        let globals = self.running_globals().into_iter();
        let globals = globals.map(|recipe| (recipe.of.name.into(), recipe.value)).collect();
        Surroundings {
            frame: self.frames,
            devices,
            window,
            focused,
            debug_overlay,
            stored,
            globals,
        }
    }

    /// Becomes the game that had this save and these surroundings.
    pub(crate) async fn skip_to(
        &mut self,
        surroundings: Surroundings,
        save: &Arc<Json>,
        assets: Arc<Catalog>,
    ) -> Result<(), String> {
        let Surroundings { frame, devices, window, focused, debug_overlay, stored, globals } =
            surroundings;
        let stored = Arc::new(stored);
        self.set_facts(Facts {
            window,
            focused,
            debug_overlay,
            stored: stored.clone(),
            ..Facts::clone(&self.facts)
        });
        // The save has every global scene that there was, so none may start afresh.
        self.load_over(Vec::new(), "the recorded save", save, assets).await?;
        // The scenes that made way for it may have set data as they exited.
        self.set_fact(|facts| &mut facts.stored, stored);
        (self.frames, self.devices) = (frame, devices);
        for recipe in self.scenes.iter_mut().flat_map(|scene| &mut scene.recipe) {
            let recorded = globals.iter().find(|(name, _)| name == recipe.of.name);
            recorded.into_iter().for_each(|(_, value)| recipe.value = value.clone());
        }
        self.redraw().await;
        Ok(())
    }

    /// A second game with no scenes, that reports nothing, in the same surroundings as this one.
    pub(crate) fn shadow(&self) -> Self {
        let attendance = Attendance::new(&self.config, false);
        let mut shadow = Self::new(self.config.clone(), attendance, self.facts.stored.clone());
        (shadow.facts, shadow.devices) = (self.facts.clone(), self.devices.clone());
        (shadow.first_globals, shadow.is_shadow) = (self.first_globals.clone(), true);
        shadow
    }

    pub(crate) fn running_globals(&self) -> Vec<Recipe> {
        self.scenes[self.stack_len()..].iter().filter_map(|scene| scene.recipe.clone()).collect()
    }

    /// Each of `globals` that the save cannot restore starts afresh.
    pub(crate) async fn load_over(
        &mut self,
        globals: Vec<Recipe>,
        slot: &str,
        save: &Arc<Json>,
        assets: Arc<Catalog>,
    ) -> Result<bool, String> {
        let refused = |why| format!("cannot load \"{slot}\": {why}\n{REMEDY}");
        let Unpacked { mut timeline, game, entries, failed_globals } =
            self.unpack(save, assets).map_err(refused)?;
        let before = (self.faults.len(), self.announcements.len(), self.jobs.len());
        self.swap_timeline(&mut timeline);
        let restoration = self.restore_scenes(entries).await;
        self.swap_timeline(&mut timeline);
        let restoration = restoration.map_err(|why| {
            self.faults.truncate(before.0);
            self.announcements.truncate(before.1);
            self.jobs.truncate(before.2);
            self.refresh_roster();
            refused(why)
        })?;

        self.announcements.drain(..before.1);
        let data = self.leave_timeline().await;
        self.swap_timeline(&mut timeline);
        (self.waiting, self.backlog) = Default::default();
        self.apply(data).await;
        self.hand_out_jobs(true).await;
        self.jobs.push(Job::Abandon);
        self.backlog = Default::default();
        self.unheard_outcomes.iter_mut().for_each(|outcome| outcome.id = None);
        self.ask_again_for_assets();
        self.restart_sounds();
        for message in
            self.facts.assets.clone().values().flatten().filter_map(|it| it.as_ref().err())
        {
            self.warn(message);
        }
        self.devices.rewind(game.held);
        self.failed_starts = game.failed_starts;
        for (name, why) in failed_globals.into_iter().chain(restoration.failed_globals) {
            let mut fault =
                fault::new(FaultKind::Misuse, format!("cannot be loaded: {why} {REMEDY}"), None);
            fault.scene = name;
            self.publish(fault);
        }
        let mut requests = restoration.requests;
        requests.extend(self.start_globals_afresh(globals, &game.removed_globals).await);
        // Nobody has entered or exited, as far as the loaded game knows.
        self.announcements.retain(|event| event.kind() == TypeId::of::<Fault>());
        restoration
            .warnings
            .iter()
            .for_each(|warning| self.warn(&format!("in \"{slot}\", {warning}")));
        self.conclude(requests).await;
        Ok(!restoration.is_inexact)
    }

    async fn restore_scenes(&mut self, entries: Vec<SavedScene>) -> Result<Restoration, String> {
        let mut outcome =
            self.ask_all(entries.into_iter().map(Message::Restore).enumerate().collect()).await;
        let (mut restoration, mut failed) = (Restoration::default(), Vec::new());
        for (place, answer) in outcome.answers {
            let scene = &mut self.scenes[place];
            let restored =
                if let Answer::Restored(it) = answer { it } else { Err("is damaged.".into()) };
            match restored.map_err(|why| format!("scene \"{}\" {why}", scene.name)) {
                Ok(restored) => {
                    scene.inbox = restored.inbox;
                    scene
                        .inbox
                        .iter()
                        .for_each(|it| self.deferred_drops.add_letter(scene.sender(), it));
                    restoration.warnings.extend(restored.unknown_letters.iter().map(|kind| {
                        format!(
                            "mail of the type `{kind}` is dropped, since scene \"{}\" no longer \
                             listens for it. If it has a new name, add a `Game::migration`.",
                            scene.name
                        )
                    }));
                    restoration.is_inexact |= restored.inexact.is_some();
                    restoration.warnings.extend(restored.inexact.map(|why| {
                        format!(
                            "the exact physics of scene \"{}\" {why}. It was rebuilt from the \
                             components, and will not go on bit for bit.",
                            scene.name
                        )
                    }));
                }
                Err(why) if scene.is_global() => {
                    restoration.failed_globals.push((scene.name.into(), why));
                    failed.push(scene.id);
                }
                Err(why) => return Err(why),
            }
        }
        self.scenes.retain(|scene| !failed.contains(&scene.id));
        self.roster.note_move(0);
        outcome.requests.retain(|pending| !failed.contains(&pending.sender.id));
        restoration.requests = outcome.requests;
        Ok(restoration)
    }

    /// Of what the old scenes ask as they exit, only keyed data outlasts the load.
    async fn leave_timeline(&mut self) -> Vec<Pending> {
        let mut requests = self.cancel_transition(ExitReason::Load).await;
        while let Some(place) = self.next_to_leave() {
            requests.extend(self.stop(place, exit(ExitReason::Load, None)).await);
        }
        requests.retain(|it| matches!(&it.request, Request::Store(it, _) if it.action.is_data()));
        requests
    }

    async fn start_globals_afresh(
        &mut self,
        globals: Vec<Recipe>,
        removed: &[String],
    ) -> Vec<Pending> {
        let mut requests = Vec::new();
        // New ids, since a loaded scene may be a child of the old one, whose count starts again.
        let loaded: Vec<_> = self.scenes.iter().map(|scene| scene.id).collect();
        for (nth, recipe) in globals.into_iter().enumerate() {
            let (name, first_global) = (recipe.of.name, self.stack_len());
            if let Some(restored) =
                self.scenes[first_global..].iter_mut().find(|it| it.name == name)
            {
                restored.recipe = Some(recipe);
            } else if !removed.iter().any(|gone| gone == name) {
                let id =
                    ids::child(ids::ROOT, Tape::of(&(name, &loaded)).map_or(0, |it| it.digest()));
                match recipe.of.read(&recipe.value) {
                    Ok(start) => {
                        let place = (first_global + nth).min(self.scenes.len());
                        let newcomer = Newcomer { id, start, policy: None, role: Role::Global };
                        requests.extend(
                            self.start(place, newcomer, ids::ROOT)
                                .await
                                .unwrap_or_default()
                                .requests,
                        );
                    }
                    Err(why) => self.warn(&format!("scene \"{name}\" cannot start afresh: {why}.")),
                }
            }
        }
        requests
    }
}
