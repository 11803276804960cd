//! The thread that the store works on.

use std::{collections::VecDeque, sync::Arc};

use greenroom_protocol::store::{SlotInfo, StoreOutcome, StoreResult, Stored};

use super::{Loader, Moment, Storage, store::Store};
use crate::{
    Error, ErrorKind,
    coordinator::{StoreJob, StoreWork},
    ending::Ending,
    format::SaveFormat,
};

/// It does its jobs in order, and does those that are left when this is dropped.
pub(crate) struct StoreThread {
    jobs: flume::Sender<StoreJob>,
    replies: flume::Receiver<(StoreOutcome, Vec<SlotInfo>)>,
    ending: Ending,
    outstanding: usize,
    /// How many of the outstanding jobs a load has abandoned.
    abandoned: usize,
    /// What no frame has taken in yet.
    pub(crate) finished: Vec<StoreOutcome>,
    pub(crate) slots: Option<Vec<SlotInfo>>,
}

impl StoreThread {
    /// Also returns what the store holds, and warnings about what it could not read.
    pub(crate) async fn start(
        storage: Arc<dyn Storage>,
        format: SaveFormat,
        loader: Arc<Loader>,
        ending: Ending,
        real_time: bool,
    ) -> Result<(Self, Stored, Vec<String>), Error> {
        let (jobs, queue) = flume::unbounded();
        let (answer, replies) = flume::unbounded();
        let (opened, contents) = flume::bounded(1);
        let watched = ending.clone();
        let work = move || {
            let mut store = Store::new(storage, format);
            opened.send(store.contents()).ok();
            let mut jobs = Jobs { queue, taken: VecDeque::new(), skips: real_time };
            while let Some(outcome) = jobs.run_next(&mut store) {
                watched.store_job_ended();
                answer.send((with_assets(outcome, &loader), store.slots())).ok();
            }
        };
        let failed =
            |cause: String| Error::new(ErrorKind::Io, format!("cannot start the store: {cause}"));
        let thread = std::thread::Builder::new().name("greenroom-store".into());
        thread.spawn(work).map_err(|cause| failed(cause.to_string()))?;
        let (stored, warnings) =
            contents.recv_async().await.map_err(|it| failed(it.to_string()))?;
        let outside = Self {
            jobs,
            replies,
            ending,
            outstanding: 0,
            abandoned: 0,
            finished: Vec::new(),
            slots: None,
        };
        Ok((outside, stored, warnings))
    }

    pub(crate) fn begin(&mut self, job: StoreJob) {
        self.ending.store_job_began();
        self.outstanding += usize::from(self.jobs.send(job).is_ok());
    }

    /// Takes in what has finished.
    pub(crate) fn collect(&mut self) {
        while let Ok(reply) = self.replies.try_recv() {
            self.take_in(reply);
        }
    }

    /// Waits until every job has finished.
    pub(crate) async fn settle(&mut self) {
        while self.outstanding > 0
            && let Ok(reply) = self.replies.recv_async().await
        {
            self.take_in(reply);
        }
    }

    /// The scenes that asked for the jobs so far are gone. The jobs still run, but nobody is told.
    pub(crate) fn abandon(&mut self) {
        self.abandoned = self.outstanding;
        self.finished.iter_mut().for_each(|outcome| outcome.id = None);
    }

    fn take_in(&mut self, (mut outcome, slots): (StoreOutcome, Vec<SlotInfo>)) {
        outcome.id = outcome.id.filter(|_| self.abandoned == 0);
        self.abandoned = self.abandoned.saturating_sub(1);
        self.outstanding -= 1;
        self.finished.push(outcome);
        self.slots = Some(slots);
    }
}

/// The thread's side of the queue.
struct Jobs {
    queue: flume::Receiver<StoreJob>,
    /// Each with its result, if an earlier job has done its work.
    taken: VecDeque<(StoreJob, Option<Result<StoreResult, String>>)>,
    /// Whether a key that is set faster than the disk can write gets only its newest value written.
    /// Which writes are skipped depends on timing, so not in a run that must repeat exactly.
    skips: bool,
}

impl Jobs {
    fn run_next(&mut self, store: &mut Store) -> Option<StoreOutcome> {
        let (mut job, result) =
            self.taken.pop_front().or_else(|| Some((self.queue.recv().ok()?, None)))?;
        if let Some(result) = result {
            return Some(StoreOutcome { id: job.id, name: job.name, result });
        }
        if !self.skips || !matches!(job.work, StoreWork::SetData(_)) {
            return Some(store.run(job));
        }
        self.taken.extend(self.queue.try_iter().map(|job| (job, None)));
        let same_key = self.taken.iter_mut().filter(|(it, _)| it.name == job.name);
        let mut later: Vec<_> =
            same_key.filter(|(it, _)| matches!(it.work, StoreWork::SetData(_))).collect();
        if let Some((newest, _)) = later.last_mut() {
            std::mem::swap(&mut job.work, &mut newest.work);
        }
        let outcome = store.run(job);
        later.into_iter().for_each(|(_, result)| *result = Some(outcome.result.clone()));
        Some(outcome)
    }
}

/// A save is loaded with all of its assets, so that no frame shows it without them.
fn with_assets(mut outcome: StoreOutcome, loader: &Loader) -> StoreOutcome {
    if let Ok(StoreResult::Read { save, assets, .. }) = &mut outcome.result {
        match loader.load_for(save, Moment::FrameStart) {
            Ok(loaded) => *assets = loaded,
            Err(why) => outcome.result = Err(format!("cannot load \"{}\": {why}.", outcome.name)),
        }
    }
    outcome
}
