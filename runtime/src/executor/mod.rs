//! The running scenes, and how a message reaches one and its report comes back.
//!
//! By default each scene is a tokio task. With no workers, scenes run inline on the caller's thread.
//! Both give the same results, since the coordinator applies reports in stack order.

mod actor;
mod in_flight;
mod inline;
mod reply_tracker;
mod signal;
mod stopped;
mod tasks;
#[cfg(test)]
mod tests;
mod watchdog;
mod worker_slot;
mod workers;

use greenroom_protocol::{Answer, Envelope, Message, Report};
use greenroom_scenes::SceneInstance;

pub(crate) use self::{
    actor::{ActorId, describe_fatal_panic, drop_quietly},
    in_flight::{InFlight, MessageKind, SceneRef, StallReason},
    reply_tracker::ReplyTracker,
    signal::Ticket,
    worker_slot::is_worker_thread,
    workers::Workers,
};
use self::{
    inline::InlineActors,
    signal::{Signal, Signals},
    stopped::StoppedScenes,
    tasks::TaskActors,
};
use crate::{config::Config, format::FrameInput, platform::Spawner};

pub(crate) struct Executor {
    actors: Actors,
    signals: Signals,
    tracker: ReplyTracker,
    stopped: StoppedScenes,
}

enum Actors {
    Tasks(TaskActors),
    Inline(InlineActors),
}

impl Executor {
    /// With no `workers`, scenes run inline. In `real_time`, frames go on without late and
    /// background scenes.
    pub(crate) fn new(config: &Config, workers: Option<Spawner>, real_time: bool) -> Self {
        let spare_workers = config.workers.is_none().then_some(Workers::SPARE);
        Self {
            actors: match workers {
                Some(workers) => Actors::Tasks(TaskActors::new(workers)),
                None => Actors::Inline(InlineActors::default()),
            },
            signals: Signals::new(),
            tracker: ReplyTracker::new(real_time, config.stalls.remove, spare_workers),
            stopped: StoppedScenes::default(),
        }
    }

    /// Makes an empty executor on the same threads, which waits for every scene.
    pub(crate) fn sibling(&self, config: &Config) -> Self {
        let workers = match &self.actors {
            Actors::Tasks(actors) => Some(actors.workers().clone()),
            Actors::Inline(_) => None,
        };
        Self::new(config, workers, false)
    }

    pub(crate) fn tracker(&self) -> &ReplyTracker {
        &self.tracker
    }

    pub(crate) fn tracker_mut(&mut self) -> &mut ReplyTracker {
        &mut self.tracker
    }

    pub(crate) fn stopped(&self) -> &StoppedScenes {
        &self.stopped
    }

    /// Starts a scene's actor. Its first message must be `Enter` or `Restore`.
    pub(crate) fn spawn(&mut self, scene: SceneRef, instance: SceneInstance) -> ActorId {
        let identity = self.signals.identity(scene.id, scene.name);
        match &mut self.actors {
            Actors::Tasks(actors) => actors.spawn(identity, instance),
            Actors::Inline(actors) => actors.spawn(identity, instance),
        }
    }

    /// Ends an actor, and remembers that its scene has stopped, for requests that still name it.
    pub(crate) fn stop(&mut self, actor: ActorId, scene: SceneRef) {
        self.stopped.add(scene, self.tracker.next_ticket());
        self.discard(actor);
    }

    /// Ends an actor once it has handled any message that it has, without remembering its scene.
    pub(crate) fn discard(&mut self, actor: ActorId) {
        match &mut self.actors {
            Actors::Tasks(actors) => actors.remove(actor),
            Actors::Inline(actors) => actors.remove(actor),
        }
    }

    /// Forgets the stopped scenes that every scene, even a stalled one, has been told of.
    pub(crate) fn forget_stopped(&mut self) {
        self.stopped.forget_up_to(self.tracker.stalled().first().map(|oldest| oldest.ticket));
    }

    /// Sends a message. Its report comes with the next [`Executor::wait`].
    pub(crate) fn send(
        &mut self,
        actor: ActorId,
        scene: SceneRef,
        facts_version: u64,
        envelope: Envelope,
    ) {
        let is_replaying = self.tracker.is_replaying();
        let sent = self.tracker.add_message(scene, MessageKind::of(&envelope.message));
        sent.facts_version = facts_version;
        if let Message::Tick(tick) = &envelope.message {
            sent.mail.clone_from(&tick.mail);
        }
        match &mut self.actors {
            Actors::Tasks(actors) => actors.send(actor, sent.ticket, sent.placement, envelope),
            // This message stalled in the recording, and running it here might never return.
            Actors::Inline(actors) if is_replaying && sent.stall.is_some() => {
                actors.postpone(actor, sent.ticket, envelope);
            }
            Actors::Inline(actors) => actors.run(actor, sent.ticket, envelope),
        }
    }

    /// Waits until each message sent since the last wait has its report or has stalled. Returns
    /// them in the order that they were sent.
    pub(crate) async fn wait(&mut self) -> Vec<InFlight> {
        while self.tracker.is_waiting() {
            self.tracker.receive(self.signals.next().await);
        }
        self.tracker.end_wait()
    }

    /// Runs code of a scene that needs no actor, such as a shared update. It may stall like a message.
    pub(crate) async fn run(
        &mut self,
        scene: SceneRef,
        kind: MessageKind,
        code: impl FnOnce() -> Answer + Send + 'static,
    ) -> InFlight {
        let sent = self.tracker.add_message(SceneRef { is_background: false, ..scene }, kind);
        let identity = self.signals.identity(scene.id, scene.name);
        let report = || Report { answer: code(), ..Report::default() };
        match &self.actors {
            _ if sent.stall.is_some() => {}
            Actors::Tasks(actors) => actors.run(identity, sent.ticket, sent.placement, report),
            Actors::Inline(_) => identity.send(Signal::Reply(sent.ticket, report())),
        }
        self.wait().await.pop().expect("one message was sent")
    }

    /// Adds to a frame's input which stalled scenes have replied, and which are to be given up on.
    pub(crate) fn describe_stalled(&mut self, input: &mut FrameInput) {
        // Input is made only once a replay has ended, and then nothing else would run these.
        if let Actors::Inline(actors) = &mut self.actors {
            actors.run_all_postponed();
        }
        while self.tracker.has_stalled()
            && let Some(signal) = self.signals.try_next()
        {
            self.tracker.receive(signal);
        }
        self.tracker.describe_stalled(input);
    }

    /// Waits until each matching stalled message has its report, or is overdue.
    pub(crate) async fn await_stalled(&mut self, is_wanted: impl Fn(&InFlight) -> bool) {
        while let Some(ticket) = self.tracker.first_awaited(&is_wanted) {
            if let Actors::Inline(actors) = &mut self.actors {
                actors.run_postponed(ticket);
            }
            self.tracker.receive(self.signals.next().await);
        }
    }

    /// Waits as `await_stalled` does, and then takes those messages out of the stalled list. Those
    /// that were given up on have no report.
    pub(crate) async fn collect_stalled(
        &mut self,
        is_wanted: impl Fn(&InFlight) -> bool,
    ) -> Vec<InFlight> {
        self.await_stalled(&is_wanted).await;
        self.tracker.take_resolved(is_wanted)
    }

    /// Stops waiting for this message's report for good.
    pub(crate) fn abandon(&mut self, message: &InFlight) {
        self.tracker.abandon(message);
        if let Actors::Inline(actors) = &mut self.actors {
            actors.cancel_postponed(message.ticket);
        }
    }
}
