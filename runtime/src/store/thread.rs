//! The thread that the store works on. In a browser, that is a task between frames.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use greenroom_protocol::{
    store::{SlotInfo, StoreOutcome, StoreResult, Stored},
    value::Json,
};

use super::{
    job::{StoreJob, StoreWork},
    operations::Store,
};
use crate::{
    assets::{LoadTime, Loader},
    error::{Error, ErrorKind},
    format::{Author, SaveFormat},
    platform::{self, SaveLocation},
    shutdown::Shutdown,
};

/// The handle to the store's thread. The thread runs jobs in order, and finishes the queued ones
/// even after this handle is dropped.
pub(crate) struct StoreThread {
    jobs: flume::Sender<StoreJob>,
    replies: flume::Receiver<Reply>,
    shutdown: Shutdown,
    /// How many jobs have been sent and not yet answered.
    outstanding: usize,
    /// How many of the outstanding jobs were asked for by scenes that a load has since replaced.
    abandoned: usize,
    /// The outcomes that no frame has taken yet.
    pub(crate) finished: Vec<StoreOutcome>,
    /// The new list of slots, until a frame takes it.
    pub(crate) slots: Option<Vec<SlotInfo>>,
}

/// A job's outcome, and the list of slots after it. A job for keyed data has no list.
type Reply = (StoreOutcome, Option<Vec<SlotInfo>>);

impl StoreThread {
    /// Starts the thread. Also returns what the store holds, and warnings about what it could not
    /// read.
    pub(crate) async fn start(
        location: SaveLocation,
        format: SaveFormat,
        author: Author,
        loader: Arc<Loader>,
        shutdown: Shutdown,
        real_time: bool,
    ) -> Result<(Self, Stored, Vec<String>), Error> {
        let (jobs, queue) = flume::unbounded();
        let (answer, replies) = flume::unbounded();
        let (opened, contents) = flume::bounded(1);
        let thread_shutdown = shutdown.clone();
        let work = async move {
            let mut store = Store::new(location, format, author);
            opened.send(store.contents().await).ok();
            let mut jobs = JobQueue::new(queue, real_time);
            while let Some((outcome, slots)) = jobs.run_next(&mut store).await {
                thread_shutdown.store_job_ended();
                answer.send((with_assets(outcome, &loader).await, slots)).ok();
            }
        };
        let failed =
            |cause: String| Error::new(ErrorKind::Io, format!("cannot start the store: {cause}"));
        platform::spawn_worker("greenroom-store", work)
            .map_err(|cause| failed(cause.to_string()))?;
        let (stored, warnings) =
            contents.recv_async().await.map_err(|it| failed(it.to_string()))?;
        let thread = Self {
            jobs,
            replies,
            shutdown,
            outstanding: 0,
            abandoned: 0,
            finished: Vec::new(),
            slots: None,
        };
        Ok((thread, stored, warnings))
    }

    pub(crate) fn begin(&mut self, job: StoreJob) {
        self.shutdown.store_job_began();
        self.outstanding += usize::from(self.jobs.send(job).is_ok());
    }

    /// Moves the outcomes that have arrived into `finished`, without waiting.
    pub(crate) fn collect(&mut self) {
        while let Ok(reply) = self.replies.try_recv() {
            self.receive(reply);
        }
    }

    /// Waits until every job has finished.
    pub(crate) async fn finish_all(&mut self) {
        while self.outstanding > 0
            && let Ok(reply) = self.replies.recv_async().await
        {
            self.receive(reply);
        }
    }

    /// Call this when the scenes that asked for the jobs so far are gone. The jobs still run, but
    /// no scene is told of their outcomes.
    pub(crate) fn abandon(&mut self) {
        self.abandoned = self.outstanding;
        self.finished.iter_mut().for_each(|outcome| outcome.id = None);
    }

    fn receive(&mut self, (mut outcome, slots): Reply) {
        outcome.id = outcome.id.filter(|_| self.abandoned == 0);
        self.abandoned = self.abandoned.saturating_sub(1);
        self.outstanding -= 1;
        self.finished.push(outcome);
        self.slots = slots.or(self.slots.take());
    }
}

/// The job queue, as the store's thread sees it.
struct JobQueue {
    channel: flume::Receiver<StoreJob>,
    queue: VecDeque<StoreJob>,
    /// For each key of keyed data, the jobs in `queue` that set it.
    keys: BTreeMap<String, QueuedKey>,
    /// Whether a key that is set faster than the disk can write gets only its newest value written.
    /// Which writes are skipped depends on timing, so not in a run that must repeat exactly.
    coalesces: bool,
}

#[derive(Default)]
struct QueuedKey {
    newest: Option<Arc<Json>>,
    jobs: usize,
    /// How many more of this key's queued jobs the last write has already covered, and that write's
    /// result.
    served: Option<(usize, Result<StoreResult, String>)>,
}

impl JobQueue {
    fn new(channel: flume::Receiver<StoreJob>, coalesces: bool) -> Self {
        Self { channel, queue: VecDeque::new(), keys: BTreeMap::new(), coalesces }
    }

    async fn run_next(&mut self, store: &mut Store) -> Option<Reply> {
        let awaited =
            if self.queue.is_empty() { Some(self.channel.recv_async().await.ok()?) } else { None };
        for job in awaited.into_iter().chain(self.channel.try_iter()) {
            if let StoreWork::SetData(value) = &job.work
                && self.coalesces
            {
                let key = self.keys.entry(job.name.clone()).or_default();
                (key.newest, key.jobs) = (value.clone(), key.jobs + 1);
            }
            self.queue.push_back(job);
        }
        let job = self.queue.pop_front()?;
        Some(match job.work {
            StoreWork::SetData(_) => (self.set_data(job, store).await, None),
            _ => (store.run(job).await, Some(store.slots())),
        })
    }

    async fn set_data(&mut self, job: StoreJob, store: &mut Store) -> StoreOutcome {
        let Some(key) = self.keys.get_mut(&job.name) else { return store.run(job).await };
        let (served, outcome) = match key.served.take() {
            Some((served, result)) => {
                (served, StoreOutcome { id: job.id, name: job.name, result, warnings: Vec::new() })
            }
            None => {
                let work = StoreWork::SetData(key.newest.clone());
                (key.jobs, store.run(StoreJob { work, ..job }).await)
            }
        };
        key.jobs -= 1;
        key.served = (served > 1).then(|| (served - 1, outcome.result.clone()));
        if key.jobs == 0 {
            self.keys.remove(&outcome.name);
        }
        outcome
    }
}

/// A save is loaded with all of its assets, so that no frame shows it without them.
async fn with_assets(mut outcome: StoreOutcome, loader: &Loader) -> StoreOutcome {
    if let Ok(StoreResult::Read { save, assets, .. }) = &mut outcome.result {
        match loader.load_for(save, LoadTime::FrameStart).await {
            Ok(loaded) => *assets = loaded,
            Err(why) => outcome.result = Err(format!("cannot load \"{}\": {why}.", outcome.name)),
        }
    }
    outcome
}
