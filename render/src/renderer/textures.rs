//! Creating and filling the textures that shaders read.

use glam::{UVec2, uvec2};
use wgpu::{TextureFormat, TextureUsages, TextureView};

use crate::batch::Edge;
use crate::gpu::Gpu;

/// The width of a texture that holds edges. They are in a texture because older GL has no storage
/// buffers.
pub(super) const EDGE_TEXTURE_WIDTH: u32 = 1024;

/// Writes the edges row by row, into `spare` if that is large enough.
pub(super) fn edge_texture(gpu: &Gpu, edges: &[Edge], spare: Option<TextureView>) -> TextureView {
    let count = to_u32(edges.len());
    let size =
        uvec2(count.min(EDGE_TEXTURE_WIDTH), count.div_ceil(EDGE_TEXTURE_WIDTH)).max(UVec2::ONE);
    let fits = |it: &TextureView| it.texture().width() >= size.x && it.texture().height() >= size.y;
    let view = spare
        .filter(fits)
        .unwrap_or_else(|| sampled_texture(gpu, size, TextureFormat::Rgba32Float));
    let (rows, rest) = (count / size.x, count % size.x);
    let parts = edges.split_at((count - rest) as usize);
    for (part, top, size) in [(parts.0, 0, uvec2(size.x, rows)), (parts.1, rows, uvec2(rest, 1))] {
        if !part.is_empty() {
            write_texture(gpu, &view, uvec2(0, top), size, bytemuck::cast_slice(part));
        }
    }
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
