//! The pipeline that draws every figure, and the uploads that feed it.

use glam::{UVec2, uvec2};
use greenroom_protocol::Rect;
use rustc_hash::FxHashMap;
use tracing::info_span;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

use crate::atlas::{ATLAS_SIDE, Slot};
use crate::batch::{Batch, Edge, Instance, PAGES_IN_RUN};
use crate::buffers::Buffers;
use crate::canvas::Canvas;
use crate::gpu::Gpu;
use crate::mesh::Mesh;
use crate::sheets::{Page, Upload};

/// Edges in a row of their texture. A texture, because older GL has no storage buffers.
const EDGES_IN_ROW: u32 = 1024;

pub(crate) struct Pipeline {
    pipeline: wgpu::RenderPipeline,
    /// One for each mesh of a pass: the part of its picture that the canvas holds.
    areas: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    pub(crate) buffers: Buffers,
    atlas: TextureView,
    pub(crate) pages: FxHashMap<Page, TextureView>,
    /// Fills the bindings that a run does not need.
    no_page: TextureView,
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
            areas: Vec::new(),
            buffers: Buffers::new(),
            atlas: sampled(gpu, UVec2::splat(ATLAS_SIDE.into()), TextureFormat::R8Unorm),
            pages: FxHashMap::default(),
            no_page: sampled(gpu, UVec2::ONE, TextureFormat::Rgba8Unorm),
            no_edges: upload_edges(gpu, &pipeline, &mut vec![Edge::default()]),
            pipeline,
        }
    }

    /// `None` for an empty batch. Its bitmaps must have been uploaded, and its spills staged.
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
        let ends = batch.runs.iter().skip(1).map(|run| run.first).chain([batch.len()]);
        let runs = batch.runs.iter().zip(ends).map(|(run, end)| {
            let views = run.pages.iter().map(|page| &self.pages[page]);
            let views = views.chain(std::iter::repeat(&self.no_page)).take(PAGES_IN_RUN);
            let pages = gpu.bind(&self.pipeline, 2, views.map(BindingResource::TextureView));
            (narrow(run.first)..narrow(end), pages)
        });
        let places = batch.cells.take_places().collect();
        Some(Mesh { instances, edges, runs: runs.collect(), _places: places })
    }

    pub(crate) fn upload_glyph(&self, gpu: &Gpu, slot: Slot, bitmap: &[u8]) {
        write(gpu, &self.atlas, slot.position, slot.size, bitmap);
    }

    pub(crate) fn upload_bitmap(&mut self, gpu: &Gpu, upload: &Upload) {
        let _span = info_span!("upload").entered();
        let place = &upload.place;
        let new_page = || sampled(gpu, place.page.size, TextureFormat::Rgba8Unorm);
        let page = self.pages.entry(place.page).or_insert_with(new_page);
        write(gpu, page, place.position, place.size, &upload.texels());
    }

    /// Draws the meshes that wait for the canvas, in order.
    pub(crate) fn submit(&mut self, gpu: &Gpu, canvas: &mut Canvas, content: Rect) {
        let meshes = std::mem::take(&mut canvas.waiting);
        let draws: usize = meshes.iter().map(|(mesh, _)| mesh.runs.len()).sum();
        let _span = info_span!("submit", draws).entered();
        while self.areas.len() < meshes.len() {
            let area = gpu.buffer(size_of::<[f32; 8]>() as u64, BufferUsages::UNIFORM);
            let resources = [area.as_entire_binding(), BindingResource::TextureView(&self.atlas)];
            let bindings = gpu.bind(&self.pipeline, 0, resources);
            self.areas.push((area, bindings));
        }
        let size = canvas.size().as_vec2();
        canvas.pass(gpu, |pass| {
            pass.set_pipeline(&self.pipeline);
            for ((mesh, placement), (area, bindings)) in meshes.iter().zip(&self.areas) {
                let contents =
                    [placement.origin, size, content.min, content.max].map(<[f32; 2]>::from);
                gpu.queue.write_buffer(area, 0, bytemuck::bytes_of(&contents));
                placement.confine(pass);
                pass.set_bind_group(0, bindings, &[]);
                pass.set_bind_group(1, &mesh.edges, &[]);
                pass.set_vertex_buffer(0, mesh.instances.slice(..));
                for (instances, pages) in mesh.runs.iter() {
                    pass.set_bind_group(2, pages, &[]);
                    pass.draw(0..4, instances.clone());
                }
            }
        });
    }
}

fn narrow(count: usize) -> u32 {
    count.try_into().expect("a batch holds a bounded number of instances and edges")
}

fn upload_edges(
    gpu: &Gpu,
    pipeline: &wgpu::RenderPipeline,
    edges: &mut Vec<Edge>,
) -> wgpu::BindGroup {
    let count = narrow(edges.len());
    let size = uvec2(count.min(EDGES_IN_ROW), count.div_ceil(EDGES_IN_ROW));
    edges.resize(size.element_product() as usize, Edge::default());
    let view = sampled(gpu, size, TextureFormat::Rgba32Float);
    write(gpu, &view, UVec2::ZERO, size, bytemuck::cast_slice(edges));
    gpu.bind(pipeline, 1, [BindingResource::TextureView(&view)])
}

fn sampled(gpu: &Gpu, size: UVec2, format: TextureFormat) -> TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    gpu.texture(size, format, usage, &[]).create_view(&Default::default())
}

fn write(gpu: &Gpu, view: &TextureView, position: UVec2, size: UVec2, texels: &[u8]) {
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
