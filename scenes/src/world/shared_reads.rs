//! Reading the world through a shared reference.
//!
//! hecs allows writes through `&hecs::World`, so it wraps every read in a guard. `World` never
//! writes that way: its writes all take `&mut self`. That is what the two `unsafe` blocks rest on.

use greenroom_protocol::Data;
use hecs::{Entity, Query, QueryIter, QueryShared};

use super::World;

impl World {
    /// The entity's component, if it is alive and has one.
    #[inline]
    #[expect(unsafe_code, reason = "a plain reference in place of hecs's guard")]
    pub fn get<T: Data>(&self, entity: Entity) -> Option<&T> {
        let store = self.store();
        // SAFETY: nothing can borrow the component uniquely while `self` is borrowed.
        store.states.is_readable(entity).then(|| unsafe { store.ecs.get_unchecked(entity) }.ok())?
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
