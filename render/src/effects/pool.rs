//! Intermediate textures, kept from one group and one frame to the next.

use glam::UVec2;
use wgpu::TextureUsages;

use crate::canvas::Canvas;
use crate::gpu::Gpu;

/// Sides are rounded up to a multiple of this, so that a group that changes size finds a fit.
const SIDE_STEP: u32 = 128;

/// A texture that this many frames in a row have not used is freed.
const IDLE_FRAMES: u32 = 120;

pub(crate) struct Pool {
    format: wgpu::TextureFormat,
    /// Each with the number of frames since its last use.
    spare: Vec<(Canvas, u32)>,
}

impl Pool {
    pub(super) fn new(format: wgpu::TextureFormat) -> Self {
        Self { format, spare: Vec::new() }
    }

    /// A clear canvas of this size or more.
    pub(crate) fn take(&mut self, gpu: &Gpu, size: UVec2) -> Canvas {
        let sizes = self.spare.iter().map(|(canvas, _)| canvas.size()).enumerate();
        let fitting = sizes.filter(|(_, spare)| spare.cmpge(size).all());
        let view = match fitting.min_by_key(|(_, spare)| spare.element_product()) {
            Some((index, _)) => self.spare.remove(index).0.view,
            None => {
                let size =
                    size.map(|side| side.next_multiple_of(SIDE_STEP).min(gpu.texture_limit()));
                let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
                gpu.texture(size, self.format, usage, &[]).create_view(&Default::default())
            }
        };
        Canvas::new(view, wgpu::Color::TRANSPARENT)
    }

    /// Whatever reads the canvas must have been submitted.
    pub(super) fn give_back(&mut self, canvas: Canvas) {
        // In front, so that it is chosen before its equals and they can expire.
        self.spare.insert(0, (canvas, 0));
    }

    /// Counts a frame.
    pub(crate) fn age(&mut self) {
        self.spare.retain_mut(|(_, idle)| {
            *idle += 1;
            *idle <= IDLE_FRAMES
        });
    }

    #[cfg(test)]
    pub(crate) fn len(&self) -> usize {
        self.spare.len()
    }
}
