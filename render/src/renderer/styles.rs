//! Uploads a picture's styles, and binds the textures that they read.

use std::num::NonZero;

use greenroom_protocol::draw::{DrawStyle, ParameterKind, TextureRegion};
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BindingType, BufferUsages, SamplerBindingType, TextureView};

use crate::atlas::bitmaps::{BitmapAtlas, Page};
use crate::gpu::{Gpu, texture_binding, uniform_binding};
use crate::materials::{MOST_TEXTURES, PipelineKey, StyleContext, StyleUniforms};
use crate::renderer::mesh::BoundStyle;
use crate::renderer::pipeline::Pipeline;
use crate::renderer::textures::to_u32;

/// A style's place in a buffer must be a multiple of 256 bytes.
const STRIDE: usize = size_of::<StyleUniforms>().next_multiple_of(256);

/// More styles than this take several buffers, so that none is too large for a GPU.
const STYLES_PER_BUFFER: usize = 4096;

pub(crate) struct StyleBinder {
    pub(crate) layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
}

impl StyleBinder {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let sampler = BindingType::Sampler(SamplerBindingType::Filtering);
        let shared = [uniform_binding(true), sampler, texture_binding(true)];
        let layout =
            gpu.group_layout(shared.into_iter().chain([texture_binding(false); MOST_TEXTURES]));
        Self { layout, sampler: gpu.bilinear_sampler() }
    }

    pub(crate) fn bind(
        &self,
        gpu: &Gpu,
        styles: &[DrawStyle],
        (context, light_map): (StyleContext, Option<&TextureView>),
        (bitmaps, pipeline): (&mut BitmapAtlas, &mut Pipeline),
    ) -> Vec<BoundStyle> {
        let mut bound = Vec::with_capacity(styles.len());
        for styles in styles.chunks(STYLES_PER_BUFFER) {
            let mut bytes = vec![0; styles.len() * STRIDE];
            let buffer = gpu.buffer(bytes.len() as u64, BufferUsages::UNIFORM);
            let mut groups = FxHashMap::default();
            for (style, offset) in styles.iter().zip((0..).step_by(STRIDE)) {
                let (mut pages, mut allocations) = ([None; MOST_TEXTURES], Vec::new());
                let place = |parameter, TextureRegion { bitmap, source, .. }: &TextureRegion| {
                    let allocation = bitmaps.allocation(bitmap, None)?;
                    *pages.get_mut(texture_slot(style, parameter)?)? = Some(allocation.page);
                    let (corner, size) =
                        (allocation.position.as_vec2() + source.min, source.size());
                    allocations.push(allocation);
                    Some([corner.x, corner.y, size.x, size.y])
                };
                let uniforms = StyleUniforms::new(style, context, place);
                bytes[offset..][..size_of_val(&uniforms)]
                    .copy_from_slice(bytemuck::bytes_of(&uniforms));
                bitmaps
                    .take_uploads()
                    .iter()
                    .for_each(|upload| pipeline.upload_bitmap(gpu, upload));
                let bind = || self.bind_group(gpu, &buffer, (light_map, pages), pipeline);
                let shader = style.material.as_ref().map(|it| it.shader.clone());
                bound.push(BoundStyle {
                    pipeline: PipelineKey { shader, blend: style.blend },
                    bindings: groups.entry(pages).or_insert_with(bind).clone(),
                    offset: to_u32(offset),
                    _allocations: allocations,
                });
            }
            gpu.queue.write_buffer(&buffer, 0, &bytes);
        }
        bound
    }

    fn bind_group(
        &self,
        gpu: &Gpu,
        buffer: &wgpu::Buffer,
        (light_map, pages): (Option<&TextureView>, [Option<Page>; MOST_TEXTURES]),
        pipeline: &Pipeline,
    ) -> wgpu::BindGroup {
        let size = NonZero::new(size_of::<StyleUniforms>() as u64);
        let shared = [
            BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size }),
            BindingResource::Sampler(&self.sampler),
        ];
        let textures = [light_map].into_iter().chain(pages.map(|it| pipeline.pages.get(&it?)));
        let textures =
            textures.map(|it| BindingResource::TextureView(it.unwrap_or(&pipeline.no_page)));
        gpu.bind(&self.layout, shared.into_iter().chain(textures))
    }
}

/// The shader's textures are bound in the order of its parameters.
fn texture_slot(style: &DrawStyle, parameter: usize) -> Option<usize> {
    let before = style.material.as_ref()?.shader.program.as_ref()?.parameters.get(..parameter)?;
    Some(before.iter().filter(|it| it.1 == ParameterKind::Texture).count())
}
