//! Forces and impulses, which wait for the steps that they belong to.

use glam::Vec2;
use greenroom_protocol::Ticks;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{
    Physics,
    body::Kind,
    pose::{Pose, SANE_NUMBERS},
};
use crate::world::World;

/// The time over which a force or a kinematic move is shared out among steps.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Spread {
    over: Ticks,
    /// Whether more has been added since `over` was set.
    renewed: bool,
}

impl Spread {
    pub(super) fn renew(&mut self) {
        self.renewed = true;
    }

    pub(super) fn schedule(&mut self, over: Ticks) {
        if std::mem::take(&mut self.renewed) {
            self.over = self.over.max(over);
        }
    }

    /// The share of what is left that falls to this step.
    pub(super) fn take(&mut self, step: Ticks) -> f32 {
        let share = step.share_of(self.over);
        self.over = (self.over - step).max(Ticks::ZERO);
        share
    }
}

/// What waits to be applied to one body. In each pose, the angle is the turning part.
#[derive(Serialize, Deserialize)]
pub(super) struct Push {
    impulse: Pose,
    /// Force × time.
    work: Pose,
    pub(super) spread: Spread,
}

impl Physics {
    /// Pushes a body for the present frame or fixed step. Call it in each one for a steady force.
    #[track_caller]
    pub fn apply_force(&mut self, entity: Entity, force: Vec2) {
        self.add_work(entity, "a force", Pose { pos: force, angle: 0.0 });
    }

    /// Turns a dynamic body clockwise for the present frame or fixed step.
    #[track_caller]
    pub fn apply_torque(&mut self, entity: Entity, torque: f32) {
        self.add_work(entity, "a torque", Pose { pos: Vec2::ZERO, angle: torque });
    }

    /// Adds impulse ÷ mass to a body's velocity, in the next physics step.
    #[track_caller]
    pub fn apply_impulse(&mut self, entity: Entity, impulse: Vec2) {
        let impulse = Pose { pos: impulse, angle: 0.0 };
        if let Some(push) = self.push(entity, "an impulse", impulse) {
            push.impulse = push.impulse + impulse;
        }
    }

    #[track_caller]
    fn add_work(&mut self, entity: Entity, what: &str, force: Pose) {
        let dt = self.dt;
        if let Some(push) = self.push(entity, what, force) {
            push.work = push.work + force * dt;
            push.spread.renew();
        }
    }

    #[track_caller]
    fn push(&mut self, entity: Entity, what: &str, amount: Pose) -> Option<&mut Push> {
        if !amount.is_sane() {
            let shown =
                if amount.angle == 0.0 { amount.pos.to_string() } else { amount.angle.to_string() };
            self.outbox.misuse(format!("{what} on entity {entity:?} is {shown}. {SANE_NUMBERS}"));
            return None;
        }
        self.outbox.require_alive(entity, "push");
        let none = Push { impulse: Pose::ZERO, work: Pose::ZERO, spread: Spread::default() };
        Some(self.state.pushes.entry(entity).or_insert(none))
    }

    /// Gives rapier this step's share. Returns the bodies whose forces must be cleared after it.
    pub(super) fn apply_pushes(&mut self, world: &World) -> Vec<Entity> {
        let (step, mut pushed) = (self.step, Vec::new());
        let Some(sim) = &mut self.sim else { return pushed };
        self.state.pushes.retain(|&entity, push| {
            let Some((link, rapier)) = sim.link_mut(entity) else {
                return world.is_just_spawned(entity);
            };
            if link.role.paused {
                return false;
            }
            let work = push.work * push.spread.take(step);
            let impulse = std::mem::replace(&mut push.impulse, Pose::ZERO);
            push.work = push.work - work;
            if let Kind::Character(_) = link.body.kind {
                link.body.velocity += (impulse.pos + work.pos) / link.body.mass;
            } else {
                let body = &mut rapier.bodies[link.handle];
                body.apply_impulse(impulse.pos, true);
                body.add_force(work.pos / step.secs_f32(), true);
                body.add_torque(work.angle / step.secs_f32(), true);
                pushed.push(entity);
            }
            push.work != Pose::ZERO
        });
        pushed
    }
}
