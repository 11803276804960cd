//! The hooks through which rapier drops contacts: with one-way platforms, with seams, and between
//! colliders that have the same owner.

use glam::Vec2;
use rapier2d::{
    parry::query,
    prelude::{
        ActiveHooks, Collider, ColliderHandle, ColliderSet, ContactModificationContext,
        ModifiableManifold, PairFilterContext, PhysicsHooks, RigidBodyHandle, RigidBodySet,
        SolverFlags,
    },
};

use crate::physics::{
    body::MIN_GROUND_COS,
    collider::is_one_way,
    shapes::{convex_piece::Piece, seams::SurfaceBvh},
};

/// How many pixels deep a body may be in a one-way platform and still land on it.
pub(crate) const ONE_WAY_TOLERANCE: f32 = 1.0;

/// A body that rises less than this many pixels in a step, relative to a platform, is at rest on
/// it.
const MAX_RESTING_RISE: f32 = 0.05;

/// A body that is deeper than this in a collider is pushed out of it, even through a seam.
const MAX_SEAM_DEPTH: f32 = 2.0;
/// A contact that is this many pixels deeper than the true overlap has an out-of-date normal.
const STALE_DEPTH: f32 = 0.1;

pub(crate) struct Hooks<'a> {
    pub(crate) surfaces: &'a SurfaceBvh,
    pub(crate) up: Vec2,
    pub(crate) dt: f32,
}

/// The borrowed state that is needed to tell a seam from a real surface.
pub(crate) struct SeamContext<'a> {
    pub(crate) surfaces: &'a SurfaceBvh,
    pub(crate) bodies: &'a RigidBodySet,
    pub(crate) colliders: &'a ColliderSet,
    pub(crate) up: Vec2,
}

/// The velocity of the second collider relative to the first.
fn relative_velocity(bodies: &RigidBodySet, pair: [&Collider; 2]) -> Vec2 {
    let [first, second] = pair.map(|it| it.parent().map_or(Vec2::ZERO, |it| bodies[it].linvel()));
    second - first
}

impl SeamContext<'_> {
    /// Whether `other` has met a seam at this point of one piece of a collider.
    pub(crate) fn is_seam(
        &self,
        surface: (ColliderHandle, u32),
        other: &Collider,
        point: Vec2,
        normal: Vec2,
    ) -> bool {
        let owner = |collider: &Collider| collider.parent().map(|it| self.bodies[it].user_data);
        self.surfaces.is_seam(self.colliders, surface, point, normal, |neighbour| {
            let is_on_top = || neighbour.distance(point + self.up * 1.5) > ONE_WAY_TOLERANCE;
            neighbour.collider.collision_groups().test(other.collision_groups())
                && owner(neighbour.collider) != owner(other)
                && (!is_one_way(neighbour.collider) || is_on_top())
        })
    }

    /// Drops the manifold's contact points if they are with a seam. Returns whether any are left.
    fn drop_seam_contacts(
        &self,
        handles: [ColliderHandle; 2],
        contact: &mut ModifiableManifold,
    ) -> bool {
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
        // parry keeps a contact's normal for as long as the body moves straight along it, so a box
        // that met the side of the next block may by now be on top of it. Measure the contact
        // again.
        let [a, b] = [0, 1].map(|side| Piece::of(pair[side], pieces[side]));
        let measure = || query::contact(&a.pose(), a.shape, &b.pose(), b.shape, 0.0).ok()?;
        match (nearest.dist < -STALE_DEPTH).then(measure).flatten() {
            Some(now) if now.dist < -MAX_SEAM_DEPTH => {}
            Some(now)
                if now.dist > nearest.dist + STALE_DEPTH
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

    /// A body that rises through a one-way platform gets no contact at all, because parry would
    /// keep that contact's normal once the body is on top.
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [context.collider1, context.collider2].map(|it| &context.colliders[it]);
        let [platform, other] = if is_one_way(a) { [a, b] } else { [b, a] };
        let passes = || {
            let rise = relative_velocity(context.bodies, [platform, other]).dot(self.up);
            let (here, there) = (platform.position(), other.position());
            let contact = query::contact(here, platform.shape(), there, other.shape(), f32::MAX);
            let from_below =
                |contact: query::Contact| contact.normal1.dot(self.up) < MIN_GROUND_COS;
            rise * self.dt > MAX_RESTING_RISE && contact.ok().flatten().is_some_and(from_below)
        };
        let solid = self.filter_intersection_pair(context) && !(is_one_way(platform) && passes());
        solid.then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let (bodies, colliders) = (context.bodies, context.colliders);
        let handles = [context.collider1, context.collider2];
        let pair = handles.map(|it| &colliders[it]);
        let Some(contact) = context.rigid_mut() else { return };
        let seams = SeamContext { surfaces: self.surfaces, bodies, colliders, up: self.up };
        let touches = seams.drop_seam_contacts(handles, contact);
        if !pair.into_iter().any(is_one_way) {
            return;
        }
        // The normal and the velocity are relative to the first collider, so flip `up` if the
        // platform is the second.
        let up = if is_one_way(pair[0]) { self.up } else { -self.up };
        let fall = -relative_velocity(bodies, pair).dot(up) * self.dt;
        let (points, was_held) = (&mut *contact.solver_contacts, *contact.user_data == 1);
        let shallow = points.iter().all(|point| point.dist > -ONE_WAY_TOLERANCE - fall);
        let just_arrived = shallow && fall > -MAX_RESTING_RISE;
        let holds = contact.normal.dot(up) > MIN_GROUND_COS && (was_held || just_arrived);
        *contact.user_data = (holds && touches).into();
        if !holds {
            points.clear();
        }
    }
}
