//! Taking saves, handing the store its jobs, and replacing the game with a save.

use std::{any::TypeId, mem, sync::Arc};

use glam::Vec2;
use greenroom_protocol::{
    Answer, CallSite, CapturePurpose, ExitReason, Fault, FaultKind, Message, NewScene, Role,
    SaveDocument, SavedScene,
    asset::AssetCatalog,
    exit, fault, ids,
    store::{self, StoreAction, StoreOutcome, StoreRequest, StoreResult},
    value::{self, Tape},
};
use greenroom_scenes::SerializedScene;

use super::{Coordinator, capture, outputs::Job};
use crate::{
    error::{Error, ErrorKind},
    executor::{SceneRef, drop_quietly},
    format::{GameCapture, MachineState, PREFERENCES_KEY},
    store::{StoreJob, StoreWork},
    timeline::{PendingRequest, SaveContents, Timeline, UnstartedScene, check_loadable},
};

const REMEDY: &str = "If the game has changed, add a `Game::migration`, or make the type known.";

/// The result of restoring a save's scenes.
#[derive(Default)]
struct RestoredScenes {
    requests: Vec<PendingRequest>,
    /// The name of each global scene that could not be restored, and why.
    failed_globals: Vec<(String, String)>,
    warnings: Vec<String>,
    is_inexact: bool,
}

/// Saving.
impl Coordinator {
    /// Takes a capture of all that the state hash covers. For a stalled scene, that is only its
    /// entry.
    pub(crate) async fn state(&mut self) -> Result<GameCapture, Error> {
        self.capture(CapturePurpose::Hash).await.map_err(cannot_hash)
    }

    /// Takes the same, with all that is needed to name a value that differs.
    pub(crate) async fn state_to_compare(&mut self) -> Result<GameCapture, Error> {
        self.capture(CapturePurpose::Comparison).await.map_err(cannot_hash)
    }

    /// Takes a capture for a save, which also has rapier's state. Fails if the game cannot be
    /// saved now, or holds a type that a load would not know.
    pub(crate) async fn capture_to_save(&mut self, slot: &str) -> Result<GameCapture, String> {
        let refused = |why| format!("cannot save \"{slot}\": {why}");
        let (stalled, has_saved_scene_failed) =
            (self.executor.tracker().stalled(), self.quit.has_saved_scene_failed);
        capture::check_saveable(&self.timeline, &self.config, stalled, has_saved_scene_failed)
            .map_err(refused)?;
        self.capture(CapturePurpose::Save).await.map_err(refused)
    }

    pub(crate) async fn save_work(
        &mut self,
        slot: &str,
        label: String,
    ) -> Result<StoreWork, String> {
        let (capture, config) = (self.capture_to_save(slot).await?, self.config.clone());
        let check_loadable = Box::new(move |save| check_loadable(&config, &save));
        Ok(StoreWork::Save { label, capture, check_loadable })
    }

    async fn capture(&mut self, purpose: CapturePurpose) -> Result<GameCapture, String> {
        let messages = capture::capture_messages(&self.timeline, purpose);
        let asked: Vec<_> = messages.iter().map(|(index, _)| *index).collect();
        let answers = self.send_all(messages).await.answers;
        let scenes = capture::scenes(&self.timeline, &asked, answers)?;
        let game = capture::game(&self.timeline, &self.config, self.local.saved_buttons())?;
        let pointer = self.local.devices().logical_pointer(self.letterbox());
        Ok(GameCapture { game, scenes, pointer, is_partial: self.timeline.is_only_partly_saved() })
    }
}

/// The store's jobs.
impl Coordinator {
    pub(super) fn queue_store_request(
        &mut self,
        sender: SceneRef,
        request: StoreRequest,
        site: CallSite,
    ) {
        let limits = self.config.settings.limits;
        if let Err(limit) = self.timeline.store_queue_mut().admit(sender, &request, &limits) {
            self.report_over_limit(sender, limit);
            return self.timeline.announce(request.refused(&limits.fault(limit).message));
        }
        if let StoreAction::SetData(value) = &request.action {
            self.local.set_data(&request.name, value.clone());
        }
        self.timeline.store_queue_mut().push(sender, request, site);
    }

    /// Turns the queued store requests into jobs, and takes a capture for each save. Returns the
    /// requests that were waiting for those saves. `can_save` is false once the scenes have begun
    /// their final exit.
    pub(super) async fn submit_store_jobs(&mut self, can_save: bool) -> Vec<PendingRequest> {
        let (queue, released) =
            self.timeline.take_store_requests(self.executor.tracker().has_stalled());
        for (sender, StoreRequest { id, name, action }, site) in queue {
            let work = match action {
                StoreAction::Save(_) if !can_save => Err(format!(
                    "cannot save \"{name}\": the game is ending, and scenes have exited. Save when \
                     `Quitting` arrives."
                )),
                StoreAction::Save(label) => self.save_work(&name, label).await,
                StoreAction::Load => Ok(StoreWork::Read),
                StoreAction::Delete => Ok(StoreWork::Delete),
                StoreAction::Export => Ok(StoreWork::Export),
                StoreAction::Import(text) => Ok(StoreWork::Import(text)),
                StoreAction::SetData(value) => Ok(StoreWork::SetData(value)),
            };
            match work {
                Ok(work) => self
                    .outputs
                    .add_job_for(sender, Job::Store(StoreJob { id: Some(id), name, work })),
                Err(message) => {
                    self.report_misuse(sender, message.clone(), site);
                    self.timeline.store_queue_mut().end_job(id);
                    self.timeline.announce(store::save_failed(id, name, message));
                }
            }
        }
        released
    }

    /// Has the store write the preferences if they have changed, and warns of bad stored ones.
    pub(super) fn flush_preferences(&mut self) {
        let preferences = self.local.preferences_mut();
        if let Some(data) = preferences.take_unwritten() {
            let (name, work) = (PREFERENCES_KEY.into(), StoreWork::SetData(Some(data)));
            self.outputs.add_job(Job::Store(StoreJob { id: None, name, work }));
        }
        preferences.take_warnings().iter().for_each(|warning| self.outputs.warn(warning));
    }

    /// Announces each finished store job to the scenes, and loads any save that a scene asked for.
    pub(super) async fn apply_store_outcomes(&mut self, outcomes: &[StoreOutcome]) {
        self.local.add_store_outcomes(outcomes);
        while let Some(outcome) =
            self.local.next_store_outcome(!self.executor.tracker().has_stalled())
        {
            self.outputs.warn_of_store_outcome(&outcome);
            self.timeline.store_queue_mut().note_outcome(&outcome);
            let StoreOutcome { id: Some(id), name, result, .. } = outcome else { continue };
            let timeline = &mut self.timeline;
            timeline.store_queue_mut().end_job(id);
            match result {
                Err(message) => timeline.announce(store::save_failed(id, name, message)),
                Ok(StoreResult::Saved { left_out }) => {
                    timeline.announce(store::saved(id, name, left_out))
                }
                Ok(StoreResult::Deleted) => timeline.announce(store::save_deleted(id, name)),
                Ok(StoreResult::Exported { json, .. }) => {
                    timeline.announce(store::save_exported(id, name, json))
                }
                Ok(StoreResult::Imported) => timeline.announce(store::save_imported(id, name)),
                Ok(StoreResult::DataWritten) => timeline.announce(store::data_written(id, name)),
                Ok(StoreResult::Read { save, assets, fallback }) => match self
                    .load(&name, &save, assets)
                    .await
                {
                    Ok(exact) => {
                        self.timeline.announce(store::loaded(id, name, fallback.is_some(), exact))
                    }
                    Err(message) => {
                        self.warn(&message);
                        self.timeline.announce(store::save_failed(id, name, message));
                    }
                },
            }
        }
    }
}

/// Loading. The new timeline is built completely before the old one is dropped, so a failure
/// changes nothing.
impl Coordinator {
    /// Loads a save for a test or a script. Their pointer is not a real one, so it is also put back
    /// where it was in the save.
    pub(crate) async fn load_between_frames(
        &mut self,
        slot: &str,
        save: &Arc<SaveDocument>,
        assets: Arc<AssetCatalog>,
    ) -> Result<(), String> {
        self.load(slot, save, assets).await?;
        let pointer =
            value::field::<Vec2>(save.outline(), "pointer").ok().filter(|it| it.is_finite());
        let letterbox = self.letterbox();
        self.local.devices_mut().put_pointer(pointer, letterbox);
        Ok(())
    }

    /// What a crash report needs beside a save, to begin at this frame.
    pub(crate) fn machine_state(&self) -> MachineState {
        let globals = self.timeline.stack().initial_globals().into_iter();
        self.local
            .state(self.frames, globals.map(|it| (it.scene_type.name.into(), it.value)).collect())
    }

    /// Jumps to the recorded start of a crash report: loads its save, and adopts the state of the
    /// machine that recorded it. Each of `globals` that the save lacks starts afresh.
    pub(crate) async fn skip_to(
        &mut self,
        machine: MachineState,
        globals: Vec<SerializedScene>,
        save: &Arc<SaveDocument>,
        assets: Arc<AssetCatalog>,
    ) -> Result<(), String> {
        self.local.set_facts(&machine);
        self.load_with_globals(globals, "the recorded save", save, assets).await?;
        // The store's contents are set again, since the old scenes may have set data as they
        // exited.
        self.local.set_stored(machine.stored);
        (self.frames, *self.local.devices_mut()) = (machine.frame, machine.devices);
        let stack = self.timeline.stack_mut();
        for SerializedScene { scene_type, .. } in stack.initial_globals() {
            let recorded = machine.globals.iter().find(|(name, _)| name == scene_type.name);
            if let Some(((_, value), index)) = recorded.zip(stack.index_of_name(scene_type.name)) {
                stack.update(index, |scene| {
                    scene.set_initial_value(SerializedScene { scene_type, value: value.clone() })
                });
            }
        }
        self.redraw().await;
        Ok(())
    }

    /// Starts a job for each asset that the game lists as loading. After a load or a replay, no job
    /// is running for them.
    pub(crate) fn request_loading_assets(&mut self) {
        let loading = self.timeline.state().assets().iter().filter(|(_, result)| result.is_none());
        loading.for_each(|(key, _)| self.outputs.add_job(Job::LoadAsset(key.clone())));
    }

    async fn load(
        &mut self,
        slot: &str,
        save: &Arc<SaveDocument>,
        assets: Arc<AssetCatalog>,
    ) -> Result<bool, String> {
        let waited_for_all = self.executor.tracker_mut().set_waits_for_all(true);
        let globals = self.timeline.stack().initial_globals();
        let loaded = self.load_with_globals(globals, slot, save, assets).await;
        self.executor.tracker_mut().set_waits_for_all(waited_for_all);
        loaded
    }

    /// Replaces the game with a save. Each of `globals` that the save cannot restore starts afresh.
    /// Returns whether the physics was restored exactly.
    pub(crate) async fn load_with_globals(
        &mut self,
        globals: Vec<SerializedScene>,
        slot: &str,
        save: &Arc<SaveDocument>,
        assets: Arc<AssetCatalog>,
    ) -> Result<bool, String> {
        let refused = |why| format!("cannot load \"{slot}\": {why}\n{REMEDY}");
        let SaveContents { mut timeline, scenes, held, removed_globals, failed_globals } =
            SaveContents::read(&self.config, save.outline()).map_err(refused)?;
        timeline.state_mut().set_assets(assets);
        let (outputs_before, old) =
            (self.outputs.mark(), mem::replace(&mut self.timeline, timeline));
        let restored = self.restore_scenes(scenes, save).await;
        let new = mem::replace(&mut self.timeline, old);
        let restored = restored.map_err(|why| {
            new.stack().iter().for_each(|scene| self.executor.discard(scene.actor()));
            self.outputs.truncate_to(outputs_before);
            refused(why)
        })?;

        self.replace_timeline(new).await;
        self.local.devices_mut().set_saved_buttons(held);
        for (name, why) in failed_globals.into_iter().chain(restored.failed_globals) {
            let mut fault =
                fault::new(FaultKind::Misuse, format!("cannot be loaded: {why} {REMEDY}"), None);
            fault.scene = name;
            self.publish_fault(fault);
        }
        let mut requests = restored.requests;
        requests.extend(self.start_missing_globals(globals, &removed_globals).await);
        // Only faults are announced. As far as the loaded game knows, no scene has entered or
        // exited.
        self.timeline.announcements_mut().retain(|event| event.kind() == TypeId::of::<Fault>());
        restored
            .warnings
            .iter()
            .for_each(|warning| self.warn(&format!("in \"{slot}\", {warning}")));
        self.finish_step(requests).await;
        Ok(!restored.is_inexact)
    }

    /// Starts a save's scenes. The caller has put the save's timeline in `self.timeline`.
    async fn restore_scenes(
        &mut self,
        scenes: Vec<UnstartedScene>,
        save: &Arc<SaveDocument>,
    ) -> Result<RestoredScenes, String> {
        let mut messages = Vec::new();
        for (index, scene) in scenes.into_iter().enumerate() {
            messages.push((
                index,
                Message::Restore(SavedScene { save: save.clone(), index: scene.index }),
            ));
            let entry = scene.into_entry(|scene, value| self.spawn_actor(scene, value));
            self.timeline.stack_mut().insert(index, entry);
        }
        let replies = self.send_all(messages).await;
        let (mut all, mut failed) =
            (RestoredScenes { requests: replies.requests, ..Default::default() }, Vec::new());
        for (index, answer) in replies.answers {
            let stack = self.timeline.stack_mut();
            let (scene, name) = (stack[index].scene_ref(), stack[index].name());
            let restored =
                if let Answer::Restored(it) = answer { it } else { Err("is damaged.".into()) };
            match restored.map_err(|why| format!("scene \"{name}\" {why}")) {
                Ok(restored) => {
                    all.warnings.extend(capture::restore_warnings(name, &restored));
                    all.is_inexact |= restored.inexact.is_some();
                    restored.inbox.iter().for_each(|it| self.deferred_drops.add_letter(scene, it));
                    stack.update(index, |scene| *scene.inbox_mut() = restored.inbox);
                }
                Err(why) if stack[index].is_global() => {
                    all.failed_globals.push((name.into(), why));
                    all.requests.retain(|pending| pending.sender.id != scene.id);
                    failed.push(index);
                }
                Err(why) => return Err(why),
            }
        }
        for index in failed.into_iter().rev() {
            self.executor.discard(self.timeline.remove_scene(index).actor());
        }
        Ok(all)
    }

    /// Has the old scenes exit, and switches to the new timeline. Their last requests are dropped,
    /// except those that set keyed data or preferences.
    async fn replace_timeline(&mut self, new: Timeline) {
        self.timeline.announcements_mut().clear();
        let mut requests = self.cancel_transition(ExitReason::Load).await;
        while let Some(index) = self.timeline.stack().next_to_exit() {
            requests.extend(self.stop_scene(index, exit(ExitReason::Load, None)).await);
        }
        let data = requests.extract_if(.., |pending| pending.request.outlasts_loads()).collect();
        let mut old = mem::replace(&mut self.timeline, new);
        self.timeline.announcements_mut().append(old.announcements_mut());
        drop_quietly((old, requests));

        self.apply(data).await;
        self.submit_store_jobs(true).await;
        self.outputs.add_job(Job::AbandonStoreJobs);
        // A loaded game goes on the same, whatever was played before it.
        self.past.clear();
        self.timeline.store_queue_mut().forget_jobs();
        self.local.abandon_store_outcomes();
        self.request_loading_assets();
        let state = self.timeline.state();
        state
            .requests_to_restart_sound()
            .into_iter()
            .for_each(|mixer_request| self.outputs.add_job(Job::Sound(mixer_request)));
        let failures = state.assets().values().flatten().filter_map(|result| result.as_ref().err());
        failures.for_each(|message| self.outputs.warn(message));
    }

    async fn start_missing_globals(
        &mut self,
        globals: Vec<SerializedScene>,
        removed: &[String],
    ) -> Vec<PendingRequest> {
        let mut requests = Vec::new();
        // A global scene that starts afresh gets a new id. With its old id it would number its
        // children from the start again, and could repeat the id of a loaded scene.
        let loaded: Vec<_> = self.timeline.stack().iter().map(|scene| scene.id()).collect();
        for (nth, recipe) in globals.into_iter().enumerate() {
            let (name, stack) = (recipe.scene_type.name, self.timeline.stack_mut());
            if let Some(index) = stack.index_of_name(name).filter(|&index| stack[index].is_global())
            {
                stack.update(index, |scene| scene.set_initial_value(recipe));
            } else if !removed.iter().any(|gone| gone == name) {
                let id =
                    ids::child(ids::ROOT, Tape::of(&(name, &loaded)).map_or(0, |it| it.digest()));
                let index = (stack.stacked_len() + nth).min(stack.len());
                match recipe.scene_type.read(&recipe.value) {
                    Ok(start) => {
                        let new = NewScene { id, start, policy: None, role: Role::Global };
                        requests.extend(
                            self.start_scene(index, new, ids::ROOT)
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

fn cannot_hash(why: String) -> Error {
    Error::new(ErrorKind::Save, format!("cannot hash the game: {why}"))
}
