//! Parents and children. Walks use no recursion, so a chain may be any length.

use std::collections::BTreeMap;

use hecs::Entity;

#[derive(Default)]
pub(super) struct Tree {
    parents: BTreeMap<Entity, Entity>,
    /// In the order that they were attached. No list is empty.
    pub(super) children: BTreeMap<Entity, Vec<Entity>>,
}

impl Tree {
    #[inline]
    pub(super) fn parent(&self, child: Entity) -> Option<Entity> {
        self.parents.get(&child).copied()
    }

    pub(super) fn children(&self, parent: Entity) -> &[Entity] {
        self.children.get(&parent).map_or(&[], Vec::as_slice)
    }

    /// The entity, its parent, and so on up.
    pub(super) fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(entity), |&child| self.parent(child))
    }

    /// Entities that have children and no parent.
    pub(super) fn roots(&self) -> impl Iterator<Item = Entity> {
        self.children.keys().copied().filter(|entity| !self.parents.contains_key(entity))
    }

    /// False, and no change, if the child would be its own ancestor.
    pub(super) fn attach(&mut self, child: Entity, parent: Entity) -> bool {
        let may_be_above = child == parent || self.children.contains_key(&child);
        if may_be_above && self.lineage(parent).any(|ancestor| ancestor == child) {
            return false;
        }
        self.detach(child);
        self.parents.insert(child, parent);
        self.children.entry(parent).or_default().push(child);
        true
    }

    /// Fills an empty tree from each parent's children. False if they do not make a tree.
    pub(super) fn fill(&mut self, families: Vec<(Entity, Vec<Entity>)>) -> bool {
        for (parent, children) in families {
            for child in children {
                if self.parents.insert(child, parent).is_some() {
                    return false;
                }
                self.children.entry(parent).or_default().push(child);
            }
        }
        // No root leads to a cycle.
        let reached: usize = self.roots().map(|root| self.parents_first(root).len() - 1).sum();
        reached == self.parents.len()
    }

    pub(super) fn detach(&mut self, child: Entity) {
        let Some(parent) = self.parents.remove(&child) else { return };
        let siblings = self.children.entry(parent).or_default();
        siblings.retain(|&sibling| sibling != child);
        if siblings.is_empty() {
            self.children.remove(&parent);
        }
    }

    pub(super) fn remove(&mut self, entity: Entity, parent_stays: bool) {
        if parent_stays {
            self.detach(entity);
        }
        self.parents.remove(&entity);
        self.children.remove(&entity);
    }

    /// The entity and its descendants, branch by branch.
    pub(super) fn parents_first(&self, top: Entity) -> Vec<Entity> {
        self.branches(vec![top])
    }

    /// The same for each of these, the last one first.
    pub(super) fn branches(&self, tops: Vec<Entity>) -> Vec<Entity> {
        self.walk(tops, |waiting, children| waiting.extend(children.iter().rev()))
    }

    /// The entity and its descendants, each after all of its own.
    pub(super) fn children_first(&self, top: Entity) -> impl Iterator<Item = Entity> + use<> {
        let mut family = Vec::new();
        if self.children.contains_key(&top) {
            family = self.walk(vec![top], |waiting, children| waiting.extend(children));
        }
        family.into_iter().skip(1).rev().chain([top])
    }

    fn walk(
        &self,
        mut waiting: Vec<Entity>,
        queue: fn(&mut Vec<Entity>, &[Entity]),
    ) -> Vec<Entity> {
        let mut order = Vec::new();
        while let Some(entity) = waiting.pop() {
            order.push(entity);
            queue(&mut waiting, self.children(entity));
        }
        order
    }
}
