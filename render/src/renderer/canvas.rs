//! A texture that is being drawn into, and the draws that are queued for it.

use glam::{UVec2, Vec2, uvec2};
use greenroom_protocol::Rect;

use crate::gpu::Gpu;
use crate::renderer::mesh::Mesh;

/// Where a layer's pixels go on a canvas. Every coordinate is a whole number of pixels.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// The point of the layer that lands on the canvas's top left corner.
    pub(crate) origin: Vec2,
    /// The part of the layer that shows. It lies within the canvas.
    pub(crate) visible: Rect,
}

impl Placement {
    /// Puts `area` in the canvas's top left corner.
    pub(crate) fn of(area: Rect) -> Self {
        Self { origin: area.min, visible: area }
    }

    pub(crate) fn set_scissor(&self, pass: &mut wgpu::RenderPass<'_>) {
        let corner = (self.visible.min - self.origin).as_uvec2();
        let size = self.visible.size().as_uvec2();
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
    }
}

pub(crate) struct Canvas {
    pub(crate) view: wgpu::TextureView,
    /// The colour that the first pass clears the texture to. `None` once a pass has run.
    clear: Option<wgpu::Color>,
    pub(crate) queued: Vec<(Mesh, Placement)>,
}

impl Canvas {
    pub(crate) fn new(view: wgpu::TextureView, clear: wgpu::Color) -> Self {
        Self { view, clear: Some(clear), queued: Vec::new() }
    }

    pub(crate) fn size(&self) -> UVec2 {
        uvec2(self.view.texture().width(), self.view.texture().height())
    }

    /// Submits one render pass, which draws on top of the earlier ones.
    pub(crate) fn pass(&mut self, gpu: &Gpu, record: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
        gpu.queue.submit([self.record_pass(gpu, record)]);
    }

    /// Like `pass`, but the caller submits it.
    pub(crate) fn record_pass(
        &mut self,
        gpu: &Gpu,
        record: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> wgpu::CommandBuffer {
        let load = self.clear.take().map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        }));
        encoder.finish()
    }
}
