//! What an entity inherits from its ancestors, in time that does not grow with its depth.

use hecs::Entity;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::world::World;

/// Caches an inherited value for each ancestor that was visited. Use one for a single pass over the
/// world, since nothing invalidates it.
pub(super) struct AncestorCache<T>(FxHashMap<Entity, T>);

impl<T: Copy> AncestorCache<T> {
    pub(super) fn new() -> Self {
        Self(FxHashMap::default())
    }

    /// The value of the entity's parent, or None if it has no parent. `inherit` computes an
    /// ancestor's value from the value of that ancestor's parent.
    #[inline]
    pub(super) fn of_parent(
        &mut self,
        world: &World,
        entity: Entity,
        inherit: impl Fn(Option<T>, Entity) -> T,
    ) -> Option<T> {
        let parent = world.parent(entity)?;
        let (mut unknown, mut value) = (SmallVec::<[Entity; 8]>::new(), None);
        for ancestor in world.self_and_ancestors(parent) {
            value = self.0.get(&ancestor).copied();
            if value.is_some() {
                break;
            }
            unknown.push(ancestor);
        }
        for ancestor in unknown.into_iter().rev() {
            let own = inherit(value, ancestor);
            self.0.insert(ancestor, own);
            value = Some(own);
        }
        value
    }
}
