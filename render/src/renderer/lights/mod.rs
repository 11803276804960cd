//! Draws a picture's lights into a light map, which its lit items are multiplied by.

use std::f32::consts::PI;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use greenroom_protocol::draw::{DrawLight, Lighting};
use tracing::info_span;
use wgpu::{BindingResource, BufferUsages};

use crate::gpu::{Gpu, PipelineOptions, texture_binding, uniform_binding};
use crate::renderer::canvas::Canvas;
use crate::renderer::pool::TexturePool;
use crate::renderer::textures::{EDGE_TEXTURE_WIDTH, edge_texture, to_u32};
use crate::viewport::Viewport;

/// The map holds light divided by this. The shaders have the same number.
const BRIGHTEST_LIGHT: f32 = 2.0;

/// Light changes slowly from pixel to pixel, so its map has half the window's resolution, and is
/// never longer than this.
const LONGEST_SIDE: f32 = 1024.0;

/// A cone is at full strength in this share of its angle, and fades over the rest.
const FULL_SHARE_OF_CONE: f32 = 0.7;

/// What fits into a texture on every GPU. Lights whose edges lie past it cast no shadows.
const MOST_EDGES: usize = EDGE_TEXTURE_WIDTH as usize * 2048;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LightInstance {
    /// The centre, the radius and the source's radius.
    circle: [f32; 4],
    /// The colour, and the number of solids that the light is in.
    color: [f32; 4],
    /// The direction, and the cosines of the angles where the light begins and where it is full.
    cone: [f32; 4],
    /// The index of the first edge, and that of the one after the last.
    edges: [u32; 2],
}

impl LightInstance {
    /// `least_source` keeps a shadow's edge from being sharper than the map can show.
    fn new(light: &DrawLight, least_source: f32) -> Self {
        let DrawLight { center, radius, color: [r, g, b], direction, half_angle, .. } = *light;
        let cosine = |share: f32| Vec2::from_angle(half_angle * share).x;
        let [outer, inner] =
            if half_angle >= PI { [-3.0, -2.0] } else { [cosine(1.0), cosine(FULL_SHARE_OF_CONE)] };
        Self {
            circle: [center.x, center.y, radius, light.source_radius.max(least_source)],
            color: [r, g, b, light.enclosing_solids.into()],
            cone: [direction.x, direction.y, outer, inner.max(outer + 1e-6)],
            edges: [light.edges.start, light.edges.end].map(|it| to_u32(it.min(MOST_EDGES))),
        }
    }
}

pub(crate) struct LightMap {
    /// Holding it stops another picture's lighting from taking its address.
    lighting: Arc<Lighting>,
    pub(crate) canvas: Canvas,
    edges: wgpu::TextureView,
    /// What turns physical pixels of the content into texture coordinates, and the highest
    /// coordinates that are in use.
    pub(crate) coordinates: [Vec2; 2],
}

pub(crate) struct LightMaps {
    format: wgpu::TextureFormat,
    /// It is made when a game first has a light.
    pipeline: Option<(wgpu::RenderPipeline, wgpu::BindGroupLayout)>,
    /// The maps of the pictures on show.
    maps: Vec<LightMap>,
    /// The edge textures of the maps that the last frame had and this one does not.
    spare_edges: Vec<wgpu::TextureView>,
    /// They are submitted with the pass that reads their maps, since each submission has a cost.
    passes: Vec<wgpu::CommandBuffer>,
}

impl LightMaps {
    pub(crate) fn new(format: wgpu::TextureFormat) -> Self {
        Self {
            format,
            pipeline: None,
            maps: Vec::new(),
            spare_edges: Vec::new(),
            passes: Vec::new(),
        }
    }

    pub(crate) fn take_passes(&mut self) -> Vec<wgpu::CommandBuffer> {
        std::mem::take(&mut self.passes)
    }

    /// Gives the pool the maps of all lighting that is not shown.
    pub(crate) fn retain(
        &mut self,
        is_shown: impl Fn(&Arc<Lighting>) -> bool,
        pool: &mut TexturePool,
    ) {
        self.spare_edges.clear();
        for gone in self.maps.extract_if(.., |it| !is_shown(&it.lighting)) {
            pool.release(gone.canvas);
            self.spare_edges.push(gone.edges);
        }
    }

    /// Draws the map, unless it is there from an earlier frame or picture.
    pub(crate) fn get(
        &mut self,
        gpu: &Gpu,
        lighting: &Arc<Lighting>,
        viewport: &Viewport,
        pool: &mut TexturePool,
    ) -> &LightMap {
        let found = self.maps.iter().position(|it| Arc::ptr_eq(&it.lighting, lighting));
        let index = found.unwrap_or_else(|| {
            let map = self.draw(gpu, lighting, viewport, pool);
            self.maps.push(map);
            self.maps.len() - 1
        });
        &self.maps[index]
    }

    fn draw(
        &mut self,
        gpu: &Gpu,
        lighting: &Arc<Lighting>,
        viewport: &Viewport,
        pool: &mut TexturePool,
    ) -> LightMap {
        let _span = info_span!("lights", count = lighting.lights.len()).entered();
        let content = viewport.content.size().max(Vec2::ONE);
        let shrink = (LONGEST_SIDE / content.max_element()).min(0.5);
        let (used, scale) = ((content * shrink).ceil(), viewport.scale() * shrink);
        let level = |it: f32| f64::from((it / BRIGHTEST_LIGHT).clamp(0.0, 1.0));
        let [r, g, b] = [lighting.ambient.r, lighting.ambient.g, lighting.ambient.b].map(level);
        let mut canvas =
            Canvas::new(pool.take(gpu, used.as_uvec2()).view, wgpu::Color { r, g, b, a: 1.0 });
        let size = canvas.size().as_vec2();

        let (pipeline, layout) = self.pipeline.get_or_insert_with(|| pipeline(gpu, self.format));
        let lights = lighting.lights.iter().map(|light| LightInstance::new(light, 0.5 / scale));
        let instances = filled(gpu, &Vec::from_iter(lights), BufferUsages::VERTEX);
        let uniforms = filled(gpu, &[scale, scale, size.x, size.y], BufferUsages::UNIFORM);
        let edges = &lighting.edges[..lighting.edges.len().min(MOST_EDGES)];
        let edges = edge_texture(gpu, edges, self.spare_edges.pop());
        let bindings =
            gpu.bind(layout, [uniforms.as_entire_binding(), BindingResource::TextureView(&edges)]);
        self.passes.push(canvas.record_pass(gpu, |pass| {
            if !lighting.lights.is_empty() {
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &bindings, &[]);
                pass.set_vertex_buffer(0, instances.slice(..));
                pass.draw(0..4, 0..to_u32(lighting.lights.len()));
            }
        }));
        LightMap {
            lighting: lighting.clone(),
            canvas,
            edges,
            coordinates: [shrink / size, (used - 0.5) / size],
        }
    }
}

fn filled<T: Pod>(gpu: &Gpu, contents: &[T], usage: BufferUsages) -> wgpu::Buffer {
    let buffer = gpu.buffer(size_of_val(contents) as u64, usage);
    gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
    buffer
}

/// The shader gives an alpha of 0, for which premultiplied blending is a sum.
fn pipeline(
    gpu: &Gpu,
    format: wgpu::TextureFormat,
) -> (wgpu::RenderPipeline, wgpu::BindGroupLayout) {
    let layout = gpu.group_layout([uniform_binding(false), texture_binding(false)]);
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<LightInstance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32x2,
        ],
    };
    let pipeline = gpu.pipeline(PipelineOptions {
        layout: Some(&gpu.pipeline_layout(&[&layout])),
        buffers: &[Some(instances)],
        ..PipelineOptions::new(include_str!("shader.wgsl"), format)
    });
    (pipeline, layout)
}
