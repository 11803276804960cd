//! What an entity inherits from its ancestors, in time that does not grow with its depth.

use hecs::Entity;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::world::World;

/// Remembers a value for each ancestor that was asked about. It lasts for one pass over the world.
pub(super) struct Ancestry<T>(FxHashMap<Entity, T>);

impl<T: Copy> Ancestry<T> {
    pub(super) fn new() -> Self {
        Self(FxHashMap::default())
    }

    /// The value of the entity's parent. `inherit` makes an ancestor's value from its own parent's.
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
