//! The pile in bare rapier. The programs in `tests/peers` may include this file.

use rapier2d::prelude::{ActiveHooks, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};

use crate::layout::{STEP, pile::*};

/// Builds the pile in bare rapier, with greenroom's settings so that rapier has the same work to
/// do. Unlike greenroom's, this pile reports no contacts.
pub(crate) fn bare_pile(count: usize) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, GRAVITY);
    let settings = &mut world.integration_parameters;
    (settings.dt, settings.length_unit) = (STEP, PIXELS_PER_METRE);
    settings.normalized_max_linear_velocity = 100_000.0 / PIXELS_PER_METRE;
    settings.normalized_contact_recycle_distance = 0.5 / PIXELS_PER_METRE;
    settings.max_ccd_substeps = 0;
    let mut add = |body: RigidBodyBuilder, at: [f32; 2], collider: ColliderBuilder| {
        let body = world.insert_body(body.translation(at.into()).allow_fast_rotation(true));
        world.bodies[body].activation_mut().normalized_linear_threshold = 0.5 / PIXELS_PER_METRE;
        world.insert_collider(collider.mass(1.0), Some(body));
    };
    for (at, [width, height]) in walls(count) {
        let wall = ColliderBuilder::cuboid(width / 2.0, height / 2.0);
        add(RigidBodyBuilder::fixed(), at, wall.active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS));
    }
    balls(count).for_each(|at| add(RigidBodyBuilder::dynamic(), at, ColliderBuilder::ball(RADIUS)));
    world
}

/// Clones each set that a step leaves state in.
pub(crate) fn clone_sets(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        impulse_joints: world.impulse_joints.clone(),
        ..PhysicsWorld::new()
    }
}
