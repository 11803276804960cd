//! Reading the physics of saves that version 0.1.0 wrote.
//!
//! postcard stores no names, so the fields here must stay in this order.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::{
    BroadPhaseBvh, ColliderHandle, ImpulseJointHandle, PhysicsWorld, RigidBodyHandle,
};
use serde::Deserialize;

use crate::{
    looks::{Layout, TileCollision},
    physics::{
        Body, Collider, JointId,
        pending_force::TimeSpread,
        pose::Pose,
        simulation::{Inherited, PhysicsObject, Simulation, tile_colliders::TileColliders},
    },
};

#[derive(Deserialize)]
struct OldSimulation {
    rapier: PhysicsWorld,
    objects: Vec<Option<OldObject>>,
    _object_count: usize,
    controlled: BTreeSet<Entity>,
    recheck: BTreeSet<Entity>,
    character_hits: BTreeMap<(Entity, Entity), Vec2>,
    unreported: BTreeSet<(Entity, Entity)>,
    joints: BTreeMap<JointId, ImpulseJointHandle>,
}

#[derive(Deserialize)]
struct OldObject {
    entity: Entity,
    handle: RigidBodyHandle,
    body: Body,
    inherited: Inherited,
    collider: Option<(ColliderHandle, Collider)>,
    tiles: Option<OldTiles>,
    pose: Pose,
    lag: Pose,
    catch_up: TimeSpread,
    last_move: Pose,
    last_catch_up: Pose,
}

#[derive(Deserialize)]
struct OldTiles {
    layout: Layout,
    boxes: Vec<(ColliderHandle, Collider)>,
    _cells_of_boxes: Vec<([i32; 4], TileCollision, u8)>,
}

/// Decodes a layout 4 simulation. Bodies and contacts are as they were saved, but rapier gets the
/// current settings.
pub(super) fn read(bytes: &[u8]) -> postcard::Result<Simulation> {
    let old: OldSimulation = postcard::from_bytes(bytes)?;
    let mut simulation = Simulation::from_rapier(old.rapier);
    (simulation.controlled, simulation.recheck, simulation.character_hits) =
        (old.controlled, old.recheck, old.character_hits);
    (simulation.unreported, simulation.joints) = (old.unreported, old.joints);
    // The saved broad phase holds pairs of colliders that were removed long ago. A new one finds
    // the live pairs again.
    simulation.rapier.broad_phase = BroadPhaseBvh::new();
    old.objects.into_iter().flatten().for_each(|object| add(&mut simulation, object));
    Ok(simulation)
}

fn add(simulation: &mut Simulation, old: OldObject) {
    let OldObject { entity, handle, body, inherited, collider, pose, lag, catch_up, .. } = old;
    let (last_move, last_catch_up, tiles) = (old.last_move, old.last_catch_up, None);
    let mut object = PhysicsObject {
        entity,
        handle,
        body,
        inherited,
        collider,
        tiles,
        pose,
        lag,
        catch_up,
        last_move,
        last_catch_up,
    };
    object.tiles = old.tiles.map(|OldTiles { layout, boxes, .. }| {
        let chunks_have_bodies = simulation.gives_chunks_bodies(&object);
        Box::new(TileColliders { layout, chunks: BTreeMap::new(), boxes, chunks_have_bodies })
    });
    let colliders: Vec<_> = object.colliders().map(|&(handle, _)| handle).collect();
    simulation.insert_object(object);
    simulation.update_mass(entity);
    colliders.into_iter().for_each(|collider| simulation.update_bounds(entity, collider));
}
