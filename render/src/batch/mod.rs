//! Turns a picture's items into instances in physical pixels, in draw order. This needs no GPU.

mod data;
mod instance;
mod params;
mod polygon;
mod rect;
mod sprite;
mod stroke;
#[cfg(test)]
mod tests;
mod text;

use glam::Vec2;
use greenroom_protocol::draw::{Edges, Figure, Paint, Picture};

#[cfg(test)]
pub(crate) use self::data::CAPACITY;
pub(crate) use self::data::{Batch, CHUNK_LEN, Edge, PAGES_PER_DRAW};
pub(crate) use self::instance::Instance;
use self::instance::Kind;
use self::params::{DrawParams, is_length};
use self::sprite::RegionCache;
use self::stroke::Outline;
use crate::atlas::bitmaps::BitmapAtlas;
use crate::atlas::glyphs::GlyphAtlas;
use crate::viewport::Viewport;

/// Sorted items are scattered in memory, so each is prefetched this many items ahead.
const PREFETCH_DISTANCE: usize = 24;

/// The item, and the glyph within it, at which batching resumes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cursor {
    item: usize,
    glyph: usize,
}

impl Cursor {
    pub(crate) fn at(item: usize) -> Self {
        Self { item, glyph: 0 }
    }
}

/// Fills a [`Batch`]. It keeps its scratch memory from one picture to the next.
#[derive(Default)]
pub(crate) struct Batcher {
    pub(crate) batch: Batch,
    regions: RegionCache,
    /// The edges of the nested tiles that a polygon is being split into, the innermost tile's last.
    edge_stack: Vec<Edge>,
    outline: Outline,
}

impl Batcher {
    /// Replaces the batch with the items from `start` up to `end`. If the batch or the glyph atlas
    /// fills up first, it returns where to resume.
    ///
    /// `stage` is called with each full chunk of [`CHUNK_LEN`] instances.
    pub(crate) fn fill(
        &mut self,
        picture: &Picture,
        (start, end): (Cursor, usize),
        viewport: &Viewport,
        (atlas, bitmaps): (&mut GlyphAtlas, &mut BitmapAtlas),
        stage: &mut dyn FnMut(&[Instance]),
    ) -> Option<Cursor> {
        self.batch.clear();
        self.regions.begin(picture.texture_regions.len());
        let runs = picture.shading.as_ref().map_or(&[][..], |it| &it.runs);
        let mut runs = runs[runs.partition_point(|it| it.0.end <= start.item)..].iter().peekable();
        let mut from = start;
        while from.item < end {
            let (until, style) = match runs.next_if(|it| it.0.start <= from.item) {
                Some((depths, style)) => (depths.end, Some(*style)),
                None => (runs.peek().map_or(end, |it| it.0.start), None),
            };
            self.batch.set_style(style);
            let depths = (from, until.min(end));
            if let Some(rest) = self.add_items(picture, depths, viewport, (atlas, bitmaps), stage) {
                return Some(rest);
            }
            from = Cursor::at(until);
        }
        None
    }

    /// Does the work of `fill` for items of one style.
    fn add_items(
        &mut self,
        picture: &Picture,
        (start, end): (Cursor, usize),
        viewport: &Viewport,
        (atlas, bitmaps): (&mut GlyphAtlas, &mut BitmapAtlas),
        stage: &mut dyn FnMut(&[Instance]),
    ) -> Option<Cursor> {
        for index in start.item..end {
            if let Some(&later) = picture.order.get(index + PREFETCH_DISTANCE) {
                branches::prefetch_read_data::<_, 0>(&picture.items[later as usize]);
            }
            if self.batch.instances.len() >= CHUNK_LEN {
                self.batch.stage_chunks(stage);
            }
            if self.batch.is_full() {
                return Some(Cursor::at(index));
            }
            let item = picture.at_depth(index);
            let Some(params) = DrawParams::of(item, viewport) else { continue };
            match &item.figure {
                &Figure::Sprite { region, size } => {
                    sprite::add(
                        &mut self.batch,
                        &mut self.regions,
                        &params,
                        (&picture.texture_regions, region),
                        size,
                        bitmaps,
                    );
                }
                _ if !params.has_inverse() => {}
                Figure::Rect { size, radius, paint } => {
                    self.batch.instances.extend(rect::instance(&params, *size, *radius, *paint));
                }
                Figure::Polygon { points, paint } => self.add_polygon(params, points, *paint),
                Figure::Text { layout, size } => {
                    let first = if index == start.item { start.glyph } else { 0 };
                    if let Some(glyph) = text::add(
                        &mut self.batch,
                        (params, item.color),
                        layout,
                        *size,
                        first,
                        atlas,
                    ) {
                        return Some(Cursor { item: index, glyph });
                    }
                }
            }
        }
        None
    }

    /// Replaces the batch with the black bars. They are drawn last, and so also hide whatever
    /// reaches past the logical size.
    pub(crate) fn fill_with_bars(&mut self, viewport: &Viewport) {
        self.batch.clear();
        let bar = |area| Instance::covering(area, Kind::Solid, [0, 0, 0, u8::MAX]);
        self.batch.instances.extend(viewport.bars().map(bar));
    }

    #[inline(never)]
    fn add_polygon(&mut self, params: DrawParams<'_>, points: &[Vec2], paint: Paint) {
        if !points.iter().all(|point| point.is_finite()) {
            return;
        }
        let kind = if paint.edges() == Edges::Hard { Kind::HardPolygon } else { Kind::Polygon };
        let Self { batch, edge_stack, outline, .. } = self;
        let first = batch.instances.len();
        match paint.stroke_width() {
            None => polygon::add(batch, edge_stack, &params, kind, &[points]),
            Some(width) if is_length(width) => {
                polygon::add(batch, edge_stack, &params, kind, &outline.trace(points, width));
            }
            Some(_) => {}
        }
        if batch.draw_calls.last().is_some_and(|call| call.style.is_some()) {
            polygon::add_own_space(batch, first, &params, points);
        }
    }
}
