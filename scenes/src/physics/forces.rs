//! Forces and impulses. They are queued, and applied in the physics steps that cover their time.

use glam::Vec2;
use hecs::Entity;

use super::{
    Physics,
    body::Kind,
    pending_force::{PendingForce, TimeSpread},
    pose::{Pose, RANGE_ADVICE},
};
use crate::world::World;

impl Physics {
    /// Pushes a body for the present frame or fixed step. Call it in each one for a steady force.
    #[track_caller]
    pub fn apply_force(&mut self, entity: Entity, force: Vec2) {
        self.add_force_time(entity, "a force", Pose { pos: force, angle: 0.0 });
    }

    /// Turns a dynamic body clockwise for the present frame or fixed step.
    #[track_caller]
    pub fn apply_torque(&mut self, entity: Entity, torque: f32) {
        self.add_force_time(entity, "a torque", Pose { pos: Vec2::ZERO, angle: torque });
    }

    /// Adds impulse ÷ mass to a body's velocity, in the next physics step.
    #[track_caller]
    pub fn apply_impulse(&mut self, entity: Entity, impulse: Vec2) {
        let impulse = Pose { pos: impulse, angle: 0.0 };
        if let Some(pending) = self.pending_force(entity, "an impulse", impulse) {
            pending.impulse = pending.impulse + impulse;
        }
    }

    #[track_caller]
    fn add_force_time(&mut self, entity: Entity, what: &str, force: Pose) {
        let dt = self.dt;
        if let Some(pending) = self.pending_force(entity, what, force) {
            pending.force_time = pending.force_time + force * dt;
            pending.spread.mark_added();
        }
    }

    #[track_caller]
    fn pending_force(
        &mut self,
        entity: Entity,
        what: &str,
        amount: Pose,
    ) -> Option<&mut PendingForce> {
        if !amount.is_in_range() {
            let shown =
                if amount.angle == 0.0 { amount.pos.to_string() } else { amount.angle.to_string() };
            self.outbox.misuse(format!("{what} on entity {entity:?} is {shown}. {RANGE_ADVICE}"));
            return None;
        }
        self.outbox.require_alive(entity, "push");
        let none = PendingForce {
            impulse: Pose::ZERO,
            force_time: Pose::ZERO,
            spread: TimeSpread::default(),
        };
        Some(self.state.pending_forces.entry(entity).or_insert(none))
    }

    /// Applies the pending impulses, and this step's share of the pending forces. Returns the
    /// bodies whose forces must be cleared after the step.
    pub(super) fn apply_pending_forces(&mut self, world: &World) -> Vec<Entity> {
        let (step, mut pushed) = (self.step, Vec::new());
        let Some(simulation) = &mut self.simulation else { return pushed };
        self.state.pending_forces.retain(|&entity, pending| {
            let Some((object, rapier)) = simulation.object_mut(entity) else {
                return world.is_just_spawned(entity);
            };
            if object.inherited.paused {
                return false;
            }
            let force_time = pending.force_time * pending.spread.take(step);
            let impulse = std::mem::replace(&mut pending.impulse, Pose::ZERO);
            pending.force_time = pending.force_time - force_time;
            if let Kind::Character(_) = object.body.kind {
                object.body.velocity += (impulse.pos + force_time.pos) / object.body.mass;
            } else {
                let body = &mut rapier.bodies[object.handle];
                body.apply_impulse(impulse.pos, true);
                body.add_force(force_time.pos / step.secs_f32(), true);
                body.add_torque(force_time.angle / step.secs_f32(), true);
                pushed.push(entity);
            }
            pending.force_time != Pose::ZERO
        });
        pushed
    }
}
