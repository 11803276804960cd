//! A change of the stack that takes time. There is at most one, and other changes wait for it.

use greenroom_protocol::{
    Aim, ExitReason, Removal, Request, SceneId, SceneRequest, Site, Ticks, TransitionPlan,
    asset::AssetKey, exit,
};

use super::{
    Coordinator, compose::Look, edits::Change, entry::Entry, messaging::Outcome, requests::Pending,
};
use crate::rules::{Progress, Tally};

pub(super) struct Passage {
    pub(super) progress: Progress,
    /// None once it has happened.
    swap: Option<Swap>,
    /// What was on screen just before the swap.
    pub(super) outgoing: Vec<Look>,
    /// Who asked for it, and where in the code.
    origin: (SceneId, Site),
    pub(super) queued: Vec<Pending>,
    tally: Tally,
}

struct Swap {
    change: Change,
    /// The new scene, which has entered.
    held: Option<Entry>,
    awaited: Vec<AssetKey>,
    /// What it asked for, and what was asked of it.
    requests: Vec<Pending>,
    /// Whether it is due, and waits only for scenes that are away.
    awaits_scenes: bool,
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
    pub(super) fn awaited_transition(&self) -> Option<TransitionPlan> {
        self.passage.as_ref().filter(|it| !it.has_swapped()).map(|it| it.progress.transition)
    }

    pub(super) fn held(&mut self) -> Option<&mut Entry> {
        self.passage.as_mut()?.swap.as_mut()?.held.as_mut()
    }

    /// Has the newcomer enter, and holds it. If that panics, nothing else happens.
    pub(super) async fn begin_transition(
        &mut self,
        mut change: Change,
        transition: TransitionPlan,
        origin: (SceneId, Site),
    ) {
        let (mut held, mut awaited, mut requests) = (None, Vec::new(), Vec::new());
        if let Some(coming) = change.coming.take() {
            let place = change.going.end;
            let Some(entered) = self.start(place, coming, change.opener).await else { return };
            (held, awaited, requests) =
                (Some(self.scenes.remove(place)), entered.assets, entered.requests);
            self.roster.note_move(place);
        }
        let (progress, swap) = (
            Progress::new(transition),
            Some(Swap { change, held, awaited, requests, awaits_scenes: false }),
        );
        self.passage = Some(Passage {
            progress,
            swap,
            outgoing: Vec::new(),
            origin,
            queued: Vec::new(),
            tally: Tally::default(),
        });
        self.roster_changed = true;
    }

    /// Keeps a request that must wait for the swap or for the end, or gives it back.
    pub(super) fn queue_behind_transition(&mut self, pending: Pending) -> Option<Pending> {
        let Some(passage) = &mut self.passage else { return Some(pending) };
        let list = match &pending.request {
            // What the new scene sets up in `enter`, such as its HUD, is revealed with it.
            Request::Edit(edit, _) if pending.was_held && edit.transition.is_none() => {
                return Some(pending);
            }
            Request::Edit(edit, site) if edit.add.is_some() && !pending.was_held => {
                if edit.remove == Removal::Sender {
                    let name = pending.sender.name;
                    self.warn(&format!(
                        "scene \"{name}\" asked to change during a transition, which is ignored."
                    ));
                    self.discard(pending, None);
                    return None;
                }
                // The condition that asked for this transition is usually still true.
                if edit.remove == Removal::All && passage.origin == (pending.sender.id, *site) {
                    self.discard(pending, None);
                    return None;
                }
                &mut passage.queued
            }
            Request::Edit(..) => &mut passage.queued,
            Request::Store(it, _) if !it.action.is_data() => &mut passage.queued,
            Request::Scene(target, request, _)
                if !self.scenes.iter().any(|it| Aim::of(target).matches(it.id, it.name)) =>
            {
                let means = |scene: &Entry| Aim::of(target).matches(scene.id, scene.name);
                match &mut passage.swap {
                    Some(swap) if swap.held.as_ref().is_some_and(means) => match request {
                        // The way that a broadcast goes, or that would overtake it.
                        SceneRequest::Mail(event) => {
                            self.post_to_held(pending.sender, event);
                            return None;
                        }
                        _ => &mut swap.requests,
                    },
                    // It may be for a scene that a queued request starts.
                    _ if !passage.queued.is_empty() => &mut passage.queued,
                    _ => return Some(pending),
                }
            }
            _ => return Some(pending),
        };
        let (sender, limit) = (pending.sender, pending.request.limit());
        match passage.tally.admits(sender.id, limit, &self.settings.limits) {
            true => list.push(pending),
            false => {
                self.exceeded(sender, limit);
                self.discard(pending, Some(limit));
            }
        }
        None
    }

    /// For a scene that has started at the swap. Left until the end, later mail would overtake it.
    pub(super) fn mail_queued_for(&mut self, newcomer: SceneId) -> Vec<Pending> {
        let Some(passage) = &mut self.passage else { return Vec::new() };
        let Some(scene) = self.scenes.iter().rfind(|it| it.id == newcomer) else {
            return Vec::new();
        };
        let is_its = |pending: &mut Pending| {
            matches!(&pending.request, Request::Scene(target, SceneRequest::Mail(_), _)
                if Aim::of(target).matches(scene.id, scene.name))
        };
        passage.queued.extract_if(.., is_its).collect()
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
        // A new scene has no picture until the end of its first frame.
        if self.swap_has_its_scenes() {
            self.redraw().await;
        }
        if !self.swap_has_its_scenes() {
            self.passage.as_mut()?.progress.wait_at_swap();
            return None;
        }
        self.swap().await
    }

    pub(super) fn swap_awaits_scenes(&self) -> bool {
        self.passage.iter().flat_map(|it| &it.swap).any(|swap| swap.awaits_scenes)
    }

    /// A scene has been removed out of turn, and those above it have moved down.
    pub(super) fn close_gap_in_transition(&mut self, place: usize) {
        let Some(swap) = self.passage.as_mut().and_then(|it| it.swap.as_mut()) else { return };
        let (going, moved) = (&mut swap.change.going, |it: usize| it - usize::from(place < it));
        *going = moved(going.start)..moved(going.end);
    }

    /// If the scene is the held one, what its late `enter` asked for waits for the swap.
    pub(super) fn hold_if_held(&mut self, scene: SceneId, outcome: Outcome) -> Vec<Pending> {
        let swap = self.passage.as_mut().and_then(|it| it.swap.as_mut());
        let Some(swap) = swap.filter(|swap| swap.held.as_ref().is_some_and(|it| it.id == scene))
        else {
            return outcome.requests;
        };
        swap.awaited.extend(outcome.assets);
        swap.requests.splice(..0, outcome.requests);
        Vec::new()
    }

    /// The held scene has failed, so the old ones stay. Returns it, and all that was waiting.
    pub(super) fn drop_transition(&mut self) -> Option<(Entry, Vec<Pending>)> {
        let Passage { swap, queued, .. } = self.passage.take()?;
        let Swap { held, requests, .. } = swap?;
        let held = held?;
        self.discard_all(requests, None);
        self.departed.push((held.id, held.name, self.attendance.next_ticket()));
        self.roster_changed = true;
        Some((held, queued))
    }

    fn swap_has_its_scenes(&mut self) -> bool {
        let Some(swap) = self.passage.as_mut().and_then(|it| it.swap.as_mut()) else {
            return false;
        };
        swap.awaits_scenes = true;
        self.scenes[swap.change.going.clone()].iter().chain(&swap.held).all(|it| it.away.is_none())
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
            self.roster.note_move(0);
            queued.extend(self.stop(change.going.end, exit(reason, None)).await);
        }
        queued
    }

    async fn swap(&mut self) -> Option<Vec<Pending>> {
        let Swap { change, held, mut requests, .. } = self.passage.as_mut()?.swap.take()?;
        self.passage.as_mut()?.outgoing = self.looks(0..self.stack_len());
        let place = change.going.start;
        let mut caused = self.see_off(change).await;
        self.has_panics |= held.iter().any(|held| held.panic.is_some());
        self.scenes.splice(place..place, held);
        self.roster.note_move(0);
        requests.iter_mut().for_each(|pending| pending.was_held = true);
        caused.append(&mut requests);
        Some(caused)
    }
}
