//! What the coordinator asks of its driver, since it does no I/O itself; and assets and tasks, as
//! they go out and come back.

use std::sync::Arc;

use greenroom_protocol::{
    Facts, JobId, SceneId,
    asset::{AssetKey, Landing},
    sound::SoundRequest,
    task::{TaskFuture, TaskOutcome},
};

use super::{Coordinator, StoreJob};

pub(crate) enum Job {
    Store(StoreJob),
    Asset(AssetKey),
    /// A cue for the mixer.
    Sound(SoundRequest),
    Task(SceneId, JobId, TaskFuture),
    /// One task of this scene, or all of them.
    AbortTasks(SceneId, Option<JobId>),
    /// A save has been loaded, and no scene is waiting for the store's jobs before this.
    Abandon,
}

impl Coordinator {
    /// Starts loading those that are new.
    pub(super) fn load_assets(&mut self, keys: &[AssetKey]) {
        if keys.iter().all(|key| self.facts.assets.contains_key(key)) {
            return;
        }
        let mut facts = Facts::clone(&self.facts);
        for key in keys {
            Arc::make_mut(&mut facts.assets).entry(key.clone()).or_insert_with(|| {
                self.jobs.push(Job::Asset(key.clone()));
                None
            });
        }
        self.set_facts(facts);
    }

    /// For those that are loading as far as the game knows, when a save or a replay has said so.
    pub(crate) fn ask_again_for_assets(&mut self) {
        let loading = self.facts.assets.iter().filter(|(_, settled)| settled.is_none());
        self.jobs.extend(loading.map(|(key, _)| Job::Asset(key.clone())));
    }

    pub(super) fn take_in_assets(&mut self, landings: &[Landing]) {
        if landings.is_empty() {
            return;
        }
        let mut facts = Facts::clone(&self.facts);
        for Landing { key, settled } in landings {
            match (Arc::make_mut(&mut facts.assets).get_mut(key), settled) {
                // An editor may be half way through writing it, so the old picture stays.
                (Some(Some(Ok(_))), Some(Err(message))) => self.warn(message),
                (Some(entry), Some(_)) => entry.clone_from(settled),
                // A load has rewound the catalog to before it was asked for.
                _ => {}
            }
        }
        self.set_facts(facts);
        self.redraw_everything();
    }

    pub(super) fn run_task(&mut self, scene: SceneId, id: JobId, work: Option<TaskFuture>) {
        let Some(place) = self.place_of(scene) else { return };
        self.scenes[place].has_spawned_tasks = true;
        self.jobs
            .push(work.map_or(Job::AbortTasks(scene, Some(id)), |work| Job::Task(scene, id, work)));
    }

    pub(super) fn take_in_tasks(&mut self, outcomes: &[TaskOutcome]) {
        for TaskOutcome { scene, id, result } in outcomes {
            if let Some(place) = self.place_of(*scene) {
                self.scenes[place].task_results.push((*id, result.clone()));
            }
        }
    }
}
