//! The pairs that rapier must let through: one-way platforms, seams, and the parts of one body.

use glam::Vec2;
use rapier2d::{
    parry::query,
    prelude::{
        ActiveHooks, Collider, ContactModificationContext, PairFilterContext, PhysicsHooks,
        RigidBodyHandle, RigidBodySet, SolverFlags,
    },
};

use super::{
    contacts::GROUND,
    seams::{is_on_seam, nears_seam},
};

/// How far into a one-way platform something may be and still land on it.
pub(super) const ONE_WAY_SLACK: f32 = 1.0;

/// What gains less than this on a platform in a step is at rest on it.
const RISING: f32 = 0.05;

/// Marks a one-way collider. The bits of its user data below this one are its entity.
pub(super) const ONE_WAY: u128 = 1 << 64;

pub(super) struct Hooks {
    pub(super) up: Vec2,
    pub(super) dt: f32,
}

/// The hooks that a collider needs. rapier skips its shortcuts for a collider that has any.
pub(super) fn needed(one_way: bool, is_part: bool) -> ActiveHooks {
    let mut hooks = ActiveHooks::empty();
    hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, one_way);
    hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, one_way || is_part);
    hooks.set(ActiveHooks::FILTER_INTERSECTION_PAIR, is_part);
    hooks
}

pub(super) fn is_one_way(collider: &Collider) -> bool {
    collider.user_data & ONE_WAY != 0
}

/// The velocity of the second collider, as the first sees it.
fn relative_velocity(bodies: &RigidBodySet, pair: [&Collider; 2]) -> Vec2 {
    let [first, second] = pair.map(|it| it.parent().map_or(Vec2::ZERO, |it| bodies[it].linvel()));
    second - first
}

impl PhysicsHooks for Hooks {
    fn filter_intersection_pair(&self, context: &PairFilterContext) -> bool {
        let owner = |body: Option<RigidBodyHandle>| body.map(|body| context.bodies[body].user_data);
        owner(context.rigid_body1) != owner(context.rigid_body2)
    }

    /// rapier's CCD asks only this hook, and would hold up a fast body under a one-way platform.
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [context.collider1, context.collider2].map(|it| &context.colliders[it]);
        if nears_seam(a, b) || nears_seam(b, a) {
            return None;
        }
        let [platform, other] = if is_one_way(a) { [a, b] } else { [b, a] };
        let passes = || {
            let rise = relative_velocity(context.bodies, [platform, other]).dot(self.up);
            let (here, there) = (platform.position(), other.position());
            let contact = query::contact(here, platform.shape(), there, other.shape(), f32::MAX);
            let from_below = |contact: query::Contact| contact.normal1.dot(self.up) < GROUND;
            rise * self.dt > RISING && contact.ok().flatten().is_some_and(from_below)
        };
        let solid = self.filter_intersection_pair(context) && !(is_one_way(platform) && passes());
        solid.then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let pair = [context.collider1, context.collider2].map(|it| &context.colliders[it]);
        // Both the normal and the velocity are as the first collider sees them.
        let up = if is_one_way(pair[0]) { self.up } else { -self.up };
        let fall = -relative_velocity(context.bodies, pair).dot(up) * self.dt;
        let Some(contact) = context.rigid_mut() else { return };
        if is_on_seam(pair, contact.manifold) {
            return contact.solver_contacts.clear();
        } else if !pair.into_iter().any(is_one_way) {
            return;
        }
        let (points, was_held) = (&mut *contact.solver_contacts, *contact.user_data == 1);
        let shallow = points.iter().all(|point| point.dist > -ONE_WAY_SLACK - fall);
        let just_arrived = shallow && fall > -RISING;
        let holds = contact.normal.dot(up) > GROUND && (was_held || just_arrived);
        *contact.user_data = (holds && !points.is_empty()).into();
        if !holds {
            points.clear();
        }
    }
}
