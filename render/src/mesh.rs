use std::ops::Range;
use std::sync::Arc;

use crate::sheets::Place;

/// A batch on the GPU.
#[derive(Clone)]
pub(crate) struct Mesh {
    pub(crate) instances: wgpu::Buffer,
    pub(crate) edges: wgpu::BindGroup,
    /// The instances and the pages of each draw call.
    pub(crate) runs: Arc<[(Range<u32>, wgpu::BindGroup)]>,
    /// Keeps its bitmaps where they are.
    pub(crate) _places: Arc<[Arc<Place>]>,
}
