//! Requests that need a scene that is away. They wait until one is back or removed.

use std::collections::BTreeSet;

use greenroom_protocol::{Aim, Edit, Removal, Request, Role, SceneId, SceneRequest, Site};
use greenroom_scenes::{api::AnyScene, name_of_scene};

use super::{Coordinator, entry::Entry, requests::Pending};
use crate::rules::Tally;

#[derive(Default)]
pub(super) struct Waiting {
    pub(super) requests: Vec<Pending>,
    tally: Tally,
    has_edits: bool,
    /// Who has a save or the like among them.
    savers: BTreeSet<SceneId>,
    /// Where the edits of this frame were asked for, and those of earlier frames.
    new_sites: Vec<(SceneId, Site)>,
    old_sites: BTreeSet<(SceneId, Site)>,
}

impl Waiting {
    /// Those that still cannot be applied will come back.
    pub(super) fn release(&mut self) -> Vec<Pending> {
        std::mem::take(self).requests
    }

    /// For requests that were made before all that wait.
    pub(super) fn put_first(&mut self, requests: Vec<Pending>) {
        requests.iter().for_each(|pending| self.note(pending));
        self.requests.splice(..0, requests);
    }

    pub(super) fn end_round(&mut self) {
        self.old_sites.extend(self.new_sites.drain(..));
    }

    fn note(&mut self, Pending { sender, request, .. }: &Pending) {
        match request {
            Request::Edit(_, site) => {
                self.has_edits = true;
                self.new_sites.push((sender.id, site));
            }
            Request::Store(..) => drop(self.savers.insert(sender.id)),
            _ => {}
        }
    }
}

impl Coordinator {
    /// Keeps a request that needs an absent scene or must stay behind one that does, or gives it back.
    pub(super) fn wait_for_absent(&mut self, pending: Pending) -> Option<Pending> {
        if self.attendance.is_complete() && self.waiting.requests.is_empty() {
            return Some(pending);
        }
        let addressee = match &pending.request {
            Request::Scene(target, ..) => self.find(target).map(|place| &self.scenes[place]),
            _ => None,
        };
        let (sender, waiting) = (pending.sender, &self.waiting);
        let waits = match &pending.request {
            // The condition that asked for it is usually still true in the next frame.
            Request::Edit(_, site) if waiting.old_sites.contains(&(sender.id, site)) => {
                self.discard(pending, None);
                return None;
            }
            Request::Edit(edit, _) => {
                waiting.has_edits
                    || waiting.savers.contains(&sender.id)
                    || self.stops_an_absent(sender.id, edit)
            }
            Request::Store(it, _) => !it.action.is_data() && !waiting.savers.is_empty(),
            Request::Scene(_, request, _) => {
                match addressee {
                    Some(scene) => {
                        scene.away.is_some() && matches!(request, SceneRequest::SetTimeScale(_))
                    }
                    // It may be for a scene that a waiting request starts.
                    None => waiting.has_edits,
                }
            }
            _ => false,
        };
        if !waits {
            return Some(pending);
        }
        let limit = pending.request.limit();
        if self.waiting.tally.admits(sender.id, limit, &self.settings.limits) {
            self.waiting.note(&pending);
            self.waiting.requests.push(pending);
        } else {
            self.exceeded(sender, limit);
            self.discard(pending, Some(limit));
        }
        None
    }

    /// Whether something needs scenes that are away. Those that are back then get no new tick, or
    /// two that are busy in turn would keep it waiting for ever.
    pub(super) fn is_gathering(&self) -> bool {
        self.rests
            || !self.waiting.requests.is_empty()
            || !self.unheard_outcomes.is_empty()
            || self.swap_awaits_scenes()
    }

    /// Whether a save could be taken now, and nothing waits that it would lack.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.attendance.is_complete()
            && !self.is_gathering()
            && !self.is_in_transition()
            && !self.has_ended
    }

    fn stops_an_absent(&self, sender: SceneId, edit: &Edit<AnyScene>) -> bool {
        let (stack, globals) = self.scenes.split_at(self.stack_len());
        let is_away = |scene: &Entry| scene.away.is_some();
        match &edit.remove {
            Removal::Nobody => edit.add.iter().filter(|new| new.role == Role::Global).any(|new| {
                globals.iter().any(|old| old.name == name_of_scene(&new.start) && is_away(old))
            }),
            Removal::Top => stack.last().is_some_and(is_away),
            Removal::All => stack.iter().any(is_away),
            Removal::Sender => self.place_of(sender).is_some_and(|it| is_away(&self.scenes[it])),
            Removal::Scene(target) => self
                .scenes
                .iter()
                .rfind(|it| Aim::of(target).matches(it.id, it.name))
                .is_some_and(is_away),
        }
    }
}
