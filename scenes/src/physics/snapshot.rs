//! Copying a scene's physics, and going back to a copy.

use rapier2d::prelude::{ContactManifold, ContactPair, PhysicsWorld, RigidBody};

use hecs::Entity;

use super::{
    Physics,
    simulation::{PhysicsObject, Simulation},
    state::PhysicsState,
};
use crate::{map::TileMap, world::World};

#[derive(Clone)]
pub(crate) struct PhysicsCopy {
    state: PhysicsState,
    simulation: Option<Box<Simulation>>,
    rejected: Vec<Entity>,
}

impl Physics {
    pub(crate) fn copy(&self) -> PhysicsCopy {
        let Self { state, simulation, rejected, .. } = self;
        PhysicsCopy {
            state: state.clone(),
            simulation: simulation.clone(),
            rejected: rejected.clone(),
        }
    }

    /// The world must have gone back to the same moment.
    pub(crate) fn set(&mut self, copy: PhysicsCopy, world: &World) {
        PhysicsCopy { state: self.state, simulation: self.simulation, rejected: self.rejected } =
            copy;
        // A map's shapes are a cache, which follows its component.
        if world.may_contain::<TileMap>() || !self.maps.is_empty() {
            self.sync_maps(world);
        }
    }
}

impl PhysicsCopy {
    /// Roughly how many bytes it takes.
    pub(crate) fn size(&self) -> usize {
        let Some(Simulation { rapier, objects, .. }) = self.simulation.as_deref() else { return 0 };
        // A collider has nodes in two trees and in the contact graph as well.
        let collider = size_of::<rapier2d::prelude::Collider>() + 256;
        let pair = size_of::<ContactPair>() + 2 * size_of::<ContactManifold>();
        size_of::<Simulation>()
            + objects.len() * size_of::<Option<PhysicsObject>>()
            + rapier.bodies.len() * size_of::<RigidBody>()
            + rapier.colliders.len() * collider
            + rapier.narrow_phase.contact_pairs().count() * pair
    }
}

impl Clone for Simulation {
    fn clone(&self) -> Self {
        let rapier = &self.rapier;
        Self {
            // The pipelines hold only scratch space, and a save leaves them out too.
            rapier: PhysicsWorld {
                gravity: rapier.gravity,
                integration_parameters: rapier.integration_parameters,
                physics_pipeline: Default::default(),
                collision_pipeline: Default::default(),
                islands: rapier.islands.clone(),
                broad_phase: rapier.broad_phase.clone(),
                narrow_phase: rapier.narrow_phase.clone(),
                bodies: rapier.bodies.clone(),
                colliders: rapier.colliders.clone(),
                impulse_joints: rapier.impulse_joints.clone(),
                multibody_joints: rapier.multibody_joints.clone(),
                soft_bodies: rapier.soft_bodies.clone(),
                ccd_solver: Default::default(),
            },
            objects: self.objects.clone(),
            object_count: self.object_count,
            controlled: self.controlled.clone(),
            recheck: self.recheck.clone(),
            character_hits: self.character_hits.clone(),
            unreported: self.unreported.clone(),
            joints: self.joints.clone(),
            removed: self.removed.clone(),
            ccd: self.ccd.clone(),
            surfaces: self.surfaces.clone(),
        }
    }
}
