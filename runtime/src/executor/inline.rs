//! Scenes that run on the caller's thread, each message as it is sent.
//!
//! Nothing can interrupt one, so a scene that never returns holds the game for ever.

use std::{collections::BTreeMap, sync::Arc};

use greenroom_protocol::Envelope;
use greenroom_scenes::SceneInstance;
use slab::Slab;

use super::{
    actor::{ActorId, drop_quietly, handle_message},
    signal::{ActorIdentity, Signal, Ticket},
};

#[derive(Default)]
pub(super) struct InlineActors {
    actors: Slab<InlineActor>,
    /// Messages that stalled when a replay was recorded. Each runs once the replay says that it
    /// returned, so one that never did is never run.
    postponed: BTreeMap<Ticket, (ActorId, Envelope)>,
}

struct InlineActor {
    identity: Arc<ActorIdentity>,
    /// None once the scene has had its last message.
    instance: Option<Box<SceneInstance>>,
    has_postponed: bool,
    /// Whether the actor has been removed, and is kept only for its postponed message, as when its
    /// `exit` is late.
    is_removed: bool,
}

impl InlineActors {
    pub(super) fn spawn(
        &mut self,
        identity: Arc<ActorIdentity>,
        instance: SceneInstance,
    ) -> ActorId {
        let instance = Some(Box::new(instance));
        let actor = InlineActor { identity, instance, has_postponed: false, is_removed: false };
        ActorId(self.actors.insert(actor))
    }

    pub(super) fn remove(&mut self, actor: ActorId) {
        self.actors[actor.0].is_removed = true;
        self.drop_if_finished(actor);
    }

    pub(super) fn run(&mut self, actor: ActorId, ticket: Ticket, envelope: Envelope) {
        let InlineActor { identity, instance, .. } = &mut self.actors[actor.0];
        let running = instance.take().expect("a scene gets no message after its last");
        let report;
        (report, *instance) = handle_message(running, identity, envelope);
        identity.send(Signal::Reply(ticket, report));
    }

    pub(super) fn postpone(&mut self, actor: ActorId, ticket: Ticket, envelope: Envelope) {
        self.actors[actor.0].has_postponed = true;
        self.postponed.insert(ticket, (actor, envelope));
    }

    pub(super) fn run_postponed(&mut self, ticket: Ticket) {
        if let Some((actor, envelope)) = self.postponed.remove(&ticket) {
            self.run(actor, ticket, envelope);
            self.end_postponement(actor);
        }
    }

    pub(super) fn run_all_postponed(&mut self) {
        while let Some((&ticket, _)) = self.postponed.first_key_value() {
            self.run_postponed(ticket);
        }
    }

    pub(super) fn cancel_postponed(&mut self, ticket: Ticket) {
        if let Some((actor, envelope)) = self.postponed.remove(&ticket) {
            drop_quietly(envelope);
            self.end_postponement(actor);
        }
    }

    fn end_postponement(&mut self, actor: ActorId) {
        self.actors[actor.0].has_postponed = false;
        self.drop_if_finished(actor);
    }

    fn drop_if_finished(&mut self, actor: ActorId) {
        if self.actors[actor.0].is_removed && !self.actors[actor.0].has_postponed {
            drop_quietly(self.actors.remove(actor.0));
        }
    }
}

impl Drop for InlineActors {
    fn drop(&mut self) {
        self.actors.drain().for_each(drop_quietly);
    }
}
