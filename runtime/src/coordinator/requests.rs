//! Applying what scenes have asked for, in order, until nothing is left to do.

use std::{sync::Arc, vec};

use greenroom_protocol::{
    Answer, CallSite, Fault, GameRequest, Limit, Message, Request, SceneRequest, SharedUpdate,
    SharedValue, Target, asset::cursor_asset, players, sound::SoundRequest,
};
use greenroom_scenes::catch_panic;
use tracing::Instrument;

use super::{Coordinator, online_requests, outputs::Job, past::RewindRequest};
use crate::{
    executor::{InFlight, MessageKind, SceneRef},
    timeline::{Blocker, Disposition, PendingRequest},
};

/// The loops that apply requests, from the outermost to the innermost.
impl Coordinator {
    /// Ends a step: applies the scenes' requests, and brings their pictures up to date.
    pub(super) async fn finish_step(&mut self, mut requests: Vec<PendingRequest>) {
        // A `view` may panic or stall too, which calls for another round.
        for round in 0.. {
            self.apply_until_stable(std::mem::take(&mut requests)).await;
            // At the limit, stop after applying and not after redrawing. The pictures can wait for
            // the next frame, but a scene that has panicked must not run in it.
            if round == self.timeline.limit(Limit::StackChain) {
                // A snapshot would draw them sooner than playing this frame again does.
                self.past.is_repeatable = false;
                break;
            }
            self.timeline.forget_stopped_scenes();
            self.redraw().await;
            let has_given_up = self.executor.tracker().stalled().iter().any(InFlight::is_given_up);
            if !self.timeline.stack().may_have_panics() && !has_given_up {
                break;
            }
        }
        // A request that is still waiting may name a scene that has stopped since, which is not its
        // sender's fault. So stopped scenes are remembered until it has been applied.
        if !self.timeline.deferred().has(Blocker::StalledScene) {
            self.executor.forget_stopped();
        }
        self.flush_preferences();
        self.run_deferred_drops();
        self.outputs.end_step();
        self.timeline.post_announcements();
    }

    /// Applies requests and all that follows from them, until the stack no longer changes.
    pub(super) async fn apply_until_stable(&mut self, mut requests: Vec<PendingRequest>) {
        for round in 0.. {
            self.apply_with_pause_hooks(requests).await;
            let Some(next) = self.follow_up().await else { break };
            requests =
                self.discard_if_endless(next, round >= self.timeline.limit(Limit::StackChain));
        }
        self.timeline.deferred_mut().end_round();
    }

    /// Does the first thing that is left to do, and returns the requests that it caused or released.
    async fn follow_up(&mut self) -> Option<Vec<PendingRequest>> {
        if let Some(released) = self.remove_given_up() {
            return Some(released);
        }
        if self.timeline.stack_mut().take_panics() {
            return Some(self.supervise().await);
        }
        self.timeline.post_announcements();
        let released = self.submit_store_jobs(true).await;
        if released.is_empty() { self.swap_or_end_transition().await } else { Some(released) }
    }

    /// Applies the requests, and then runs the `pause` and `resume` hooks that are due. The hooks
    /// come last, so that a scene that is uncovered and covered again in one frame gets neither.
    async fn apply_with_pause_hooks(&mut self, mut requests: Vec<PendingRequest>) {
        for round in 1.. {
            if !requests.is_empty() {
                let span = tracing::info_span!("requests", count = requests.len());
                self.apply(requests).instrument(span).await;
            }
            let is_blurred =
                self.timeline.state().pauses_on_blur() && !self.local.facts().is_focused;
            let mut asked = Vec::new();
            // The hooks run one at a time, from the bottom up, so that their effects outside the
            // game have a fixed order too.
            for (index, hook) in self.timeline.stack_mut().take_pause_hooks(is_blurred) {
                asked.extend(self.send(index, hook).await.requests);
            }
            requests =
                self.discard_if_endless(asked, round > self.timeline.limit(Limit::StackChain));
            if requests.is_empty() {
                break;
            }
        }
        self.outputs.note_stack_size(self.timeline.stack().stacked_len(), self.quit.is_requested);
    }

    fn discard_if_endless(
        &mut self,
        requests: Vec<PendingRequest>,
        is_endless: bool,
    ) -> Vec<PendingRequest> {
        let Some(first) = requests.first().filter(|_| is_endless) else { return requests };
        self.report_over_limit(first.sender, Limit::StackChain);
        self.discard(requests, Some(Limit::StackChain));
        Vec::new()
    }

    /// Applies requests depth first: what the hooks of one request ask for is applied before the
    /// next request.
    pub(super) async fn apply(&mut self, requests: Vec<PendingRequest>) {
        let has_delayed_mail = requests.iter().any(PendingRequest::is_delayed_mail);
        let mut chain = vec![self.without_superseded(requests)];
        let longest = self.timeline.limit(Limit::StackChain);
        // Hooks that each ask for two edits could stay within that depth and still run almost for
        // ever, so the total is bounded too.
        let mut edits_left = longest.saturating_mul(self.timeline.limit(Limit::Requests));
        while let Some(level) = chain.last_mut() {
            let Some(pending) = level.next() else {
                chain.pop();
                continue;
            };
            edits_left =
                edits_left.saturating_sub(usize::from(chain.len() > 1 && pending.is_edit()));
            if chain.len() > longest || chain.len() > 1 && edits_left == 0 {
                let rest = chain.drain(1..).rev().flatten();
                self.discard_if_endless([pending].into_iter().chain(rest).collect(), true);
                continue;
            }
            let Some(pending) = self.defer_if_blocked(pending) else { continue };
            let new_scene = pending.new_scene();
            let mut caused = self.apply_one(pending).await;
            if let Some(scene) = new_scene {
                let unapplied = if has_delayed_mail { &mut chain[..] } else { &mut [] };
                caused.splice(..0, self.timeline.release_mail_for(scene, unapplied));
            }
            if !caused.is_empty() {
                chain.push(self.without_superseded(caused));
            }
        }
    }

    /// A frame that follows a rewind has been played before. If it is about to be undone again, this
    /// drops what its scenes have asked for, or playing backwards would repeat each sound and save on
    /// the way. The scenes that are not rewound keep their requests.
    pub(super) fn drop_undone_requests(&mut self, requests: &mut Vec<PendingRequest>) {
        let rewind_time = |it: &PendingRequest| match it.request {
            Request::Game(GameRequest::Rewind(time, _)) => Some(time),
            _ => None,
        };
        let Some(time) = requests.iter().filter_map(rewind_time).max() else { return };
        let is_undone = |it: &PendingRequest| it.sender.is_rewound && rewind_time(it).is_none();
        let cancels = |it: &PendingRequest| {
            matches!(it.request, Request::Game(GameRequest::ClearHistory | GameRequest::Quit))
        };
        if !self.can_rewind()
            || requests.iter().any(|it| cancels(it) && !is_undone(it))
            || self.past.route_back(time, &self.timeline).is_none_or(|it| it.is_err())
        {
            return;
        }
        for undone in Vec::from_iter(requests.extract_if(.., |it| is_undone(it))) {
            self.drop_value(undone.sender, "dropping a request", undone.request);
        }
    }

    pub(super) fn can_rewind(&self) -> bool {
        !(self.executor.tracker().has_stalled() || self.quit.is_requested || self.past.is_replaying)
    }

    /// Drops each `go` but the last, whose scene would enter only to exit at once.
    fn without_superseded(
        &mut self,
        mut requests: Vec<PendingRequest>,
    ) -> vec::IntoIter<PendingRequest> {
        if let Some(last_go) = requests.iter().rposition(PendingRequest::is_go) {
            self.discard(requests.extract_if(..last_go, |pending| pending.is_go()), None);
        }
        requests.into_iter()
    }

    /// Returns the request if it can be applied now. Otherwise it is deferred, redirected or
    /// dropped.
    fn defer_if_blocked(&mut self, pending: PendingRequest) -> Option<PendingRequest> {
        let sender = pending.sender;
        match self.timeline.disposition(&pending, self.executor.tracker().has_stalled()) {
            None => return Some(pending),
            Some(Disposition::Wait(blocker)) => {
                let (limits, limit) = (&self.config.settings.limits, pending.request.limit());
                let refused = self.timeline.deferred_mut().push(blocker, pending, limits)?;
                self.report_over_limit(sender, limit);
                self.discard([refused], Some(limit));
            }
            Some(Disposition::PostToIncoming) => {
                let had_room = self.timeline.post_to_incoming(sender, pending.request.letter()?);
                self.check_mail_quota(sender, had_room);
            }
            Some(Disposition::DropRepeat) => self.discard([pending], None),
            Some(Disposition::DropChange) => {
                let name = sender.name;
                self.warn(&format!(
                    "scene \"{name}\" asked to change during a transition, which is ignored."
                ));
                self.discard([pending], None);
            }
        }
        None
    }
}

/// Applying each kind of request.
impl Coordinator {
    /// Applies one request. Returns the requests of the hooks that it ran.
    async fn apply_one(&mut self, pending: PendingRequest) -> Vec<PendingRequest> {
        let sender = pending.sender;
        match pending.request {
            _ if self.config.settings.is_match()
                && online_requests::leaves_match(self, &pending) =>
            {
                online_requests::pass_outside(self, pending)
            }
            Request::Game(GameRequest::Online(request)) => {
                return online_requests::apply(self, sender, request);
            }
            // Once the scenes have begun their final exit, the stack can no longer be edited.
            Request::Edit(..) if self.quit.has_ended => self.discard([pending], None),
            Request::Edit(edit, site) => return self.edit_stack(sender, *edit, site).await,
            Request::Scene(target, request, site) => {
                self.apply_to_scene(sender, &target, request, site).await;
            }
            Request::Broadcast(letter) => {
                let had_room = self.timeline.broadcast(sender, &letter);
                self.check_mail_quota(sender, had_room);
            }
            Request::Shared(update, site) => self.update_shared(sender, update, site).await,
            Request::Store(request, site) => self.queue_store_request(sender, *request, site),
            Request::StoreRefused(failure) => self.timeline.announce(*failure),
            Request::Task(id, work) => match self.timeline.stack().index_of(sender.id) {
                Some(index) => {
                    let (work, site) = work.unzip();
                    self.timeline.stack_mut().update(index, |scene| scene.tasks.note(id, site));
                    match work {
                        Some(work) => {
                            self.outputs.add_job_for(sender, Job::SpawnTask(sender.id, id, work))
                        }
                        None => self.outputs.add_job(Job::AbortTasks(sender.id, Some(id))),
                    }
                }
                None => self.drop_value(sender, "dropping a request", work),
            },
            Request::Sound(request) => self.apply_to_sound(sender, request),
            Request::Game(request) => self.apply_to_game(sender, request),
        }
        Vec::new()
    }

    async fn apply_to_scene(
        &mut self,
        sender: SceneRef,
        target: &Target,
        request: SceneRequest,
        site: CallSite,
    ) {
        let Some(index) = self.timeline.stack().find(target) else {
            let verb = match request {
                SceneRequest::SetPaused(true) => "pause",
                SceneRequest::SetPaused(false) => "resume",
                SceneRequest::SetTimeScale(_) => "set the time scale of",
                SceneRequest::Mail(_) => "send mail to",
            };
            return self.report_not_running(sender, target, verb, site);
        };
        match request {
            SceneRequest::SetPaused(pauses) => {
                let by = pauses.then_some(sender.id);
                self.timeline.stack_mut().update(index, |scene| scene.set_paused_by(by));
            }
            SceneRequest::SetTimeScale(scale) => {
                drop(self.send(index, Message::SetTimeScale(scale)).await)
            }
            SceneRequest::Mail(letter) => {
                let had_room = self.timeline.post(sender, index, letter);
                self.check_mail_quota(sender, had_room);
            }
        }
    }

    pub(super) fn report_not_running(
        &mut self,
        sender: SceneRef,
        target: &Target,
        verb: &str,
        site: CallSite,
    ) {
        if !self.executor.stopped().contains(target) {
            let message = format!(
                "cannot {verb} {target}, which is not running. Check `cx.stack.contains` first."
            );
            self.report_misuse(sender, message, site);
        }
    }

    fn check_mail_quota(&mut self, sender: SceneRef, had_room: bool) {
        if !had_room {
            self.report_over_limit(sender, Limit::Mail);
        }
    }

    pub(super) async fn update_shared(
        &mut self,
        sender: SceneRef,
        update: SharedUpdate,
        site: CallSite,
    ) {
        let (kind, old) = (update.kind, self.timeline.state().shared(update.kind));
        let Some(old) = old else {
            let name = (update.name)();
            let message =
                format!("the game has no shared `{name}`. Give it one with `Game::shared`.");
            self.report_misuse(sender, message, site);
            return self.drop_value(sender, "dropping a request", update);
        };
        // The update runs on a copy, so that one that panics or never returns changes nothing.
        let original = old.clone();
        let change = move || {
            let mut copy = original.copy();
            (update.apply)(&mut copy).map(|()| copy)
        };
        let run = || Answer::Visited(Box::new(catch_panic("a shared update", change)));
        let mut message = self.executor.run(sender, MessageKind::SharedUpdate, run).await;
        let Some(Answer::Visited(updated)) = message.take_report().map(|report| report.answer)
        else {
            self.executor.abandon(&message);
            return self.report_fault(sender, message.kind.overdue_fault("was dropped"));
        };
        match *updated
            .downcast::<Result<Result<Box<dyn SharedValue>, String>, Box<Fault>>>()
            .expect("`run` made it")
        {
            Ok(Err(message)) => self.report_misuse(sender, message, site),
            Ok(Ok(new)) => {
                self.timeline.state_mut().set_shared(kind, Arc::from(new));
                self.deferred_drops.add(sender, old);
            }
            Err(fault) => self.report_fault(sender, *fault),
        }
    }

    fn apply_to_sound(&mut self, sender: SceneRef, request: SoundRequest) {
        match self.timeline.state_mut().apply_sound(request) {
            Ok(mixer_requests) => {
                for mixer_request in mixer_requests {
                    let mut is_one_shot = false;
                    if let SoundRequest::Play(id, voice, _) = &mixer_request {
                        self.past.note_assets(sender, voice.asset().as_slice());
                        self.load_assets(voice.asset().as_slice());
                        is_one_shot = !self.timeline.state().is_looping(*id);
                    }
                    // A rewind sets the loops right by itself.
                    match is_one_shot {
                        true => self.outputs.add_job_for(sender, Job::Sound(mixer_request)),
                        false => self.outputs.add_job(Job::Sound(mixer_request)),
                    }
                }
            }
            Err(fault) => self.report_fault(sender, *fault),
        }
    }

    fn apply_to_game(&mut self, sender: SceneRef, request: GameRequest) {
        let state = self.timeline.state_mut();
        match request {
            GameRequest::SetPaused(pauses) => state.set_paused(pauses, Some(sender.id)),
            GameRequest::SetTimeScale(scale) => state.set_time_scale(scale),
            GameRequest::SetPauseOnBlur(pauses) => state.set_pauses_on_blur(pauses),
            GameRequest::SetPointerLock(locks) => state.set_pointer_locked(locks),
            GameRequest::SetCursor(cursor) => {
                let picture = cursor_asset(&cursor);
                state.set_cursor(cursor);
                self.load_assets(picture.as_slice());
            }
            GameRequest::Prefer(change) => self.local.change_preferences(*change),
            GameRequest::CapturePress(waits) => {
                state.set_capturing_scene(waits.then_some(sender.id))
            }
            GameRequest::Leave(player) => self.local.leave(player),
            GameRequest::Rumble { player, strength, seconds } => {
                for pad in self.local.devices().pads().of(player) {
                    self.outputs
                        .add_job_for(sender, Job::Rumble(players::rumble(pad, strength, seconds)));
                }
            }
            GameRequest::Copy(text) => self.outputs.add_job_for(sender, Job::Copy(text)),
            GameRequest::Paste => self.outputs.add_job(Job::Paste),
            GameRequest::SetEffects(effects) => state.set_effects(effects),
            GameRequest::ShowDebugOverlay(is_shown) => self.show_debug_overlay(is_shown),
            GameRequest::Log(line) => self.outputs.log(sender.name, &line),
            GameRequest::Warn(what) => self.warn(&format!("in scene \"{}\", {what}", sender.name)),
            GameRequest::Rewind(..) | GameRequest::ClearHistory if self.past.is_replaying => {}
            GameRequest::Rewind(_, site) if self.config.history.length.is_none() => {
                let message = "cannot rewind a game that keeps no past. Give it `Game::history`.";
                self.report_misuse(sender, message.into(), site);
            }
            GameRequest::Rewind(time, site) => self.past.ask(RewindRequest { time, sender, site }),
            GameRequest::ClearHistory => self.past.clear(),
            GameRequest::Online(_) => unreachable!("`apply_one` has applied it"),
            GameRequest::Quit => self.quit.is_requested = true,
        }
    }
}
