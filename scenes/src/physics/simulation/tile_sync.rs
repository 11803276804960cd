//! Keeping a tile grid's colliders in rapier up to date with its layout.

use std::{collections::BTreeSet, mem};

use hecs::Entity;
use rapier2d::prelude::RigidBodyBuilder;

use super::{
    PhysicsObject, Simulation,
    tile_colliders::{
        CHUNK_SIZE, Chunk, TileColliders, all_chunks, cell_collisions, chunk_collider,
    },
};
use crate::{
    looks::{Layout, TileCollision},
    physics::{Collider, body::Kind, error::ComponentError},
};

impl Simulation {
    /// Whether each chunk gets a rapier body of its own. That is faster, because rapier visits all
    /// of a body's colliders when one of them changes. Chunks must share the entity's body if they
    /// move as one, or if a joint can disable their contacts.
    pub(crate) fn gives_chunks_bodies(&self, object: &PhysicsObject) -> bool {
        object.body.kind == Kind::Fixed && !self.is_jointed(object.handle)
    }

    /// Moves the chunks onto the entity's own body, once that has a joint.
    pub(crate) fn reattach_tiles(&mut self, entity: Entity) {
        let tiles = self.object(entity).and_then(|object| object.tiles.as_ref());
        if let Some(layout) = tiles.map(|tiles| tiles.layout.clone()) {
            // This layout has been built before, so it cannot be invalid.
            self.replace_tiles(entity, Some(&layout), false).ok();
        }
    }

    /// Updates the entity's tile colliders to match `layout`. Unchanged chunks are kept, and so are
    /// the contacts with them, unless `rebuild_all` is set.
    pub(crate) fn replace_tiles(
        &mut self,
        entity: Entity,
        layout: Option<&Layout>,
        rebuild_all: bool,
    ) -> Result<(), ComponentError> {
        let Some(object) = self.object(entity) else { return Ok(()) };
        let (body, chunks_have_bodies) = (object.handle, self.gives_chunks_bodies(object));
        let changed = object.tiles.as_ref().zip(layout).and_then(|(old, new)| {
            let cells = new.changed_collisions(&old.layout)?;
            let can_keep_chunks = !rebuild_all && (chunks_have_bodies || !old.chunks_have_bodies);
            (can_keep_chunks && (old.boxes.is_empty() || cells.is_empty())).then_some(cells)
        });
        let Some((object, _)) = self.object_mut(entity) else { return Ok(()) };
        let chunks: BTreeSet<Chunk> = match changed.zip(object.tiles.as_mut().zip(layout)) {
            Some((cells, (tiles, layout))) => {
                tiles.layout = layout.clone();
                cells
                    .into_iter()
                    .map(|(column, row)| (column / CHUNK_SIZE, row / CHUNK_SIZE))
                    .collect()
            }
            None => {
                let empty = layout.cloned().map(|layout| {
                    let (chunks, boxes) = Default::default();
                    Box::new(TileColliders { layout, chunks, boxes, chunks_have_bodies })
                });
                let old = mem::replace(&mut object.tiles, empty);
                for &(handle, _) in old.iter().flat_map(|tiles| tiles.colliders()) {
                    self.remove_collider(handle, body);
                }
                self.recheck.insert(entity);
                self.update_mass(entity);
                layout.and_then(Layout::problem).map_or(Ok(()), Err)?;
                layout.map(all_chunks).unwrap_or_default()
            }
        };
        for (chunk, layout) in chunks.into_iter().zip(layout.into_iter().cycle()) {
            let cells = cell_collisions(layout, chunk);
            for collision in [TileCollision::Solid, TileCollision::OneWay] {
                let collider = chunk_collider(layout, chunk, &cells, collision);
                self.replace_chunk(entity, (chunk, collision), collider)?;
            }
        }
        Ok(())
    }

    pub(crate) fn replace_chunk(
        &mut self,
        entity: Entity,
        key: (Chunk, TileCollision),
        collider: Option<Collider>,
    ) -> Result<(), ComponentError> {
        let Some((object, rapier)) = self.object_mut(entity) else { return Ok(()) };
        let (body, Some(tiles)) = (object.handle, &mut object.tiles) else { return Ok(()) };
        match (tiles.chunks.get_mut(&key), collider) {
            (None, None) => return Ok(()),
            (Some((_, existing)), Some(collider))
                if existing.is_shared_with(&collider) || *existing == collider =>
            {
                *existing = collider;
                return Ok(());
            }
            (Some(&mut (handle, ref mut existing)), Some(collider)) => {
                // Removing a collider would make rapier refit its whole tree.
                rapier.colliders[handle].set_shape(collider.geometry()?);
                *existing = collider;
                self.update_bounds(entity, handle);
            }
            (Some(&mut (handle, _)), None) => {
                tiles.chunks.remove(&key);
                self.remove_collider(handle, body);
            }
            (None, Some(collider)) => {
                let built = collider.build(entity, object.inherited.owner, 0.0)?;
                let mut parent = body;
                if tiles.chunks_have_bodies {
                    let own = RigidBodyBuilder::fixed().pose(*rapier.bodies[body].position());
                    parent = rapier.insert_body(own.user_data(rapier.bodies[body].user_data));
                }
                let handle = rapier.insert_collider(built, Some(parent));
                tiles.chunks.insert(key, (handle, collider));
                self.update_bounds(entity, handle);
            }
        }
        self.recheck.insert(entity);
        Ok(())
    }
}
