//! Draws frames without a window, and reads them back.

use std::fmt;

use glam::{UVec2, uvec2};
use greenroom_protocol::draw::Frame;
use tracing::info_span;
use wgpu::{BufferUsages, TextureUsages};

use crate::gpu::Gpu;
use crate::gpu::adapter::allowed_backends;
use crate::renderer::{Renderer, Target};
use crate::{Image, RenderError};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A larger image is drawn in tiles, of a size that every GPU allows.
const TILE_SIDE: u32 = 2048;

/// An image of this many pixels takes a gibibyte of memory.
const MAX_PIXELS: u64 = 1 << 28;

/// Draws frames to images. It keeps its device between calls.
pub struct Offscreen {
    pub(crate) renderer: Renderer,
    pub(crate) gpu: Gpu,
}

impl Offscreen {
    /// Opens a graphics device. It needs no display, and a software driver will do.
    pub fn new() -> Result<Self, RenderError> {
        Self::on(allowed_backends())
    }

    pub(crate) fn on(backends: wgpu::Backends) -> Result<Self, RenderError> {
        let gpu = Gpu::headless(backends)?;
        let renderer = Renderer::new(&gpu, FORMAT);
        gpu.check()?;
        Ok(Self { renderer, gpu })
    }

    /// Draws the frame as a window of `size` physical pixels would show it.
    pub fn render(&mut self, frame: &Frame, size: UVec2) -> Result<Image, RenderError> {
        let _span = info_span!("render").entered();
        if !(1..=MAX_PIXELS).contains(&(u64::from(size.x) * u64::from(size.y))) {
            return Err(RenderError::ImageSize(size));
        }
        if self.gpu.check().is_err() {
            *self = Self::new()?;
        }
        let mut image = Image::blank(size);
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        for y in (0..size.y).step_by(TILE_SIDE as usize) {
            for x in (0..size.x).step_by(TILE_SIDE as usize) {
                let origin = uvec2(x, y);
                let tile = (size - origin).min(UVec2::splat(TILE_SIDE));
                let texture = &self.gpu.texture(tile, FORMAT, usage, &[]);
                let target = Target { texture, origin };
                self.renderer.draw(&self.gpu, frame, size, &target);
                read_back(&self.gpu, &target, &mut image)?;
            }
        }
        Ok(image)
    }
}

impl fmt::Debug for Offscreen {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Offscreen").finish_non_exhaustive()
    }
}

/// Waits for the GPU, and copies the target to its place in the image.
pub(crate) fn read_back(
    gpu: &Gpu,
    target: &Target<'_>,
    image: &mut Image,
) -> Result<(), RenderError> {
    let _span = info_span!("read_back").entered();
    let size = target.texture.size();
    let stride = (size.width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("read back"),
        size: u64::from(stride) * u64::from(size.height),
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        target.texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        size,
    );
    gpu.queue.submit([encoder.finish()]);

    // If mapping fails, so does `get_mapped_range`.
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    let waited = gpu.device.poll(wgpu::PollType::wait_indefinitely());
    gpu.check()?;
    waited.map_err(|error| RenderError::Device(error.to_string()))?;
    let bytes =
        buffer.get_mapped_range(..).map_err(|error| RenderError::Device(error.to_string()))?;
    for (y, row) in (target.origin.y..).zip(bytes.chunks_exact(stride as usize)) {
        image.write(target.origin.x, y, &row.as_chunks().0[..size.width as usize]);
    }
    Ok(())
}
