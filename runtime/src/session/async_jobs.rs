//! Running asset loads and the scenes' tasks, and collecting their outcomes for a frame.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use greenroom_protocol::{
    JobId, SceneId,
    asset::{AssetKey, LoadedAsset},
    task::{TaskFuture, TaskOutcome},
};

use crate::{
    assets::Loader,
    format::FrameInput,
    platform::{self, Instant, Spawner, Task, ThreadPool},
};

pub(super) struct AsyncJobs {
    loader: Arc<Loader>,
    /// The pool that runs asset loads and timers.
    io: Spawner,
    /// Tasks have a pool of their own, so that one that never yields cannot hold up a frame. It is
    /// started when the first task is spawned.
    task_pool: Option<ThreadPool>,
    /// How long a frame waits for newly started jobs. None in real time, when frames never wait.
    patience: Option<Duration>,
    /// The jobs in the order that they were asked for. Outcomes within one frame keep this order.
    running: Vec<RunningJob>,
    /// The tasks of a replay whose results it has not given yet. They start if play goes on from it.
    held: Vec<(SceneId, JobId, TaskFuture)>,
}

struct RunningJob {
    /// The scene that spawned this task, and the task's id. None for an asset load.
    task: Option<(SceneId, JobId)>,
    handle: Task<Outcome>,
    /// Whether a frame has already waited for this job. Only one frame does, or a slow task would
    /// slow every frame.
    was_awaited: bool,
}

enum Outcome {
    Asset(LoadedAsset),
    Task(TaskOutcome),
}

impl AsyncJobs {
    pub(super) fn new(loader: Arc<Loader>, io: Spawner, patience: Option<Duration>) -> Self {
        Self { loader, io, task_pool: None, patience, running: Vec::new(), held: Vec::new() }
    }

    pub(super) fn loader(&self) -> &Loader {
        &self.loader
    }

    pub(super) fn io(&self) -> &Spawner {
        &self.io
    }

    pub(super) fn load(&mut self, key: AssetKey) {
        let loader = self.loader.clone();
        let load = async move {
            Outcome::Asset(LoadedAsset { result: Some(loader.load(&key).await), key })
        };
        let handle = self.io.spawn_io(load);
        self.running.push(RunningJob { task: None, handle, was_awaited: false });
    }

    pub(super) fn spawn(&mut self, scene: SceneId, id: JobId, work: TaskFuture) {
        let outcome = move |result| Outcome::Task(TaskOutcome { scene, id, result });
        let start = || ThreadPool::start("greenroom-task", platform::cores(), || {});
        let handle = match self.task_pool.take().map_or_else(start, Ok) {
            Ok(pool) => {
                self.task_pool.insert(pool).spawner().spawn(async move { outcome(work.await) })
            }
            Err(cause) => {
                self.io.spawn(async move { outcome(Err(format!("a task has no thread: {cause}"))) })
            }
        };
        self.running.push(RunningJob { task: Some((scene, id)), handle, was_awaited: false });
    }

    pub(super) fn hold(&mut self, scene: SceneId, id: JobId, work: TaskFuture) {
        self.held.push((scene, id, work));
    }

    pub(super) fn drop_held(&mut self, finished: &[TaskOutcome]) {
        if !finished.is_empty() {
            let ids = BTreeSet::from_iter(finished.iter().map(|it| it.id));
            self.held.retain(|(_, id, _)| !ids.contains(id));
        }
    }

    /// Aborts one task of the scene, or all. Unless the game runs in real time, it also waits until
    /// they have been dropped.
    pub(super) async fn abort_tasks(&mut self, scene: SceneId, only: Option<JobId>) {
        let is_target = |(owner, id)| owner == scene && only.is_none_or(|only| only == id);
        self.held.retain(|&(owner, id, _)| !is_target((owner, id)));
        let aborted: Vec<_> =
            self.running.extract_if(.., |job| job.task.is_some_and(is_target)).collect();
        aborted.iter().for_each(|job| job.handle.abort());
        let Some(deadline) = self.deadline() else { return };
        for job in aborted {
            self.io.timeout_at(deadline, job.handle).await;
        }
    }

    /// Adds the outcomes of finished jobs to a frame's input. Returns how many jobs it waited for
    /// in vain.
    pub(super) async fn collect(&mut self, input: &mut FrameInput) -> usize {
        for (scene, id, work) in std::mem::take(&mut self.held) {
            self.spawn(scene, id, work);
        }
        if self.running.is_empty() {
            return 0;
        }
        let (deadline, mut late) = (self.deadline(), 0);
        for mut job in std::mem::take(&mut self.running) {
            let deadline = deadline.filter(|_| !std::mem::replace(&mut job.was_awaited, true));
            let outcome = match deadline {
                _ if job.handle.is_finished() => Some((&mut job.handle).await),
                Some(deadline) => self.io.timeout_at(deadline, &mut job.handle).await,
                None => None,
            };
            match outcome {
                Some(Ok(Outcome::Asset(asset))) => input.assets.push(asset),
                Some(Ok(Outcome::Task(outcome))) => input.tasks.push(outcome),
                // Neither kind can panic: each turns a panic in the game's code into its outcome.
                Some(Err(_)) => {}
                None => {
                    late += usize::from(deadline.is_some());
                    self.running.push(job);
                }
            }
        }
        late
    }

    fn deadline(&self) -> Option<Instant> {
        self.patience.map(|patience| platform::now() + patience)
    }
}
