//! A tile grid in rapier: a compound collider for each chunk, which all answer to the grid's entity.
//!
//! Changing a tile gives one chunk a new shape, and takes the same time in a grid of any size.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use glam::{IVec2, ivec2};
use hecs::Entity;
use rapier2d::prelude::{ColliderHandle, RigidBodyBuilder};
use serde::{Deserialize, Serialize};

use super::{
    Collider,
    body::Kind,
    problem::Problem,
    sim::{Link, Sim},
};
use crate::looks::{Layout, TileCollision, TileGrid};

/// The side of a chunk, in cells.
const CHUNK: i32 = 16;

/// A column and a row of chunks.
type Chunk = (i32, i32);

/// A grid as it was last seen, and the colliders that were made from it.
#[derive(Serialize, Deserialize)]
pub(super) struct Tiles {
    pub(super) layout: Layout,
    pub(super) chunks: BTreeMap<(Chunk, TileCollision), (ColliderHandle, Collider)>,
    /// What a save of layout 4 has in place of chunks. They stay until the grid is first changed.
    pub(super) boxes: Vec<(ColliderHandle, Collider)>,
    /// As [`Sim::gives_chunks_bodies`] said when they were made.
    pub(super) chunks_have_bodies: bool,
}

impl Tiles {
    pub(super) fn colliders(&self) -> impl Iterator<Item = &(ColliderHandle, Collider)> {
        self.chunks.values().chain(&self.boxes)
    }
}

/// None for a grid that is only drawn.
pub(super) fn solid(grid: &TileGrid) -> Option<&Layout> {
    Some(&grid.layout).filter(|layout| layout.has_collision())
}

impl Sim {
    /// rapier goes through all of a body's colliders when one of them changes. So each chunk has a
    /// body of its own, unless they must move as one or be exempt from contacts through a joint.
    pub(super) fn gives_chunks_bodies(&self, link: &Link) -> bool {
        link.body.kind == Kind::Fixed && !self.is_jointed(link.handle)
    }

    /// Moves the chunks onto the entity's own body, once that has a joint.
    pub(super) fn rejoin_tiles(&mut self, entity: Entity) {
        let tiles = self.link(entity).and_then(|link| link.tiles.as_ref());
        if let Some(layout) = tiles.map(|tiles| tiles.layout.clone()) {
            // The same layout has been built before, so it has no problem.
            self.replace_tiles(entity, Some(&layout), false).ok();
        }
    }

    /// Chunks that are the same as before stay, and so do the contacts with them.
    pub(super) fn replace_tiles(
        &mut self,
        entity: Entity,
        layout: Option<&Layout>,
        refitted: bool,
    ) -> Result<(), Problem> {
        let Some(link) = self.link(entity) else { return Ok(()) };
        let (body, chunks_have_bodies) = (link.handle, self.gives_chunks_bodies(link));
        let changed = link.tiles.as_ref().zip(layout).and_then(|(old, new)| {
            let cells = new.changed_collisions(&old.layout)?;
            let stays = !refitted && (chunks_have_bodies || !old.chunks_have_bodies);
            (stays && (old.boxes.is_empty() || cells.is_empty())).then_some(cells)
        });
        let Some((link, _)) = self.link_mut(entity) else { return Ok(()) };
        let chunks: BTreeSet<Chunk> = match changed.zip(link.tiles.as_mut().zip(layout)) {
            Some((cells, (tiles, layout))) => {
                tiles.layout = layout.clone();
                cells.into_iter().map(|(column, row)| (column / CHUNK, row / CHUNK)).collect()
            }
            None => {
                let empty = layout.cloned().map(|layout| {
                    let (chunks, boxes) = Default::default();
                    Box::new(Tiles { layout, chunks, boxes, chunks_have_bodies })
                });
                let old = mem::replace(&mut link.tiles, empty);
                for &(handle, _) in old.iter().flat_map(|tiles| tiles.colliders()) {
                    self.remove_collider(handle, body);
                }
                self.recheck.insert(entity);
                self.set_own_mass(entity);
                layout.and_then(Layout::problem).map_or(Ok(()), Err)?;
                layout.map(all_chunks).unwrap_or_default()
            }
        };
        for (chunk, layout) in chunks.into_iter().zip(layout.into_iter().cycle()) {
            let cells = footings(layout, chunk);
            for footing in [TileCollision::Solid, TileCollision::OneWay] {
                let collider = chunk_collider(layout, chunk, &cells, footing);
                self.replace_chunk(entity, (chunk, footing), collider)?;
            }
        }
        Ok(())
    }

    fn replace_chunk(
        &mut self,
        entity: Entity,
        key: (Chunk, TileCollision),
        collider: Option<Collider>,
    ) -> Result<(), Problem> {
        let Some((link, rapier)) = self.link_mut(entity) else { return Ok(()) };
        let (body, Some(tiles)) = (link.handle, &mut link.tiles) else { return Ok(()) };
        match (tiles.chunks.get_mut(&key), collider) {
            (None, None) => return Ok(()),
            (Some((_, had)), Some(collider)) if *had == collider => return Ok(()),
            (Some(&mut (handle, ref mut had)), Some(collider)) => {
                // Removing a collider would make rapier refit its whole tree.
                rapier.colliders[handle].set_shape(collider.geometry()?);
                *had = collider;
                self.track(entity, handle);
            }
            (Some(&mut (handle, _)), None) => {
                tiles.chunks.remove(&key);
                self.remove_collider(handle, body);
            }
            (None, Some(collider)) => {
                let built = collider.build(entity, link.role.owner, 0.0)?;
                let mut parent = body;
                if tiles.chunks_have_bodies {
                    let own = RigidBodyBuilder::fixed().pose(*rapier.bodies[body].position());
                    parent = rapier.insert_body(own.user_data(rapier.bodies[body].user_data));
                }
                let handle = rapier.insert_collider(built, Some(parent));
                tiles.chunks.insert(key, (handle, collider));
                self.track(entity, handle);
            }
        }
        self.recheck.insert(entity);
        Ok(())
    }
}

/// Those that may hold a tile. A grid of one long row and many short ones has few.
fn all_chunks(layout: &Layout) -> BTreeSet<Chunk> {
    let rows = layout.dimensions().1;
    let band = |top: i32| {
        let columns = (top..rows).take(CHUNK as usize).map(|row| layout.columns_in_use(row)).max();
        let lefts = (0..columns.unwrap_or(0)).step_by(CHUNK as usize);
        lefts.map(move |left| (left / CHUNK, top / CHUNK))
    };
    (0..rows).step_by(CHUNK as usize).flat_map(band).collect()
}

/// Row by row.
fn footings(layout: &Layout, (column, row): Chunk) -> Vec<Vec<Option<TileCollision>>> {
    let (left, top) = (column * CHUNK, row * CHUNK);
    let row = |row: i32| {
        let columns = (left..layout.columns_in_use(row)).take(CHUNK as usize);
        columns.map(|column| layout.collision((column, row))).collect()
    };
    (top..layout.dimensions().1).take(CHUNK as usize).map(row).collect()
}

/// One box for each run along a row. Equal solid runs are stacked into one.
fn chunk_collider(
    layout: &Layout,
    chunk: Chunk,
    cells: &[Vec<Option<TileCollision>>],
    footing: TileCollision,
) -> Option<Collider> {
    // The top left cell of each box, and the cell just past its bottom right.
    let mut boxes = Vec::<[IVec2; 2]>::new();
    for (top, row) in (0..).zip(cells) {
        let mut right = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let left = right;
            right += i32::try_from(run.len()).unwrap_or(0);
            let is_above = |[min, max]: &&mut [IVec2; 2]| {
                footing == TileCollision::Solid && min.x == left && *max == ivec2(right, top)
            };
            if run[0] == Some(footing) {
                match boxes.iter_mut().rfind(is_above) {
                    Some([_, max]) => max.y += 1,
                    None => boxes.push([ivec2(left, top), ivec2(right, top + 1)]),
                }
            }
        }
    }
    (!boxes.is_empty()).then_some(())?;
    let parts = boxes.into_iter().map(|corners| {
        let [min, max] = corners.map(|cell| cell.as_vec2() * layout.tile_size);
        let (size, center) = (max - min, min.midpoint(max));
        Collider::rect(size.x, size.y).offset(center.x, center.y)
    });
    let origin = (IVec2::from(chunk) * CHUNK).as_vec2() * layout.tile_size;
    let whole = Collider::compound(parts).offset(origin.x, origin.y);
    let whole = whole.friction(layout.friction).layers(layout.layers);
    Some(if footing == TileCollision::OneWay { whole.one_way() } else { whole })
}
