//! An intermediate texture for a surface whose format cannot be drawn to directly. An sRGB surface
//! would blend in linear light, and a ten-bit one has too few bits of alpha for groups.

use glam::UVec2;
use wgpu::util::TextureBlitter;
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::Gpu;

/// A non-sRGB texture that a frame is drawn into, and then copied to the surface from.
///
/// Not every driver allows a non-sRGB view of a surface, but all that offer only sRGB surfaces
/// allow an sRGB view of a texture. Reading through that view cancels the encoding that the surface
/// applies.
pub(crate) struct IntermediateTarget {
    pub(crate) texture: wgpu::Texture,
    source: wgpu::TextureView,
    blitter: TextureBlitter,
}

impl IntermediateTarget {
    /// `None` if the surface can be drawn into directly.
    pub(crate) fn new(gpu: &Gpu, size: UVec2, surface: TextureFormat) -> Option<Self> {
        let read_as = match surface {
            TextureFormat::Rgb10a2Unorm => TextureFormat::Rgba8Unorm,
            srgb if srgb.has_srgb_suffix() => srgb,
            _ => return None,
        };
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let texture = gpu.texture(size, read_as.remove_srgb_suffix(), usage, &[read_as]);
        let view = wgpu::TextureViewDescriptor { format: Some(read_as), ..Default::default() };
        let source = texture.create_view(&view);
        Some(Self { texture, source, blitter: TextureBlitter::new(&gpu.device, surface) })
    }

    pub(crate) fn copy_to(&self, gpu: &Gpu, surface: &wgpu::Texture) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let target = surface.create_view(&Default::default());
        self.blitter.copy(&gpu.device, &mut encoder, &self.source, &target);
        gpu.queue.submit([encoder.finish()]);
    }
}
