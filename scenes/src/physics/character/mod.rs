//! The character controller.
//!
//! rapier's own controller is not used. In 2D it measures slopes with a signed angle, so it misses
//! walls on one side; it takes any upward normal for ground; and it has no one-way platforms.

mod kinematic_push;
mod mover;
mod obstacle;
mod platformer;
mod queries;
mod top_down;

use glam::Vec2;
use hecs::Entity;

use self::{
    kinematic_push::push_reach, mover::Mover, platformer::move_platformer,
    queries::CharacterQueries, top_down::move_top_down,
};
use super::{
    ContactEvent,
    body::Kind,
    pose::Pose,
    simulation::{MAX_SPEED, Simulation},
    state::PhysicsState,
};

/// Moves the characters among these bodies for one step, and returns their landings.
pub(super) fn move_characters(
    simulation: &mut Simulation,
    state: &mut PhysicsState,
    controlled: &[Entity],
    dt: f32,
) -> Vec<ContactEvent> {
    let (mut landings, mut reach) = (Vec::new(), None);
    for &entity in controlled {
        if simulation
            .object(entity)
            .is_some_and(|object| matches!(object.body.kind, Kind::Character(_)))
        {
            let reach = *reach.get_or_insert_with(|| push_reach(simulation, controlled, dt));
            landings.extend(move_character(simulation, state, entity, reach, dt));
        }
    }
    landings
}

fn move_character(
    simulation: &mut Simulation,
    state: &mut PhysicsState,
    entity: Entity,
    reach: f32,
    dt: f32,
) -> Option<ContactEvent> {
    let object = simulation.object(entity)?;
    let Kind::Character(gait) = object.body.kind else { return None };
    let velocity = object.body.velocity + state.gravity * object.body.gravity_scale * dt;
    let mut velocity = velocity.clamp_length_max(MAX_SPEED);
    let (mut pos, mut ground, mut hits) = (object.pose.pos + velocity * dt, None, Vec::new());
    if let Some(queries) = CharacterQueries::of(simulation, object, gait, state.up()) {
        let mut mover = Mover { queries, reach, ground: None, hits };
        mover.depenetrate();
        let move_with_velocity =
            if state.has_gravity(&object.body) { move_platformer } else { move_top_down };
        velocity =
            move_with_velocity(&mut mover, velocity, state.standing.contains_key(&entity), dt);
        (pos, hits) = (mover.queries.pos, mover.hits);
        ground = mover.ground.map(|ground| ground.entity);
    }

    let (object, rapier) = simulation.object_mut(entity)?;
    object.last_move = Pose { pos: pos - object.pose.pos, angle: 0.0 };
    (object.pose.pos, object.body.velocity) = (pos, velocity);
    rapier.bodies[object.handle].set_next_kinematic_position(object.pose.to_rapier());
    let mass = object.body.mass;
    for (hit, push) in hits {
        simulation
            .character_hits
            .extend([((entity, hit.entity), hit.normal), ((hit.entity, entity), -hit.normal)]);
        push_dynamic_body(simulation, hit.entity, push, mass);
    }
    state.set_ground(entity, ground)
}

/// Pushes a dynamic body that a character of this `mass` walked into. A body that is no heavier
/// reaches `velocity`, and a heavier one gains less.
fn push_dynamic_body(simulation: &mut Simulation, entity: Entity, velocity: Vec2, mass: f32) {
    if let Some((object, rapier)) = simulation.object_mut(entity)
        && object.body.kind == Kind::Dynamic
        && velocity != Vec2::ZERO
    {
        let body = &mut rapier.bodies[object.handle];
        let (direction, speed) = velocity.normalize_and_length();
        let missing = (speed - body.linvel().dot(direction)).max(0.0);
        body.apply_impulse(direction * missing * mass.min(object.body.mass), true);
    }
}
