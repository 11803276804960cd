//! Reading the world through a shared reference.
//!
//! hecs allows writes through `&hecs::World`, so it wraps every read in a guard. `World` never
//! writes that way: its writes all take `&mut self`. That is what the `unsafe` blocks rest on.

use greenroom_protocol::Data;
use hecs::{BatchedIter, Entity, Query, QueryIter, QueryShared};

use super::{World, entity_states::StatesView};

impl World {
    /// The entity's component, if it is alive and has one.
    #[inline]
    pub fn get<T: Data>(&self, entity: Entity) -> Option<&T> {
        self.store().states.is_readable(entity).then(|| self.view().get(entity))?
    }

    /// Whether the entity is alive and has this component.
    pub fn has<T: Data>(&self, entity: Entity) -> bool {
        self.get::<T>(entity).is_some()
    }

    /// Reads every live entity that matches the query, even those that are paused or just spawned.
    #[inline]
    #[expect(unsafe_code, reason = "a plain iterator in place of hecs's guard")]
    pub fn iter<'w, Q: Query + QueryShared>(
        &'w self,
    ) -> impl Iterator<Item = (Entity, Q::Item<'w>)> {
        let store = self.store();
        let mut guard = store.ecs.query::<(Entity, Q)>();
        // SAFETY: the iterator points into the hecs world, which lives for 'w, and not into the
        // guard. `Q` only reads, and nothing can write while `self` is borrowed.
        let rows = unsafe {
            std::mem::transmute::<QueryIter<'_, (Entity, Q)>, QueryIter<'w, (Entity, Q)>>(
                guard.iter(),
            )
        };
        rows.filter(|(entity, _)| !store.states.is_dying(*entity))
    }

    /// How many live entities have this component.
    pub fn count<T: Data>(&self) -> usize {
        self.iter::<&T>().count()
    }

    /// The live entity with this component, if there is exactly one.
    pub fn single<T: Data>(&self) -> Option<Entity> {
        let mut all = self.iter::<&T>();
        let (only, _) = all.next()?;
        all.next().is_none().then_some(only)
    }

    /// How many entities are alive.
    pub fn len(&self) -> usize {
        let store = self.store();
        store.ecs.len() as usize - store.states.dying_count.get()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// What painting reads of a world. Unlike the world, it can be shared between threads. An entity
/// that is passed to it must exist.
#[derive(Clone, Copy)]
pub(crate) struct WorldView<'w> {
    ecs: &'w hecs::World,
    states: StatesView<'w>,
}

impl World {
    #[inline]
    pub(crate) fn view(&self) -> WorldView<'_> {
        let store = self.store();
        WorldView { ecs: &store.ecs, states: store.states.view() }
    }
}

impl<'w> WorldView<'w> {
    #[inline]
    #[expect(unsafe_code, reason = "a plain reference in place of hecs's guard")]
    pub(crate) fn get<T: Data>(self, entity: Entity) -> Option<&'w T> {
        // SAFETY: nothing can borrow the component uniquely while the world is borrowed.
        unsafe { self.ecs.get_unchecked::<&T>(entity) }.ok()
    }

    /// The rows that match the query, dying ones too, in batches of at most `length`.
    #[inline]
    #[expect(unsafe_code, reason = "a plain iterator in place of hecs's guard")]
    pub(crate) fn batches<Q: Query + QueryShared>(self, length: u32) -> BatchedIter<'w, Q> {
        let mut guard = self.ecs.query::<Q>();
        // SAFETY: as in `World::iter`.
        unsafe {
            std::mem::transmute::<BatchedIter<'_, Q>, BatchedIter<'w, Q>>(
                guard.iter_batched(length),
            )
        }
    }

    #[inline]
    pub(crate) fn is_dying(self, entity: Entity) -> bool {
        self.states.is_dying(entity)
    }

    #[inline]
    pub(crate) fn spawn_order(self, entity: Entity) -> u64 {
        self.states.spawn_order(entity)
    }

    #[inline]
    pub(crate) fn parent(self, entity: Entity) -> Option<Entity> {
        self.states.tree.parent(entity)
    }

    #[inline]
    pub(crate) fn has_hierarchy(self) -> bool {
        !self.states.tree.is_empty()
    }
}
