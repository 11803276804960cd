//! The one channel on which the executor hears from its actors and from the watchdog.

use std::sync::Arc;

use greenroom_protocol::{Report, SceneId};
use greenroom_scenes::api::AnyScene;

/// The sequence number of one message, by which replies are put back in order.
pub(crate) type Ticket = usize;

#[allow(clippy::large_enum_variant, reason = "nearly all are replies")]
pub(super) enum Signal {
    Reply(Ticket, Report<AnyScene>),
    /// The scene has spent longer on this message than a frame should wait.
    Late(Ticket),
    /// The scene has spent so long on this message that it is to be removed.
    Overdue(Ticket),
}

impl Signal {
    pub(super) fn ticket(&self) -> Ticket {
        let (Self::Reply(ticket, _) | Self::Late(ticket) | Self::Overdue(ticket)) = self;
        *ticket
    }
}

pub(super) struct Signals {
    sender: flume::Sender<Signal>,
    receiver: flume::Receiver<Signal>,
}

/// Which scene an actor runs, and where its signals go.
pub(super) struct ActorIdentity {
    pub(super) id: SceneId,
    pub(super) name: &'static str,
    signals: flume::Sender<Signal>,
}

impl Signals {
    pub(super) fn new() -> Self {
        // The channel needs no bound, since an actor never has two messages outstanding.
        let (sender, receiver) = flume::unbounded();
        Self { sender, receiver }
    }

    /// Never cancel this: flume may lose the signal.
    pub(super) async fn next(&self) -> Signal {
        self.receiver.recv_async().await.expect("the sender lives beside the receiver")
    }

    pub(super) fn try_next(&self) -> Option<Signal> {
        self.receiver.try_recv().ok()
    }

    pub(super) fn identity(&self, id: SceneId, name: &'static str) -> Arc<ActorIdentity> {
        Arc::new(ActorIdentity { id, name, signals: self.sender.clone() })
    }
}

impl ActorIdentity {
    pub(super) fn send(&self, signal: Signal) {
        // Sending fails only once the game has been dropped.
        self.signals.send(signal).ok();
    }
}
