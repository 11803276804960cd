//! Asset loads and the scenes' tasks, while they run.

use std::{sync::Arc, time::Duration};

use greenroom_protocol::{
    FrameInput, JobId, SceneId,
    asset::{AssetKey, Landing},
    task::{TaskFuture, TaskOutcome},
};
use tokio::{
    task::JoinHandle,
    time::{Instant, timeout_at},
};

use super::Loader;
use crate::actor::Pool;

/// How many frames of real time pass between two looks for changed images.
const FRAMES_PER_LOOK: u64 = 15;

pub(crate) struct Errands {
    pub(crate) loader: Arc<Loader>,
    /// How long a frame waits for new errands. None never waits, as in a window.
    patience: Option<Duration>,
    /// In the order that they were asked for, which is the order of their outcomes in one frame.
    running: Vec<Errand>,
    /// Started with the first task.
    pool: Option<Pool>,
}

struct Errand {
    /// The task that it is, if it is one.
    task: Option<(SceneId, JobId)>,
    handle: JoinHandle<Done>,
    /// Whether a frame has waited for it. Only one does, or a slow task would slow every frame.
    waited_for: bool,
}

enum Done {
    Asset(Landing),
    Task(TaskOutcome),
}

impl Errands {
    pub(crate) fn new(loader: Arc<Loader>, patience: Option<Duration>) -> Self {
        Self { loader, patience, running: Vec::new(), pool: None }
    }

    pub(crate) fn load(&mut self, key: AssetKey) {
        let loader = self.loader.clone();
        let load = move || Done::Asset(Landing { settled: Some(loader.load(&key)), key });
        self.running.push(Errand {
            task: None,
            handle: tokio::task::spawn_blocking(load),
            waited_for: false,
        });
    }

    pub(crate) fn spawn(&mut self, scene: SceneId, id: JobId, work: TaskFuture) {
        let done = move |result| Done::Task(TaskOutcome { scene, id, result });
        let handle = match self.pool.take().map_or_else(Pool::for_tasks, Ok) {
            Ok(pool) => self.pool.insert(pool).handle.spawn(async move { done(work.await) }),
            Err(cause) => {
                tokio::spawn(async move { done(Err(format!("a task has no thread: {cause}"))) })
            }
        };
        self.running.push(Errand { task: Some((scene, id)), handle, waited_for: false });
    }

    /// Without real time, it also waits until they have been dropped.
    pub(crate) async fn abort_tasks(&mut self, is_meant: impl Fn(SceneId, JobId) -> bool) {
        let is_meant =
            |errand: &mut Errand| errand.task.is_some_and(|(scene, id)| is_meant(scene, id));
        let aborted: Vec<_> = self.running.extract_if(.., is_meant).collect();
        aborted.iter().for_each(|errand| errand.handle.abort());
        let Some(deadline) = self.deadline() else { return };
        for errand in aborted {
            timeout_at(deadline, errand.handle).await.ok();
        }
    }

    /// Adds what has finished to a frame's input. Returns how many it gave up waiting for.
    pub(crate) async fn collect(&mut self, frame: u64, input: &mut FrameInput) -> usize {
        if cfg!(debug_assertions)
            && (self.patience.is_some() || frame.is_multiple_of(FRAMES_PER_LOOK))
        {
            self.loader.take_changed().into_iter().for_each(|key| self.load(key));
        }
        if self.running.is_empty() {
            return 0;
        }
        let (deadline, mut late) = (self.deadline(), 0);
        for mut errand in std::mem::take(&mut self.running) {
            let waits = deadline.filter(|_| !std::mem::replace(&mut errand.waited_for, true));
            let done = match waits {
                _ if errand.handle.is_finished() => Some((&mut errand.handle).await),
                Some(deadline) => timeout_at(deadline, &mut errand.handle).await.ok(),
                None => None,
            };
            match done {
                Some(Ok(Done::Asset(landing))) => input.assets.push(landing),
                Some(Ok(Done::Task(outcome))) => input.tasks.push(outcome),
                // Both kinds contain their own panics.
                Some(Err(_)) => {}
                None => {
                    late += usize::from(waits.is_some());
                    self.running.push(errand);
                }
            }
        }
        late
    }

    fn deadline(&self) -> Option<Instant> {
        self.patience.map(|patience| Instant::now() + patience)
    }
}
