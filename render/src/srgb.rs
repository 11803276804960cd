//! Blending in gamma space on a surface that offers only sRGB formats.

use glam::UVec2;
use wgpu::util::TextureBlitter;
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::Gpu;

/// A plain texture to draw into in place of the surface's.
///
/// Not every driver allows a plain view of a surface, but all that lack plain surfaces allow an
/// sRGB view of a texture. Reading through that view undoes the encoding that the surface applies.
pub(crate) struct SrgbRelay {
    pub(crate) texture: wgpu::Texture,
    srgb_view: wgpu::TextureView,
    blitter: TextureBlitter,
}

impl SrgbRelay {
    pub(crate) fn new(gpu: &Gpu, size: UVec2, srgb: TextureFormat) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let texture = gpu.texture(size, srgb.remove_srgb_suffix(), usage, &[srgb]);
        let view = wgpu::TextureViewDescriptor { format: Some(srgb), ..Default::default() };
        let srgb_view = texture.create_view(&view);
        Self { texture, srgb_view, blitter: TextureBlitter::new(&gpu.device, srgb) }
    }

    pub(crate) fn copy_to(&self, gpu: &Gpu, surface: &wgpu::Texture) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let target = surface.create_view(&Default::default());
        self.blitter.copy(&gpu.device, &mut encoder, &self.srgb_view, &target);
        gpu.queue.submit([encoder.finish()]);
    }
}
