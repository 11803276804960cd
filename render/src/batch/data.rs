//! The result of batching: what one mesh is uploaded from.

use std::sync::Arc;

use super::instance::Instance;
use crate::atlas::bitmaps::{Allocation, Page};

/// A batch with this many instances or edges takes no more items, so that it fits the GPU's limits.
pub(crate) const CAPACITY: usize = 1 << 18;

/// Instances are copied to staging memory in chunks of this many. A chunk fits the processor's
/// cache, so it is still there when it is copied.
pub(crate) const CHUNK_LEN: usize = 1 << 13;

/// The number of atlas pages that the shader has bindings for.
pub(crate) const PAGES_PER_DRAW: usize = 8;

/// The x and y of a polygon edge's start, and then of its end, in physical pixels.
pub(crate) type Edge = [f32; 4];

/// The contents of one vertex buffer. It is refilled for each picture, and keeps its memory.
#[derive(Default)]
pub(crate) struct Batch {
    /// How many instances have been copied to staging memory. They come before `instances`.
    pub(super) staged: usize,
    pub(crate) instances: Vec<Instance>,
    /// Each polygon instance refers to a range of these.
    pub(crate) edges: Vec<Edge>,
    /// A batch that has been filled has at least one.
    pub(crate) draw_calls: Vec<DrawCall>,
    /// The places in the atlas of the bitmaps that the instances show.
    pub(crate) allocations: Vec<Arc<Allocation>>,
}

/// Draws the instances from `first` up to the `first` of the next draw call.
#[derive(Clone, Default)]
pub(crate) struct DrawCall {
    pub(crate) first: usize,
    pub(crate) pages: Vec<Page>,
    /// An index into the picture's styles.
    pub(crate) style: Option<usize>,
}

impl Batch {
    /// The number of instances, including those that have been staged.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.staged + self.instances.len()
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.len().max(self.edges.len()) >= CAPACITY
    }

    /// Passes each full chunk of instances to `stage`, and keeps the remainder.
    #[cold]
    pub(super) fn stage_chunks(&mut self, stage: &mut dyn FnMut(&[Instance])) {
        let whole = self.instances.len() / CHUNK_LEN * CHUNK_LEN;
        self.instances.chunks_exact(CHUNK_LEN).for_each(stage);
        self.instances.drain(..whole);
        self.staged += whole;
    }

    /// Draws the instances that follow with this style.
    pub(super) fn set_style(&mut self, style: Option<usize>) {
        let first = self.len();
        match self.draw_calls.last_mut() {
            Some(call) if call.style == style || call.first == first => call.style = style,
            last => {
                // The pages stay bound, since the next items mostly show the same ones.
                let pages = last.map(|call| call.pages.clone()).unwrap_or_default();
                self.draw_calls.push(DrawCall { first, pages, style });
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.staged = 0;
        self.instances.clear();
        self.edges.clear();
        self.draw_calls.clear();
        self.draw_calls.push(DrawCall::default());
        self.allocations.clear();
    }
}
