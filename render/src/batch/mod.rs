//! Turns items into instances in physical pixels, in draw order. Needs no GPU.

mod fill;
mod instance;
mod rect;
mod sprite;
mod stroke;
#[cfg(test)]
mod tests;
mod text;

use glam::{Affine2, Vec2};
use greenroom_protocol::draw::{Edges, Figure, Item, Paint, Picture};

pub(crate) use self::fill::Edge;
pub(crate) use self::instance::Instance;
use self::instance::{Kind, Rgba};
pub(crate) use self::sprite::PAGES_IN_RUN;
use self::sprite::{Cells, Run};
use self::stroke::Outline;
use crate::atlas::Atlas;
use crate::sheets::Sheets;
use crate::viewport::Viewport;

/// A batch with this many instances or edges takes no more items, so that it fits the GPU's limits.
pub(crate) const CAPACITY: usize = 1 << 18;

/// This many instances still fit the processor's cache, so they are handed on while they are there.
pub(crate) const SPILL: usize = 1 << 13;

/// Sorted items lie all over memory, so each is asked for this many before its turn.
const LOOK_AHEAD: usize = 24;

/// What one buffer of instances holds. It is filled again and again, and keeps its memory.
#[derive(Default)]
pub(crate) struct Batch {
    /// How many instances have been handed on. They come before the rest.
    pub(crate) spilled: usize,
    pub(crate) instances: Vec<Instance>,
    /// Each instance of a polygon names a run of these.
    pub(crate) edges: Vec<Edge>,
    /// One for each draw call, and at least one.
    pub(crate) runs: Vec<Run>,
    pub(crate) cells: Cells,
    /// The edges of the tiles that a polygon is being split into, the smallest tile's last.
    tiles: Vec<Edge>,
    outline: Outline,
}

/// A place in a draw list.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cursor {
    item: usize,
    glyph: usize,
}

/// What every figure of an item is drawn with.
#[derive(Clone, Copy)]
struct Brush<'a> {
    /// From the figure's space to physical pixels.
    transform: Affine2,
    color: Rgba,
    viewport: &'a Viewport,
}

impl Batch {
    /// Holds the items from `start` on, and says where to go on if it or the atlas fills up first.
    ///
    /// `spill` is given [`SPILL`] instances whenever there are that many.
    pub(crate) fn fill(
        &mut self,
        picture: &Picture,
        start: Cursor,
        viewport: &Viewport,
        (atlas, sheets): (&mut Atlas, &mut Sheets),
        spill: &mut dyn FnMut(&[Instance]),
    ) -> Option<Cursor> {
        self.clear();
        self.cells.begin(picture.texture_regions.len());
        for index in start.item..picture.items.len() {
            if let Some(&later) = picture.order.get(index + LOOK_AHEAD) {
                branches::prefetch_read_data::<_, 0>(&picture.items[later as usize]);
            }
            if self.instances.len() >= SPILL {
                self.spill(spill);
            }
            if self.is_full() {
                return Some(Cursor { item: index, glyph: 0 });
            }
            let item = picture.at_depth(index);
            let Some(brush) = Brush::of(item, viewport) else { continue };
            match &item.figure {
                &Figure::Sprite { region: cut, size } => {
                    sprite::add(self, &brush, (&picture.texture_regions, cut), size, sheets);
                }
                _ if !brush.has_inverse() => {}
                Figure::Rect { size, radius, paint } => {
                    self.instances.extend(rect::instance(&brush, *size, *radius, *paint));
                }
                Figure::Polygon { points, paint } => self.add_polygon(brush, points, *paint),
                Figure::Text { layout, size } => {
                    let first = if index == start.item { start.glyph } else { 0 };
                    if let Some(glyph) = text::add(self, brush, layout, *size, first, atlas) {
                        return Some(Cursor { item: index, glyph });
                    }
                }
            }
        }
        None
    }

    /// Holds the black bars. Drawn last, they also cut off whatever reaches past the logical size.
    pub(crate) fn fill_with_bars(&mut self, viewport: &Viewport) {
        self.clear();
        let bar = |area| Instance::covering(area, Kind::Solid, [0, 0, 0, u8::MAX]);
        self.instances.extend(viewport.bars().map(bar));
    }

    /// How many instances it has.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.spilled + self.instances.len()
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.len().max(self.edges.len()) >= CAPACITY
    }

    #[cold]
    fn spill(&mut self, spill: &mut dyn FnMut(&[Instance])) {
        let whole = self.instances.len() / SPILL * SPILL;
        self.instances.chunks_exact(SPILL).for_each(spill);
        self.instances.drain(..whole);
        self.spilled += whole;
    }

    fn clear(&mut self) {
        self.spilled = 0;
        self.instances.clear();
        self.edges.clear();
        self.runs.clear();
        self.runs.push(Run::default());
    }

    #[inline(never)]
    fn add_polygon(&mut self, brush: Brush<'_>, points: &[Vec2], paint: Paint) {
        if !points.iter().all(|point| point.is_finite()) {
            return;
        }
        let kind = if paint.edges() == Edges::Hard { Kind::HardPolygon } else { Kind::Polygon };
        match paint.stroke_width() {
            None => fill::add(self, &brush, kind, &[points]),
            Some(width) if is_length(width) => {
                let mut outline = std::mem::take(&mut self.outline);
                fill::add(self, &brush, kind, &outline.trace(points, width));
                self.outline = outline;
            }
            Some(_) => {}
        }
    }
}

impl<'a> Brush<'a> {
    /// `None` if the item's colour cannot show.
    #[inline(always)]
    fn of(item: &Item, viewport: &'a Viewport) -> Option<Self> {
        let color = instance::rgba(item.color)?;
        Some(Self { transform: viewport.to_physical(item.transform), color, viewport })
    }

    #[inline]
    fn has_inverse(&self) -> bool {
        let Affine2 { matrix2, translation } = self.transform;
        translation.is_finite()
            && matrix2.determinant().is_normal()
            && matrix2.inverse().is_finite()
    }
}

#[inline]
fn is_length(value: f32) -> bool {
    value > 0.0 && value <= f32::MAX
}
