//! A scene as a tokio task with a mailbox.

mod desk;
mod signal;
mod watchdog;
mod workers;

use std::{sync::Arc, time::Instant};

use greenroom_protocol::{Answer, Envelope, Message, Report, SceneId};
use greenroom_scenes::{Stage, api::AnyScene, contain};
pub(crate) use signal::{Reply, Signal, Signals, Ticket};
pub(crate) use watchdog::StallLimits;
pub(crate) use workers::{Pool, Workers};

use self::signal::Badge;

/// Where a message is handled.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Thread {
    Worker,
    /// One of tokio's blocking threads, so that no worker is used up however long it takes.
    Apart,
}

/// The way to one scene's task, which ends when this is dropped.
pub(crate) struct Actor {
    mailbox: flume::Sender<(Ticket, Thread, Envelope)>,
}

impl Actor {
    pub(crate) fn spawn(id: SceneId, name: &'static str, stage: Stage, signals: &Signals) -> Self {
        let (mailbox, letters) = flume::unbounded::<(Ticket, Thread, Envelope)>();
        let (badge, mut stage) = (signals.badge(id, name), Some(Box::new(stage)));
        tokio::spawn(async move {
            while let Ok((ticket, thread, envelope)) = letters.recv_async().await {
                let Some(present) = stage else { return };
                stage = match thread {
                    Thread::Worker => serve(present, &badge, ticket, thread, envelope),
                    Thread::Apart => {
                        let badge = badge.clone();
                        let serving = move || serve(present, &badge, ticket, thread, envelope);
                        tokio::task::spawn_blocking(serving).await.ok().flatten()
                    }
                };
            }
            // It was removed without hooks, and nobody is left to hear of a panic or a stall.
            if let Some(stage) = stage {
                tokio::task::spawn_blocking(|| contain("dropping the scene", || drop(stage)));
            }
        });
        Self { mailbox }
    }

    pub(crate) fn send(&self, ticket: Ticket, thread: Thread, envelope: Envelope) {
        // It fails only once the runtime is shutting down, when no reply is wanted.
        self.mailbox.send((ticket, thread, envelope)).ok();
    }
}

/// Runs a scene's code that needs no scene, under the watchdog. Its result is the reply's answer.
pub(crate) fn run_for(
    (id, name): (SceneId, &'static str),
    (ticket, thread): (Ticket, Thread),
    signals: &Signals,
    code: impl FnOnce() -> Answer + Send + 'static,
) {
    let badge = signals.badge(id, name);
    let run =
        move || attend(&badge, ticket, thread, || Report { answer: code(), ..Report::default() });
    match thread {
        Thread::Worker => drop(tokio::spawn(async { run() })),
        Thread::Apart => drop(tokio::task::spawn_blocking(run)),
    }
}

/// Replies to one message, and gives the stage back unless that was its last.
#[expect(clippy::disallowed_methods, reason = "the time is shown, and never reaches a scene")]
fn serve(
    stage: Box<Stage>,
    badge: &Arc<Badge>,
    ticket: Ticket,
    thread: Thread,
    envelope: Envelope,
) -> Option<Box<Stage>> {
    let exits = matches!(envelope.message, Message::Exit(_));
    let starts = matches!(envelope.message, Message::Enter | Message::Restart);
    let (mut stage, mut kept) = (stage, None);
    attend(badge, ticket, thread, || {
        let began = envelope.facts.debug_overlay.then(Instant::now);
        let mut report = span_of(&envelope.message, badge).in_scope(|| stage.handle(envelope));
        report.took = began.map(|began| began.elapsed()).unwrap_or_default();
        if exits || starts && matches!(report.answer, Answer::Failed) {
            // Before the reply, so that nothing of a stopped scene outlives its frame.
            let dropped = contain("dropping the scene", || drop(stage));
            report.faults.extend(dropped.err().map(|fault| *fault));
        } else {
            kept = Some(stage);
        }
        report
    });
    kept
}

fn attend(
    badge: &Arc<Badge>,
    ticket: Ticket,
    thread: Thread,
    code: impl FnOnce() -> Report<AnyScene>,
) {
    let report = desk::occupy(badge, ticket, thread, code);
    badge.signal(Signal::Reply(Reply { ticket, report }));
}

fn span_of(message: &Message, Badge { id, name, .. }: &Badge) -> tracing::Span {
    macro_rules! span {
        ($what:literal) => {
            tracing::info_span!(parent: None, $what, scene = name, %id)
        };
    }
    match message {
        Message::Enter => span!("enter"),
        Message::Restore(_) => span!("restore"),
        Message::Tick(_) => span!("tick"),
        Message::Pause => span!("pause"),
        Message::Resume => span!("resume"),
        Message::Redraw => span!("redraw"),
        Message::Capture { .. } => span!("capture"),
        Message::SetTimeScale(_) | Message::Visit(_) => span!("visit"),
        Message::Restart => span!("restart"),
        Message::Exit(_) => span!("exit"),
    }
}
