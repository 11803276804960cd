//! Running each scene as a tokio task with a mailbox.

use std::sync::Arc;

use greenroom_protocol::{Envelope, Report};
use greenroom_scenes::{SceneInstance, api::AnyScene};
use slab::Slab;

use super::{
    actor::{ActorId, drop_quietly, handle_message},
    in_flight::Placement,
    signal::{ActorIdentity, Signal, Ticket},
    worker_slot::while_watched,
};
use crate::platform::Spawner;

type Delivery = (Ticket, Placement, Envelope);

pub(super) struct TaskActors {
    workers: Spawner,
    /// A task ends when its mailbox is dropped.
    mailboxes: Slab<flume::Sender<Delivery>>,
}

impl TaskActors {
    pub(super) fn new(workers: Spawner) -> Self {
        Self { workers, mailboxes: Slab::new() }
    }

    pub(super) fn workers(&self) -> &Spawner {
        &self.workers
    }

    pub(super) fn spawn(
        &mut self,
        identity: Arc<ActorIdentity>,
        instance: SceneInstance,
    ) -> ActorId {
        let (mailbox, deliveries) = flume::unbounded();
        self.workers.spawn(serve(Box::new(instance), identity, deliveries, self.workers.clone()));
        ActorId(self.mailboxes.insert(mailbox))
    }

    pub(super) fn remove(&mut self, actor: ActorId) {
        self.mailboxes.remove(actor.0);
    }

    pub(super) fn send(
        &self,
        to: ActorId,
        ticket: Ticket,
        placement: Placement,
        envelope: Envelope,
    ) {
        // Sending fails only once the runtime is shutting down, when no reply is wanted.
        self.mailboxes[to.0].send((ticket, placement, envelope)).ok();
    }

    /// Runs `code` under the watchdog, and sends its report as the reply to `ticket`.
    pub(super) fn run(
        &self,
        identity: Arc<ActorIdentity>,
        ticket: Ticket,
        placement: Placement,
        code: impl FnOnce() -> Report<AnyScene> + Send + 'static,
    ) {
        let run = move || {
            let report = while_watched(&identity, ticket, placement, code);
            identity.send(Signal::Reply(ticket, report));
        };
        match placement {
            Placement::Worker => drop(self.workers.spawn(async { run() })),
            Placement::BlockingThread => drop(self.workers.spawn_blocking(run)),
        }
    }
}

async fn serve(
    mut instance: Box<SceneInstance>,
    identity: Arc<ActorIdentity>,
    deliveries: flume::Receiver<Delivery>,
    workers: Spawner,
) {
    while let Ok(delivery) = deliveries.recv_async().await {
        let kept = match delivery.1 {
            Placement::Worker => reply(instance, &identity, delivery),
            Placement::BlockingThread => {
                let identity = identity.clone();
                let replying = move || reply(instance, &identity, delivery);
                workers.spawn_blocking(replying).await.ok().flatten()
            }
        };
        let Some(kept) = kept else { return };
        instance = kept;
    }
    // The watchdog does not see this `Drop`, so it runs on a blocking thread, where it cannot hold
    // a worker.
    workers.spawn_blocking(|| drop_quietly(instance));
}

fn reply(
    instance: Box<SceneInstance>,
    identity: &Arc<ActorIdentity>,
    (ticket, placement, envelope): Delivery,
) -> Option<Box<SceneInstance>> {
    let handle = || handle_message(instance, identity, envelope);
    let (report, kept) = while_watched(identity, ticket, placement, handle);
    identity.send(Signal::Reply(ticket, report));
    kept
}
