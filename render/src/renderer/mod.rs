//! Draws a frame into a texture, and keeps what the next frame can use again.

mod buffers;
mod canvas;
mod effects;
mod lights;
mod mesh;
mod pipeline;
mod pool;
mod styles;
mod textures;

use std::sync::Arc;

use glam::{UVec2, Vec2};
use greenroom_protocol::draw::{DrawMaterial, DrawStyle, Frame, Layer, Picture};
use greenroom_protocol::{Color, Effects, Rect};
use rustc_hash::{FxHashMap, FxHashSet};
use tracing::info_span;

use self::canvas::{Canvas, Placement};
use self::effects::{BLOOM_DEVIATION, Blur, Compositor, RenderedGroup};
use self::lights::LightMaps;
use self::mesh::{BoundStyle, Mesh};
use self::pipeline::Pipeline;
use self::styles::StyleBinder;
use crate::atlas::bitmaps::BitmapAtlas;
use crate::atlas::glyphs::GlyphAtlas;
use crate::batch::{Batcher, Cursor};
use crate::gpu::Gpu;
use crate::materials::StyleContext;
use crate::viewport::{Viewport, intersection};

/// What a frame is drawn into.
pub(crate) struct Target<'a> {
    /// The texture must have the format that the renderer was made for.
    pub(crate) texture: &'a wgpu::Texture,
    /// Where the texture's top left corner is in the whole image, which may be drawn in tiles.
    pub(crate) origin: UVec2,
}

pub(crate) struct Renderer {
    format: wgpu::TextureFormat,
    pub(crate) pipeline: Pipeline,
    pub(crate) compositor: Compositor,
    styles: StyleBinder,
    light_maps: LightMaps,
    glyphs: GlyphAtlas,
    bitmaps: BitmapAtlas,
    batcher: Batcher,
    /// The viewport that `bars` and `mesh_cache` were batched for.
    viewport: Viewport,
    bars: Option<Mesh>,
    /// The meshes of the pictures on show, by each picture's address. Holding the `Arc` stops the
    /// picture from changing, and another picture from taking its address.
    mesh_cache: FxHashMap<usize, (Arc<Picture>, Vec<ClippedMesh>)>,
}

/// A mesh, and the rectangle in logical pixels that it is cut to, if any.
type ClippedMesh = (Mesh, Option<Rect>);

impl Renderer {
    /// `format` must not be an sRGB one, or the GPU would blend in linear light.
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let styles = StyleBinder::new(gpu);
        Self {
            format,
            pipeline: Pipeline::new(gpu, format, &styles.layout),
            styles,
            light_maps: LightMaps::new(format),
            compositor: Compositor::new(gpu, format),
            glyphs: GlyphAtlas::new(),
            bitmaps: BitmapAtlas::new(gpu.texture_limit()),
            batcher: Batcher::default(),
            viewport: Viewport::new(UVec2::ONE, UVec2::ONE, Default::default()),
            bars: None,
            mesh_cache: FxHashMap::default(),
        }
    }

    pub(crate) fn format(&self) -> wgpu::TextureFormat {
        self.format
    }

    /// Letterboxes the frame into `size` pixels, and draws the part of those that `target` holds.
    /// Returns false if a shader was left out because it is still being compiled.
    pub(crate) fn draw(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        size: UVec2,
        target: &Target<'_>,
    ) -> bool {
        let viewport = Viewport::new(frame.size, size, frame.scaling);
        if self.viewport != viewport {
            self.viewport = viewport;
            self.mesh_cache.clear();
            self.light_maps.retain(|_| false, &mut self.compositor.pool);
            self.batcher.fill_with_bars(&viewport);
            self.bars = self.pipeline.upload(gpu, &mut self.batcher.batch, &[]);
        }
        let pictures = frame.pictures();
        let lit = Vec::from_iter(pictures.iter().filter_map(|it| it.lighting()));
        let is_shown = |lighting: &_| lit.iter().any(|it| Arc::ptr_eq(it, lighting));
        self.light_maps.retain(is_shown, &mut self.compositor.pool);
        let shown: FxHashSet<_> = pictures.into_iter().map(address).collect();
        let gone = self.mesh_cache.extract_if(|address, _| !shown.contains(address));
        gone.flat_map(|(_, (_, meshes))| meshes)
            .for_each(|(mesh, _)| self.pipeline.buffers.release(mesh.instances));

        let view = target.texture.create_view(&Default::default());
        let mut canvas = Canvas::new(view, over_black(frame.background));
        let min = target.origin.as_vec2();
        let whole = Placement::of(Rect { min, max: min + canvas.size().as_vec2() });
        self.add_layers(gpu, &frame.layers, &mut canvas, whole);
        canvas.queued.extend(self.bars.clone().map(|bars| (bars, whole)));
        self.flush(gpu, &mut canvas);

        self.pipeline.buffers.end_frame();
        self.compositor.pool.end_frame();
        for page in self.bitmaps.end_frame() {
            self.pipeline.pages.remove(&page);
        }
        self.pipeline.styled.end_frame()
    }

    fn add_layers(
        &mut self,
        gpu: &Gpu,
        layers: &[Layer],
        canvas: &mut Canvas,
        placement: Placement,
    ) {
        for layer in layers {
            match layer {
                Layer::Picture(picture) => self.add_picture(gpu, picture, canvas, placement),
                Layer::Group { layers, effects, offset } => {
                    if let Some(inner) = self.group_placement(placement, effects.clip, *offset) {
                        self.add_group(gpu, layers, effects, canvas, inner);
                    }
                }
                Layer::Shaded { layers, material } => {
                    self.add_shaded(gpu, layers, material, canvas, placement);
                }
            }
        }
    }

    /// Where the layers of a group go, if any part of them shows.
    fn group_placement(
        &self,
        outside: Placement,
        clip: Option<Rect>,
        offset: Vec2,
    ) -> Option<Placement> {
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
        placement: Placement,
    ) {
        if effects.opacity * effects.tint.a <= 0.0 {
            return;
        }
        let blur = Blur::new(effects.blur * self.viewport.scale());
        let bloom =
            Blur::new(BLOOM_DEVIATION * self.viewport.scale()).filter(|_| effects.bloom > 0.0);
        let recolours =
            effects.desaturation + effects.vignette > 0.0 || effects.tint != Color::WHITE;
        if blur.or(bloom).is_none() && !recolours && effects.opacity >= 1.0 {
            return self.add_layers(gpu, layers, below, placement);
        }
        let (content, limit) = (self.viewport.content, gpu.texture_limit());
        let blurs = blur.into_iter().chain(bloom);
        let area = blurs.fold(placement.visible, |area, blur| blur.input(area, content, limit));
        let canvas = self.draw_apart(gpu, layers, area, below);
        let frame = effects.clip.map_or(content, |clip| self.viewport.snap(clip));
        let group = RenderedGroup { canvas, area, blur, bloom, frame };
        self.compositor.composite(gpu, group, effects, below, placement);
    }

    fn add_shaded(
        &mut self,
        gpu: &Gpu,
        layers: &[Layer],
        material: &DrawMaterial,
        below: &mut Canvas,
        placement: Placement,
    ) {
        // A shader may read any pixel, so it needs the whole picture in one texture.
        let area = self.viewport.content;
        if area.size().max_element() > gpu.texture_limit() as f32 {
            material
                .shader
                .warn("is left out of an image that is larger than this GPU's textures.");
            return self.add_layers(gpu, layers, below, placement);
        }
        let canvas = self.draw_apart(gpu, layers, area, below);
        let style = DrawStyle { material: Some(material.clone()), ..DrawStyle::PLAIN };
        let context =
            StyleContext { pixel_scale: self.viewport.scale(), light_map: None, is_screen: true };
        let atlas = (&mut self.bitmaps, &mut self.pipeline);
        let style = self.styles.bind(gpu, &[style], (context, None), atlas).pop();
        below.queued.push((self.pipeline.mesh_showing(gpu, &canvas.view, area, style), placement));
        self.flush(gpu, below);
        self.compositor.pool.release(canvas);
    }

    /// Draws this area of the layers onto a transparent canvas from the pool.
    fn draw_apart(
        &mut self,
        gpu: &Gpu,
        layers: &[Layer],
        area: Rect,
        below: &mut Canvas,
    ) -> Canvas {
        let _span = info_span!("group").entered();
        // Queued draws go first, because the group's text may clear the glyph atlas that they use.
        if !below.queued.is_empty() {
            self.flush(gpu, below);
        }
        let mut canvas = self.compositor.pool.take(gpu, area.size().as_uvec2().max(UVec2::ONE));
        self.add_layers(gpu, layers, &mut canvas, Placement::of(area));
        self.flush(gpu, &mut canvas);
        canvas
    }

    fn bind_styles(&mut self, gpu: &Gpu, picture: &Picture) -> Vec<BoundStyle> {
        let Some(shading) = picture.shading.as_ref().filter(|it| !it.runs.is_empty()) else {
            return Vec::new();
        };
        let (viewport, pool) = (&self.viewport, &mut self.compositor.pool);
        let map = picture.lighting().map(|it| self.light_maps.get(gpu, it, viewport, pool));
        let light_map = map.map(|it| it.coordinates);
        let context = StyleContext { pixel_scale: viewport.scale(), light_map, is_screen: false };
        let atlas = (&mut self.bitmaps, &mut self.pipeline);
        self.styles.bind(gpu, &shading.styles, (context, map.map(|it| &it.canvas.view)), atlas)
    }

    fn add_picture(
        &mut self,
        gpu: &Gpu,
        picture: &Arc<Picture>,
        canvas: &mut Canvas,
        placement: Placement,
    ) {
        if let Some((_, meshes)) = self.mesh_cache.get(&address(picture)) {
            return canvas.queued.extend(meshes.iter().filter_map(|it| self.place(it, placement)));
        }
        let _span = info_span!("batch", items = picture.items.len()).entered();
        let styles = self.bind_styles(gpu, picture);
        let mut to_cache = Some(Vec::new());
        for (depths, clip) in picture.sections() {
            let mut rest = Some(Cursor::at(depths.start));
            while let Some(from) = rest {
                let atlases = (&mut self.glyphs, &mut self.bitmaps);
                let stage = &mut |instances: &[_]| self.pipeline.buffers.stage(gpu, instances);
                rest =
                    self.batcher.fill(picture, (from, depths.end), &self.viewport, atlases, stage);
                for upload in self.bitmaps.take_uploads() {
                    self.pipeline.upload_bitmap(gpu, &upload);
                }
                if let Some(mesh) = self.pipeline.upload(gpu, &mut self.batcher.batch, &styles) {
                    let clipped = (mesh, clip);
                    canvas.queued.extend(self.place(&clipped, placement));
                    to_cache.iter_mut().for_each(|meshes| meshes.push(clipped.clone()));
                }
                if rest.is_some() && !self.batcher.batch.is_full() {
                    // The glyph atlas is full. Every mesh that uses it is drawn or dropped before
                    // it is cleared, so a frame may hold any amount of text.
                    self.flush(gpu, canvas);
                    self.glyphs.clear();
                    self.mesh_cache.clear();
                    to_cache = None;
                }
            }
        }
        self.mesh_cache
            .extend(to_cache.map(|meshes| (address(picture), (picture.clone(), meshes))));
    }

    /// None if the mesh's clip hides all of it.
    fn place(&self, (mesh, clip): &ClippedMesh, outside: Placement) -> Option<(Mesh, Placement)> {
        let visible = match clip {
            Some(clip) => intersection(outside.visible, self.viewport.snap(*clip))?,
            None => outside.visible,
        };
        Some((mesh.clone(), Placement { visible, ..outside }))
    }

    fn flush(&mut self, gpu: &Gpu, canvas: &mut Canvas) {
        for (slot, bitmap) in self.glyphs.take_uploads() {
            self.pipeline.upload_glyph(gpu, slot, &bitmap);
        }
        self.pipeline.submit(gpu, self.light_maps.take_passes(), canvas, self.viewport.content);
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
