//! The one queue of requests that cannot be applied yet.

use std::collections::BTreeSet;

use greenroom_protocol::{CallSite, Limits, Request, SceneId, TargetKind};

use super::{quota::Quotas, request::PendingRequest};

/// What a request waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Blocker {
    /// A save that the request's sender asked for earlier in the frame, and that must be taken
    /// before the request is applied.
    Save,
    /// A stalled scene, which must reply or be removed.
    StalledScene,
    /// A transition's swap, when its incoming scene joins the stack.
    Swap,
    TransitionEnd,
}

#[derive(Default)]
pub(crate) struct DeferredRequests {
    pub(super) queue: Vec<(Blocker, PendingRequest)>,
    /// How many requests wait for each [`Blocker`].
    counts: [usize; 4],
    /// The scenes that have a request waiting for a save.
    behind_save: BTreeSet<SceneId>,
    behind_stall: StallSummary,
    transition_quotas: Quotas,
    /// How many requests have ever been deferred.
    total: u64,
}

/// What is known of the requests that wait for a stalled scene.
#[derive(Clone, Default)]
pub(super) struct StallSummary {
    quotas: Quotas,
    pub(super) has_edits: bool,
    /// The scenes that have a store request among those that wait.
    pub(super) store_users: BTreeSet<SceneId>,
    /// The sender and source line of each waiting edit that was asked for in this round.
    new_edit_sites: Vec<(SceneId, CallSite)>,
    /// The sender and source line of each waiting edit from an earlier round.
    pub(super) old_edit_sites: BTreeSet<(SceneId, CallSite)>,
}

impl DeferredRequests {
    pub(crate) fn has(&self, blocker: Blocker) -> bool {
        self.counts[blocker as usize] > 0
    }

    /// Queues a request. Returns it instead if its sender has too many waiting.
    pub(crate) fn push(
        &mut self,
        blocker: Blocker,
        mut pending: PendingRequest,
        limits: &Limits,
    ) -> Option<PendingRequest> {
        let quotas = match blocker {
            // These wait only until the end of the frame, whose requests have been counted.
            Blocker::Save => None,
            Blocker::StalledScene => Some(&mut self.behind_stall.quotas),
            Blocker::Swap | Blocker::TransitionEnd => Some(&mut self.transition_quotas),
        };
        if quotas.is_some_and(|it| !it.try_add(pending.sender.id, pending.request.limit(), limits))
        {
            return Some(pending);
        }
        self.note(blocker, &mut pending);
        // An edit that comes from another wait may find requests for its new scene here already.
        let later = pending.new_scene().map_or_else(Vec::new, |scene| {
            let is_for_it = |(its, waiting): &mut (Blocker, PendingRequest)| {
                let Request::Scene(target, ..) = &waiting.request else { return false };
                *its == blocker && *TargetKind::of(target) == TargetKind::Id(scene)
            };
            self.queue.extract_if(.., is_for_it).collect()
        });
        self.queue.push((blocker, pending));
        self.queue.extend(later);
        None
    }

    /// Queues requests that were made before all those that wait. They count against no quota.
    pub(crate) fn push_front(&mut self, blocker: Blocker, mut requests: Vec<PendingRequest>) {
        requests.iter_mut().for_each(|pending| self.note(blocker, pending));
        self.queue.splice(..0, requests.into_iter().map(|pending| (blocker, pending)));
    }

    /// Takes out every request that waits for `blocker`. Any that still cannot be applied will be
    /// deferred again.
    pub(crate) fn release(&mut self, blocker: Blocker) -> Vec<PendingRequest> {
        let mut released = self.extract(blocker, |_| true);
        match blocker {
            Blocker::Save => self.behind_save.clear(),
            Blocker::StalledScene => self.behind_stall = StallSummary::default(),
            Blocker::Swap => released.iter_mut().for_each(|it| it.waited_for_swap = true),
            Blocker::TransitionEnd => self.transition_quotas = Quotas::default(),
        }
        released
    }

    /// From now on, an edit from the same line as one that waits for a stalled scene is a repeat.
    pub(crate) fn end_round(&mut self) {
        let StallSummary { new_edit_sites, old_edit_sites, .. } = &mut self.behind_stall;
        old_edit_sites.extend(new_edit_sites.drain(..));
    }

    /// A copy of all but the requests themselves, which the caller must add.
    pub(super) fn copy_without_requests(&self) -> Self {
        Self {
            queue: Vec::new(),
            behind_save: self.behind_save.clone(),
            behind_stall: self.behind_stall.clone(),
            transition_quotas: self.transition_quotas.clone(),
            ..*self
        }
    }

    pub(super) fn extract(
        &mut self,
        blocker: Blocker,
        is_wanted: impl Fn(&PendingRequest) -> bool,
    ) -> Vec<PendingRequest> {
        if !self.has(blocker) {
            return Vec::new();
        }
        let taken =
            self.queue.extract_if(.., |(its, pending)| *its == blocker && is_wanted(pending));
        let taken: Vec<_> = taken.map(|(_, pending)| pending).collect();
        self.counts[blocker as usize] -= taken.len();
        taken
    }

    pub(super) fn has_behind_save(&self, sender: SceneId) -> bool {
        self.behind_save.contains(&sender)
    }

    pub(super) fn behind_stall(&self) -> &StallSummary {
        &self.behind_stall
    }

    fn note(&mut self, blocker: Blocker, pending: &mut PendingRequest) {
        pending.wait_order.get_or_insert(self.total);
        self.total += 1;
        let PendingRequest { sender, request, .. } = &*pending;
        self.counts[blocker as usize] += 1;
        match (blocker, request) {
            (Blocker::Save, _) => drop(self.behind_save.insert(sender.id)),
            (Blocker::StalledScene, Request::Edit(_, site)) => {
                self.behind_stall.has_edits = true;
                self.behind_stall.new_edit_sites.push((sender.id, site));
            }
            (Blocker::StalledScene, Request::Store(..)) => {
                self.behind_stall.store_users.insert(sender.id);
            }
            _ => {}
        }
    }
}
