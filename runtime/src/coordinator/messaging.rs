//! Sending messages to scenes, and taking in their reports and faults.

use greenroom_protocol::{
    Answer, CallSite, Envelope, Fault, FaultKind, Limit, Message, Report, Request, asset::AssetKey,
    fault, sound::SoundRequest,
};
use greenroom_scenes::{api::AnyScene, catch_panic};

use super::{Coordinator, outputs::Job};
use crate::{
    executor::{InFlight, MessageKind, SceneRef},
    timeline::{PendingRequest, SceneEntry},
};

/// The combined replies to one or more messages, in stack order.
#[derive(Default)]
pub(super) struct Replies {
    pub(super) requests: Vec<PendingRequest>,
    pub(super) assets: Vec<AssetKey>,
    /// Every answer but [`Answer::Done`], with its scene's index.
    pub(super) answers: Vec<(usize, Answer)>,
}

/// Messages.
impl Coordinator {
    /// Sends each message to the scene at its index, and waits for the replies. The indices must
    /// rise, and none may be that of a stalled scene. A scene that does not reply in time is marked
    /// as stalled.
    pub(super) async fn send_all(&mut self, mut messages: Vec<(usize, Message)>) -> Replies {
        if self.past.is_replaying {
            messages.retain(|(index, _)| self.timeline.stack()[*index].scene_type().rewound);
        }
        let mut replies = Replies::default();
        if messages.is_empty() {
            return replies;
        }
        let indices: Vec<_> = messages.iter().map(|(index, _)| *index).collect();
        let (facts, facts_version) = self.timeline.facts(self.local.facts());
        let (facts, game_time) = (facts.clone(), self.timeline.state().game_time());
        for (index, message) in messages {
            let scene = &self.timeline.stack()[index];
            debug_assert!(!scene.is_stalled(), "an actor never has two messages outstanding");
            let envelope = Envelope { facts: facts.clone(), game_time, message };
            self.executor.send(scene.actor(), scene.scene_ref(), facts_version, envelope);
        }
        for (index, mut message) in indices.into_iter().zip(self.executor.wait().await) {
            let answer = match message.take_report() {
                Some(mut report) => {
                    let stack = self.timeline.stack_mut();
                    if self.past.is_repeatable && !stack[index].scene_type().rewound {
                        self.past.is_repeatable =
                            has_no_effect(&stack[index], message.kind, &report);
                    }
                    let has_panicked = stack.update(index, |it| {
                        it.note_report(message.kind, message.facts_version, &mut report)
                    });
                    stack.note_panics(has_panicked);
                    self.take_report(message.scene, report, &mut replies)
                }
                None => self.mark_stalled(index, message),
            };
            if !matches!(answer, Answer::Done) {
                replies.answers.push((index, answer));
            }
        }
        self.load_assets(&replies.assets);
        replies
    }

    pub(super) async fn send(&mut self, index: usize, message: Message) -> Replies {
        self.send_all(vec![(index, message)]).await
    }

    /// Asks each visible scene whose picture is out of date to draw again, without an update.
    pub(crate) async fn redraw(&mut self) {
        let skips_slow = self.needs_all_scenes() && !self.executor.tracker().waits_for_all();
        let (_, facts_version) = self.timeline.facts(self.local.facts());
        let redraws = self.timeline.stack_mut().take_redraws(facts_version, skips_slow);
        self.send_all(redraws).await;
        if self.local.facts().shows_debug_overlay {
            let (scenes, facts) = (self.statuses(), self.facts().clone());
            let (log, settings) = (self.outputs.overlay_log(), self.timeline.settings());
            self.local.overlay_mut().draw(self.frames, &scenes, log, facts, settings);
        }
    }

    /// Takes a report's requests, assets and faults, and returns its answer. Call
    /// `SceneEntry::note_report` first, for the part that is about the scene itself.
    pub(super) fn take_report(
        &mut self,
        sender: SceneRef,
        report: Report<AnyScene>,
        replies: &mut Replies,
    ) -> Answer {
        for request in report.requests {
            request.letter().inspect(|letter| self.deferred_drops.add_letter(sender, letter));
            if let Some(log) = &mut self.outputs.mail_log {
                log.add(self.frames, sender, &request, &self.timeline);
            }
            replies.requests.push(PendingRequest::new(sender, request));
        }
        self.past.note_assets(sender, &report.assets);
        replies.assets.extend(report.assets);
        if let Some(tied) = report.tied_sounds {
            self.outputs.add_job(Job::Sound(SoundRequest::Follow(tied)));
        }
        if let Some(notices) = report.notices {
            self.outputs.warn_of_missing_characters(sender.name, notices.missing_characters);
            // A scene that is not registered cannot be saved anyway.
            if let Ok(scene_type) = self.config.scene_types.get(sender.name) {
                notices
                    .unwired_components
                    .iter()
                    .for_each(|it| self.outputs.warn_of_unwired(scene_type, it));
            }
        }
        report.faults.into_iter().for_each(|fault| self.report_fault(sender, fault));
        report.answer
    }

    /// Starts loading those of the assets that the game has not asked for before.
    pub(super) fn load_assets(&mut self, keys: &[AssetKey]) {
        for key in keys.iter().filter(|key| self.timeline.state_mut().add_asset(key)) {
            self.outputs.add_job(Job::LoadAsset(key.clone()));
        }
    }

    /// Marks the scene as stalled. A stalled `Restore` cannot finish later, so it returns a failure.
    fn mark_stalled(&mut self, index: usize, message: InFlight) -> Answer {
        if message.kind == MessageKind::Restore {
            self.executor.abandon(&message);
            return Answer::Restored(Err("did not return from being restored.".into()));
        }
        // A background scene is expected to be slow, and a scene that is given up on gets a
        // different fault when it is removed.
        let is_late = !message.scene.is_background && !message.is_given_up();
        self.timeline.stack_mut().update(index, |scene| scene.begin_stall(message.ticket, is_late));
        if is_late {
            let fault = message.kind.late_fault(self.config.stalls.late.as_secs_f32());
            self.report_fault(message.scene, fault);
        }
        self.executor.tracker_mut().add_stalled(message);
        Answer::Done
    }
}

/// Faults.
impl Coordinator {
    /// Publishes the fault, unless this scene has reported it before.
    pub(super) fn report_fault(&mut self, sender: SceneRef, mut fault: Fault) {
        let stack = self.timeline.stack_mut();
        let index = stack.index_of(sender.id);
        if index.is_none_or(|index| stack.update(index, |scene| scene.note_fault(&fault))) {
            fault.scene = sender.name.into();
            self.publish_fault(fault);
        }
    }

    /// Passes the fault to the session, the log and every scene that listens.
    pub(super) fn publish_fault(&mut self, fault: Fault) {
        let fault = self.outputs.add_fault(fault);
        self.timeline.announce(fault);
    }

    pub(super) fn report_misuse(&mut self, sender: SceneRef, message: String, site: CallSite) {
        self.report_fault(sender, fault::new(FaultKind::Misuse, message, Some(site)));
    }

    pub(super) fn report_over_limit(&mut self, sender: SceneRef, limit: Limit) {
        if self.outputs.is_first_over_limit(sender.id, limit) {
            self.report_fault(sender, self.config.settings.limits.fault(limit));
        }
    }

    /// Drops a value of one of the game's own types. A panic in its `Drop` becomes a fault of
    /// `owner`.
    pub(super) fn drop_value<T>(&mut self, owner: SceneRef, what: &'static str, value: T) {
        if let Err(fault) = catch_panic(what, || drop(value)) {
            self.report_fault(owner, *fault);
        }
    }

    pub(super) fn run_deferred_drops(&mut self) {
        for (owner, value) in self.deferred_drops.take_unused() {
            self.drop_value(owner, "dropping a letter or a shared value", value);
        }
    }

    /// Drops requests that will never be applied. A request to the store still ends in
    /// `SaveFailed`, whose message names `limit` or, if that is None, says that the scene has
    /// failed to start.
    pub(super) fn discard(
        &mut self,
        requests: impl IntoIterator<Item = PendingRequest>,
        limit: Option<Limit>,
    ) {
        for PendingRequest { sender, request, .. } in requests {
            match &request {
                Request::Store(request, _) => {
                    let why = limit.map(|limit| self.config.settings.limits.fault(limit).message);
                    let why = why.as_deref().unwrap_or("its scene has failed to start.");
                    self.timeline.announce(request.refused(why));
                }
                Request::StoreRefused(failure) => self.timeline.announce(*failure.clone()),
                _ => {}
            }
            self.drop_value(sender, "dropping a request", request);
        }
    }
}

/// Whether the rest of the game would go on just the same without this report. A frame is played
/// again without the scenes that are not rewound, so only then can it be.
fn has_no_effect(scene: &SceneEntry, kind: MessageKind, report: &Report<AnyScene>) -> bool {
    matches!(kind, MessageKind::Tick | MessageKind::Redraw | MessageKind::Capture)
        && (report.requests.is_empty() && report.faults.is_empty() && report.assets.is_empty())
        && report.picture.as_ref().is_none_or(|picture| scene.routes_input_as(picture))
}
