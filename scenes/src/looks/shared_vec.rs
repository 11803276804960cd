//! A persistent vector: a tree of chunks, in which copies share the chunks that neither has
//! changed.
//!
//! Copying it, changing an item, and finding where two copies differ take the same time at any length.

use std::sync::Arc;

/// A node holds up to 2 to the power of this many items or nodes.
const BITS: u32 = 5;
const WIDTH: usize = 1 << BITS;

#[derive(Clone)]
pub(super) struct SharedVec<T> {
    len: usize,
    root: Node<T>,
}

#[derive(Clone)]
enum Node<T> {
    Leaf(Arc<[T]>),
    /// An index, shifted right by `shift`, picks the child.
    Branch {
        shift: u32,
        children: Arc<[Node<T>]>,
    },
}

impl<T: Clone> SharedVec<T> {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<&T> {
        let mut node = (index < self.len).then_some(&self.root)?;
        loop {
            match node {
                Node::Leaf(items) => return items.get(index % WIDTH),
                Node::Branch { shift, children } => node = &children[(index >> shift) % WIDTH],
            }
        }
    }

    pub(super) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        let mut node = (index < self.len).then_some(&mut self.root)?;
        loop {
            match node {
                Node::Leaf(items) => return Arc::make_mut(items).get_mut(index % WIDTH),
                Node::Branch { shift, children } => {
                    node = &mut Arc::make_mut(children)[(index >> *shift) % WIDTH];
                }
            }
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &T> {
        (0..self.len).filter_map(|index| self.get(index))
    }

    /// Whether one is a copy of the other, and neither has been changed since.
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        self.root.is_shared_with(&other.root)
    }

    /// Visits every index at which the two may differ, in order.
    pub(super) fn visit_unshared(&self, other: &Self, mut visit: impl FnMut(usize)) {
        if self.len == other.len {
            self.root.visit_unshared(&other.root, 0, &mut visit);
        } else {
            (0..self.len.max(other.len)).for_each(visit);
        }
    }
}

impl<T> Node<T> {
    fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Leaf(a), Self::Leaf(b)) => Arc::ptr_eq(a, b),
            (Self::Branch { children: a, .. }, Self::Branch { children: b, .. }) => {
                Arc::ptr_eq(a, b)
            }
            _ => false,
        }
    }

    /// Both nodes must come from lists of the same length, whose trees have the same shape. `first`
    /// is the index of their first item.
    fn visit_unshared(&self, other: &Self, first: usize, visit: &mut impl FnMut(usize)) {
        match (self, other) {
            _ if self.is_shared_with(other) => {}
            (Self::Leaf(items), _) | (_, Self::Leaf(items)) => {
                (first..first + items.len()).for_each(visit);
            }
            (Self::Branch { shift, children }, Self::Branch { children: others, .. }) => {
                for (index, (child, other)) in children.iter().zip(others.iter()).enumerate() {
                    child.visit_unshared(other, first + (index << shift), visit);
                }
            }
        }
    }
}

impl<T: Clone> FromIterator<T> for SharedVec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let items = Vec::from_iter(items);
        let mut level: Vec<_> = items.chunks(WIDTH).map(|items| Node::Leaf(items.into())).collect();
        let mut shift = 0;
        while level.len() > 1 {
            shift += BITS;
            let branch = |children: &[Node<T>]| Node::Branch { shift, children: children.into() };
            level = level.chunks(WIDTH).map(branch).collect();
        }
        Self { len: items.len(), root: level.pop().unwrap_or_else(|| Node::Leaf(Arc::default())) }
    }
}
