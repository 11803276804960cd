//! A change of the stack that takes time. There is at most one, and other changes wait for it.

use greenroom_protocol::{
    Exit, ExitReason, Removal, Request, SceneId, Site, Ticks, Transition, asset::AssetKey,
    store::StoreAction,
};

use super::{Coordinator, compose::Look, edits::Change, entry::Entry, requests::Pending};
use crate::rules::Progress;

pub(super) struct Passage {
    pub(super) progress: Progress,
    /// None once it has happened.
    swap: Option<Swap>,
    /// What was on screen just before the swap.
    pub(super) outgoing: Vec<Look>,
    /// Who asked for it, and where in the code.
    origin: (SceneId, Site),
    queued: Vec<Pending>,
}

struct Swap {
    change: Change,
    /// The new scene, which has entered.
    held: Option<Entry>,
    awaited: Vec<AssetKey>,
    /// What it asked for, and what was asked of it.
    requests: Vec<Pending>,
}

impl Passage {
    pub(super) fn has_swapped(&self) -> bool {
        self.swap.is_none()
    }
}

impl Coordinator {
    pub(crate) fn is_in_transition(&self) -> bool {
        self.passage.is_some()
    }

    /// The transition, until its swap.
    pub(super) fn awaited_transition(&self) -> Option<Transition> {
        self.passage.as_ref().filter(|it| !it.has_swapped()).map(|it| it.progress.transition)
    }

    pub(super) fn held(&mut self) -> Option<&mut Entry> {
        self.passage.as_mut()?.swap.as_mut()?.held.as_mut()
    }

    /// Has the newcomer enter, and holds it. If that panics, nothing else happens.
    pub(super) async fn begin_transition(
        &mut self,
        mut change: Change,
        transition: Transition,
        origin: (SceneId, Site),
    ) {
        let (mut held, mut awaited, mut requests) = (None, Vec::new(), Vec::new());
        if let Some(coming) = change.coming.take() {
            let place = change.going.end;
            let Some(entered) = self.start(place, coming, change.opener).await else { return };
            (held, awaited, requests) =
                (Some(self.scenes.remove(place)), entered.assets, entered.requests);
        }
        let (progress, swap) =
            (Progress::new(transition), Some(Swap { change, held, awaited, requests }));
        self.passage =
            Some(Passage { progress, swap, outgoing: Vec::new(), origin, queued: Vec::new() });
        self.roster_changed = true;
    }

    /// Keeps a request that must wait for the swap or for the end, or gives it back.
    pub(super) fn queue_behind_transition(&mut self, pending: Pending) -> Option<Pending> {
        let Some(passage) = &mut self.passage else { return Some(pending) };
        match &pending.request {
            // What the new scene sets up in `enter`, such as its HUD, is revealed with it.
            Request::Edit(edit, _) if pending.was_held && edit.transition.is_none() => {
                return Some(pending);
            }
            Request::Edit(edit, site) if edit.add.is_some() && !pending.was_held => {
                // The condition that asked for this transition is usually still true.
                let repeats =
                    edit.remove == Removal::All && passage.origin == (pending.sender.id, *site);
                if edit.remove == Removal::Sender {
                    let name = pending.sender.name;
                    self.warn(&format!(
                        "scene \"{name}\" asked to change during a transition, which is ignored."
                    ));
                } else if !repeats {
                    passage.queued.push(pending);
                }
            }
            Request::Edit(..) => passage.queued.push(pending),
            Request::Store(it, _) if !matches!(it.action, StoreAction::SetData(_)) => {
                passage.queued.push(pending)
            }
            Request::Scene(target, ..)
                if !self.scenes.iter().any(|it| target.matches(it.id, it.name)) =>
            {
                let means = |scene: &Entry| target.matches(scene.id, scene.name);
                match &mut passage.swap {
                    Some(swap) if swap.held.as_ref().is_some_and(means) => {
                        swap.requests.push(pending)
                    }
                    // It may be for a scene that a queued request starts.
                    _ if !passage.queued.is_empty() => passage.queued.push(pending),
                    _ => return Some(pending),
                }
            }
            _ => return Some(pending),
        }
        None
    }

    /// Requests that were made before the transition began, and that have to wait for it too.
    pub(super) fn queue_first(&mut self, requests: Vec<Pending>) {
        if let Some(passage) = &mut self.passage {
            passage.queued.splice(..0, requests);
        }
    }

    /// Real time: neither a pause nor a time scale stretches a transition.
    pub(super) async fn advance_transition(&mut self, real: Ticks) {
        let Some(Passage { progress, swap, .. }) = &mut self.passage else { return };
        if swap.is_none() || !progress.swap_is_due() {
            progress.elapsed += real.clamp(Ticks::ZERO, self.config.pace.max_dt);
        }
        if progress.is_over() || swap.is_some() && progress.swap_is_due() {
            self.conclude(Vec::new()).await;
        }
    }

    /// Swaps or ends if it is time, and returns the requests that were waiting for that.
    pub(super) async fn move_transition_on(&mut self) -> Option<Vec<Pending>> {
        let Passage { progress, swap, .. } = self.passage.as_mut()?;
        let Some(Swap { awaited, .. }) = swap else {
            return self.passage.take_if(|it| it.progress.is_over()).map(|it| it.queued);
        };
        progress.swap_is_due().then_some(())?;
        if awaited.iter().any(|key| matches!(self.facts.assets.get(key), Some(None))) {
            progress.wait_at_swap();
            return None;
        }
        self.swap().await
    }

    /// Completes it at once, since the game is ending. Returns all that was waiting.
    pub(super) async fn rush_transition(&mut self) -> Option<Vec<Pending>> {
        let mut requests = self.swap().await.unwrap_or_default();
        requests.extend(self.passage.take()?.queued);
        Some(requests)
    }

    /// The held scene exits. Returns all that was waiting, and what that `exit` asked for.
    pub(super) async fn cancel_transition(&mut self, reason: ExitReason) -> Vec<Pending> {
        let Some(Passage { swap, mut queued, .. }) = self.passage.take() else { return Vec::new() };
        if let Some(Swap { held: Some(held), change, mut requests, .. }) = swap {
            queued.append(&mut requests);
            self.scenes.insert(change.going.end, held);
            queued.extend(self.stop(change.going.end, Exit::new(reason, None)).await);
        }
        queued
    }

    async fn swap(&mut self) -> Option<Vec<Pending>> {
        let Swap { change, held, mut requests, .. } = self.passage.as_mut()?.swap.take()?;
        // A new scene has no picture until the end of its first frame.
        self.redraw().await;
        self.passage.as_mut()?.outgoing = self.looks(0..self.stack_len());
        let place = change.going.start;
        let mut caused = self.see_off(change).await;
        self.scenes.splice(place..place, held);
        self.roster_changed = true;
        requests.iter_mut().for_each(|pending| pending.was_held = true);
        caused.append(&mut requests);
        Some(caused)
    }
}
