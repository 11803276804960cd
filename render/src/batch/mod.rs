//! Turns items into instances in physical pixels, in draw order. Needs no GPU.

mod fill;
mod instance;
mod rect;
mod sprite;
mod stroke;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

use glam::{Affine2, Vec2};
use greenroom_protocol::draw::{Figure, Item};
use rustc_hash::FxHashMap;

pub(crate) use self::fill::Edge;
pub(crate) use self::instance::Instance;
use self::instance::{Kind, Rgba};
pub(crate) use self::sprite::PAGES_IN_RUN;
use self::sprite::Run;
use crate::atlas::Atlas;
use crate::sheets::{Place, Sheets};
use crate::viewport::Viewport;

/// A batch with this many instances or edges takes no more items, so that it fits the GPU's limits.
const CAPACITY: usize = 1 << 18;

/// What one buffer of instances holds.
pub(crate) struct Batch {
    pub(crate) instances: Vec<Instance>,
    /// Each instance of a polygon names a run of these.
    pub(crate) edges: Vec<Edge>,
    /// One for each draw call, and at least one.
    pub(crate) runs: Vec<Run>,
    /// Of its bitmaps, by serial.
    pub(crate) places: FxHashMap<u64, Option<Arc<Place>>>,
}

/// A place in a draw list.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cursor {
    item: usize,
    glyph: usize,
}

/// What every figure of an item is drawn with.
struct Brush<'a> {
    /// From the figure's space to physical pixels. It is finite and has a finite inverse.
    transform: Affine2,
    color: Rgba,
    viewport: &'a Viewport,
}

impl Batch {
    fn new(instances: Vec<Instance>) -> Self {
        Self {
            instances,
            edges: Vec::new(),
            runs: vec![Run::default()],
            places: FxHashMap::default(),
        }
    }

    /// The items from `start` on, and where to go on if the batch or the atlas filled up first.
    pub(crate) fn of(
        items: &[Item],
        start: Cursor,
        viewport: &Viewport,
        atlas: &mut Atlas,
        sheets: &mut Sheets,
    ) -> (Self, Option<Cursor>) {
        let instances = Vec::with_capacity((items.len() - start.item).min(CAPACITY));
        let mut batch = Self::new(instances);
        for (index, item) in items.iter().enumerate().skip(start.item) {
            if batch.instances.len().max(batch.edges.len()) >= CAPACITY {
                return (batch, Some(Cursor { item: index, glyph: 0 }));
            }
            let Some(brush) = Brush::of(item, viewport) else { continue };
            match &item.figure {
                Figure::Rect { size, radius, stroke } => {
                    batch.instances.extend(rect::instance(&brush, *size, *radius, *stroke));
                }
                Figure::Polygon { points, stroke } => batch.add_polygon(&brush, points, *stroke),
                Figure::Sprite { bitmap, source, size, filter } => {
                    sprite::add(&mut batch, &brush, (bitmap, *source), *size, *filter, sheets);
                }
                Figure::Text { layout, size } => {
                    let first = if index == start.item { start.glyph } else { 0 };
                    if let Some(glyph) = text::add(&mut batch, &brush, layout, *size, first, atlas)
                    {
                        return (batch, Some(Cursor { item: index, glyph }));
                    }
                }
            }
        }
        (batch, None)
    }

    /// The black bars. Drawn last, they also cut off whatever reaches past the logical size.
    pub(crate) fn bars(viewport: &Viewport) -> Self {
        let bar = |area| Instance::covering(area, Kind::Solid, [0, 0, 0, u8::MAX]);
        Self::new(viewport.bars().map(bar).collect())
    }

    fn add_polygon(&mut self, brush: &Brush<'_>, points: &[Vec2], stroke: Option<f32>) {
        if !points.iter().all(|point| point.is_finite()) {
            return;
        }
        match stroke {
            None => fill::add(self, brush, &[points]),
            Some(width) if is_length(width) => {
                let [left, right] = stroke::outline(points, width);
                fill::add(self, brush, &[&left, &right]);
            }
            Some(_) => {}
        }
    }
}

impl<'a> Brush<'a> {
    /// `None` if the item cannot show, whatever its figure.
    fn of(item: &Item, viewport: &'a Viewport) -> Option<Self> {
        let transform = viewport.to_physical * item.transform;
        let invertible = transform.is_finite()
            && transform.matrix2.determinant().is_normal()
            && transform.matrix2.inverse().is_finite();
        let color = instance::rgba(item.color)?;
        invertible.then_some(Self { transform, color, viewport })
    }
}

fn is_length(value: f32) -> bool {
    value.is_finite() && value > 0.0
}
