//! Draws a frame into a texture, and keeps what the next frame can use again.

use std::sync::Arc;

use glam::UVec2;
use greenroom_protocol::Color;
use greenroom_protocol::draw::{self, Frame, Picture};
use tracing::info_span;

use crate::atlas::Atlas;
use crate::batch::{Batch, Cursor};
use crate::gpu::Gpu;
use crate::pipeline::{Layer, Pipeline, Target};
use crate::viewport::Viewport;

pub(crate) struct Renderer {
    format: wgpu::TextureFormat,
    pipeline: Pipeline,
    atlas: Atlas,
    /// What `bars` and `kept` were batched for.
    viewport: Option<Viewport>,
    bars: Option<Layer>,
    /// Holding each `Arc` stops another picture from taking its address.
    kept: Vec<(Arc<Picture>, Option<Layer>)>,
}

/// Layers that wait to be drawn, and what they go on top of.
struct Pass {
    load: wgpu::LoadOp<wgpu::Color>,
    layers: Vec<Layer>,
}

impl Renderer {
    /// `format` must not be an sRGB one, or the GPU would blend in linear light.
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            format,
            pipeline: Pipeline::new(gpu, format),
            atlas: Atlas::new(),
            viewport: None,
            bars: None,
            kept: Vec::new(),
        }
    }

    pub(crate) fn format(&self) -> wgpu::TextureFormat {
        self.format
    }

    /// Letterboxes the frame into `size` pixels, and draws the part of those that `target` holds.
    pub(crate) fn draw(&mut self, gpu: &Gpu, frame: &Frame, size: UVec2, target: &Target<'_>) {
        let viewport = Viewport::new(frame.size, size);
        if self.viewport.replace(viewport) != Some(viewport) {
            self.kept.clear();
            self.bars = self.pipeline.upload(gpu, Batch::bars(&viewport));
        }
        let mut pictures = Vec::new();
        gather(&frame.layers, &mut pictures);
        self.kept.retain(|(kept, _)| pictures.iter().any(|shown| Arc::ptr_eq(kept, shown)));

        let load = wgpu::LoadOp::Clear(over_black(frame.background));
        let mut pass = Pass { load, layers: Vec::new() };
        for picture in pictures {
            match self.kept.iter().find(|(kept, _)| Arc::ptr_eq(kept, picture)) {
                Some((_, layer)) => pass.layers.extend(layer.clone()),
                None => self.add(gpu, picture, &viewport, target, &mut pass),
            }
        }
        pass.layers.extend(self.bars.clone());
        self.flush(gpu, target, &mut pass);
    }

    fn add(
        &mut self,
        gpu: &Gpu,
        picture: &Arc<Picture>,
        viewport: &Viewport,
        target: &Target<'_>,
        pass: &mut Pass,
    ) {
        let _span = info_span!("batch", items = picture.items.len()).entered();
        let mut start = None::<Cursor>;
        loop {
            let from = start.unwrap_or_default();
            let (batch, rest) = Batch::of(&picture.items, from, viewport, &mut self.atlas);
            let layer = self.pipeline.upload(gpu, batch);
            pass.layers.extend(layer.clone());
            if rest.is_none() {
                if start.is_none() {
                    self.kept.push((picture.clone(), layer));
                }
                return;
            }
            // Whatever points into the atlas is drawn or forgotten before its room is given away,
            // so a frame may hold any amount of text.
            self.flush(gpu, target, pass);
            self.atlas.clear();
            self.kept.clear();
            start = rest;
        }
    }

    fn flush(&mut self, gpu: &Gpu, target: &Target<'_>, pass: &mut Pass) {
        let _span = info_span!("submit", draws = pass.layers.len()).entered();
        for (slot, bitmap) in self.atlas.take_uploads() {
            self.pipeline.upload_glyph(gpu, slot, &bitmap);
        }
        self.pipeline.submit(gpu, target, pass.load, &pass.layers);
        *pass = Pass { load: wgpu::LoadOp::Load, layers: Vec::new() };
    }
}

fn gather<'a>(layers: &'a [draw::Layer], all: &mut Vec<&'a Arc<Picture>>) {
    for layer in layers {
        match layer {
            draw::Layer::Picture(picture) => all.push(picture),
            draw::Layer::Group { layers, .. } => gather(layers, all),
        }
    }
}

fn over_black(color: Color) -> wgpu::Color {
    let unit = |value: f32| if value.is_nan() { 0.0 } else { f64::from(value.clamp(0.0, 1.0)) };
    let [r, g, b] = [color.r, color.g, color.b].map(|channel| unit(channel) * unit(color.a));
    wgpu::Color { r, g, b, a: 1.0 }
}
