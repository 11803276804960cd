use std::ops::Range;
use std::sync::Arc;

use crate::atlas::bitmaps::Allocation;

/// A batch on the GPU.
#[derive(Clone)]
pub(crate) struct Mesh {
    pub(crate) instances: wgpu::Buffer,
    pub(crate) edges: wgpu::BindGroup,
    /// The range of instances and the bound atlas pages of each draw call.
    pub(crate) draw_calls: Arc<[(Range<u32>, wgpu::BindGroup)]>,
    /// Holding these stops the atlas from evicting the bitmaps that the mesh shows.
    pub(crate) _allocations: Arc<[Arc<Allocation>]>,
}
