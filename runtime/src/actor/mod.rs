//! A scene as a tokio task with a mailbox.

mod workers;

use std::time::{Duration, Instant};

use greenroom_protocol::{Answer, Envelope, Message, Report, SceneId};
use greenroom_scenes::{Stage, api::AnyScene, contain};
pub(crate) use workers::Workers;

/// An actor's answer to one message.
pub(crate) struct Reply {
    /// As given with the message, so that replies can be put back in order.
    pub(crate) place: usize,
    pub(crate) report: Report<AnyScene>,
    pub(crate) took: Duration,
}

/// The way to one scene's task, which ends when this is dropped.
pub(crate) struct Actor {
    mailbox: flume::Sender<(usize, Envelope)>,
}

/// Where the replies of all of a game's actors arrive.
pub(crate) struct Replies {
    sender: flume::Sender<Reply>,
    receiver: flume::Receiver<Reply>,
}

impl Replies {
    pub(crate) fn new() -> Self {
        // Bounded all the same: an actor never has two messages outstanding.
        let (sender, receiver) = flume::unbounded();
        Self { sender, receiver }
    }

    /// Never cancel this: flume may lose the reply.
    pub(crate) async fn next(&self) -> Reply {
        self.receiver.recv_async().await.expect("the sender lives beside the receiver")
    }
}

impl Actor {
    pub(crate) fn spawn(id: SceneId, name: &'static str, stage: Stage, replies: &Replies) -> Self {
        let (mailbox, letters) = flume::unbounded::<(usize, Envelope)>();
        let replies = replies.sender.clone();
        let mut stage = Box::new(stage);
        tokio::spawn(async move {
            while let Ok((place, envelope)) = letters.recv_async().await {
                let exits = matches!(envelope.message, Message::Exit(_));
                let enters = matches!(envelope.message, Message::Enter);
                let mut reply = handle(&mut stage, id, name, place, envelope);
                if exits || enters && matches!(reply.report.answer, Answer::Failed) {
                    // Before the reply, so that nothing of a stopped scene outlives its frame.
                    let dropped = contain("dropping the scene", || drop(stage));
                    reply.report.faults.extend(dropped.err().map(|fault| *fault));
                    replies.send(reply).ok();
                    return;
                }
                replies.send(reply).ok();
            }
        });
        Self { mailbox }
    }

    pub(crate) fn send(&self, place: usize, envelope: Envelope) {
        // It fails only once the runtime is shutting down, when no reply is wanted.
        self.mailbox.send((place, envelope)).ok();
    }
}

#[expect(clippy::disallowed_methods, reason = "the time is shown, and never reaches a scene")]
fn handle(stage: &mut Stage, id: SceneId, name: &str, place: usize, envelope: Envelope) -> Reply {
    macro_rules! span {
        ($what:literal) => {
            tracing::info_span!(parent: None, $what, scene = name, %id)
        };
    }
    let span = match envelope.message {
        Message::Enter => span!("enter"),
        Message::Restore(_) => span!("restore"),
        Message::Tick(_) => span!("tick"),
        Message::Pause => span!("pause"),
        Message::Resume => span!("resume"),
        Message::Redraw => span!("redraw"),
        Message::Capture { .. } => span!("capture"),
        Message::SetTimeScale(_) | Message::Visit(_) => span!("visit"),
        Message::Exit(_) => span!("exit"),
    };
    let began = Instant::now();
    let report = span.in_scope(|| stage.handle(envelope));
    Reply { place, report, took: began.elapsed() }
}
