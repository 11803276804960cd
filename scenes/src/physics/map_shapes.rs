//! The colliders of a map, in square chunks that are built when something comes near them.
//!
//! None of this is saved: it all follows from the `TileMap`.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use glam::{IVec2, Vec2};
use greenroom_protocol::Rect;
use hecs::Entity;
use rapier2d::{
    parry::bounding_volume::Aabb,
    prelude::{Ray, SharedShape},
};

use super::{Collider, simulation::tile_colliders::Chunk};
use crate::{
    assets::Handle,
    map::{Piece, TileMap, pieces_in},
    outbox::Outbox,
    util::lock,
};

/// The side of a chunk, in the map's smallest cells.
const CHUNK_CELLS: f32 = 16.0;
/// Chunks that only queries have needed are forgotten when there are more than this.
const MOST_SPARE_CHUNKS: usize = 4096;

/// A chunk's solid collider and its one-way collider.
pub(super) type ChunkShapes = Arc<[Option<(Collider, SharedShape)>; 2]>;

pub(super) struct MapShapes {
    pub(super) entity: Entity,
    /// The component as of the last sync.
    map: TileMap,
    scale: Vec2,
    /// These three are in the map's own pixels. Shapes are within `reach` of their chunk.
    side: f32,
    reach: f32,
    bounds: Rect,
    built: Mutex<BTreeMap<Chunk, ChunkShapes>>,
    outbox: Outbox,
}

impl MapShapes {
    /// None if the map has no cells yet. It keeps the chunks of `old` that are still right.
    pub(super) fn new(
        entity: Entity,
        map: &TileMap,
        scale: Vec2,
        old: Option<Self>,
        outbox: &Outbox,
    ) -> Option<Self> {
        if let Some((edits, old)) =
            old.filter(|it| it.scale == scale).and_then(|it| Some((map.edits_since(&it.map)?, it)))
        {
            for center in edits {
                let chunk = old.chunk_at(center).into();
                lock(&old.built).remove(&chunk);
            }
            return Some(Self { map: map.clone(), ..old });
        }
        let layers =
            || map.layer_views().filter_map(|it| Some((it.layer.offset, it.layer.cells()?)));
        let side =
            layers().map(|it| it.1.grid.cell_size.min_element()).reduce(f32::min)? * CHUNK_CELLS;
        let reach = layers().map(|it| it.1.reach).fold(0.0, f32::max);
        let bounds = Rect::enclosing(layers().flat_map(|(offset, it)| {
            let Rect { min, max } = it.grid.bounds(it.cells.min, it.cells.max);
            [offset + min, offset + max]
        }));
        let is_usable = scale.recip().is_finite() && scale.is_finite() && map.problem().is_none();
        is_usable.then(|| Self {
            entity,
            map: map.clone(),
            scale,
            side,
            reach,
            bounds,
            built: Mutex::default(),
            outbox: outbox.clone(),
        })
    }

    pub(super) fn collision_layers(&self) -> u32 {
        self.map.collider_settings().1
    }

    /// The first and the last chunk that may have a shape in this area of the entity's space.
    pub(super) fn range(&self, area: Aabb) -> [Chunk; 2] {
        let Rect { min, max } = Rect::enclosing([area.mins / self.scale, area.maxs / self.scale]);
        [(min - self.reach).max(self.bounds.min), (max + self.reach).min(self.bounds.max)]
            .map(|it| self.chunk_at(it).into())
    }

    pub(super) fn shapes(&self, chunk: Chunk) -> ChunkShapes {
        lock(&self.built).entry(chunk).or_insert_with(|| self.build(chunk)).clone()
    }

    /// The least result of `test` among the shapes within `radius` of a line in the entity's space.
    /// A result begins with its distance along the line, so the search can stop early.
    pub(super) fn first_along<T>(
        &self,
        (ray, length): (Ray, f32),
        radius: f32,
        test: impl Fn(&SharedShape) -> Option<(f32, T)>,
    ) -> Option<(f32, T)> {
        let Rect { min, max } = Rect::enclosing(
            [self.bounds.min - self.reach, self.bounds.max + self.reach].map(|it| it * self.scale),
        );
        let clipped = || Aabb::new(min - radius, max + radius).clip_ray_parameters(&ray);
        let (start, end) = if length > 0.0 { clipped()? } else { (0.0, 0.0) };
        let (origin, length) = (ray.point_at(start), end.min(length) - start);
        let (stride, mut best) = (self.side * self.scale.abs().min_element(), None::<(f32, T)>);
        for along in (0..u32::MAX).map(|nth| nth as f32 * stride).take_while(|&it| it <= length) {
            let Rect { min, max } = Rect::enclosing(
                [along, (along + stride).min(length)].map(|it| origin + ray.dir * it),
            );
            for shapes in chunks_in(self.range(Aabb::new(min - radius, max + radius)))
                .map(|it| self.shapes(it))
            {
                let hits = shapes.iter().flatten().filter_map(|(_, shape)| test(shape));
                best = best.into_iter().chain(hits).min_by(|a, b| a.0.total_cmp(&b.0));
            }
            if best.as_ref().is_some_and(|it| it.0 <= start + along + stride) {
                break;
            }
        }
        best
    }

    pub(super) fn forget_spare_chunks(&self, in_use: &BTreeSet<Chunk>) {
        let mut built = lock(&self.built);
        if built.len() > in_use.len() + MOST_SPARE_CHUNKS {
            built.retain(|chunk, _| in_use.contains(chunk));
        }
    }

    fn chunk_at(&self, point: Vec2) -> IVec2 {
        // Rounding must not put a point outside the area that `build` gives its chunk.
        let guess = (point / self.side).floor();
        let below = Vec2::from(point.cmplt(guess * self.side));
        (guess - below + Vec2::from(point.cmpge((guess + 1.0) * self.side))).as_ivec2()
    }

    fn build(&self, chunk: Chunk) -> ChunkShapes {
        let corner = IVec2::from(chunk).as_vec2();
        let [solid, one_way] =
            pieces_in(&self.map, Rect { min: corner * self.side, max: (corner + 1.0) * self.side });
        let (friction, layers) = self.map.collider_settings();
        let colliders = [self.compound(solid), self.compound(one_way).one_way()];
        Arc::new(colliders.map(|it| {
            it.geometry().ok().map(|shape| (it.friction(friction).layers(layers), shape))
        }))
    }

    fn compound(&self, pieces: Vec<Piece>) -> Collider {
        let parts = pieces.into_iter().map(|piece| {
            let (center, collider) = match piece {
                Piece::Rect(rect) => {
                    let size = rect.size() * self.scale.abs();
                    (rect.center(), Collider::rect(size.x, size.y))
                }
                Piece::Polygon(points) => {
                    let center = Rect::enclosing(points.iter().copied()).center();
                    (
                        center,
                        Collider::polygon(points.into_iter().map(|it| (it - center) * self.scale)),
                    )
                }
            };
            collider.offset(center.x * self.scale.x, center.y * self.scale.y)
        });
        Collider::compound(parts.filter(|part| {
            let warn = |problem: &_| {
                let (path, at) = (self.map.file().path(), part.offset);
                self.outbox.warn(format!("in \"{path}\", the tile near {at} {problem}, which is left out. Mend its shape."));
            };
            part.geometry().inspect_err(warn).is_ok()
        }))
    }
}

/// From the first to the last, row by row.
pub(super) fn chunks_in([first, last]: [Chunk; 2]) -> impl Iterator<Item = Chunk> {
    (first.1..=last.1).flat_map(move |y| (first.0..=last.0).map(move |x| (x, y)))
}
