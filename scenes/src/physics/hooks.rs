//! The pairs that rapier must let through: one-way platforms, seams, and the parts of one body.

use glam::Vec2;
use rapier2d::{
    parry::query,
    prelude::{
        ActiveHooks, Collider, ColliderHandle, ColliderSet, ContactModificationContext,
        ModifiableManifold, PairFilterContext, PhysicsHooks, RigidBodyHandle, RigidBodySet,
        SolverFlags,
    },
};

use super::{contacts::GROUND, pieces::Piece, seams::Surfaces};

/// How far into a one-way platform something may be and still land on it.
pub(super) const ONE_WAY_SLACK: f32 = 1.0;

/// What gains less than this on a platform in a step is at rest on it.
const RISING: f32 = 0.05;

/// Marks a one-way collider. The bits of its user data below this one are its entity.
pub(super) const ONE_WAY: u128 = 1 << 64;

/// A body that is deeper than this in a collider is pushed out of it, even through a seam.
const BURIED: f32 = 2.0;
/// A contact that is this much deeper than the true overlap has an out-of-date normal.
const STALE: f32 = 0.1;

pub(super) struct Hooks<'a> {
    pub(super) surfaces: &'a Surfaces,
    pub(super) up: Vec2,
    pub(super) dt: f32,
}

/// All that it takes to tell a seam from a real surface.
pub(super) struct Level<'a> {
    pub(super) surfaces: &'a Surfaces,
    pub(super) bodies: &'a RigidBodySet,
    pub(super) colliders: &'a ColliderSet,
    pub(super) up: Vec2,
}

/// The hooks that a collider needs, but for seams. rapier skips its shortcuts for one that has any.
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

impl Level<'_> {
    /// Whether `other` has met a seam at this point of one piece of a collider.
    pub(super) fn is_seam(
        &self,
        surface: (ColliderHandle, u32),
        other: &Collider,
        point: Vec2,
        normal: Vec2,
    ) -> bool {
        let owner = |collider: &Collider| collider.parent().map(|it| self.bodies[it].user_data);
        self.surfaces.is_seam(self.colliders, surface, point, normal, |neighbour| {
            let is_on_top = || neighbour.distance(point + self.up * 1.5) > ONE_WAY_SLACK;
            neighbour.collider.collision_groups().test(other.collision_groups())
                && owner(neighbour.collider) != owner(other)
                && (!is_one_way(neighbour.collider) || is_on_top())
        })
    }

    /// Drops a contact with a seam. False if none is left.
    fn skip_seam(&self, handles: [ColliderHandle; 2], contact: &mut ModifiableManifold) -> bool {
        let pair = handles.map(|it| &self.colliders[it]);
        let pieces = [contact.manifold.subshape1, contact.manifold.subshape2];
        let is_seam = |points: [Vec2; 2], normal: Vec2| {
            [(0, normal), (1, -normal)].into_iter().any(|(side, out)| {
                pair[side].active_hooks().contains(ActiveHooks::MODIFY_SOLVER_CONTACTS)
                    && self.is_seam(
                        (handles[side], pieces[side]),
                        pair[1 - side],
                        points[side],
                        out,
                    )
            })
        };
        let points = &mut *contact.solver_contacts;
        let Some(&nearest) = points.iter().min_by(|a, b| a.dist.total_cmp(&b.dist)) else {
            return false;
        };
        if !is_seam([nearest.anchor1, nearest.anchor2], *contact.normal) {
            return true;
        }
        // parry keeps a contact's normal for as long as the body goes straight along it, so a box
        // that met the next block end on may by now be on top of it.
        let [a, b] = [0, 1].map(|side| Piece::of(pair[side], pieces[side]));
        let measure = || query::contact(&a.pose(), a.shape, &b.pose(), b.shape, 0.0).ok()?;
        match (nearest.dist < -STALE).then(measure).flatten() {
            Some(now) if now.dist < -BURIED => {}
            Some(now)
                if now.dist > nearest.dist + STALE
                    && !is_seam([now.point1, now.point2], now.normal1) =>
            {
                points.truncate(1);
                (points[0].anchor1, points[0].anchor2) = (now.point1, now.point2);
                (points[0].dist, *contact.normal) = (now.dist, now.normal1);
            }
            _ => points.clear(),
        }
        !points.is_empty()
    }
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_intersection_pair(&self, context: &PairFilterContext) -> bool {
        let owner = |body: Option<RigidBodyHandle>| body.map(|body| context.bodies[body].user_data);
        owner(context.rigid_body1) != owner(context.rigid_body2)
    }

    /// A body that rises through a one-way platform gets no contact, since that would keep its normal.
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [context.collider1, context.collider2].map(|it| &context.colliders[it]);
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
        let (bodies, colliders) = (context.bodies, context.colliders);
        let handles = [context.collider1, context.collider2];
        let pair = handles.map(|it| &colliders[it]);
        let Some(contact) = context.rigid_mut() else { return };
        let level = Level { surfaces: self.surfaces, bodies, colliders, up: self.up };
        let touches = level.skip_seam(handles, contact);
        if !pair.into_iter().any(is_one_way) {
            return;
        }
        // Both the normal and the velocity are as the first collider sees them.
        let up = if is_one_way(pair[0]) { self.up } else { -self.up };
        let fall = -relative_velocity(bodies, pair).dot(up) * self.dt;
        let (points, was_held) = (&mut *contact.solver_contacts, *contact.user_data == 1);
        let shallow = points.iter().all(|point| point.dist > -ONE_WAY_SLACK - fall);
        let just_arrived = shallow && fall > -RISING;
        let holds = contact.normal.dot(up) > GROUND && (was_held || just_arrived);
        *contact.user_data = (holds && touches).into();
        if !holds {
            points.clear();
        }
    }
}
