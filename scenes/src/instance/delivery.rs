//! Delivers what a callback left behind: spawned entities, new timers, events and destroyed
//! entities.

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
    /// Delivers what a callback has left, and what its handlers add, until nothing is left.
    #[inline]
    pub(super) fn deliver_pending(&mut self) {
        if self.cx.has_pending_work() {
            self.deliver_all_batches();
        }
    }

    fn deliver_all_batches(&mut self) {
        // The first batch comes from the callback itself. Only what handlers add to it counts
        // against the limit on events.
        self.deliver_batch();
        let (mut batches, mut events_left) = (1, self.cx.outbox.limit_of(Limit::Events));
        while self.cx.has_pending_work() {
            if events_left == 0 {
                return self.abort_delivery(Limit::Events);
            }
            if batches >= self.cx.outbox.limit_of(Limit::EventChain) {
                return self.abort_delivery(Limit::EventChain);
            }
            events_left -= self.deliver_batch().min(events_left);
            batches += 1;
        }
    }

    /// Delivers what is waiting now, and returns how many items that was. It drops the remaining
    /// events once their handlers have filled the queue again.
    fn deliver_batch(&mut self) -> usize {
        self.run_entity_checks();
        let additions = self.cx.world.take_additions();
        let starting = self.cx.timers.table.take_starting();
        let events = std::mem::take(&mut self.cx.events.queue);
        let dying = self.cx.world.take_dying();
        let count = additions.len() + starting.len() + events.len() + dying.len();

        if !self.wiring.behaviours.is_empty() || self.has_listener::<Added>() {
            additions.into_iter().for_each(|addition| self.notify_added(addition));
        }
        starting.into_iter().for_each(|id| self.panicked |= !timers::start(self.cx, id));
        for (entity, event) in events {
            if self.cx.outbox.has_room(Limit::Events, self.cx.events.queue.len()) {
                self.deliver(entity, event.value());
            }
        }
        self.cx.world.set_dying_readable(true);
        for &entity in &dying {
            self.run_destroyed_hooks(entity);
            self.deliver_even_if_dying(Some(entity), &Destroyed, true);
        }
        if !dying.is_empty() {
            self.cx.audio.tied.note_positions(&self.cx.world);
        }
        self.cx.world.set_dying_readable(false);
        dying.into_iter().for_each(|entity| self.despawn(entity));
        count
    }

    /// Ends a chain of events that has exceeded a limit. Whatever is waiting is dropped, and
    /// destroyed entities are despawned without their hooks.
    fn abort_delivery(&mut self, limit: Limit) {
        self.cx.outbox.exceeded(limit);
        self.run_entity_checks();
        self.cx.world.take_additions();
        self.cx.timers.table.take_starting().into_iter().for_each(|id| self.cx.timers.cancel(id));
        self.cx.world.take_dying().into_iter().for_each(|entity| self.despawn(entity));
        self.cx.events.queue.clear();
    }

    /// Reports each dead entity that the game gave to a part such as the camera, and undoes that
    /// call.
    fn run_entity_checks(&mut self) {
        for check in self.cx.outbox.take_entity_checks() {
            if !self.cx.world.exists(check.entity) {
                self.cx.all_cameras().for_each(|camera| camera.undo_follow(check.entity));
                self.remove_entity(check.entity);
                self.cx.outbox.dead_entity(check);
            }
        }
    }

    fn notify_added(&mut self, addition: Addition) {
        let (entity, only) = match addition {
            Addition::Entity(entity) => (entity, None),
            Addition::Component(entity, kind) => (entity, Some(kind)),
        };
        let wiring = self.wiring;
        // The behaviours are listed before any hook runs. One that a hook inserts is an addition of
        // its own, and must not get `added` twice.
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

    fn despawn(&mut self, entity: Entity) {
        self.remove_entity(entity);
        self.call("dropping a component", |_, cx| cx.world.despawn(entity));
    }

    /// Removes what the parts of the scene hold for a dead entity, such as its timers and
    /// listeners.
    fn remove_entity(&mut self, entity: Entity) {
        let cx = &mut *self.cx;
        cx.time.forget(entity);
        cx.timers.table.remove_entity(entity);
        cx.events.remove_entity(entity);
        cx.all_cameras().for_each(|camera| camera.remove_entity(entity));
        self.hovered.take_if(|hovered| *hovered == entity);
        for other in cx.physics.remove_entity(entity) {
            cx.events.emit_on(other, Separated { other: entity });
        }
    }

    /// Gives an event to the wired listeners, then to those from `cx.events`, oldest first.
    pub(super) fn deliver(&mut self, target: Option<Entity>, event: &dyn Any) {
        self.deliver_even_if_dying(target, event, false);
    }

    fn deliver_even_if_dying(&mut self, target: Option<Entity>, event: &dyn Any, dying: bool) {
        let (wiring, kind) = (self.wiring, event.type_id());
        let closure_listeners =
            self.cx.events.has_listener(kind).then(|| self.cx.events.listeners_on(target, kind));
        let is_deliverable =
            |dispatcher: &Self| dying || target.is_none_or(|it| dispatcher.cx.world.is_alive(it));
        for listener in wiring.listeners(kind) {
            match (listener.scope, target) {
                (Scope::Scene, None) => self.call_listener(listener, Entity::DANGLING, event),
                (Scope::SceneForEach(all), None) => {
                    all(&self.cx.world)
                        .into_iter()
                        .for_each(|it| self.call_listener(listener, it, event));
                }
                (Scope::Entity(passes), Some(it))
                    if is_deliverable(self) && passes(&self.cx.world, it) =>
                {
                    self.call_listener(listener, it, event);
                }
                _ => {}
            }
        }
        for id in closure_listeners.into_iter().flatten() {
            if let Some(mut closure) =
                is_deliverable(self).then(|| self.cx.events.take_closure(id)).flatten()
            {
                self.call("a listener", |_, cx| closure.run(|it| it(cx, event)));
                self.cx.events.put_back_closure(id, closure);
            }
        }
    }

    fn call_listener(&mut self, listener: &Listener, entity: Entity, event: &dyn Any) {
        self.call("a listener", |owners, cx| {
            (listener.handler)(owners.value(listener.owner), cx, entity, event);
        });
    }

    /// Whether anything listens for this type of event, on any entity.
    pub(super) fn has_listener<E: Any>(&self) -> bool {
        let kind = TypeId::of::<E>();
        !self.wiring.listeners(kind).is_empty() || self.cx.events.has_listener(kind)
    }

    /// Whether anything listens for this type of event on this entity.
    pub(super) fn has_listener_on<E: Any>(&self, entity: Entity) -> bool {
        let (kind, cx) = (TypeId::of::<E>(), &*self.cx);
        let passes =
            |it: &Listener| matches!(it.scope, Scope::Entity(passes) if passes(&cx.world, entity));
        self.wiring.listeners(kind).iter().any(passes)
            || !cx.events.listeners_on(Some(entity), kind).is_empty()
    }
}
