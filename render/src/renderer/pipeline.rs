//! The pipelines that draw every figure, and the uploads that feed them.

use glam::UVec2;
use greenroom_protocol::Rect;
use rustc_hash::FxHashMap;
use tracing::info_span;
use wgpu::{BindGroupLayout, BindingResource, BufferUsages, TextureFormat, TextureView};

use crate::atlas::bitmaps::{Page, Upload};
use crate::atlas::glyphs::{ATLAS_SIDE, GlyphSlot};
use crate::batch::{Batch, Instance, PAGES_PER_DRAW};
use crate::gpu::{Gpu, PipelineOptions, texture_binding, uniform_binding};
use crate::materials::{PLAIN_SHADER, StyledPipelines};
use crate::renderer::buffers::InstanceBuffers;
use crate::renderer::canvas::Canvas;
use crate::renderer::mesh::{BoundStyle, Mesh, MeshDrawCall};
use crate::renderer::textures::{edge_texture, sampled_texture, to_u32, write_texture};

pub(crate) struct Pipeline {
    plain: wgpu::RenderPipeline,
    pub(crate) styled: StyledPipelines,
    layouts: GroupLayouts,
    /// A uniform buffer and its bind group for each mesh of a pass. The buffer says which part of
    /// the mesh's picture the canvas holds.
    area_uniforms: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    pub(crate) buffers: InstanceBuffers,
    glyph_texture: TextureView,
    pub(crate) pages: FxHashMap<Page, TextureView>,
    /// A placeholder for the texture bindings that a draw call does not need.
    pub(crate) no_page: TextureView,
    /// A placeholder for the edges of a mesh that has no polygons.
    no_edges: wgpu::BindGroup,
}

/// The bind groups that plain and styled items share, in the shader's order.
struct GroupLayouts {
    area: BindGroupLayout,
    edges: BindGroupLayout,
    pages: BindGroupLayout,
}

impl Pipeline {
    pub(crate) fn new(gpu: &Gpu, format: TextureFormat, style_layout: &BindGroupLayout) -> Self {
        let area = gpu.group_layout([uniform_binding(false), texture_binding(false)]);
        let edges = gpu.group_layout([texture_binding(false)]);
        let pages = gpu.group_layout([texture_binding(false); PAGES_PER_DRAW]);
        let plain = gpu.pipeline(PipelineOptions {
            layout: Some(&gpu.pipeline_layout(&[&area, &edges, &pages])),
            buffers: &[Some(Instance::LAYOUT)],
            ..PipelineOptions::new(PLAIN_SHADER, format)
        });
        let no_edges = edge_texture(gpu, &[], None);
        Self {
            plain,
            styled: StyledPipelines::new(
                format,
                gpu.pipeline_layout(&[&area, &edges, &pages, style_layout]),
            ),
            area_uniforms: Vec::new(),
            buffers: InstanceBuffers::new(),
            glyph_texture: sampled_texture(
                gpu,
                UVec2::splat(ATLAS_SIDE.into()),
                TextureFormat::R8Unorm,
            ),
            pages: FxHashMap::default(),
            no_page: sampled_texture(gpu, UVec2::ONE, TextureFormat::Rgba8Unorm),
            no_edges: gpu.bind(&edges, [BindingResource::TextureView(&no_edges)]),
            layouts: GroupLayouts { area, edges, pages },
        }
    }

    /// Uploads a batch, or returns `None` if it is empty. Its bitmaps must have been uploaded, and
    /// its earlier chunks staged.
    pub(crate) fn upload(
        &mut self,
        gpu: &Gpu,
        batch: &mut Batch,
        styles: &[BoundStyle],
    ) -> Option<Mesh> {
        if batch.len() == 0 {
            return None;
        }
        let instances = self.buffers.finish(gpu, &batch.instances);
        let edges = if batch.edges.is_empty() {
            self.no_edges.clone()
        } else {
            let texture = edge_texture(gpu, &batch.edges, None);
            gpu.bind(&self.layouts.edges, [BindingResource::TextureView(&texture)])
        };
        let ends = batch.draw_calls.iter().skip(1).map(|call| call.first).chain([batch.len()]);
        let mut bound = FxHashMap::default();
        let draw_calls = batch.draw_calls.iter().zip(ends).map(|(call, end)| {
            let bind = || self.bind_pages(gpu, call.pages.iter().map(|page| &self.pages[page]));
            MeshDrawCall {
                instances: to_u32(call.first)..to_u32(end),
                pages: bound.entry(&call.pages).or_insert_with(bind).clone(),
                style: call.style.and_then(|index| styles.get(index).cloned()),
            }
        });
        let draw_calls = draw_calls.collect();
        Some(Mesh {
            instances,
            edges,
            draw_calls,
            _allocations: batch.allocations.drain(..).collect(),
        })
    }

    /// A mesh that draws the top left corner of a texture in `area`, with a style.
    pub(crate) fn mesh_showing(
        &mut self,
        gpu: &Gpu,
        texture: &TextureView,
        area: Rect,
        style: Option<BoundStyle>,
    ) -> Mesh {
        let pages = self.bind_pages(gpu, [texture].into_iter());
        Mesh {
            instances: self.buffers.finish(gpu, &[Instance::showing_page(area)]),
            edges: self.no_edges.clone(),
            draw_calls: [MeshDrawCall { instances: 0..1, pages, style }].into(),
            _allocations: [].into(),
        }
    }

    fn bind_pages<'a>(
        &'a self,
        gpu: &Gpu,
        views: impl Iterator<Item = &'a TextureView>,
    ) -> wgpu::BindGroup {
        let views = views.chain(std::iter::repeat(&self.no_page)).take(PAGES_PER_DRAW);
        gpu.bind(&self.layouts.pages, views.map(BindingResource::TextureView))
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

    /// Draws the meshes that are queued for the canvas, in order, after the `earlier` passes.
    pub(crate) fn submit(
        &mut self,
        gpu: &Gpu,
        earlier: Vec<wgpu::CommandBuffer>,
        canvas: &mut Canvas,
        content: Rect,
    ) {
        let meshes = std::mem::take(&mut canvas.queued);
        let draws: usize = meshes.iter().map(|(mesh, _)| mesh.draw_calls.len()).sum();
        let _span = info_span!("submit", draws).entered();
        while self.area_uniforms.len() < meshes.len() {
            let area = gpu.buffer(size_of::<[f32; 8]>() as u64, BufferUsages::UNIFORM);
            let resources =
                [area.as_entire_binding(), BindingResource::TextureView(&self.glyph_texture)];
            let bindings = gpu.bind(&self.layouts.area, resources);
            self.area_uniforms.push((area, bindings));
        }
        let size = canvas.size().as_vec2();
        let own = canvas.record_pass(gpu, |pass| {
            let mut current = None;
            for ((mesh, placement), (area, bindings)) in meshes.iter().zip(&self.area_uniforms) {
                let contents =
                    [placement.origin, size, content.min, content.max].map(<[f32; 2]>::from);
                gpu.queue.write_buffer(area, 0, bytemuck::bytes_of(&contents));
                placement.set_scissor(pass);
                pass.set_bind_group(0, bindings, &[]);
                pass.set_bind_group(1, &mesh.edges, &[]);
                pass.set_vertex_buffer(0, mesh.instances.slice(..));
                for MeshDrawCall { instances, pages, style } in mesh.draw_calls.iter() {
                    let styled = style.as_ref().map(|it| self.styled.get(gpu, &it.pipeline));
                    let pipeline = styled.unwrap_or_else(|| self.plain.clone());
                    if current.as_ref() != Some(&pipeline) {
                        pass.set_pipeline(current.insert(pipeline));
                    }
                    pass.set_bind_group(2, pages, &[]);
                    style.iter().for_each(|it| pass.set_bind_group(3, &it.bindings, &[it.offset]));
                    pass.draw(0..4, instances.clone());
                }
            }
        });
        gpu.queue.submit(earlier.into_iter().chain([own]));
    }
}
