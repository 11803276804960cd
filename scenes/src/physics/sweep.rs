//! When two colliders first meet on their ways through one step.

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

use super::pieces::Piece;

/// An overlap that is too shallow to see, and deep enough that the next step finds the contact.
pub(super) const TOUCH: f32 = 0.2;
/// A solid collider that gets no deeper than this into another is sliding along it.
pub(super) const GRAZE: f32 = 0.75;

/// A collider's way through the step.
#[derive(Clone, Copy)]
pub(super) struct Path<'a> {
    pub(super) handle: ColliderHandle,
    pub(super) collider: &'a Collider,
    /// Of its body.
    pub(super) body: Sweep,
}

/// Where a moving collider runs into a target.
#[derive(Clone, Copy)]
pub(super) struct Impact {
    /// How much of the step has passed.
    pub(super) time: f32,
    /// Out of the target.
    pub(super) normal: Vec2,
    /// Which piece of the target, and the point and the normal as they are at the end of the step.
    pub(super) surface: (u32, Vec2, Vec2),
    /// They overlapped from the start, and this is when the mover's middle reaches the target.
    pub(super) is_buried: bool,
    /// How far the target would carry the mover in the rest of the step.
    pub(super) carry: Vec2,
}

impl Path<'_> {
    /// All that it covers on its way.
    pub(super) fn bounds(&self) -> Aabb {
        let [start, end] =
            self.ends(Pose::IDENTITY).map(|pose| self.collider.shape().compute_aabb(&pose));
        let is_round = self.collider.shape().as_ball().is_some();
        let reach = if is_round { 0.0 } else { start.half_extents().length() };
        start.merged(&end).loosened((start.center().distance(self.body.c1) + reach) * self.bulge())
    }

    /// The first impact, of those that `counts` picks, that would go deeper than `depth`.
    pub(super) fn first_impact(
        &self,
        target: &Self,
        depth: f32,
        counts: impl Fn(&Impact) -> bool,
    ) -> Option<Impact> {
        let mut first: Option<Impact> = None;
        let whole = (target.collider.shape(), Pose::IDENTITY);
        for own in Piece::within(self.collider, &self.sees(target, whole)) {
            for its in Piece::within(target.collider, &target.sees(self, (own.shape, own.offset))) {
                let impact = self.impact(own, target, its, depth);
                let is_first = |it: &Impact| first.is_none_or(|first| it.time < first.time);
                first = impact.filter(|it| is_first(it) && counts(it)).or(first);
            }
        }
        first
    }

    fn impact(&self, own: Piece, target: &Self, its: Piece, depth: f32) -> Option<Impact> {
        let (own_sweep, its_sweep) = (self.sweep(own), target.sweep(its));
        let obstacle = ToiProxy::from_shape(its.shape)?;
        let thickness = own.shape.ccd_thickness().max(0.001);
        let cast = |mover: &ToiProxy, slop: f32| {
            let hit = sweep_time_of_impact(mover, &own_sweep, &obstacle, &its_sweep, 1.0, slop);
            (hit.status != SweepToiStatus::Separated && hit.fraction < 1.0).then_some(hit)
        };
        let cast_shrunk = |depth: f32| {
            let depth = depth.min(thickness / 2.0);
            let (points, radius) = shrunk(own.shape, depth)?;
            cast(&ToiProxy::from_points(&points, radius), depth / 4.0)
        };
        let is_later = |hit: &SweepToiOutput| hit.fraction > 0.0;

        let mut hit = cast_shrunk(depth)?;
        let is_buried = !is_later(&hit);
        let time = if is_buried {
            let radius = CORE_FRACTION * thickness;
            let middle = ToiProxy::point(own.shape.mass_properties(1.0).local_com, radius);
            hit = cast(&middle, radius / 4.0).filter(is_later)?;
            hit.fraction
        } else {
            cast_shrunk(TOUCH).filter(is_later).unwrap_or(hit).fraction
        };

        // parry gives no normal when rounding stops its search early.
        let approach = (self.body.c2 - self.body.c1) - (target.body.c2 - target.body.c1);
        let normal = -hit.normal.try_normalize().or(approach.try_normalize())?;
        let onward = |time: f32| its.pose() * its_sweep.transform_at(time).inverse();
        let to_end = onward(hit.fraction);
        let surface = (its.index, its.nearest(to_end * hit.point), to_end.rotation * normal);
        // A ball's spin carries nothing round with it.
        let carried = match its.shape.as_ball() {
            Some(_) => its_sweep.transform_at(time).translation,
            None => self.body.c1.lerp(self.body.c2, time),
        };
        let carry = if target.is_still() { Vec2::ZERO } else { onward(time) * carried - carried };
        (carry.is_finite() && self.body.transform_at(time).is_finite()).then_some(Impact {
            time,
            normal,
            surface,
            is_buried,
            carry,
        })
    }

    pub(super) fn is_still(&self) -> bool {
        self.body.c1 == self.body.c2 && self.body.q1 == self.body.q2
    }

    /// All that a shape on the other path covers on its way, relative to this collider.
    fn sees(&self, other: &Self, (shape, offset): (&dyn Shape, Pose)) -> Aabb {
        if self.collider.shape().as_compound().is_none() {
            // It has one piece, which is tried in any case.
            return Aabb::new_invalid();
        }
        let (own, its) = (self.ends(Pose::IDENTITY), other.ends(offset));
        let [start, end] = [0, 1].map(|at| shape.compute_aabb(&own[at].inv_mul(&its[at])));
        let both = start.merged(&end);
        let reach = both.mins.abs().max(both.maxs.abs()).length();
        let own_reach = if shape.as_ball().is_some() { 0.0 } else { start.extents().length() };
        both.loosened(reach * self.bulge() + own_reach * other.bulge())
    }

    /// How far an arc of its turn leaves the straight line, for each pixel of radius.
    fn bulge(&self) -> f32 {
        ((1.0 - (self.body.q1.inverse() * self.body.q2).re) / 2.0).max(0.0)
    }

    /// Where something at this offset from the collider is, at the start and at the end.
    fn ends(&self, offset: Pose) -> [Pose; 2] {
        let on_body = self.on_body() * offset;
        let start = Sweep { c2: self.body.c1, q2: self.body.q1, ..self.body };
        [start.final_transform() * on_body, self.body.final_transform() * on_body]
    }

    fn on_body(&self) -> Pose {
        self.collider.position_wrt_parent().copied().unwrap_or(Pose::IDENTITY)
    }

    /// Pieces are moved on their body, and never turned.
    fn sweep(&self, piece: Piece) -> Sweep {
        let offset = (self.on_body() * piece.offset).translation;
        Sweep { local_center: self.body.local_center - offset, ..self.body }
    }
}

/// The points and the radius of a convex shape with about `depth` taken off all round.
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
