//! The one render pipeline, and the uploads that feed it.

use glam::{UVec2, uvec2};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::atlas::{ATLAS_SIDE, Slot};
use crate::batch::{Batch, Edge, Instance};
use crate::gpu::{Gpu, extent};

/// Edges in a row of their texture. A texture, because older GL has no storage buffers.
const EDGES_IN_ROW: u32 = 1024;

const SAMPLED: TextureUsages = TextureUsages::TEXTURE_BINDING.union(TextureUsages::COPY_DST);

/// What a frame is drawn into.
pub(crate) struct Target<'a> {
    /// In the format that the pipeline was made for.
    pub(crate) texture: &'a wgpu::Texture,
    /// Where its top left corner is in the whole picture.
    pub(crate) origin: UVec2,
}

/// A batch on the GPU.
#[derive(Clone)]
pub(crate) struct Layer {
    instances: wgpu::Buffer,
    count: u32,
    edges: wgpu::BindGroup,
}

pub(crate) struct Pipeline {
    pipeline: wgpu::RenderPipeline,
    area: wgpu::Buffer,
    atlas: wgpu::Texture,
    shared: wgpu::BindGroup,
    no_edges: wgpu::BindGroup,
}

impl Pipeline {
    pub(crate) fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let pipeline = compile(&gpu.device, format);
        let area = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("area"),
            size: size_of::<[f32; 4]>() as u64,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let side = UVec2::splat(ATLAS_SIDE.into());
        let atlas = gpu.texture(side, TextureFormat::R8Unorm, SAMPLED, &[]);
        let atlas_view = atlas.create_view(&Default::default());
        let resources = [area.as_entire_binding(), wgpu::BindingResource::TextureView(&atlas_view)];
        let shared = bind(gpu, &pipeline, 0, resources);
        let no_edges = upload_edges(gpu, &pipeline, vec![Edge::default()]);
        Self { pipeline, area, atlas, shared, no_edges }
    }

    /// `None` for an empty batch.
    pub(crate) fn upload(&self, gpu: &Gpu, batch: Batch) -> Option<Layer> {
        let count = u32::try_from(batch.instances.len()).ok().filter(|&count| count > 0)?;
        let contents = bytemuck::cast_slice(&batch.instances);
        // Not mapped at creation: on a lost device that panics, where a write only fails.
        let instances = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("instances"),
            size: contents.len() as u64,
            usage: BufferUsages::VERTEX | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        gpu.queue.write_buffer(&instances, 0, contents);
        let edges = if batch.edges.is_empty() {
            self.no_edges.clone()
        } else {
            upload_edges(gpu, &self.pipeline, batch.edges)
        };
        Some(Layer { instances, count, edges })
    }

    pub(crate) fn upload_glyph(&self, gpu: &Gpu, slot: Slot, bitmap: &[u8]) {
        let origin = wgpu::Origin3d { x: slot.position.x, y: slot.position.y, z: 0 };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..self.atlas.as_image_copy() },
            bitmap,
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(slot.size.x), ..Default::default() },
            extent(slot.size),
        );
    }

    /// Draws the layers in order, with one draw call each.
    pub(crate) fn submit(
        &self,
        gpu: &Gpu,
        target: &Target<'_>,
        load: wgpu::LoadOp<wgpu::Color>,
        layers: &[Layer],
    ) {
        let size = uvec2(target.texture.width(), target.texture.height());
        let area = [target.origin, size].map(|pair| pair.as_vec2().to_array());
        gpu.queue.write_buffer(&self.area, 0, bytemuck::bytes_of(&area));

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.shared, &[]);
        for layer in layers {
            pass.set_bind_group(1, &layer.edges, &[]);
            pass.set_vertex_buffer(0, layer.instances.slice(..));
            pass.draw(0..4, 0..layer.count);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

fn compile(device: &wgpu::Device, format: TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("figures"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x2, 1 => Float32x4, 2 => Float32x2, 3 => Float32x4,
                    4 => Float32x4, 5 => Unorm8x4, 6 => Uint32,
                ],
            })],
        },
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn upload_edges(
    gpu: &Gpu,
    pipeline: &wgpu::RenderPipeline,
    mut edges: Vec<Edge>,
) -> wgpu::BindGroup {
    let count = u32::try_from(edges.len()).expect("a batch holds a bounded number of edges");
    let size = uvec2(count.min(EDGES_IN_ROW), count.div_ceil(EDGES_IN_ROW));
    edges.resize(size.element_product() as usize, Edge::default());
    let format = TextureFormat::Rgba32Float;
    let texture = gpu.texture(size, format, SAMPLED, &[]);
    let bytes_per_row = format.block_copy_size(None).map(|texel| texel * size.x);
    gpu.queue.write_texture(
        texture.as_image_copy(),
        bytemuck::cast_slice(&edges),
        wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() },
        extent(size),
    );
    let view = texture.create_view(&Default::default());
    bind(gpu, pipeline, 1, [wgpu::BindingResource::TextureView(&view)])
}

fn bind<'a>(
    gpu: &Gpu,
    pipeline: &wgpu::RenderPipeline,
    group: u32,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(group),
        entries: &(0..).zip(resources).map(entry).collect::<Vec<_>>(),
    })
}
