//! The time of impact of two colliders that both move during a step.

use glam::Vec2;
use rapier2d::{
    math::Pose,
    parry::{
        bounding_volume::{Aabb, BoundingVolume},
        query::sweep_toi::{
            CORE_FRACTION, Sweep, SweepToiOutput, SweepToiStatus, ToiProxy, sweep_time_of_impact,
        },
    },
    prelude::{Collider, ColliderHandle, Shape},
};
use smallvec::SmallVec;

use crate::physics::shapes::convex_piece::Piece;

/// An overlap, in pixels, that is too shallow to see, yet deep enough for the next step to find the
/// contact.
pub(super) const CONTACT_DEPTH: f32 = 0.2;
/// A solid collider that gets no deeper than this into another is sliding along it, not hitting it.
pub(super) const GRAZE_DEPTH: f32 = 0.75;

/// A collider, and its motion from the start of the step to the end.
#[derive(Clone, Copy)]
pub(super) struct SweptCollider<'a> {
    pub(super) handle: ColliderHandle,
    pub(super) collider: &'a Collider,
    /// The motion of the collider's body. In a `Sweep`, `c1` and `c2` are the centre of mass at the
    /// start and at the end, and `q1` and `q2` are the rotations.
    pub(super) body: Sweep,
}

/// Where a moving collider runs into a target.
#[derive(Clone, Copy)]
pub(super) struct Impact {
    /// The time of impact, as a fraction of the step.
    pub(super) time: f32,
    /// Points out of the target.
    pub(super) normal: Vec2,
    /// The index of the target's piece that was hit, then the point and the normal, both moved to
    /// where the target is at the end of the step.
    pub(super) surface: (u32, Vec2, Vec2),
    /// Whether the two overlapped at the start of the step. If so, `time` is when the moving
    /// collider's centre reaches the target.
    pub(super) began_overlapping: bool,
    /// How far the target would carry the mover in the rest of the step.
    pub(super) carry: Vec2,
}

impl SweptCollider<'_> {
    /// A box round everything that the collider covers during the step.
    pub(super) fn bounds(&self) -> Aabb {
        let [start, end] =
            self.end_poses(Pose::IDENTITY).map(|pose| self.collider.shape().compute_aabb(&pose));
        let is_round = self.collider.shape().as_ball().is_some();
        let reach = if is_round { 0.0 } else { start.half_extents().length() };
        start.merged(&end).loosened((start.center().distance(self.body.c1) + reach) * self.bulge())
    }

    /// The first impact that would go deeper than `depth`, among those for which `counts` returns
    /// true.
    pub(super) fn first_impact(
        &self,
        target: &Self,
        depth: f32,
        counts: impl Fn(&Impact) -> bool,
    ) -> Option<Impact> {
        let mut first: Option<Impact> = None;
        let whole = (target.collider.shape(), Pose::IDENTITY);
        for own in Piece::within(self.collider, &self.local_bounds_of(target, whole)) {
            for theirs in Piece::within(
                target.collider,
                &target.local_bounds_of(self, (own.shape, own.offset)),
            ) {
                let impact = self.impact(own, target, theirs, depth);
                let is_first = |it: &Impact| first.is_none_or(|first| it.time < first.time);
                first = impact.filter(|it| is_first(it) && counts(it)).or(first);
            }
        }
        first
    }

    fn impact(&self, own: Piece, target: &Self, theirs: Piece, depth: f32) -> Option<Impact> {
        let (own_sweep, their_sweep) = (self.piece_sweep(own), target.piece_sweep(theirs));
        let obstacle = ToiProxy::from_shape(theirs.shape)?;
        let thickness = own.shape.ccd_thickness().max(0.001);
        let cast = |mover: &ToiProxy, slop: f32| {
            let hit = sweep_time_of_impact(mover, &own_sweep, &obstacle, &their_sweep, 1.0, slop);
            (hit.status != SweepToiStatus::Separated && hit.fraction < 1.0).then_some(hit)
        };
        let cast_shrunk = |depth: f32| {
            let depth = depth.min(thickness / 2.0);
            let (points, radius) = shrunk(own.shape, depth)?;
            cast(&ToiProxy::from_points(&points, radius), depth / 4.0)
        };
        let is_later = |hit: &SweepToiOutput| hit.fraction > 0.0;

        let mut hit = cast_shrunk(depth)?;
        let began_overlapping = !is_later(&hit);
        let time = if began_overlapping {
            let radius = CORE_FRACTION * thickness;
            let middle = ToiProxy::point(own.shape.mass_properties(1.0).local_com, radius);
            hit = cast(&middle, radius / 4.0).filter(is_later)?;
            hit.fraction
        } else {
            cast_shrunk(CONTACT_DEPTH).filter(is_later).unwrap_or(hit).fraction
        };

        // parry gives no normal when rounding stops its search early.
        let approach = (self.body.c2 - self.body.c1) - (target.body.c2 - target.body.c1);
        let normal = -hit.normal.try_normalize().or(approach.try_normalize())?;
        let onward = |time: f32| theirs.pose() * their_sweep.transform_at(time).inverse();
        let to_end = onward(hit.fraction);
        let surface = (theirs.index, theirs.nearest(to_end * hit.point), to_end.rotation * normal);
        // A ball's spin must not carry the other body round it, so only the ball's centre is
        // followed.
        let carried = match theirs.shape.as_ball() {
            Some(_) => their_sweep.transform_at(time).translation,
            None => self.body.c1.lerp(self.body.c2, time),
        };
        let carry = if target.is_still() { Vec2::ZERO } else { onward(time) * carried - carried };
        (carry.is_finite() && self.body.transform_at(time).is_finite()).then_some(Impact {
            time,
            normal,
            surface,
            began_overlapping,
            carry,
        })
    }

    pub(super) fn is_still(&self) -> bool {
        self.body.c1 == self.body.c2 && self.body.q1 == self.body.q2
    }

    /// A box round everything that a shape of `other` covers during the step, in this collider's
    /// local space.
    fn local_bounds_of(&self, other: &Self, (shape, offset): (&dyn Shape, Pose)) -> Aabb {
        if self.collider.shape().as_compound().is_none() {
            // `Piece::within` ignores the box for a collider of one piece.
            return Aabb::new_invalid();
        }
        let (own, theirs) = (self.end_poses(Pose::IDENTITY), other.end_poses(offset));
        let [start, end] = [0, 1].map(|at| shape.compute_aabb(&own[at].inv_mul(&theirs[at])));
        let both = start.merged(&end);
        let reach = both.mins.abs().max(both.maxs.abs()).length();
        let own_reach = if shape.as_ball().is_some() { 0.0 } else { start.extents().length() };
        both.loosened(reach * self.bulge() + own_reach * other.bulge())
    }

    /// How far a point of the rotating body strays from a straight line, for each pixel of radius.
    fn bulge(&self) -> f32 {
        ((1.0 - (self.body.q1.inverse() * self.body.q2).re) / 2.0).max(0.0)
    }

    /// The world poses, at the start and at the end of the step, of something at this offset from
    /// the collider.
    fn end_poses(&self, offset: Pose) -> [Pose; 2] {
        let on_body = self.on_body() * offset;
        let start = Sweep { c2: self.body.c1, q2: self.body.q1, ..self.body };
        [start.final_transform() * on_body, self.body.final_transform() * on_body]
    }

    fn on_body(&self) -> Pose {
        self.collider.position_wrt_parent().copied().unwrap_or(Pose::IDENTITY)
    }

    /// The motion of one piece. A piece is offset from its body but never rotated, so only the
    /// centre changes.
    fn piece_sweep(&self, piece: Piece) -> Sweep {
        let offset = (self.on_body() * piece.offset).translation;
        Sweep { local_center: self.body.local_center - offset, ..self.body }
    }
}

/// The points and the radius of a convex shape that is inset by about `depth` on all sides.
fn shrunk(shape: &dyn Shape, depth: f32) -> Option<(SmallVec<[Vec2; 8]>, f32)> {
    let whole = ToiProxy::from_shape(shape)?;
    let points = whole.points();
    if whole.radius > 0.0 {
        return Some((points.into(), (whole.radius - depth).max(0.0)));
    }
    let inward = |index: usize| {
        let [before, corner, after] =
            [points.len() - 1, 0, 1].map(|step| points[(index + step) % points.len()]);
        let along = (corner - before).normalize_or_zero() + (after - corner).normalize_or_zero();
        corner + along.perp().normalize_or_zero() * depth * std::f32::consts::SQRT_2
    };
    Some(((0..points.len()).map(inward).collect(), 0.0))
}
