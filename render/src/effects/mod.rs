//! Gives a group's finished picture its effects, and lays it on what is below.

mod blur;
mod pool;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use greenroom_protocol::{Color, Effects, Rect};
use wgpu::{BindingResource, BufferUsages};

pub(crate) use self::blur::Blur;
use self::pool::Pool;
use crate::canvas::{Canvas, Placement};
use crate::gpu::Gpu;

/// What one pass does to its source. The shader has the same fields.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Step {
    /// Premultiplied.
    tint: [f32; 4],
    /// Added to a pixel of the target, which `scale` then takes to the source.
    shift: [f32; 2],
    /// The part of the source that is in use. Its border repeats outwards.
    size: [f32; 2],
    /// Of the smear.
    direction: [f32; 2],
    /// Of the smear, or 0 for none.
    deviation: f32,
    scale: f32,
    desaturation: f32,
    padding: [f32; 3],
}

impl Step {
    fn copy(size: Vec2) -> Self {
        Self { tint: [1.0; 4], size: size.to_array(), scale: 1.0, ..Self::zeroed() }
    }
}

/// A group's layers, drawn onto nothing.
pub(crate) struct Drawn {
    /// From the pool.
    pub(crate) canvas: Canvas,
    /// The part of the group that the canvas has in its top left corner.
    pub(crate) area: Rect,
    pub(crate) blur: Option<Blur>,
}

pub(crate) struct Compositor {
    pipeline: wgpu::RenderPipeline,
    step: wgpu::Buffer,
    sampler: wgpu::Sampler,
    pub(crate) pool: Pool,
}

impl Compositor {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            pipeline: gpu.pipeline(wgpu::include_wgsl!("shader.wgsl"), &[], format),
            step: gpu.buffer(size_of::<Step>() as u64, BufferUsages::UNIFORM),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            pool: Pool::new(format),
        }
    }

    /// The clip and the offset are already part of `placement`.
    pub(crate) fn lay(
        &mut self,
        gpu: &Gpu,
        Drawn { mut canvas, area, blur }: Drawn,
        effects: &Effects,
        below: &mut Canvas,
        placement: Placement,
    ) {
        let (mut size, mut scale) = (area.size(), 1.0);
        if let Some(Blur { halvings, deviation }) = blur {
            for _ in 0..halvings {
                let halve = Step { scale: 2.0, ..Step::copy(size) };
                size = (size / 2.0).ceil();
                canvas = self.redraw(gpu, canvas, halve, size);
            }
            for direction in [[1.0, 0.0], [0.0, 1.0]] {
                let smear = Step { direction, deviation, ..Step::copy(size) };
                canvas = self.redraw(gpu, canvas, smear, size);
            }
            scale /= blur::shrink(halvings);
        }
        let Color { r, g, b, a } = effects.tint;
        let step = Step {
            tint: (Vec4::new(r, g, b, 1.0) * a * effects.opacity).to_array(),
            shift: (placement.origin - area.min).to_array(),
            scale,
            desaturation: effects.desaturation,
            ..Step::copy(size)
        };
        self.run(gpu, canvas, step, below, placement);
    }

    fn redraw(&mut self, gpu: &Gpu, source: Canvas, step: Step, size: Vec2) -> Canvas {
        let mut target = self.pool.take(gpu, size.as_uvec2());
        self.run(
            gpu,
            source,
            step,
            &mut target,
            Placement::of(Rect { min: Vec2::ZERO, max: size }),
        );
        target
    }

    fn run(&mut self, gpu: &Gpu, source: Canvas, step: Step, target: &mut Canvas, on: Placement) {
        gpu.queue.write_buffer(&self.step, 0, bytemuck::bytes_of(&step));
        let resources = [
            self.step.as_entire_binding(),
            BindingResource::TextureView(&source.view),
            BindingResource::Sampler(&self.sampler),
        ];
        let bindings = gpu.bind(&self.pipeline, 0, resources);
        target.pass(gpu, |pass| {
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            on.confine(pass);
            pass.draw(0..4, 0..1);
        });
        self.pool.give_back(source);
    }
}
