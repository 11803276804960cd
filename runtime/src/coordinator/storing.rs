//! Handing the store its jobs, and taking in what came of them.

use std::sync::Arc;

use greenroom_protocol::{
    Aim, Facts, JobId, Request, SceneId, Site,
    store::{self, StoreAction, StoreOutcome, StoreRequest, StoreResult, Stored},
    value::Json,
};

use super::{Coordinator, Job, entry::Sender, requests::Pending, timeline::check_loadable};
use crate::format::Snapshot;

pub(crate) struct StoreJob {
    pub(crate) id: Option<JobId>,
    pub(crate) name: String,
    pub(crate) work: StoreWork,
}

pub(crate) enum StoreWork {
    Save { label: String, snapshot: Snapshot, check_loadable: LoadCheck },
    Read,
    Delete,
    Export,
    Import(String),
    SetData(Option<Arc<Json>>),
}

/// Says why no load could read this save, in whole sentences.
type LoadCheck = Box<dyn FnOnce(&Json) -> Result<(), String> + Send>;

impl StoreWork {
    /// To follow "cannot".
    pub(crate) fn verb(&self) -> &'static str {
        match self {
            Self::Save { .. } => "save",
            Self::Read => "load",
            Self::Delete => "delete",
            Self::Export => "export",
            Self::Import(_) => "import",
            Self::SetData(_) => "write the data",
        }
    }
}

/// Requests that wait until the rest of the frame has been applied, so that a save holds all of it.
#[derive(Default)]
pub(super) struct Storing {
    queue: Vec<(Sender, StoreRequest, Site)>,
    savers: Vec<SceneId>,
    /// What a scene asked for after its save, that the save must not show.
    held_back: Vec<Pending>,
}

impl Coordinator {
    /// Keeps the request until the save before it has been taken, or gives it back.
    pub(super) fn hold_back(&mut self, pending: Pending) -> Option<Pending> {
        let sender = pending.sender.id;
        let follows_one =
            || self.storing.held_back.iter().any(|earlier| earlier.sender.id == sender);
        let waits = self.storing.savers.contains(&sender)
            && match &pending.request {
                Request::Edit(..) => true,
                Request::Store(..) => follows_one(),
                // It may be for the scene that a held-back request starts.
                Request::Scene(target, ..) => {
                    follows_one()
                        && !self.scenes.iter().any(|it| Aim::of(target).matches(it.id, it.name))
                }
                _ => false,
            };
        if !waits {
            return Some(pending);
        }
        self.storing.held_back.push(pending);
        None
    }

    pub(super) fn queue_for_store(&mut self, sender: Sender, request: StoreRequest, site: Site) {
        if let Err(limit) = self.backlog.admit(sender.name, &request, &self.settings.limits) {
            self.exceeded(sender, limit);
            return self.announce(request.refused(&self.settings.limits.fault(limit).message));
        }
        match &request.action {
            StoreAction::Save(_) => self.storing.savers.push(sender.id),
            StoreAction::SetData(value) => self.set_data(&request.name, value.clone()),
            _ => {}
        }
        self.storing.queue.push((sender, request, site));
    }

    pub(crate) fn set_data(&mut self, key: &str, value: Option<Arc<Json>>) {
        let mut stored = Stored::clone(&self.facts.stored);
        match value {
            Some(value) => stored.data.insert_mut(key.into(), value),
            None => drop(stored.data.remove_mut(key)),
        }
        self.set_stored(stored);
    }

    pub(crate) fn set_slots(&mut self, slots: Vec<store::SlotInfo>) {
        if *self.facts.stored.slots != slots {
            self.set_stored(Stored { slots: slots.into(), data: self.facts.stored.data.clone() });
        }
    }

    pub(crate) fn set_stored(&mut self, stored: Stored) {
        self.set_facts(Facts { stored: Arc::new(stored), ..Facts::clone(&self.facts) });
    }

    pub(crate) async fn save_work(
        &mut self,
        slot: &str,
        label: String,
    ) -> Result<StoreWork, String> {
        let (snapshot, config) = (self.snapshot_to_save(slot).await?, self.config.clone());
        let check_loadable = Box::new(move |save: &Json| check_loadable(&config, save));
        Ok(StoreWork::Save { label, snapshot, check_loadable })
    }

    /// Takes the saves, turns the queue into jobs, and returns what was held back.
    /// Once scenes have begun to exit for good, the stack is no longer `whole`.
    pub(super) async fn hand_out_jobs(&mut self, whole: bool) -> Vec<Pending> {
        let Storing { mut queue, mut held_back, .. } = std::mem::take(&mut self.storing);
        let has_save = queue.iter().any(|(_, it, _)| matches!(it.action, StoreAction::Save(_)));
        if self.is_in_transition() || has_save && !self.attendance.is_complete() {
            let waiting = queue.extract_if(.., |(_, it, _)| !it.action.is_data());
            let again = |(sender, request, site): (_, StoreRequest, _)| {
                // It is counted again when it comes back, which a limit may keep it from doing.
                self.backlog.end(request.id);
                Pending::new(sender, Request::Store(Box::new(request), site))
            };
            let waiting = waiting.map(again).chain(held_back.drain(..)).collect();
            match self.is_in_transition() {
                true => self.queue_first(waiting),
                false => self.waiting.put_first(waiting),
            }
        }
        for (sender, StoreRequest { id, name, action }, site) in queue {
            let work = match action {
                StoreAction::Save(_) if !whole => Err(format!(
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
                Ok(work) => self.jobs.push(Job::Store(StoreJob { id: Some(id), name, work })),
                Err(message) => {
                    self.misuse(sender, message.clone(), site);
                    self.backlog.end(id);
                    self.announce(store::save_failed(id, name, message));
                }
            }
        }
        held_back
    }

    /// Fails each save that has been asked for and not taken, since this scene has failed.
    pub(super) fn refuse_waiting_saves(&mut self, scene: &str) {
        let is_save = |it: &StoreRequest| matches!(it.action, StoreAction::Save(_));
        let queued = self.storing.queue.extract_if(.., |(_, it, _)| is_save(it));
        let mut refused: Vec<_> = queued.map(|(_, it, _)| (it.id, it.name)).collect();
        let lists = [&mut self.waiting.requests, &mut self.storing.held_back];
        for list in lists.into_iter().chain(self.passage.as_mut().map(|it| &mut it.queued)) {
            list.retain(|pending| match &pending.request {
                Request::Store(it, _) if is_save(it) => {
                    refused.push((it.id, it.name.clone()));
                    false
                }
                _ => true,
            });
        }
        for (id, slot) in refused {
            let message = format!(
                "cannot save \"{slot}\": scene \"{scene}\" has failed, and the save would lack it. \
                 The slot is as it was."
            );
            self.warn(&message);
            self.backlog.end(id);
            self.announce(store::save_failed(id, slot, message));
        }
        self.has_lost_a_scene = self.is_closing;
    }

    /// Tells the scenes, and loads a save that one of them asked for. A load needs every scene, so
    /// it and all after it may have to wait.
    pub(super) async fn take_in_outcomes(&mut self, outcomes: &[StoreOutcome]) {
        self.unheard_outcomes.extend(outcomes.iter().cloned());
        while let Some(outcome) = self.unheard_outcomes.pop_front() {
            let loads =
                matches!(outcome.result, Ok(StoreResult::Read { .. })) && outcome.id.is_some();
            if loads && !self.attendance.is_complete() {
                return self.unheard_outcomes.push_front(outcome);
            }
            self.warn_of(&outcome);
            let Some(id) = outcome.id else { continue };
            self.backlog.end(id);
            let name = outcome.name.clone();
            match outcome.result.clone() {
                Err(message) => self.announce(store::save_failed(id, name, message)),
                Ok(StoreResult::Saved { left_out }) => {
                    self.announce(store::saved(id, name, left_out))
                }
                Ok(StoreResult::Deleted) => self.announce(store::save_deleted(id, name)),
                Ok(StoreResult::Exported { json, .. }) => {
                    self.announce(store::save_exported(id, name, json))
                }
                Ok(StoreResult::Imported) => self.announce(store::save_imported(id, name)),
                Ok(StoreResult::DataWritten) => self.announce(store::data_written(id, name)),
                Ok(StoreResult::Read { save, assets, fallback }) => {
                    match self.load(&name, &save, assets).await {
                        Ok(exact) => {
                            self.announce(store::loaded(id, name, fallback.is_some(), exact));
                        }
                        Err(message) => {
                            self.warn(&message);
                            self.announce(store::save_failed(id, name, message));
                        }
                    }
                }
            }
        }
    }

    /// So that an author hears of it even if no scene listens.
    pub(crate) fn warn_of(&mut self, StoreOutcome { name, result, warnings, .. }: &StoreOutcome) {
        warnings.iter().for_each(|warning| self.warn(warning));
        match result {
            Err(message) => self.warn(message),
            Ok(StoreResult::Saved { left_out }) if !left_out.is_empty() => self.warn(&format!(
                "the save \"{name}\" leaves out {}. Use events, or make them again in `restored`.",
                left_out.join(", and ")
            )),
            Ok(
                StoreResult::Read { fallback: Some(why), .. }
                | StoreResult::Exported { fallback: Some(why), .. },
            ) => {
                self.warn(&format!("the save \"{name}\" is read from its backup: {why}."));
            }
            Ok(_) => {}
        }
    }
}
