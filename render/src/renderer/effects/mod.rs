//! Applies a group's effects to its rendered layers, and composites the result onto what is below.

mod blur;
mod pool;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use greenroom_protocol::{Color, Effects, Rect};
use wgpu::{BindingResource, BufferUsages};

pub(crate) use self::blur::Blur;
use self::pool::TexturePool;
use crate::gpu::Gpu;
use crate::renderer::canvas::{Canvas, Placement};

/// The uniforms of one effects pass. The shader has the same fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct PassUniforms {
    /// The premultiplied colour that the result is multiplied by.
    tint: [f32; 4],
    /// A target pixel's position in the source is `(position + shift) * scale`.
    shift: [f32; 2],
    /// The size of the part of the source that is in use. Reads outside it are clamped to its edge.
    size: [f32; 2],
    /// The axis that this pass blurs along.
    direction: [f32; 2],
    /// The blur's standard deviation, or 0 for no blur.
    deviation: f32,
    scale: f32,
    desaturation: f32,
    padding: [f32; 3],
}

impl PassUniforms {
    fn copy(size: Vec2) -> Self {
        Self { tint: [1.0; 4], size: size.to_array(), scale: 1.0, ..Self::zeroed() }
    }
}

/// A group's layers, drawn onto a transparent canvas.
pub(crate) struct RenderedGroup {
    /// The canvas comes from the [`TexturePool`], and returns to it when the group is composited.
    pub(crate) canvas: Canvas,
    /// The part of the group that the canvas has in its top left corner.
    pub(crate) area: Rect,
    pub(crate) blur: Option<Blur>,
}

pub(crate) struct Compositor {
    pipeline: wgpu::RenderPipeline,
    uniforms: wgpu::Buffer,
    sampler: wgpu::Sampler,
    pub(crate) pool: TexturePool,
}

impl Compositor {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            pipeline: gpu.pipeline(wgpu::include_wgsl!("shader.wgsl"), &[], format),
            uniforms: gpu.buffer(size_of::<PassUniforms>() as u64, BufferUsages::UNIFORM),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            pool: TexturePool::new(format),
        }
    }

    /// Draws the group onto `below` with its effects. The clip and the offset are already part of
    /// `placement`.
    pub(crate) fn composite(
        &mut self,
        gpu: &Gpu,
        RenderedGroup { mut canvas, area, blur }: RenderedGroup,
        effects: &Effects,
        below: &mut Canvas,
        placement: Placement,
    ) {
        let (mut size, mut scale) = (area.size(), 1.0);
        if let Some(Blur { halvings, deviation }) = blur {
            for _ in 0..halvings {
                let halve = PassUniforms { scale: 2.0, ..PassUniforms::copy(size) };
                size = (size / 2.0).ceil();
                canvas = self.run_pass_to_new_canvas(gpu, canvas, halve, size);
            }
            for direction in [[1.0, 0.0], [0.0, 1.0]] {
                let blur_pass = PassUniforms { direction, deviation, ..PassUniforms::copy(size) };
                canvas = self.run_pass_to_new_canvas(gpu, canvas, blur_pass, size);
            }
            scale /= blur::shrink_factor(halvings);
        }
        let Color { r, g, b, a } = effects.tint;
        let uniforms = PassUniforms {
            tint: (Vec4::new(r, g, b, 1.0) * a * effects.opacity).to_array(),
            shift: (placement.origin - area.min).to_array(),
            scale,
            desaturation: effects.desaturation,
            ..PassUniforms::copy(size)
        };
        self.run_pass(gpu, canvas, uniforms, below, placement);
    }

    fn run_pass_to_new_canvas(
        &mut self,
        gpu: &Gpu,
        source: Canvas,
        uniforms: PassUniforms,
        size: Vec2,
    ) -> Canvas {
        let mut target = self.pool.take(gpu, size.as_uvec2());
        self.run_pass(
            gpu,
            source,
            uniforms,
            &mut target,
            Placement::of(Rect { min: Vec2::ZERO, max: size }),
        );
        target
    }

    fn run_pass(
        &mut self,
        gpu: &Gpu,
        source: Canvas,
        uniforms: PassUniforms,
        target: &mut Canvas,
        placement: Placement,
    ) {
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));
        let resources = [
            self.uniforms.as_entire_binding(),
            BindingResource::TextureView(&source.view),
            BindingResource::Sampler(&self.sampler),
        ];
        let bindings = gpu.bind(&self.pipeline, 0, resources);
        target.pass(gpu, |pass| {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            placement.set_scissor(pass);
            pass.draw(0..4, 0..1);
        });
        self.pool.release(source);
    }
}
