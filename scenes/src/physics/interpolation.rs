//! Where a body is drawn between two steps.

use hecs::Entity;

use super::{body::Kind, pose::Pose, simulation::Simulation, state::PhysicsState};

/// What painting reads of a scene's physics. It can be shared between threads.
#[derive(Clone, Copy)]
pub(crate) struct Interpolation<'a> {
    pub(super) state: &'a PhysicsState,
    pub(super) simulation: Option<&'a Simulation>,
}

impl Interpolation<'_> {
    /// How far behind its `Transform` a body is drawn, so that it moves evenly between steps.
    #[inline]
    pub(crate) fn lag(self, entity: Entity) -> Pose {
        let object = |entity| self.simulation?.object(entity);
        let (Some(own), rest) = (object(entity), 1.0 - self.state.interpolation) else {
            return Pose::ZERO;
        };
        let mut behind = own.last_move * rest;
        if let Kind::Character(_) = own.body.kind
            && self.state.has_gravity(&own.body)
            && let Some(platform) = self.state.standing.get(&entity).copied().and_then(object)
        {
            // A platform that is moved by its `Transform` is drawn there, ahead of its body in
            // rapier. Its rider must be drawn ahead by the same amount.
            let ahead = platform.lag + platform.last_catch_up * rest;
            behind.pos -= ahead.pos + (own.pose.pos - platform.pose.pos).perp() * ahead.angle;
        }
        behind
    }
}
