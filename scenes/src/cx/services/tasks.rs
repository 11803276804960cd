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
    me: SceneId,
    running: BTreeMap<JobId, Running>,
    /// How many this scene has spawned, which their ids derive from.
    pub(crate) spawned: u64,
    outbox: Outbox,
}

struct Running {
    read: fn(&Json) -> Result<AnyEvent, ValueError>,
    site: CallSite,
}

impl Tasks {
    /// Starts the work at the end of this frame. Its output arrives as an event on this scene, and
    /// a panic in it as a fault. All tasks share a few threads, so put long sums in `spawn_blocking`.
    #[track_caller]
    pub fn spawn<E: Data>(&mut self, work: impl Future<Output = E> + Send + 'static) -> JobId {
        self.spawned = self.spawned.wrapping_add(1);
        // Counted down, so that it differs from the ids of the scene's saves.
        let id = ids::job(self.me, !self.spawned);
        let read = |json: &Json| value::from_json::<E>(json).map(AnyEvent::new);
        if self.outbox.has_room(Limit::Tasks, self.running.len())
            && self.outbox.request(Request::Task(id, Some(Box::pin(run(work)))))
        {
            self.running.insert(id, Running { read, site: Location::caller() });
        }
        id
    }

    /// Aborts it, and no event comes. One that has ended is ignored.
    pub fn cancel(&mut self, task: JobId) {
        if self.running.remove(&task).is_some() {
            self.outbox.request(Request::Task(task, None));
        }
    }

    /// Whether its event is still to come.
    pub fn is_running(&self, task: JobId) -> bool {
        self.running.contains_key(&task)
    }

    pub(crate) fn new(me: SceneId, outbox: Outbox) -> Self {
        Self { me, running: BTreeMap::new(), spawned: 0, outbox }
    }

    /// The task's event, unless it failed or was cancelled.
    pub(crate) fn finish(&mut self, task: JobId, result: TaskResult) -> Option<AnyEvent> {
        let Running { read, site } = self.running.remove(&task)?;
        let event =
            result.and_then(|json| read(&json).map_err(|it| format!("a task's result has {it}")));
        event.map_err(|why| self.outbox.fault(fault::new(FaultKind::Panic, why, Some(site)))).ok()
    }

    /// Where each was spawned.
    pub(crate) fn sites(&self) -> impl Iterator<Item = CallSite> {
        self.running.values().map(|task| task.site)
    }
}

async fn run<E: Data>(work: impl Future<Output = E>) -> TaskResult {
    let mut work = pin!(work);
    let unwritable = |error| format!("a task's result cannot be written: {error}");
    poll_fn(|context| {
        let poll = || work.as_mut().poll(context).map(|it| value::to_json(&it).map_err(unwritable));
        catch_panic("a task", poll).unwrap_or_else(|fault| Poll::Ready(Err(fault.message)))
    })
    .await
}
