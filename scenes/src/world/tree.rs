//! The data structure that links parents and children. Its walks use no recursion, so a chain may
//! be any length.

use std::{collections::BTreeMap, iter::successors};

use hecs::Entity;

/// Siblings form a linked list in the order that they were attached, so that taking one out costs
/// the same however many there are.
#[derive(Clone, Default)]
pub(super) struct Tree {
    /// Indexed by a child's slot.
    nodes: Vec<Option<Node>>,
    /// Has an entry for each entity that has children.
    child_ranges: BTreeMap<Entity, ChildRange>,
}

#[derive(Clone, Copy)]
struct Node {
    entity: Entity,
    parent: Entity,
    previous: Option<Entity>,
    next: Option<Entity>,
}

/// A parent's first and last child.
#[derive(Clone, Copy)]
struct ChildRange {
    first: Entity,
    last: Entity,
}

impl Tree {
    pub(super) fn is_empty(&self) -> bool {
        self.child_ranges.is_empty()
    }

    #[inline]
    pub(super) fn parent(&self, child: Entity) -> Option<Entity> {
        Some(self.node(child)?.parent)
    }

    #[inline]
    pub(super) fn has_children(&self, parent: Entity) -> bool {
        self.child_ranges.contains_key(&parent)
    }

    pub(super) fn children(&self, parent: Entity) -> impl Iterator<Item = Entity> {
        successors(self.first_child(parent), |&child| self.node(child)?.next)
    }

    /// The entity, its parent, and so on up.
    pub(super) fn self_and_ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        successors(Some(entity), |&child| self.parent(child))
    }

    /// Entities that have children and no parent.
    pub(super) fn roots(&self) -> impl Iterator<Item = Entity> {
        self.child_ranges.keys().copied().filter(|&entity| self.node(entity).is_none())
    }

    /// The entity and its descendants, in depth-first order.
    pub(super) fn parents_first(&self, top: Entity) -> impl Iterator<Item = Entity> {
        successors(Some(top), move |&entity| {
            let mut below_top = self.self_and_ancestors(entity).take_while(|&it| it != top);
            self.first_child(entity).or_else(|| below_top.find_map(|it| self.node(it)?.next))
        })
    }

    /// The entity and its descendants, with each one after all of its own descendants. A descendant
    /// for which `keep` is false is left out, with its whole branch.
    pub(super) fn children_first(
        &self,
        top: Entity,
        keep: impl Fn(Entity) -> bool,
    ) -> impl Iterator<Item = Entity> {
        let kept = |parent| self.children(parent).filter(|&child| keep(child));
        let (mut stack, mut descendants) = (Vec::from_iter(kept(top)), Vec::new());
        while let Some(entity) = stack.pop() {
            descendants.push(entity);
            stack.extend(kept(entity));
        }
        descendants.into_iter().rev().chain([top])
    }

    /// Makes `child` the last child of `parent`. Returns false, and changes nothing, if the child
    /// would be its own ancestor.
    pub(super) fn attach(&mut self, child: Entity, parent: Entity) -> bool {
        // If the child is above the parent, it is fewer levels up than its branch has entities. So
        // the shorter of the two walks decides, and a long chain is quick to build from either end.
        let is_above = |(ancestor, _)| ancestor == child;
        if self.self_and_ancestors(parent).zip(self.parents_first(child)).any(is_above) {
            return false;
        }
        self.detach(child);
        self.append(child, parent);
        true
    }

    pub(super) fn detach(&mut self, child: Entity) {
        let Some(Node { parent, previous, next, .. }) = self.node(child).copied() else { return };
        self.nodes[child.id() as usize] = None;
        if let Some(before) = previous.and_then(|it| self.node_mut(it)) {
            before.next = next;
        }
        if let Some(after) = next.and_then(|it| self.node_mut(it)) {
            after.previous = previous;
        }
        match (previous, next, self.child_ranges.get_mut(&parent)) {
            (None, None, _) => _ = self.child_ranges.remove(&parent),
            (None, Some(next), Some(range)) => range.first = next,
            (Some(previous), None, Some(range)) => range.last = previous,
            _ => {}
        }
    }

    /// Takes the entity off its parent, and its children off it.
    pub(super) fn remove(&mut self, entity: Entity) {
        self.detach(entity);
        while let Some(child) = self.first_child(entity) {
            self.detach(child);
        }
    }

    /// Each parent with its children, as a save holds them.
    pub(super) fn child_lists(&self) -> Vec<(Entity, Vec<Entity>)> {
        self.child_ranges.keys().map(|&parent| (parent, self.children(parent).collect())).collect()
    }

    /// Fills an empty tree from the result of [`Self::child_lists`], which must hold only live
    /// entities. Returns false if an entity has two parents, or there is a cycle.
    pub(super) fn restore(&mut self, child_lists: Vec<(Entity, Vec<Entity>)>) -> bool {
        let mut attached = 0;
        for (parent, children) in child_lists {
            for child in children {
                if self.node(child).is_some() {
                    return false;
                }
                self.append(child, parent);
                attached += 1;
            }
        }
        // An entity in a cycle cannot be reached from any root, so a cycle makes this count too
        // low.
        self.roots().flat_map(|root| self.parents_first(root).skip(1)).count() == attached
    }

    /// Makes `child`, which must have no parent, the last child of `parent`.
    fn append(&mut self, child: Entity, parent: Entity) {
        let previous = self.child_ranges.get(&parent).map(|range| range.last);
        self.child_ranges.entry(parent).or_insert(ChildRange { first: child, last: child }).last =
            child;
        if let Some(before) = previous.and_then(|it| self.node_mut(it)) {
            before.next = Some(child);
        }
        let slot = child.id() as usize;
        self.nodes.resize(self.nodes.len().max(slot + 1), None);
        self.nodes[slot] = Some(Node { entity: child, parent, previous, next: None });
    }

    fn first_child(&self, parent: Entity) -> Option<Entity> {
        Some(self.child_ranges.get(&parent)?.first)
    }

    #[inline]
    fn node(&self, child: Entity) -> Option<&Node> {
        self.nodes.get(child.id() as usize)?.as_ref().filter(|node| node.entity == child)
    }

    fn node_mut(&mut self, child: Entity) -> Option<&mut Node> {
        self.nodes.get_mut(child.id() as usize)?.as_mut().filter(|node| node.entity == child)
    }
}
