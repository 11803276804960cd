//! The store's jobs that have not ended, so that no scene can pile them up without bound.

use std::collections::{BTreeMap, btree_map::Entry};

use greenroom_protocol::{
    JobId, Limit, Limits,
    store::{StoreAction, StoreRequest},
};

/// By the scene's name, since a scene that is started again has a new id.
type Account = (&'static str, Limit);

#[derive(Default)]
pub(super) struct Backlog {
    jobs: BTreeMap<JobId, Account>,
    counts: BTreeMap<Account, usize>,
}

impl Backlog {
    /// Counts the job once, however often it is given, or names the limit that it would go past.
    pub(super) fn admit(
        &mut self,
        scene: &'static str,
        request: &StoreRequest,
        limits: &Limits,
    ) -> Result<(), Limit> {
        let holds_a_game = matches!(request.action, StoreAction::Save(_) | StoreAction::Load);
        let limit = if holds_a_game { Limit::Saves } else { Limit::Requests };
        let count = self.counts.entry((scene, limit)).or_default();
        if let Entry::Vacant(job) = self.jobs.entry(request.id) {
            (*count < limits.of(limit)).then_some(()).ok_or(limit)?;
            *count += 1;
            job.insert((scene, limit));
        }
        Ok(())
    }

    pub(super) fn end(&mut self, job: JobId) {
        if let Some(account) = self.jobs.remove(&job) {
            self.counts.entry(account).and_modify(|count| *count -= 1);
        }
    }
}
