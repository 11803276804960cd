//! The outlines of solid tiles, in square chunks that are kept while a light is near them.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec2, ivec2, vec2};
use greenroom_protocol::Rect;
use hecs::Entity;

use super::outline::{Edge, outline};
use crate::{
    looks::{Layout, TileCollision},
    map::{TileMap, opaque_polygons},
};

/// The side of a chunk, in cells.
const CHUNK_CELLS: f32 = 16.0;

/// The outlines of the chunks that the last picture's lights were near.
#[derive(Default)]
pub(crate) struct OutlineCache(BTreeMap<(Entity, bool), (Tiles, Chunks)>);

type Chunks = BTreeMap<[i32; 2], Vec<Edge>>;

/// A copy of a component. It shares its cells, and lets the cache find what has changed since.
pub(super) enum Tiles {
    Map(TileMap),
    Grid(Layout),
}

impl OutlineCache {
    /// The edges of each chunk that is near one of these areas of the entity's own space. It takes
    /// what it can from the last picture's cache.
    pub(super) fn outlines(
        &mut self,
        entity: Entity,
        tiles: Tiles,
        areas: impl Iterator<Item = Rect>,
        old: &mut Self,
    ) -> impl Iterator<Item = &Vec<Edge>> {
        let (key, mut chunks) = ((entity, matches!(tiles, Tiles::Map(_))), Chunks::new());
        if let Some(extent) = tiles.extent() {
            let mut kept =
                old.0.remove(&key).map(|it| tiles.unchanged(it, &extent)).unwrap_or_default();
            let ranges = BTreeSet::from_iter(areas.map(|area| extent.range(area)));
            for chunk in ranges.into_iter().flat_map(chunks_in) {
                let build = || tiles.outline(extent.area(chunk), extent.reach);
                chunks.entry(chunk).or_insert_with(|| kept.remove(&chunk).unwrap_or_else(build));
            }
        }
        self.0.entry(key).insert_entry((tiles, chunks)).into_mut().1.values()
    }
}

/// How some tiles are cut into chunks, in their entity's own pixels.
struct Extent {
    bounds: Rect,
    side: f32,
    /// How far from a cell's centre its shape, and its neighbours' centres, can be.
    reach: f32,
}

impl Extent {
    /// The first and the last chunk that may have an edge in this area.
    fn range(&self, area: Rect) -> [[i32; 2]; 2] {
        [(area.min - self.reach).max(self.bounds.min), (area.max + self.reach).min(self.bounds.max)]
            .map(|it| (it / self.side).floor().as_ivec2().to_array())
    }

    fn area(&self, chunk: [i32; 2]) -> Rect {
        let corner = IVec2::from(chunk).as_vec2();
        Rect { min: corner * self.side, max: (corner + 1.0) * self.side }
    }
}

fn chunks_in([first, last]: [[i32; 2]; 2]) -> impl Iterator<Item = [i32; 2]> {
    (first[1]..=last[1]).flat_map(move |y| (first[0]..=last[0]).map(move |x| [x, y]))
}

impl Tiles {
    /// `None` if there are no cells, or none that can be used.
    fn extent(&self) -> Option<Extent> {
        let (bounds, cell, reach) = match self {
            Self::Map(map) => {
                let layers = || {
                    map.layer_views().filter_map(|it| Some((it.layer.offset, it.layer.cells()?)))
                };
                let cell = layers().map(|it| it.1.grid.cell_size.min_element()).reduce(f32::min)?;
                let reach = layers().map(|it| it.1.reach.max(it.1.grid.cell_size.max_element()));
                let corners = layers().flat_map(|(offset, it)| {
                    let Rect { min, max } = it.grid.bounds(it.cells.min, it.cells.max);
                    [offset + min, offset + max]
                });
                (Rect::enclosing(corners), cell, reach.fold(0.0, f32::max))
            }
            Self::Grid(layout) => {
                (layout.has_collision() && layout.problem().is_none()).then_some(())?;
                let max = IVec2::from(layout.dimensions()).as_vec2() * layout.tile_size;
                (
                    Rect { min: Vec2::ZERO, max },
                    layout.tile_size.min_element(),
                    layout.tile_size.max_element(),
                )
            }
        };
        (cell > 0.0 && bounds.size().is_finite()).then_some(Extent {
            bounds,
            side: cell * CHUNK_CELLS,
            reach,
        })
    }

    /// Those of an older copy's chunks that are still right.
    fn unchanged(&self, (old, mut chunks): (Self, Chunks), extent: &Extent) -> Chunks {
        let edits = match (self, &old) {
            (Self::Map(map), Self::Map(old)) => map.edits_since(old),
            (Self::Grid(layout), Self::Grid(old)) => layout.is_shared_with(old).then(Vec::new),
            _ => None,
        };
        let Some(edits) = edits else { return Chunks::new() };
        for chunk in
            edits.into_iter().flat_map(|at| chunks_in(extent.range(Rect { min: at, max: at })))
        {
            chunks.remove(&chunk);
        }
        chunks
    }

    /// The edges of the cells whose centres are in `area`, less its right and bottom sides.
    fn outline(&self, area: Rect, reach: f32) -> Vec<Edge> {
        let around = Rect { min: area.min - reach - 1.0, max: area.max + reach + 1.0 };
        let polygons = match self {
            Self::Map(map) => opaque_polygons(map, around),
            Self::Grid(layout) => solid_cells(layout, around),
        };
        let is_own = |center: Vec2| (center.cmpge(area.min) & center.cmplt(area.max)).all();
        outline(&Vec::from_iter(polygons.into_iter().map(|(center, it)| (is_own(center), it))))
    }
}

/// The centre and the corners of each solid cell that touches the area.
fn solid_cells(layout: &Layout, area: Rect) -> Vec<(Vec2, Vec<Vec2>)> {
    let cell_at = |point: Vec2| (point / layout.tile_size).floor().as_ivec2();
    let last = cell_at(area.max).min(IVec2::from(layout.dimensions()) - 1);
    let cells = chunks_in([cell_at(area.min).max(IVec2::ZERO).into(), last.into()]);
    let solid = cells.filter(|&[x, y]| layout.collision((x, y)) == Some(TileCollision::Solid));
    let square = solid.map(|[x, y]| {
        let at = |offset: Vec2| (ivec2(x, y).as_vec2() + offset) * layout.tile_size;
        (at(Vec2::splat(0.5)), [Vec2::ZERO, Vec2::X, vec2(1.0, 1.0), Vec2::Y].map(at).into())
    });
    square.collect()
}
