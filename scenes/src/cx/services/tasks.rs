use std::{collections::BTreeMap, future::poll_fn, panic::Location, pin::pin, task::Poll};

use greenroom_protocol::{
    AnyEvent, CallSite, Data, FaultKind, JobId, Limit, Request, SceneId, fault, ids,
    task::TaskResult,
    value::{self, Json, ValueError},
};

use crate::{outbox::Outbox, util::catch_panic};

/// Real async work, on tokio: a download, a search, a file.
///
/// It ends with its scene. A replay supplies its recorded result, and a save leaves it out.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// #[derive(Serialize, Deserialize)]
/// struct Level(u32);
/// #[derive(Serialize, Deserialize)]
/// struct Answer(u32);
///
/// impl Scene for Level {
///     const NAME: &str = "level";
///
///     fn wire(wire: &mut Wire<Self>) {
///         wire.on(|level, _, answer: &Answer| level.0 = answer.0);
///     }
///
///     fn enter(&mut self, cx: &mut Cx) {
///         cx.tasks.spawn(async { Answer(6 * 7) });
///     }
/// }
///
/// let mut game = Game::new("sums").headless(Level(0)).await?;
/// game.step(2).await?;
/// assert_eq!(game.with(|level: &mut Level, _| level.0).await?, 42);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct Tasks {
    scene_id: SceneId,
    pub(crate) running: BTreeMap<JobId, RunningTask>,
    /// How many tasks this scene has spawned. Their ids are derived from this count.
    pub(crate) tasks_spawned: u64,
    outbox: Outbox,
}

#[derive(Clone)]
pub(crate) struct RunningTask {
    read: fn(&Json) -> Result<AnyEvent, ValueError>,
    site: CallSite,
}

impl Tasks {
    /// Starts the work at the end of this frame. Its output arrives as an event on this scene, and
    /// a panic in it as a fault. All tasks share a few threads, so put long sums in `spawn_blocking`.
    #[track_caller]
    pub fn spawn<E: Data>(&mut self, work: impl Future<Output = E> + Send + 'static) -> JobId {
        self.tasks_spawned = self.tasks_spawned.wrapping_add(1);
        // The count is inverted, so that task ids differ from the ids of the scene's store jobs.
        let id = ids::job(self.scene_id, !self.tasks_spawned);
        let read = |json: &Json| value::from_json::<E>(json).map(AnyEvent::new);
        let site = Location::caller();
        if self.outbox.may_use_machine("run a task")
            && self.outbox.has_room(Limit::Tasks, self.running.len())
            && self
                .outbox
                .request(Request::Task(id, Some((Box::pin(run_and_serialize(work)), site))))
        {
            self.running.insert(id, RunningTask { read, site });
        }
        id
    }

    /// Aborts a task, so that its event never comes. A task that has ended is ignored.
    pub fn cancel(&mut self, task: JobId) {
        if self.running.remove(&task).is_some() {
            self.outbox.request(Request::Task(task, None));
        }
    }

    /// Whether the task's event is still to come.
    pub fn is_running(&self, task: JobId) -> bool {
        self.running.contains_key(&task)
    }

    pub(crate) fn new(scene_id: SceneId, outbox: Outbox) -> Self {
        Self { scene_id, running: BTreeMap::new(), tasks_spawned: 0, outbox }
    }

    /// Ends a task, and returns its event. Returns None if the task failed or was cancelled.
    pub(crate) fn finish(&mut self, task: JobId, result: TaskResult) -> Option<AnyEvent> {
        let RunningTask { read, site } = self.running.remove(&task)?;
        let event =
            result.and_then(|json| read(&json).map_err(|it| format!("a task's result has {it}")));
        event.map_err(|why| self.outbox.fault(fault::new(FaultKind::Panic, why, Some(site)))).ok()
    }

    pub(crate) fn running(&self) -> impl Iterator<Item = JobId> {
        self.running.keys().copied()
    }

    /// Where each running task was spawned.
    pub(crate) fn sites(&self) -> impl Iterator<Item = CallSite> {
        self.running.values().map(|task| task.site)
    }
}

async fn run_and_serialize<E: Data>(work: impl Future<Output = E>) -> TaskResult {
    let mut work = pin!(work);
    let unwritable = |error| format!("a task's result cannot be written: {error}");
    poll_fn(|context| {
        let poll = || work.as_mut().poll(context).map(|it| value::to_json(&it).map_err(unwritable));
        catch_panic("a task", poll).unwrap_or_else(|fault| Poll::Ready(Err(fault.message)))
    })
    .await
}
