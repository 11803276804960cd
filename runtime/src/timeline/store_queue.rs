//! Requests to the store, from when they are applied until their jobs end.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    sync::{Arc, OnceLock},
};

use greenroom_protocol::{
    CallSite, JobId, Limit, Limits, Request, SceneId,
    store::{StoreAction, StoreOutcome, StoreRequest},
};

use super::request::PendingRequest;
use crate::executor::SceneRef;

/// Quotas go by the scene's name, since a scene that is started again has a new id.
type QuotaKey = (&'static str, Limit);

/// Snapshots share this, so that a rewind can announce again the end of a job that it goes back into.
type SharedOutcome = Arc<OnceLock<StoreOutcome>>;

#[derive(Clone, Default)]
pub(crate) struct StoreQueue {
    /// Requests wait here until the rest of the frame has been applied, so that a save holds all of
    /// it.
    queue: Vec<(SceneRef, StoreRequest, CallSite)>,
    /// The scenes that have asked for a save since the queue was last taken.
    savers: BTreeSet<SceneId>,
    /// The jobs that have not ended, each with the quota that it counts against.
    jobs: BTreeMap<JobId, (QuotaKey, SharedOutcome)>,
    counts: BTreeMap<QuotaKey, usize>,
}

impl StoreQueue {
    /// Counts the job against its sender's quota until it ends. Fails with the limit that it would
    /// exceed.
    pub(crate) fn admit(
        &mut self,
        sender: SceneRef,
        request: &StoreRequest,
        limits: &Limits,
    ) -> Result<(), Limit> {
        let holds_a_game = matches!(request.action, StoreAction::Save(_) | StoreAction::Load);
        let limit = if holds_a_game { Limit::Saves } else { Limit::Requests };
        let count = self.counts.entry((sender.name, limit)).or_default();
        if let Entry::Vacant(job) = self.jobs.entry(request.id) {
            (*count < limits.of(limit)).then_some(()).ok_or(limit)?;
            *count += 1;
            job.insert(((sender.name, limit), SharedOutcome::default()));
        }
        Ok(())
    }

    pub(crate) fn push(&mut self, sender: SceneRef, request: StoreRequest, site: CallSite) {
        self.savers.extend(request.is_save().then_some(sender.id));
        self.queue.push((sender, request, site));
    }

    pub(crate) fn end_job(&mut self, job: JobId) {
        if let Some((quota, _)) = self.jobs.remove(&job) {
            self.counts.entry(quota).and_modify(|count| *count -= 1);
        }
    }

    /// Leaves a job's outcome for the snapshots in which it had not ended.
    pub(crate) fn note_outcome(&self, outcome: &StoreOutcome) {
        let shared = outcome.id.and_then(|id| self.jobs.get(&id)).map(|it| &it.1);
        shared.filter(|it| Arc::strong_count(it) > 1).map(|it| it.get_or_init(|| outcome.clone()));
    }

    /// In a timeline that has been restored, the outcomes of the jobs that have ended since.
    pub(crate) fn later_outcomes(&self) -> Vec<StoreOutcome> {
        self.jobs.values().filter_map(|it| it.1.get().cloned()).collect()
    }

    /// Forgets every unfinished job. After a load, their outcomes are never announced.
    pub(crate) fn forget_jobs(&mut self) {
        (self.jobs, self.counts) = Default::default();
    }

    pub(super) fn has_save(&self) -> bool {
        self.queue.iter().any(|(_, request, _)| request.is_save())
    }

    pub(super) fn has_save_from(&self, sender: SceneId) -> bool {
        self.savers.contains(&sender)
    }

    pub(super) fn take(&mut self) -> Vec<(SceneRef, StoreRequest, CallSite)> {
        self.savers.clear();
        std::mem::take(&mut self.queue)
    }

    /// Takes the matching requests out of the queue, so that they can be deferred or refused. Each
    /// counts against its quota afresh if it is applied again.
    pub(super) fn withdraw(
        &mut self,
        is_wanted: impl Fn(&StoreRequest) -> bool,
    ) -> Vec<PendingRequest> {
        let taken: Vec<_> =
            self.queue.extract_if(.., |(_, request, _)| is_wanted(request)).collect();
        let as_request = |(sender, request, site): (_, StoreRequest, _)| {
            self.end_job(request.id);
            PendingRequest::new(sender, Request::Store(Box::new(request), site))
        };
        taken.into_iter().map(as_request).collect()
    }
}
