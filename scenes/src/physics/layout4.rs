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

use super::{
    Body, Collider, JointId,
    forces::Spread,
    pose::Pose,
    sim::{Link, Role, Sim},
    tiles::Tiles,
};
use crate::looks::{Layout, TileCollision};

#[derive(Deserialize)]
struct OldSim {
    rapier: PhysicsWorld,
    links: Vec<Option<OldLink>>,
    _linked: usize,
    steered: BTreeSet<Entity>,
    recheck: BTreeSet<Entity>,
    bumps: BTreeMap<(Entity, Entity), Vec2>,
    untold: BTreeSet<(Entity, Entity)>,
    joints: BTreeMap<JointId, ImpulseJointHandle>,
}

#[derive(Deserialize)]
struct OldLink {
    entity: Entity,
    handle: RigidBodyHandle,
    body: Body,
    role: Role,
    collider: Option<(ColliderHandle, Collider)>,
    tiles: Option<OldTiles>,
    pose: Pose,
    lag: Pose,
    glide: Spread,
    last_move: Pose,
    last_glide: Pose,
}

#[derive(Deserialize)]
struct OldTiles {
    layout: Layout,
    boxes: Vec<(ColliderHandle, Collider)>,
    _cells_of_boxes: Vec<([i32; 4], TileCollision, u8)>,
}

/// Every body and contact is as it was saved, with today's settings.
pub(super) fn read(bytes: &[u8]) -> postcard::Result<Sim> {
    let old: OldSim = postcard::from_bytes(bytes)?;
    let mut sim = Sim::around(old.rapier);
    (sim.steered, sim.recheck, sim.bumps) = (old.steered, old.recheck, old.bumps);
    (sim.untold, sim.joints) = (old.untold, old.joints);
    // The old one holds pairs of long dead colliders. A new one finds the live pairs again.
    sim.rapier.broad_phase = BroadPhaseBvh::new();
    old.links.into_iter().flatten().for_each(|link| add(&mut sim, link));
    Ok(sim)
}

fn add(sim: &mut Sim, old: OldLink) {
    let OldLink { entity, handle, body, role, collider, pose, lag, glide, .. } = old;
    let (last_move, last_glide, tiles) = (old.last_move, old.last_glide, None);
    let mut link = Link {
        entity,
        handle,
        body,
        role,
        collider,
        tiles,
        pose,
        lag,
        glide,
        last_move,
        last_glide,
    };
    link.tiles = old.tiles.map(|OldTiles { layout, boxes, .. }| {
        let chunks_have_bodies = sim.gives_chunks_bodies(&link);
        Box::new(Tiles { layout, chunks: BTreeMap::new(), boxes, chunks_have_bodies })
    });
    let colliders: Vec<_> = link.colliders().map(|&(handle, _)| handle).collect();
    sim.insert_link(link);
    sim.set_own_mass(entity);
    colliders.into_iter().for_each(|collider| sim.track(entity, collider));
}
