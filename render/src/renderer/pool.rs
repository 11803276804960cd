//! Intermediate textures, kept from one group and one frame to the next.

use glam::UVec2;
use wgpu::TextureUsages;

use crate::gpu::Gpu;
use crate::renderer::canvas::Canvas;

/// Sides are rounded up to a multiple of this, so that a group that changes size finds a fit.
const SIDE_STEP: u32 = 128;

/// A texture that this many frames in a row have not used is freed.
const IDLE_FRAMES: u32 = 120;

pub(crate) struct TexturePool {
    format: wgpu::TextureFormat,
    /// The unused canvases, each with the number of frames since its last use.
    spare: Vec<(Canvas, u32)>,
}

impl TexturePool {
    pub(crate) fn new(format: wgpu::TextureFormat) -> Self {
        Self { format, spare: Vec::new() }
    }

    /// Returns a transparent canvas of at least this size.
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

    /// Offers a canvas for reuse. Every pass that reads it must have been submitted.
    pub(crate) fn release(&mut self, canvas: Canvas) {
        // The canvas goes first, so that it is chosen before others of its size and they can
        // expire.
        self.spare.insert(0, (canvas, 0));
    }

    /// Frees the canvases that have been unused for too long.
    pub(crate) fn end_frame(&mut self) {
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
