use std::ops::Range;
use std::sync::Arc;

use crate::atlas::bitmaps::Allocation;
use crate::materials::PipelineKey;

/// A batch on the GPU.
#[derive(Clone)]
pub(crate) struct Mesh {
    pub(crate) instances: wgpu::Buffer,
    pub(crate) edges: wgpu::BindGroup,
    pub(crate) draw_calls: Arc<[MeshDrawCall]>,
    /// Holding these stops the atlas from evicting the bitmaps that the mesh shows.
    pub(crate) _allocations: Arc<[Arc<Allocation>]>,
}

pub(crate) struct MeshDrawCall {
    pub(crate) instances: Range<u32>,
    pub(crate) pages: wgpu::BindGroup,
    pub(crate) style: Option<BoundStyle>,
}

/// A style on the GPU.
#[derive(Clone)]
pub(crate) struct BoundStyle {
    pub(crate) pipeline: PipelineKey,
    /// The picture's buffer of styles, its light map, and this style's textures.
    pub(crate) bindings: wgpu::BindGroup,
    /// Where the style is in the buffer.
    pub(crate) offset: u32,
    /// Holding these keeps the style's textures in the atlas.
    pub(crate) _allocations: Vec<Arc<Allocation>>,
}
