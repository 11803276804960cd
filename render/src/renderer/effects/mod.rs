//! Applies a group's effects to its rendered layers, and composites the result onto what is below.

mod blur;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use greenroom_protocol::{Color, Effects, Rect};
use wgpu::{BindingResource, BufferUsages};

pub(crate) use self::blur::Blur;
use crate::gpu::{Gpu, PipelineOptions};
use crate::renderer::canvas::{Canvas, Placement};
use crate::renderer::pool::TexturePool;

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
    /// Only what is brighter than this is kept.
    threshold: f32,
    vignette: f32,
    padding: f32,
    /// The centre of the vignette in the target, and its distance from there to the sides.
    frame: [f32; 4],
}

/// Pixels begin to bloom when their brightest channel is above this.
const BLOOM_THRESHOLD: f32 = 0.6;
/// The standard deviation of the bloom's blur, in logical pixels.
pub(crate) const BLOOM_DEVIATION: f32 = 8.0;

impl PassUniforms {
    fn copy(size: Vec2) -> Self {
        Self {
            tint: [1.0; 4],
            size: size.to_array(),
            scale: 1.0,
            frame: [1.0; 4],
            ..Self::zeroed()
        }
    }
}

/// A group's layers, drawn onto a transparent canvas.
pub(crate) struct RenderedGroup {
    /// The canvas comes from the [`TexturePool`], and returns to it when the group is composited.
    pub(crate) canvas: Canvas,
    /// The part of the group that the canvas has in its top left corner.
    pub(crate) area: Rect,
    pub(crate) blur: Option<Blur>,
    pub(crate) bloom: Option<Blur>,
    /// The part of the group that a vignette darkens the corners of.
    pub(crate) frame: Rect,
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
            pipeline: gpu.pipeline(PipelineOptions::new(include_str!("shader.wgsl"), format)),
            uniforms: gpu.buffer(size_of::<PassUniforms>() as u64, BufferUsages::UNIFORM),
            sampler: gpu.bilinear_sampler(),
            pool: TexturePool::new(format),
        }
    }

    /// Draws the group onto `below` with its effects. The clip and the offset are already part of
    /// `placement`.
    pub(crate) fn composite(
        &mut self,
        gpu: &Gpu,
        RenderedGroup { mut canvas, area, blur, bloom, frame }: RenderedGroup,
        effects: &Effects,
        below: &mut Canvas,
        placement: Placement,
    ) {
        if let Some(bloom) = bloom {
            self.add_bloom(gpu, &mut canvas, area.size(), (bloom, effects.bloom));
        }
        let (canvas, copy) = match blur {
            Some(blur) => self.blurred(gpu, canvas, area.size(), blur),
            None => (canvas, PassUniforms::copy(area.size())),
        };
        let Color { r, g, b, a } = effects.tint;
        let (center, half) = (frame.center() - placement.origin, frame.size() / 2.0);
        let uniforms = PassUniforms {
            tint: (Vec4::new(r, g, b, 1.0) * a * effects.opacity).to_array(),
            shift: (placement.origin - area.min).to_array(),
            desaturation: effects.desaturation,
            vignette: effects.vignette,
            frame: [center.x, center.y, half.x, half.y],
            ..copy
        };
        self.run_pass(gpu, &canvas, uniforms, below, placement);
        self.pool.release(canvas);
    }

    fn add_bloom(
        &mut self,
        gpu: &Gpu,
        canvas: &mut Canvas,
        size: Vec2,
        (blur, strength): (Blur, f32),
    ) {
        let mut bright = self.pool.take(gpu, size.as_uvec2());
        let keep_bright = PassUniforms { threshold: BLOOM_THRESHOLD, ..PassUniforms::copy(size) };
        self.run_pass(gpu, canvas, keep_bright, &mut bright, corner(size));
        let (blurred, copy) = self.blurred(gpu, bright, size, blur);
        // With an alpha of 0, premultiplied blending is a sum.
        let add = PassUniforms { tint: [strength, strength, strength, 0.0], ..copy };
        self.run_pass(gpu, &blurred, add, canvas, corner(size));
        self.pool.release(blurred);
    }

    /// The result may be smaller, so it comes with the uniforms that draw it at its old size.
    fn blurred(
        &mut self,
        gpu: &Gpu,
        mut canvas: Canvas,
        mut size: Vec2,
        Blur { halvings, deviation }: Blur,
    ) -> (Canvas, PassUniforms) {
        for _ in 0..halvings {
            let halve = PassUniforms { scale: 2.0, ..PassUniforms::copy(size) };
            size = (size / 2.0).ceil();
            canvas = self.run_pass_to_new_canvas(gpu, canvas, halve, size);
        }
        for direction in [[1.0, 0.0], [0.0, 1.0]] {
            let blur_pass = PassUniforms { direction, deviation, ..PassUniforms::copy(size) };
            canvas = self.run_pass_to_new_canvas(gpu, canvas, blur_pass, size);
        }
        (
            canvas,
            PassUniforms { scale: 1.0 / blur::shrink_factor(halvings), ..PassUniforms::copy(size) },
        )
    }

    fn run_pass_to_new_canvas(
        &mut self,
        gpu: &Gpu,
        source: Canvas,
        uniforms: PassUniforms,
        size: Vec2,
    ) -> Canvas {
        let mut target = self.pool.take(gpu, size.as_uvec2());
        self.run_pass(gpu, &source, uniforms, &mut target, corner(size));
        self.pool.release(source);
        target
    }

    fn run_pass(
        &self,
        gpu: &Gpu,
        source: &Canvas,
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
        let bindings = gpu.bind(&self.pipeline.get_bind_group_layout(0), resources);
        target.pass(gpu, |pass| {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            placement.set_scissor(pass);
            pass.draw(0..4, 0..1);
        });
    }
}

/// The top left corner of a canvas.
fn corner(size: Vec2) -> Placement {
    Placement::of(Rect { min: Vec2::ZERO, max: size })
}
