//! Draws a frame into a texture, and keeps what the next frame can use again.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use greenroom_protocol::draw::{Frame, Layer, Picture};
use greenroom_protocol::{Color, Effects, Rect};
use rustc_hash::{FxHashMap, FxHashSet};
use tracing::info_span;

use crate::atlas::Atlas;
use crate::batch::{Batch, Cursor};
use crate::canvas::{Canvas, Placement};
use crate::effects::{Blur, Compositor, Drawn};
use crate::gpu::Gpu;
use crate::mesh::Mesh;
use crate::pipeline::Pipeline;
use crate::sheets::Sheets;
use crate::viewport::{Viewport, intersection};

/// What a frame is drawn into.
pub(crate) struct Target<'a> {
    /// In the format that the renderer was made for.
    pub(crate) texture: &'a wgpu::Texture,
    /// Where its top left corner is in the whole picture.
    pub(crate) origin: UVec2,
}

pub(crate) struct Renderer {
    format: wgpu::TextureFormat,
    pub(crate) pipeline: Pipeline,
    pub(crate) compositor: Compositor,
    atlas: Atlas,
    sheets: Sheets,
    batch: Batch,
    /// What `bars` and `kept` were batched for.
    viewport: Viewport,
    bars: Option<Mesh>,
    /// By address. Holding each `Arc` stops another picture from taking it, and this one from changing.
    kept: FxHashMap<usize, (Arc<Picture>, Vec<Mesh>)>,
}

impl Renderer {
    /// `format` must not be an sRGB one, or the GPU would blend in linear light.
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            format,
            pipeline: Pipeline::new(gpu, format),
            compositor: Compositor::new(gpu, format),
            atlas: Atlas::new(),
            sheets: Sheets::new(gpu.texture_limit()),
            batch: Batch::default(),
            viewport: Viewport::new(UVec2::ONE, UVec2::ONE),
            bars: None,
            kept: FxHashMap::default(),
        }
    }

    pub(crate) fn format(&self) -> wgpu::TextureFormat {
        self.format
    }

    /// Letterboxes the frame into `size` pixels, and draws the part of those that `target` holds.
    pub(crate) fn draw(&mut self, gpu: &Gpu, frame: &Frame, size: UVec2, target: &Target<'_>) {
        let viewport = Viewport::new(frame.size, size);
        if self.viewport != viewport {
            self.viewport = viewport;
            self.kept.clear();
            self.batch.fill_with_bars(&viewport);
            self.bars = self.pipeline.upload(gpu, &mut self.batch);
        }
        let shown: FxHashSet<_> = frame.pictures().into_iter().map(address).collect();
        let gone = self.kept.extract_if(|kept, _| !shown.contains(kept));
        gone.flat_map(|(_, (_, meshes))| meshes)
            .for_each(|it| self.pipeline.buffers.give_back(it.instances));

        let view = target.texture.create_view(&Default::default());
        let mut canvas = Canvas::new(view, over_black(frame.background));
        let min = target.origin.as_vec2();
        let whole = Placement::of(Rect { min, max: min + canvas.size().as_vec2() });
        self.add_layers(gpu, &frame.layers, &mut canvas, whole);
        canvas.waiting.extend(self.bars.clone().map(|bars| (bars, whole)));
        self.flush(gpu, &mut canvas);

        self.pipeline.buffers.age();
        self.compositor.pool.age();
        for page in self.sheets.age() {
            self.pipeline.pages.remove(&page);
        }
    }

    fn add_layers(&mut self, gpu: &Gpu, layers: &[Layer], canvas: &mut Canvas, on: Placement) {
        for layer in layers {
            match layer {
                Layer::Picture(picture) => self.add_picture(gpu, picture, canvas, on),
                Layer::Group { layers, effects, offset } => {
                    if let Some(inside) = self.inside(on, effects.clip, *offset) {
                        self.add_group(gpu, layers, effects, canvas, inside);
                    }
                }
            }
        }
    }

    /// Where the layers of a group go, if any part of them shows.
    fn inside(&self, outside: Placement, clip: Option<Rect>, offset: Vec2) -> Option<Placement> {
        let shift = Some(self.viewport.shift(offset)).filter(|shift| shift.is_finite())?;
        let unmoved = Rect { min: outside.visible.min - shift, max: outside.visible.max - shift };
        let mut visible = intersection(unmoved, self.viewport.content)?;
        if let Some(clip) = clip {
            visible = intersection(visible, self.viewport.snap(clip))?;
        }
        Some(Placement { origin: outside.origin - shift, visible })
    }

    fn add_group(
        &mut self,
        gpu: &Gpu,
        layers: &[Layer],
        effects: &Effects,
        below: &mut Canvas,
        on: Placement,
    ) {
        if effects.opacity * effects.tint.a <= 0.0 {
            return;
        }
        let blur = Blur::new(effects.blur * self.viewport.scale());
        let recolours = effects.desaturation > 0.0 || effects.tint != Color::WHITE;
        if blur.is_none() && !recolours && effects.opacity >= 1.0 {
            return self.add_layers(gpu, layers, below, on);
        }
        let _span = info_span!("group").entered();
        // Now, because the group's text may clear the atlas that these draws point into.
        if !below.waiting.is_empty() {
            self.flush(gpu, below);
        }
        let (content, limit) = (self.viewport.content, gpu.texture_limit());
        let area = blur.map_or(on.visible, |blur| blur.input(on.visible, content, limit));
        let mut canvas = self.compositor.pool.take(gpu, area.size().as_uvec2());
        self.add_layers(gpu, layers, &mut canvas, Placement::of(area));
        self.flush(gpu, &mut canvas);
        self.compositor.lay(gpu, Drawn { canvas, area, blur }, effects, below, on);
    }

    fn add_picture(
        &mut self,
        gpu: &Gpu,
        picture: &Arc<Picture>,
        canvas: &mut Canvas,
        on: Placement,
    ) {
        if let Some((_, meshes)) = self.kept.get(&address(picture)) {
            return canvas.waiting.extend(meshes.iter().map(|mesh| (mesh.clone(), on)));
        }
        let _span = info_span!("batch", items = picture.items.len()).entered();
        let (mut from, mut to_keep) = (Cursor::default(), Some(Vec::new()));
        loop {
            let stores = (&mut self.atlas, &mut self.sheets);
            let spill = &mut |instances: &[_]| self.pipeline.buffers.stage(gpu, instances);
            let rest = self.batch.fill(picture, from, &self.viewport, stores, spill);
            for upload in self.sheets.take_uploads() {
                self.pipeline.upload_bitmap(gpu, &upload);
            }
            let mesh = self.pipeline.upload(gpu, &mut self.batch);
            canvas.waiting.extend(mesh.clone().map(|mesh| (mesh, on)));
            to_keep.iter_mut().for_each(|meshes| meshes.extend(mesh.clone()));
            let Some(rest) = rest else { break };
            from = rest;
            if !self.batch.is_full() {
                // Whatever points into the atlas is drawn or forgotten before its room is given
                // away, so a frame may hold any amount of text.
                self.flush(gpu, canvas);
                self.atlas.clear();
                self.kept.clear();
                to_keep = None;
            }
        }
        self.kept.extend(to_keep.map(|meshes| (address(picture), (picture.clone(), meshes))));
    }

    fn flush(&mut self, gpu: &Gpu, canvas: &mut Canvas) {
        for (slot, bitmap) in self.atlas.take_uploads() {
            self.pipeline.upload_glyph(gpu, slot, &bitmap);
        }
        self.pipeline.submit(gpu, canvas, self.viewport.content);
    }
}

fn address(picture: &Picture) -> usize {
    std::ptr::from_ref(picture).addr()
}

fn over_black(color: Color) -> wgpu::Color {
    let unit = |value: f32| if value.is_nan() { 0.0 } else { f64::from(value.clamp(0.0, 1.0)) };
    let [r, g, b] = [color.r, color.g, color.b].map(|channel| unit(channel) * unit(color.a));
    wgpu::Color { r, g, b, a: 1.0 }
}
