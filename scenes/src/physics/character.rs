//! The character controller.
//!
//! rapier has a controller of its own, but in 2D it measures slopes with a signed angle, so walls
//! on one side are not walls; it takes any upward normal for ground; and it has no one-way platforms.

use glam::Vec2;
use hecs::Entity;

use super::{
    Body, ContactEvent, PhysicsState,
    body::Kind,
    mover::Mover,
    platforming,
    pose::Pose,
    pushers,
    senses::Senses,
    sim::{FASTEST, Sim},
    top_down,
};

/// Moves the characters among these bodies for one step, and returns their landings.
pub(super) fn walk_all(
    sim: &mut Sim,
    state: &mut PhysicsState,
    steered: &[Entity],
    dt: f32,
) -> Vec<ContactEvent> {
    let (mut landings, mut reach) = (Vec::new(), None);
    for &entity in steered {
        if sim.link(entity).is_some_and(|link| matches!(link.body.kind, Kind::Character(_))) {
            let reach = *reach.get_or_insert_with(|| pushers::reach(sim, steered, dt));
            landings.extend(walk(sim, state, entity, reach, dt));
        }
    }
    landings
}

impl PhysicsState {
    /// Whether gravity acts on the body. A character that it does not act on moves top-down.
    pub(super) fn pulls(&self, body: &Body) -> bool {
        self.gravity * body.gravity_scale != Vec2::ZERO
    }
}

fn walk(
    sim: &mut Sim,
    state: &mut PhysicsState,
    entity: Entity,
    reach: f32,
    dt: f32,
) -> Option<ContactEvent> {
    let link = sim.link(entity)?;
    let Kind::Character(gait) = link.body.kind else { return None };
    let velocity = link.body.velocity + state.gravity * link.body.gravity_scale * dt;
    let mut velocity = velocity.clamp_length_max(FASTEST);
    let (mut pos, mut ground, mut bumps) = (link.pose.pos + velocity * dt, None, Vec::new());
    if let Some(senses) = Senses::of(sim, link, gait, state.up()) {
        let mut mover = Mover { senses, reach, ground: None, bumps };
        mover.get_clear();
        let go = if state.pulls(&link.body) { platforming::go } else { top_down::go };
        velocity = go(&mut mover, velocity, state.standing.contains_key(&entity), dt);
        (pos, bumps) = (mover.senses.pos, mover.bumps);
        ground = mover.ground.map(|ground| ground.entity);
    }

    let (link, rapier) = sim.link_mut(entity)?;
    link.last_move = Pose { pos: pos - link.pose.pos, angle: 0.0 };
    (link.pose.pos, link.body.velocity) = (pos, velocity);
    rapier.bodies[link.handle].set_next_kinematic_position(link.pose.to_rapier());
    let mass = link.body.mass;
    for (block, push) in bumps {
        sim.bumps.extend([
            ((entity, block.entity), block.normal),
            ((block.entity, entity), -block.normal),
        ]);
        shove(sim, block.entity, push, mass);
    }
    state.stand(entity, ground)
}

/// Brings a dynamic body that is no heavier than `mass` up to this velocity.
fn shove(sim: &mut Sim, entity: Entity, velocity: Vec2, mass: f32) {
    if let Some((link, rapier)) = sim.link_mut(entity)
        && link.body.kind == Kind::Dynamic
        && velocity != Vec2::ZERO
    {
        let body = &mut rapier.bodies[link.handle];
        let (direction, speed) = velocity.normalize_and_length();
        let missing = (speed - body.linvel().dot(direction)).max(0.0);
        body.apply_impulse(direction * missing * mass.min(link.body.mass), true);
    }
}
