//! The pipeline that draws every figure, and the uploads that feed it.

use glam::{UVec2, uvec2};
use greenroom_protocol::Rect;
use rustc_hash::FxHashMap;
use tracing::info_span;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

use crate::atlas::bitmaps::{Page, Upload};
use crate::atlas::glyphs::{ATLAS_SIDE, GlyphSlot};
use crate::batch::{Batch, Edge, Instance, PAGES_PER_DRAW};
use crate::gpu::Gpu;
use crate::renderer::buffers::InstanceBuffers;
use crate::renderer::canvas::Canvas;
use crate::renderer::mesh::Mesh;

/// The width of the texture that holds polygon edges. They are in a texture because older GL has no
/// storage buffers.
const EDGE_TEXTURE_WIDTH: u32 = 1024;

pub(crate) struct Pipeline {
    pipeline: wgpu::RenderPipeline,
    /// A uniform buffer and its bind group for each mesh of a pass. The buffer says which part of
    /// the mesh's picture the canvas holds.
    area_uniforms: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    pub(crate) buffers: InstanceBuffers,
    glyph_texture: TextureView,
    pub(crate) pages: FxHashMap<Page, TextureView>,
    /// A placeholder for the page bindings that a draw call does not need.
    no_page: TextureView,
    /// A placeholder for the edges of a mesh that has no polygons.
    no_edges: wgpu::BindGroup,
}

impl Pipeline {
    pub(crate) fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x4, 1 => Float32x4, 2 => Float32x2, 3 => Unorm8x4, 4 => Uint16x2,
            ],
        };
        let pipeline = gpu.pipeline(wgpu::include_wgsl!("shader.wgsl"), &[Some(instances)], format);
        Self {
            area_uniforms: Vec::new(),
            buffers: InstanceBuffers::new(),
            glyph_texture: sampled_texture(
                gpu,
                UVec2::splat(ATLAS_SIDE.into()),
                TextureFormat::R8Unorm,
            ),
            pages: FxHashMap::default(),
            no_page: sampled_texture(gpu, UVec2::ONE, TextureFormat::Rgba8Unorm),
            no_edges: upload_edges(gpu, &pipeline, &mut vec![Edge::default()]),
            pipeline,
        }
    }

    /// Uploads a batch, or returns `None` if it is empty. Its bitmaps must have been uploaded, and
    /// its earlier chunks staged.
    pub(crate) fn upload(&mut self, gpu: &Gpu, batch: &mut Batch) -> Option<Mesh> {
        if batch.len() == 0 {
            return None;
        }
        let instances = self.buffers.finish(gpu, &batch.instances);
        let edges = if batch.edges.is_empty() {
            self.no_edges.clone()
        } else {
            upload_edges(gpu, &self.pipeline, &mut batch.edges)
        };
        let ends = batch.draw_calls.iter().skip(1).map(|call| call.first).chain([batch.len()]);
        let draw_calls = batch.draw_calls.iter().zip(ends).map(|(call, end)| {
            let views = call.pages.iter().map(|page| &self.pages[page]);
            let views = views.chain(std::iter::repeat(&self.no_page)).take(PAGES_PER_DRAW);
            let pages = gpu.bind(&self.pipeline, 2, views.map(BindingResource::TextureView));
            (to_u32(call.first)..to_u32(end), pages)
        });
        let allocations = batch.allocations.drain(..).collect();
        Some(Mesh { instances, edges, draw_calls: draw_calls.collect(), _allocations: allocations })
    }

    pub(crate) fn upload_glyph(&self, gpu: &Gpu, slot: GlyphSlot, bitmap: &[u8]) {
        write_texture(gpu, &self.glyph_texture, slot.position, slot.size, bitmap);
    }

    pub(crate) fn upload_bitmap(&mut self, gpu: &Gpu, upload: &Upload) {
        let _span = info_span!("upload").entered();
        let allocation = &upload.allocation;
        let new_page = || sampled_texture(gpu, allocation.page.size, TextureFormat::Rgba8Unorm);
        let page = self.pages.entry(allocation.page).or_insert_with(new_page);
        write_texture(gpu, page, allocation.position, allocation.size, &upload.texels());
    }

    /// Draws the meshes that are queued for the canvas, in order.
    pub(crate) fn submit(&mut self, gpu: &Gpu, canvas: &mut Canvas, content: Rect) {
        let meshes = std::mem::take(&mut canvas.queued);
        let draws: usize = meshes.iter().map(|(mesh, _)| mesh.draw_calls.len()).sum();
        let _span = info_span!("submit", draws).entered();
        while self.area_uniforms.len() < meshes.len() {
            let area = gpu.buffer(size_of::<[f32; 8]>() as u64, BufferUsages::UNIFORM);
            let resources =
                [area.as_entire_binding(), BindingResource::TextureView(&self.glyph_texture)];
            let bindings = gpu.bind(&self.pipeline, 0, resources);
            self.area_uniforms.push((area, bindings));
        }
        let size = canvas.size().as_vec2();
        canvas.pass(gpu, |pass| {
            pass.set_pipeline(&self.pipeline);
            for ((mesh, placement), (area, bindings)) in meshes.iter().zip(&self.area_uniforms) {
                let contents =
                    [placement.origin, size, content.min, content.max].map(<[f32; 2]>::from);
                gpu.queue.write_buffer(area, 0, bytemuck::bytes_of(&contents));
                placement.set_scissor(pass);
                pass.set_bind_group(0, bindings, &[]);
                pass.set_bind_group(1, &mesh.edges, &[]);
                pass.set_vertex_buffer(0, mesh.instances.slice(..));
                for (instances, pages) in mesh.draw_calls.iter() {
                    pass.set_bind_group(2, pages, &[]);
                    pass.draw(0..4, instances.clone());
                }
            }
        });
    }
}

fn to_u32(count: usize) -> u32 {
    count.try_into().expect("a batch holds a bounded number of instances and edges")
}

fn upload_edges(
    gpu: &Gpu,
    pipeline: &wgpu::RenderPipeline,
    edges: &mut Vec<Edge>,
) -> wgpu::BindGroup {
    let count = to_u32(edges.len());
    let size = uvec2(count.min(EDGE_TEXTURE_WIDTH), count.div_ceil(EDGE_TEXTURE_WIDTH));
    edges.resize(size.element_product() as usize, Edge::default());
    let view = sampled_texture(gpu, size, TextureFormat::Rgba32Float);
    write_texture(gpu, &view, UVec2::ZERO, size, bytemuck::cast_slice(edges));
    gpu.bind(pipeline, 1, [BindingResource::TextureView(&view)])
}

fn sampled_texture(gpu: &Gpu, size: UVec2, format: TextureFormat) -> TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    gpu.texture(size, format, usage, &[]).create_view(&Default::default())
}

fn write_texture(gpu: &Gpu, view: &TextureView, position: UVec2, size: UVec2, texels: &[u8]) {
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
