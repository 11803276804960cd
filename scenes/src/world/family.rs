//! The world's tree, and what children inherit through it.

use hecs::Entity;
use smallvec::SmallVec;

use super::{Transform, World};

impl World {
    /// Hangs `child` from `parent`. From then on its `Transform` is relative to the parent's, and
    /// it is paused, hidden and destroyed with the parent. A cycle is a fault.
    #[track_caller]
    pub fn set_parent(&mut self, child: Entity, parent: Entity) {
        if !self.check_alive(child, "give a parent to") || !self.check_alive(parent, "attach to") {
            return;
        }
        let lives = &mut self.store_mut().lives;
        if lives.tree.attach(child, parent) {
            lives.inherit_pause(child);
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
        let lives = &mut self.store_mut().lives;
        lives.tree.detach(child);
        lives.inherit_pause(child);
    }

    /// The entity's parent.
    #[inline]
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.store().lives.tree.parent(entity)
    }

    /// Its live children, in the order that they were attached.
    pub fn children(&self, entity: Entity) -> Vec<Entity> {
        let children = self.store().lives.tree.children(entity);
        children.filter(|&child| self.is_alive(child)).collect()
    }

    /// Where the entity is in the world, through all of its ancestors, if it is alive.
    pub fn world_transform(&self, entity: Entity) -> Option<Transform> {
        let own = |entity| self.get::<Transform>(entity).copied().unwrap_or_default();
        let is_readable = self.store().lives.is_readable(entity);
        let lineage: SmallVec<[_; 16]> =
            is_readable.then(|| self.self_and_ancestors(entity))?.collect();
        lineage.into_iter().rev().map(own).reduce(Transform::mul_transform)
    }

    /// The entity, its parent, and so on up.
    #[inline]
    pub(crate) fn self_and_ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.store().lives.tree.self_and_ancestors(entity)
    }

    /// Holds the updates, timers, tweens and body of the entity and of its descendants.
    /// They are still drawn, and still hear events.
    #[track_caller]
    pub fn set_paused(&mut self, entity: Entity, paused: bool) {
        if self.check_alive(entity, "pause or resume") {
            let lives = &mut self.store_mut().lives;
            if paused {
                lives.paused.insert(entity)
            } else {
                lives.paused.remove(&entity)
            };
            lives.inherit_pause(entity);
        }
    }

    /// Whether it or an ancestor is paused.
    #[inline]
    pub fn is_paused(&self, entity: Entity) -> bool {
        self.store().lives.is_held(entity)
    }

    /// Every entity that [`World::is_paused`].
    pub(crate) fn all_paused(&self) -> impl Iterator<Item = Entity> {
        self.store().lives.held.iter().copied()
    }

    #[inline]
    pub(crate) fn is_in_hierarchy(&self, entity: Entity) -> bool {
        let tree = &self.store().lives.tree;
        tree.parent(entity).is_some() || tree.has_children(entity)
    }

    pub(crate) fn has_hierarchy(&self) -> bool {
        !self.store().lives.tree.is_empty()
    }

    /// Every entity that has a parent or a child, branch by branch, the oldest root first.
    pub(crate) fn hierarchy_order(&self) -> Vec<Entity> {
        let lives = &self.store().lives;
        if !self.has_hierarchy() {
            return Vec::new();
        }
        let mut roots: Vec<_> = lives.tree.roots().collect();
        roots.sort_unstable_by_key(|&root| lives.spawn_order(root));
        roots.into_iter().flat_map(|root| lives.tree.parents_first(root)).collect()
    }
}
