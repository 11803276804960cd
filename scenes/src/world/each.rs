//! The loop that game logic runs in.

use greenroom_protocol::Data;
use hecs::{Entity, Query};

use super::{
    Bundle, World, bundle,
    lives::Lives,
    rates::RatesView,
    store::{Deferred, Store},
};
use crate::outbox::Outbox;

impl World {
    /// Visits each entity that matches the query, skipping destroyed, paused and newborn ones.
    ///
    /// `for (row, (transform, ball)) in cx.world.each::<(&mut Transform, &Ball)>() { .. }`
    #[inline]
    pub fn each<Q: Query>(&mut self) -> impl Iterator<Item = (Row<'_>, Q::Item<'_>)> {
        self.store_mut();
        let lent = self.lent.get_mut().insert(self.store.take().unwrap_or_default());
        let Store { ecs, lives, rates, deferred, .. } = &mut **lent;
        let (lives, rates, deferred, outbox) = (&*lives, rates.view(), &*deferred, &self.outbox);
        let is_active = lives.active_test();
        ecs.query_mut::<(Entity, Q)>()
            .into_iter()
            .filter(move |(entity, _)| is_active(*entity))
            .map(move |(entity, item)| (Row { entity, lives, rates, deferred, outbox }, item))
    }

    /// The entities with this component that [`World::each`] would visit, as a list of their own,
    /// so that a loop's body can use the whole `Cx`.
    pub fn ids<T: Data>(&self) -> Vec<Entity> {
        let seats = if self.may_contain::<T>() { self.row_hints::<T>() } else { Vec::new() };
        seats.into_iter().map(|seat| seat.entity).collect()
    }
}

/// One entity's turn in [`World::each`].
pub struct Row<'w> {
    entity: Entity,
    lives: &'w Lives,
    rates: RatesView<'w>,
    deferred: &'w Deferred,
    outbox: &'w Outbox,
}

impl Row<'_> {
    /// The entity.
    #[inline]
    pub fn id(&self) -> Entity {
        self.entity
    }

    /// Seconds for this entity, with its own time scale and exceptions.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.rates.of(self.entity)
    }

    /// Destroys the entity and its descendants.
    pub fn destroy(&self) {
        self.lives.kill(self.entity);
    }

    /// Spawns an entity. The id is good at once; the components arrive when the loop ends.
    #[track_caller]
    pub fn spawn<B: Bundle>(&self, components: B) -> Entity {
        if !bundle::check::<B>(self.outbox) {
            return Entity::DANGLING;
        }
        let mut deferred = self.deferred.borrow_mut();
        let entity = self.lives.foresee(deferred.len());
        deferred.push(Box::new(|store| {
            store.spawn(components);
        }));
        entity
    }
}
