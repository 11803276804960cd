//! Creating and filling the textures that shaders read.

use glam::{UVec2, uvec2};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::batch::Edge;
use crate::gpu::Gpu;

/// The width of a texture that holds edges. They are in a texture because older GL has no storage
/// buffers.
pub(super) const EDGE_TEXTURE_WIDTH: u32 = 1024;

/// Pads `edges` to whole rows, of which there is at least one.
pub(super) fn edge_texture(gpu: &Gpu, edges: &mut Vec<Edge>) -> TextureView {
    let count = to_u32(edges.len()).max(1);
    let size = uvec2(count.min(EDGE_TEXTURE_WIDTH), count.div_ceil(EDGE_TEXTURE_WIDTH));
    edges.resize(size.element_product() as usize, Edge::default());
    let view = sampled_texture(gpu, size, TextureFormat::Rgba32Float);
    write_texture(gpu, &view, UVec2::ZERO, size, bytemuck::cast_slice(edges));
    view
}

pub(super) fn to_u32(count: usize) -> u32 {
    count.try_into().expect("a batch holds a bounded number of instances and edges")
}

pub(super) fn sampled_texture(gpu: &Gpu, size: UVec2, format: TextureFormat) -> TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    gpu.texture(size, format, usage, &[]).create_view(&Default::default())
}

pub(super) fn write_texture(
    gpu: &Gpu,
    view: &TextureView,
    position: UVec2,
    size: UVec2,
    texels: &[u8],
) {
    let texture = view.texture();
    let origin = wgpu::Origin3d { x: position.x, y: position.y, z: 0 };
    let bytes_per_row = texture.format().block_copy_size(None).map(|texel| texel * size.x);
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
        texels,
        wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
        crate::gpu::extent(size),
    );
}
