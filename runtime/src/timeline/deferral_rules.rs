//! The rules for which requests wait, and for what.

use std::vec;

use greenroom_protocol::{
    CallSite, Edit, Removal, Request, Role, SceneId, SceneRequest, TargetKind,
    store::{SaveFailed, StoreRequest},
};
use greenroom_scenes::{api::AnyScene, name_of_scene};

use super::{Timeline, deferred_queue::Blocker, entry::SceneEntry, request::PendingRequest};
use crate::executor::SceneRef;

/// What is to become of a request that cannot simply be applied.
#[derive(Debug, PartialEq)]
pub(crate) enum Disposition {
    Wait(Blocker),
    /// The request is mail for a transition's incoming scene. It goes straight to that scene's
    /// inbox, as a broadcast does, so that the two stay in order.
    PostToIncoming,
    /// The request repeats an edit that is under way or waiting, as happens when `update` asks for
    /// it on every frame.
    DropRepeat,
    /// The request is a `change` during a transition, which is ignored with a warning.
    DropChange,
}

impl Timeline {
    /// Decides what to do with a request. Returns None if it can be applied now.
    pub(crate) fn disposition(
        &self,
        pending: &PendingRequest,
        has_stalled: bool,
    ) -> Option<Disposition> {
        if self.follows_a_save(pending) {
            return Some(Disposition::Wait(Blocker::Save));
        }
        let may_wait_for_stall = has_stalled || self.deferred.has(Blocker::StalledScene);
        self.disposition_in_transition(pending)
            .or_else(|| may_wait_for_stall.then(|| self.disposition_in_stall(pending)).flatten())
    }

    /// Releases the mail for this scene, which has just started, from whatever it waits for. Left
    /// until then, it would be overtaken by later mail.
    ///
    /// Letters that waited for different things may have changed places. If so, those among
    /// `unapplied` are taken too, with the broadcasts between them, and all are put back in order.
    pub(crate) fn release_mail_for(
        &mut self,
        scene: SceneId,
        unapplied: &mut [vec::IntoIter<PendingRequest>],
    ) -> Vec<PendingRequest> {
        let Some(name) = self.scene(scene).map(SceneEntry::name) else { return Vec::new() };
        let is_for_it = |pending: &PendingRequest| {
            matches!(&pending.request, Request::Scene(target, SceneRequest::Mail(_), _)
                if TargetKind::of(target).matches(scene, name))
        };
        let blockers = [Blocker::Save, Blocker::StalledScene, Blocker::TransitionEnd];
        let mut mail = Vec::from_iter(
            blockers.into_iter().flat_map(|it| self.deferred.extract(it, is_for_it)),
        );
        mail.sort_by_key(|it| it.wait_order);
        let coming = unapplied.iter().rev().flat_map(|it| it.as_slice()).filter(|it| is_for_it(it));
        let (mut newest, mut last_overtaker) = (None, None);
        for order in mail.iter().chain(coming).filter_map(|it| it.wait_order) {
            last_overtaker = if Some(order) < newest { newest } else { last_overtaker };
            newest = newest.max(Some(order));
        }
        if let Some(last) = last_overtaker {
            let is_due = |it: &PendingRequest| {
                (is_for_it(it) || matches!(it.request, Request::Broadcast(_)))
                    && it.wait_order.is_some_and(|order| order <= last)
            };
            for requests in unapplied {
                let (due, rest): (Vec<_>, Vec<_>) = requests.partition(is_due);
                mail.extend(due);
                *requests = rest.into_iter();
            }
            mail.sort_by_key(|it| it.wait_order);
        }
        mail
    }

    /// Takes the queued store requests, and the requests that waited for their saves. During a
    /// transition, or if a save is queued while a scene is stalled, only those for keyed data are
    /// returned, and the rest are deferred.
    pub(crate) fn take_store_requests(
        &mut self,
        has_stalled: bool,
    ) -> (Vec<(SceneRef, StoreRequest, CallSite)>, Vec<PendingRequest>) {
        let mut released = self.deferred.release(Blocker::Save);
        let blocker = match self.transition {
            Some(_) => Some(Blocker::TransitionEnd),
            None => (has_stalled && self.store_queue.has_save()).then_some(Blocker::StalledScene),
        };
        if let Some(blocker) = blocker {
            let mut waiting = self.store_queue.withdraw(|request| !request.action.is_data());
            waiting.append(&mut released);
            self.deferred.push_front(blocker, waiting);
        }
        (self.store_queue.take(), released)
    }

    /// Refuses each save that has been asked for and not yet taken. `why` is whole sentences.
    pub(crate) fn refuse_waiting_saves(&mut self, why: &str) -> Vec<SaveFailed> {
        let mut saves = self.store_queue.withdraw(StoreRequest::is_save);
        for blocker in [Blocker::StalledScene, Blocker::Save, Blocker::TransitionEnd] {
            saves.extend(self.deferred.extract(blocker, |pending| pending.as_save().is_some()));
        }
        saves.iter().filter_map(|pending| Some(pending.as_save()?.refused(why))).collect()
    }

    /// Whether the request must wait until its sender's save has been taken. A save includes
    /// everything else in its frame, but not its sender's later edits or what depends on them.
    fn follows_a_save(&self, PendingRequest { sender, request, .. }: &PendingRequest) -> bool {
        self.store_queue.has_save_from(sender.id)
            && match request {
                Request::Edit(..) => true,
                Request::Store(..) => self.deferred.has_behind_save(sender.id),
                // The target may be the scene that a waiting edit will start.
                Request::Scene(target, ..) => {
                    self.deferred.has_behind_save(sender.id) && self.stack.find(target).is_none()
                }
                _ => false,
            }
    }

    fn disposition_in_transition(&self, pending: &PendingRequest) -> Option<Disposition> {
        let (transition, wait) =
            (self.transition.as_ref()?, Disposition::Wait(Blocker::TransitionEnd));
        match &pending.request {
            // What the new scene sets up in `enter`, such as its HUD, is revealed with it.
            Request::Edit(edit, _) if pending.waited_for_swap => edit.transition.and(Some(wait)),
            Request::Edit(edit, site) if edit.add.is_some() => Some(match edit.remove {
                Removal::Sender => Disposition::DropChange,
                Removal::All if transition.origin() == (pending.sender.id, site) => {
                    Disposition::DropRepeat
                }
                _ => wait,
            }),
            Request::Edit(..) => Some(wait),
            Request::Store(request, _) => (!request.action.is_data()).then_some(wait),
            Request::Scene(target, request, _) if self.stack.find(target).is_none() => {
                let incoming = self.incoming();
                match request {
                    // The target may be a scene that a waiting edit will start.
                    _ if !incoming
                        .is_some_and(|it| TargetKind::of(target).matches(it.id(), it.name())) =>
                    {
                        self.deferred.has(Blocker::TransitionEnd).then_some(wait)
                    }
                    SceneRequest::Mail(_) => Some(Disposition::PostToIncoming),
                    _ => Some(Disposition::Wait(Blocker::Swap)),
                }
            }
            _ => None,
        }
    }

    /// A request waits if it needs a stalled scene, or must stay behind one that does.
    fn disposition_in_stall(
        &self,
        PendingRequest { sender, request, .. }: &PendingRequest,
    ) -> Option<Disposition> {
        let waiting = self.deferred.behind_stall();
        let waits = match request {
            Request::Edit(_, site) if waiting.old_edit_sites.contains(&(sender.id, site)) => {
                return Some(Disposition::DropRepeat);
            }
            Request::Edit(edit, _) => {
                waiting.has_edits
                    || waiting.store_users.contains(&sender.id)
                    || self.stops_a_stalled_scene(sender.id, edit)
            }
            Request::Store(request, _) => {
                !request.action.is_data() && !waiting.store_users.is_empty()
            }
            Request::Scene(target, request, _) => match self.stack.find(target) {
                Some(index) => {
                    self.stack[index].is_stalled()
                        && matches!(request, SceneRequest::SetTimeScale(_))
                }
                // The target may be a scene that a waiting edit will start.
                None => waiting.has_edits,
            },
            _ => false,
        };
        waits.then_some(Disposition::Wait(Blocker::StalledScene))
    }

    fn stops_a_stalled_scene(&self, sender: SceneId, edit: &Edit<AnyScene>) -> bool {
        let (stack, top) = (&self.stack, self.stack.stacked_len());
        let only = match &edit.remove {
            Removal::All => return stack.range(0..top).any(SceneEntry::is_stalled),
            // A new global scene replaces the one of its name.
            Removal::Nobody => {
                let new = edit.add.as_ref().filter(|new| new.role == Role::Global);
                let old = new.and_then(|new| stack.index_of_name(name_of_scene(&new.start)));
                old.filter(|&index| index >= top)
            }
            Removal::Top => top.checked_sub(1),
            Removal::Sender => stack.index_of(sender),
            Removal::Scene(target) => stack.find(target),
        };
        only.is_some_and(|index| stack[index].is_stalled())
    }
}
