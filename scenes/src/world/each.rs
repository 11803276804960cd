//! The loop that game logic runs in.

use greenroom_protocol::Data;
use hecs::{Entity, Query};

use super::{
    Bundle, Rates, World, bundle,
    lives::Lives,
    store::{Deferred, Store},
};
use crate::outbox::Outbox;

impl World {
    /// Visits each entity that matches the query, skipping destroyed, paused and newborn ones.
    ///
    /// `for (row, (transform, ball)) in cx.world.each::<(&mut Transform, &Ball)>() { .. }`
    #[inline]
    pub fn each<Q: Query>(&mut self) -> impl Iterator<Item = (Row<'_>, Q::Item<'_>)> {
        self.store();
        let lent = self.lent.get_mut().insert(self.store.take().unwrap_or_default());
        let Store { ecs, lives, rates, deferred, .. } = &mut **lent;
        let (lives, rates, deferred, outbox) = (&*lives, &*rates, &*deferred, &self.outbox);
        ecs.query_mut::<(Entity, Q)>()
            .into_iter()
            .filter(|(entity, _)| lives.is_active(*entity))
            .map(move |(entity, item)| (Row { entity, lives, rates, deferred, outbox }, item))
    }

    /// The entities with this component that [`World::each`] would visit, as a list of their own,
    /// so that a loop's body can use the whole `Cx`.
    pub fn ids<T: Data>(&self) -> Vec<Entity> {
        let lives = &self.store().lives;
        self.iter::<&T>().map(|(entity, _)| entity).filter(|&id| lives.is_active(id)).collect()
    }
}

/// One entity's turn in [`World::each`].
pub struct Row<'w> {
    entity: Entity,
    lives: &'w Lives,
    rates: &'w Rates,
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
