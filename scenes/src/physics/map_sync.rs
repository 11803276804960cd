//! Giving rapier the chunks of each map that a moving body is near, so that a step costs the same in
//! a map of any size.

use std::{collections::BTreeSet, sync::LazyLock};

use glam::Vec2;
use rapier2d::parry::bounding_volume::BoundingVolume;

use super::{
    Physics,
    body::Kind,
    map_shapes::{MapShapes, chunks_in},
    simulation::{Simulation, tile_colliders::Chunk},
};
use crate::{
    looks::{Layout, TileCollision},
    map::TileMap,
    world::World,
};

/// How many pixels beyond a body's move in one step are made solid, since a collision may speed it up.
const MARGIN: f32 = 96.0;

/// To the simulation a map is a tile grid with no cells of its own, whose chunks are set from here.
pub(super) static MAP_LAYOUT: LazyLock<Layout> = LazyLock::new(|| Layout::empty(Vec2::ONE));

impl Physics {
    pub(super) fn sync_maps(&mut self, world: &World) {
        let mut old = std::mem::take(&mut self.maps);
        for (entity, map) in world.iter::<&TileMap>().filter(|it| !world.is_just_spawned(it.0)) {
            let own = old
                .binary_search_by_key(&entity, |it| it.0)
                .ok()
                .and_then(|index| old[index].1.take());
            let scale = world.world_transform(entity).unwrap_or_default().scale;
            self.maps.push((entity, MapShapes::new(entity, map, scale, own, &self.outbox)));
        }
        self.maps.sort_unstable_by_key(|it| it.0);
    }
}

impl Simulation {
    pub(super) fn stream_chunks(&mut self, map: &MapShapes, dt: f32) {
        let ranges = self.ranges_near_bodies(map, dt);
        let Some(tiles) = self.object(map.entity).and_then(|it| it.tiles.as_ref()) else { return };
        let present = BTreeSet::from_iter(tiles.chunks.keys().map(|key| key.0));
        let mut wanted = BTreeSet::from_iter(ranges.into_iter().flat_map(chunks_in));
        // A chunk beside a wanted one stays, or a body that moves to and fro would keep rebuilding it.
        let is_beside = |&(x, y): &Chunk| {
            chunks_in([(x - 1, y - 1), (x + 1, y + 1)]).any(|it| wanted.contains(&it))
        };
        let kept = Vec::from_iter(present.difference(&wanted).copied().filter(is_beside));
        wanted.extend(kept);
        for &chunk in wanted.union(&present) {
            let shapes =
                if wanted.contains(&chunk) { map.shapes(chunk) } else { Default::default() };
            for (collision, shape) in
                [TileCollision::Solid, TileCollision::OneWay].into_iter().zip(&*shapes)
            {
                // The collider's shape has been built before, so it cannot be invalid.
                self.replace_chunk(
                    map.entity,
                    (chunk, collision),
                    shape.as_ref().map(|it| it.0.clone()),
                )
                .ok();
            }
        }
        map.forget_spare_chunks(&wanted);
    }

    fn ranges_near_bodies(&self, map: &MapShapes, dt: f32) -> Vec<[Chunk; 2]> {
        let Some(own) = self.object(map.entity) else { return Vec::new() };
        let to_local = self.rapier.bodies[own.handle].position().inverse();
        let map_move = own.body.velocity.length() * dt + own.lag.pos.length();
        let movers =
            self.objects().filter(|it| it.body.kind != Kind::Fixed && it.entity != map.entity);
        let mut ranges = Vec::from_iter(movers.flat_map(|object| {
            let speed = object
                .body
                .velocity
                .length()
                .max(self.rapier.bodies[object.handle].linvel().length());
            let reach = 2.0 * speed * dt + object.lag.pos.length() + map_move + MARGIN;
            object.colliders().map(move |&(handle, _)| {
                map.range(
                    self.rapier.colliders[handle]
                        .compute_aabb()
                        .transform_by(&to_local)
                        .loosened(reach),
                )
            })
        }));
        ranges.sort_unstable();
        ranges.dedup();
        ranges
    }
}
