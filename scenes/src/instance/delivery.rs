//! Delivering what a callback left behind: births, events and deaths.

use std::any::{Any, TypeId};

use greenroom_protocol::Limit;
use hecs::Entity;
use smallvec::SmallVec;

use super::dispatcher::Dispatcher;
use crate::{
    cx::{Added, Destroyed, timers},
    physics::Separated,
    scene::{Listener, Scope},
    world::Addition,
};

impl Dispatcher<'_> {
    /// Runs after every callback, until nothing is left to deliver.
    #[inline]
    pub(super) fn settle(&mut self) {
        if self.cx.has_news() {
            self.settle_news();
        }
    }

    fn settle_news(&mut self) {
        // What the callback itself has left does not count against its handlers.
        self.deliver_wave();
        let (mut waves, mut allowance) = (1, self.cx.outbox.limit_of(Limit::Events));
        while self.cx.has_news() {
            if allowance == 0 {
                return self.break_chain(Limit::Events);
            }
            if waves >= self.cx.outbox.limit_of(Limit::EventChain) {
                return self.break_chain(Limit::EventChain);
            }
            allowance -= self.deliver_wave().min(allowance);
            waves += 1;
        }
    }

    /// Delivers what is waiting now, and returns how much that was. It gives up on the events once
    /// their handlers have filled the queue again.
    fn deliver_wave(&mut self) -> usize {
        self.check_claims();
        let arrivals = self.cx.world.take_additions();
        let starting = self.cx.timers.table.take_starting();
        let events = std::mem::take(&mut self.cx.events.queue);
        let dying = self.cx.world.take_dying();
        let count = arrivals.len() + starting.len() + events.len() + dying.len();

        if !self.wiring.behaviours.is_empty() || self.hears::<Added>() {
            arrivals.into_iter().for_each(|arrival| self.announce(arrival));
        }
        starting.into_iter().for_each(|id| self.panicked |= !timers::start(self.cx, id));
        for (entity, event) in events {
            if self.cx.outbox.has_room(Limit::Events, self.cx.events.queue.len()) {
                self.deliver(entity, event.value());
            }
        }
        self.cx.world.set_dying_readable(true);
        for &entity in &dying {
            self.run_cleanups(entity);
            self.deliver_even_if_dying(Some(entity), &Destroyed, true);
        }
        self.cx.world.set_dying_readable(false);
        dying.into_iter().for_each(|entity| self.bury(entity));
        count
    }

    fn break_chain(&mut self, limit: Limit) {
        self.cx.outbox.exceeded(limit);
        self.check_claims();
        self.cx.world.take_additions();
        self.cx.timers.table.take_starting().into_iter().for_each(|id| self.cx.timers.cancel(id));
        self.cx.world.take_dying().into_iter().for_each(|entity| self.bury(entity));
        self.cx.events.queue.clear();
    }

    fn check_claims(&mut self) {
        for claim in self.cx.outbox.take_entity_checks() {
            if !self.cx.world.exists(claim.entity) {
                self.cx.camera.refuse(claim.entity);
                self.forget(claim.entity);
                self.cx.outbox.dead_entity(claim);
            }
        }
    }

    fn announce(&mut self, arrival: Addition) {
        let (entity, only) = match arrival {
            Addition::Entity(entity) => (entity, None),
            Addition::Component(entity, kind) => (entity, Some(kind)),
        };
        let wiring = self.wiring;
        // Chosen first: a behaviour that one of these hooks inserts has an arrival of its own.
        let has = |kind| {
            only.is_none_or(|only| only == kind) && self.cx.world.has_component_type(entity, kind)
        };
        let behaviours: SmallVec<[_; 4]> =
            wiring.behaviours.iter().filter(|it| has(it.kind)).collect();
        for behaviour in behaviours {
            self.call("a behaviour's `added`", |_, cx| (behaviour.added)(cx, entity));
        }
        if only.is_none() {
            self.deliver(Some(entity), &Added);
        }
    }

    fn bury(&mut self, entity: Entity) {
        self.forget(entity);
        self.call("dropping a component", |_, cx| cx.world.despawn(entity));
    }

    /// Ends whatever any part holds for a dead entity.
    fn forget(&mut self, entity: Entity) {
        let cx = &mut *self.cx;
        cx.time.forget(entity);
        cx.timers.table.forget(entity);
        cx.events.forget(entity);
        cx.camera.forget(entity);
        self.hovered.take_if(|hovered| *hovered == entity);
        for other in cx.physics.remove_entity(entity) {
            cx.events.emit_on(other, Separated { other: entity });
        }
    }

    /// Gives an event to the wired listeners, then to those added in play, oldest first.
    pub(super) fn deliver(&mut self, target: Option<Entity>, event: &dyn Any) {
        self.deliver_even_if_dying(target, event, false);
    }

    fn deliver_even_if_dying(&mut self, target: Option<Entity>, event: &dyn Any, dying: bool) {
        let (wiring, kind) = (self.wiring, event.type_id());
        let in_play = self.cx.events.hears(kind).then(|| self.cx.events.listening_at(target, kind));
        let can_hear =
            |dispatcher: &Self| dying || target.is_none_or(|it| dispatcher.cx.world.is_alive(it));
        for listener in wiring.listeners(kind) {
            match (listener.scope, target) {
                (Scope::Scene, None) => self.tell(listener, Entity::DANGLING, event),
                (Scope::SceneForEach(all), None) => {
                    all(&self.cx.world).into_iter().for_each(|it| self.tell(listener, it, event));
                }
                (Scope::Entity(passes), Some(it))
                    if can_hear(self) && passes(&self.cx.world, it) =>
                {
                    self.tell(listener, it, event);
                }
                _ => {}
            }
        }
        for id in in_play.into_iter().flatten() {
            if let Some(mut closure) = can_hear(self).then(|| self.cx.events.lend(id)).flatten() {
                self.call("a listener", |_, cx| closure(cx, event));
                self.cx.events.give_back(id, closure);
            }
        }
    }

    fn tell(&mut self, listener: &Listener, entity: Entity, event: &dyn Any) {
        self.call("a listener", |owners, cx| {
            (listener.handler)(owners.value(listener.owner), cx, entity, event);
        });
    }

    /// Whether anything listens for this type of event, on any entity.
    pub(super) fn hears<E: Any>(&self) -> bool {
        let kind = TypeId::of::<E>();
        !self.wiring.listeners(kind).is_empty() || self.cx.events.hears(kind)
    }

    /// Whether anything listens for this type of event on this entity.
    pub(super) fn hears_on<E: Any>(&self, entity: Entity) -> bool {
        let (kind, cx) = (TypeId::of::<E>(), &*self.cx);
        let passes =
            |it: &Listener| matches!(it.scope, Scope::Entity(passes) if passes(&cx.world, entity));
        self.wiring.listeners(kind).iter().any(passes)
            || !cx.events.listening_at(Some(entity), kind).is_empty()
    }
}
