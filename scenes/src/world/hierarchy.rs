//! `World`'s methods for parents and children, and for the transforms and pauses that children
//! inherit.

use hecs::Entity;
use smallvec::SmallVec;

use super::{Transform, World};

impl World {
    /// Attaches `child` to `parent`. From then on its `Transform` is relative to the parent's, and
    /// it is paused, hidden and destroyed with the parent. A cycle is a fault.
    #[track_caller]
    pub fn set_parent(&mut self, child: Entity, parent: Entity) {
        if !self.check_alive(child, "give a parent to") || !self.check_alive(parent, "attach to") {
            return;
        }
        let states = &mut self.store_mut().states;
        if states.tree.attach(child, parent) {
            states.propagate_pause(child);
        } else {
            self.outbox.misuse(format!(
                "entity {child:?} would be its own ancestor under {parent:?}. Call `clear_parent` first."
            ));
        }
    }

    /// Takes the entity off its parent. Its `Transform` changes so that it stays where it is.
    #[track_caller]
    pub fn clear_parent(&mut self, child: Entity) {
        if !self.check_alive(child, "clear the parent of") {
            return;
        }
        if self.has::<Transform>(child)
            && let Some(placed) = self.world_transform(child)
            && let Some(transform) = self.get_mut::<Transform>(child)
        {
            *transform = placed;
        }
        let states = &mut self.store_mut().states;
        states.tree.detach(child);
        states.propagate_pause(child);
    }

    /// The entity's parent.
    #[inline]
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.store().states.tree.parent(entity)
    }

    /// The entity's live children, in the order that they were attached.
    pub fn children(&self, entity: Entity) -> Vec<Entity> {
        let children = self.store().states.tree.children(entity);
        children.filter(|&child| self.is_alive(child)).collect()
    }

    /// Where the entity is in the world, through all of its ancestors, if it is alive.
    pub fn world_transform(&self, entity: Entity) -> Option<Transform> {
        let own = |entity| self.get::<Transform>(entity).copied().unwrap_or_default();
        let is_readable = self.store().states.is_readable(entity);
        let chain: SmallVec<[_; 16]> =
            is_readable.then(|| self.self_and_ancestors(entity))?.collect();
        chain.into_iter().rev().map(own).reduce(Transform::mul_transform)
    }

    /// The entity, its parent, and so on up.
    #[inline]
    pub(crate) fn self_and_ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.store().states.tree.self_and_ancestors(entity)
    }

    /// Pauses or resumes the updates, timers, tweens and body of the entity and of its descendants.
    /// While paused, they are still drawn, and still receive events.
    #[track_caller]
    pub fn set_paused(&mut self, entity: Entity, paused: bool) {
        if self.check_alive(entity, "pause or resume") {
            let states = &mut self.store_mut().states;
            if paused {
                states.paused.insert(entity)
            } else {
                states.paused.remove(&entity)
            };
            states.propagate_pause(entity);
        }
    }

    /// Whether the entity or one of its ancestors is paused.
    #[inline]
    pub fn is_paused(&self, entity: Entity) -> bool {
        self.store().states.is_paused(entity)
    }

    /// Every entity that [`World::is_paused`].
    pub(crate) fn all_paused(&self) -> impl Iterator<Item = Entity> {
        self.store().states.effectively_paused.iter().copied()
    }

    /// Whether the entity has a parent or a child.
    #[inline]
    pub(crate) fn is_in_hierarchy(&self, entity: Entity) -> bool {
        let tree = &self.store().states.tree;
        tree.parent(entity).is_some() || tree.has_children(entity)
    }

    /// Whether any entity has a parent.
    pub(crate) fn has_hierarchy(&self) -> bool {
        !self.store().states.tree.is_empty()
    }

    /// Every entity that has a parent or a child, in depth-first order, starting with the oldest
    /// root.
    pub(crate) fn hierarchy_order(&self) -> Vec<Entity> {
        let states = &self.store().states;
        if !self.has_hierarchy() {
            return Vec::new();
        }
        let mut roots: Vec<_> = states.tree.roots().collect();
        roots.sort_unstable_by_key(|&root| states.spawn_order(root));
        roots.into_iter().flat_map(|root| states.tree.parents_first(root)).collect()
    }
}
