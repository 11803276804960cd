//! One scene's async tasks: those that are running, and the results that it has yet to get.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use greenroom_protocol::{CallSite, JobId, task::TaskResult};

#[derive(Clone, Default)]
pub(crate) struct SceneTasks {
    has_spawned_any: bool,
    running: BTreeMap<JobId, Arc<TaskRecord>>,
    results: Vec<(JobId, TaskResult)>,
}

/// A task that is running. Snapshots share the record, so that one which is restored can be given
/// the result that has come since.
struct TaskRecord {
    site: CallSite,
    result: OnceLock<TaskResult>,
}

impl SceneTasks {
    pub(crate) fn has_spawned_any(&self) -> bool {
        self.has_spawned_any
    }

    /// Notes a task that was spawned on this line or, with None, that has been cancelled.
    pub(crate) fn note(&mut self, task: JobId, site: Option<CallSite>) {
        self.has_spawned_any = true;
        match site.map(|site| TaskRecord { site, result: OnceLock::new() }) {
            Some(record) => self.running.insert(task, Arc::new(record)),
            None => self.running.remove(&task),
        };
    }

    pub(crate) fn add_result(&mut self, task: JobId, result: TaskResult) {
        if let Some(shared) = self.running.remove(&task).filter(|it| Arc::strong_count(it) > 1) {
            shared.result.get_or_init(|| result.clone());
        }
        self.results.push((task, result));
    }

    pub(super) fn running(&self) -> impl Iterator<Item = JobId> {
        self.running.keys().copied()
    }

    pub(super) fn has_results(&self) -> bool {
        !self.results.is_empty()
    }

    pub(super) fn take_results(&mut self) -> Vec<(JobId, TaskResult)> {
        std::mem::take(&mut self.results)
    }

    pub(super) fn clear(&mut self) {
        self.running.clear();
        self.results.clear();
    }

    /// In a snapshot: where a task was spawned that has neither finished since, nor is still running
    /// in the `present`.
    pub(super) fn first_stopped(&self, present: Option<&Self>) -> Option<CallSite> {
        let runs_on = |id, task| {
            present.and_then(|it| it.running.get(id)).is_some_and(|it| Arc::ptr_eq(it, task))
        };
        let mut unfinished = self.running.iter().filter(|(_, task)| task.result.get().is_none());
        unfinished.find(|(id, task)| !runs_on(*id, task)).map(|(_, task)| task.site)
    }

    /// In a snapshot that has been restored: takes the results that have come since. Returns whether
    /// there were any.
    pub(super) fn catch_up(&mut self) -> bool {
        let count = self.results.len();
        for (task, record) in self.running.clone() {
            record
                .result
                .get()
                .into_iter()
                .for_each(|result| self.add_result(task, result.clone()));
        }
        self.results.len() > count
    }
}
