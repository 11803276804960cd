//! The one channel on which a coordinator hears from its actors and from the watchdog.

use std::sync::Arc;

use greenroom_protocol::{Report, SceneId};
use greenroom_scenes::api::AnyScene;

/// The number of one message. They rise, so replies can be put back in order.
pub(crate) type Ticket = usize;

#[expect(clippy::large_enum_variant, reason = "nearly all are replies")]
pub(crate) enum Signal {
    Reply(Reply),
    /// The scene has been at this message for longer than a frame should wait.
    Late(Ticket),
    /// It has had all its time.
    Overdue(Ticket),
}

/// An actor's answer to one message.
pub(crate) struct Reply {
    pub(crate) ticket: Ticket,
    pub(crate) report: Report<AnyScene>,
}

pub(crate) struct Signals {
    sender: flume::Sender<Signal>,
    receiver: flume::Receiver<Signal>,
}

/// Who an actor is, and the way to its coordinator.
pub(super) struct Badge {
    pub(super) id: SceneId,
    pub(super) name: &'static str,
    signals: flume::Sender<Signal>,
}

impl Signals {
    pub(crate) fn new() -> Self {
        // Bounded all the same: an actor never has two messages outstanding.
        let (sender, receiver) = flume::unbounded();
        Self { sender, receiver }
    }

    /// Never cancel this: flume may lose the signal.
    pub(crate) async fn next(&self) -> Signal {
        self.receiver.recv_async().await.expect("the sender lives beside the receiver")
    }

    pub(crate) fn try_next(&self) -> Option<Signal> {
        self.receiver.try_recv().ok()
    }

    pub(super) fn badge(&self, id: SceneId, name: &'static str) -> Arc<Badge> {
        Arc::new(Badge { id, name, signals: self.sender.clone() })
    }
}

impl Badge {
    pub(super) fn signal(&self, signal: Signal) {
        // A coordinator that is gone wants none.
        self.signals.send(signal).ok();
    }
}
