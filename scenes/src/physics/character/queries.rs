//! The shape casts and contact queries through which a character finds what is around it.

use glam::Vec2;
use hecs::Entity;
use rapier2d::{
    parry::{
        bounding_volume::{Aabb, BoundingVolume},
        query::{self, ShapeCastOptions},
    },
    prelude::{Collider, QueryFilter, Ray},
};

use super::obstacle::{Obstacle, PieceId};
use crate::physics::{
    body::Gait,
    pose::Pose,
    simulation::{PhysicsObject, Simulation, hooks::ONE_WAY_TOLERANCE},
};

/// The gap, in pixels, that a character keeps from every surface, so that it does not catch on the
/// seams between tiles.
pub(super) const SKIN: f32 = 0.25;
/// A free distance below this many pixels is rounding error. Moving by it would make a character at
/// rest jitter.
pub(super) const MIN_MOVE: f32 = 0.02;
/// The most that a move is shortened to keep `SKIN` from a surface that it meets at a glancing
/// angle.
const MAX_SETBACK: f32 = 5.0 * SKIN;

/// A character's collider at a trial position, from which it queries the simulation.
#[derive(Clone, Copy)]
pub(super) struct CharacterQueries<'a> {
    simulation: &'a Simulation,
    object: &'a PhysicsObject,
    collider: &'a Collider,
    offset: Vec2,
    pub(super) gait: Gait,
    pub(super) up: Vec2,
    /// The character's position so far in this step.
    pub(super) pos: Vec2,
}

/// Where a character's move hits an obstacle.
#[derive(Clone, Copy)]
pub(super) struct CharacterHit {
    pub(super) entity: Entity,
    pub(super) piece: PieceId,
    /// How far `point` moves in this step.
    pub(super) motion: Vec2,
    is_dynamic: bool,
    /// The fraction of the move that can be made before the hit, from 0 to 1.
    pub(super) fraction: f32,
    /// How many pixels can be moved before the hit. Negative if the gap is below `SKIN` already.
    pub(super) distance: f32,
    pub(super) point: Vec2,
    pub(super) normal: Vec2,
    /// Whether `point` is the edge of a walkable surface, such as the corner of a step.
    is_ledge: bool,
}

impl CharacterHit {
    /// The obstacle's velocity at the hit. A dynamic body counts as still, because it gives way.
    pub(super) fn velocity(&self, dt: f32) -> Vec2 {
        if self.is_dynamic { Vec2::ZERO } else { self.motion / dt }
    }
}

impl<'a> CharacterQueries<'a> {
    /// None for a character with no collider.
    pub(super) fn of(
        simulation: &'a Simulation,
        object: &'a PhysicsObject,
        gait: Gait,
        up: Vec2,
    ) -> Option<Self> {
        let (handle, own) = object.collider.as_ref()?;
        let collider = &simulation.rapier.colliders[*handle];
        Some(Self {
            simulation,
            object,
            collider,
            offset: own.offset,
            gait,
            up,
            pos: object.pose.pos,
        })
    }

    /// The first hit along `motion`, among the obstacles for which `stops` returns true.
    pub(super) fn cast(
        &self,
        motion: Vec2,
        stops: impl Fn(&Obstacle) -> bool,
    ) -> Option<CharacterHit> {
        let (direction, length) = motion.normalize_and_length();
        (length > 0.0).then_some(())?;
        let (from, reach) = (self.bounds(), direction * (length + MAX_SETBACK));
        let swept = from.merged(&Aabb::new(from.mins + reach, from.maxs + reach));
        let mut first: Option<CharacterHit> = None;
        self.visit(swept, QueryFilter::new(), |other| {
            let hit = stops(other).then(|| self.cast_against(other, direction, length)).flatten();
            // Ties are broken by entity, so that the result does not depend on the shape of
            // rapier's BVH.
            let rank = |hit: CharacterHit| (hit.distance, hit.entity, hit.piece);
            first = hit.filter(|&it| first.is_none_or(|first| rank(it) < rank(first))).or(first);
        });
        first
    }

    /// Casts the character against one obstacle.
    pub(super) fn cast_against(
        &self,
        other: &Obstacle,
        direction: Vec2,
        length: f32,
    ) -> Option<CharacterHit> {
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(length + MAX_SETBACK)
        };
        let (me, shape) = (self.collider_pose(), self.collider.shape());
        let cast = query::cast_shapes(
            &other.pose,
            Vec2::ZERO,
            other.shape,
            &me,
            direction,
            shape,
            options,
        );
        let cast = cast.ok()??;
        // A shape cast's normal is too imprecise to slide along. A contact query from just short of
        // the hit gives an exact one.
        let short = me.append_translation(direction * (cast.time_of_impact - SKIN / 2.0).max(0.0));
        let (point, normal) = match query::contact(&other.pose, other.shape, &short, shape, 1.0) {
            Ok(Some(contact)) => (contact.point1, contact.normal1),
            _ => (other.pose * cast.witness1, other.pose.rotation * cast.normal1),
        };
        let approach = -direction.dot(normal);
        let distance = cast.time_of_impact - (SKIN / approach).min(MAX_SETBACK);
        (approach > 1.0e-3 && distance < length).then_some(())?;
        let distance = if distance.abs() < MIN_MOVE { 0.0 } else { distance };
        let fraction = distance.max(0.0) / length;
        let hit = CharacterHit { fraction, distance, ..self.hit_at(other, point, normal) };
        (!other.one_way || self.lands_on_one_way(other, &hit, direction)).then_some(hit)
    }

    /// A hit at distance zero, for an obstacle that the character touches already.
    pub(super) fn hit_at(&self, other: &Obstacle, point: Vec2, normal: Vec2) -> CharacterHit {
        let is_ledge = !self.is_walkable(normal) && self.is_ledge(other, point, normal);
        let (Obstacle { entity, piece, is_dynamic, .. }, motion) = (*other, other.motion.at(point));
        CharacterHit {
            entity,
            piece,
            motion,
            is_dynamic,
            fraction: 0.0,
            distance: 0.0,
            point,
            normal,
            is_ledge,
        }
    }

    fn lands_on_one_way(&self, platform: &Obstacle, hit: &CharacterHit, direction: Vec2) -> bool {
        let on_its_edge = direction.dot(self.up) < -0.99 && self.can_stand_on(hit);
        (self.is_walkable(hit.normal) || on_its_edge)
            && self
                .contact(platform, SKIN)
                .is_none_or(|it| it.dist > -self.one_way_tolerance(platform))
    }

    /// How deep the character may be in a one-way platform and still count as on top. A dynamic
    /// platform's move is not known in advance, so it may have risen into the character.
    fn one_way_tolerance(&self, platform: &Obstacle) -> f32 {
        ONE_WAY_TOLERANCE
            + if platform.is_dynamic { platform.motion.at(self.pos).length() } else { 0.0 }
    }

    fn is_ledge(&self, other: &Obstacle, point: Vec2, normal: Vec2) -> bool {
        let inward = -normal.reject_from_normalized(self.up).normalize_or_zero();
        let ray = Ray::new(point + inward * SKIN + self.up, -self.up);
        let top =
            || other.whole.shape().cast_ray_and_get_normal(other.whole.position(), &ray, 2.0, true);
        normal.dot(self.up) > 0.05
            && top().is_some_and(|top| top.time_of_impact > 0.0 && self.is_walkable(top.normal))
    }

    /// The move that takes the character out of its deepest overlap, and whether that overlap is
    /// with a fixed collider. Fixed colliders are resolved first.
    ///
    /// Dynamic bodies do not count, since rapier moves them out of the character.
    pub(super) fn depenetration(&self) -> Option<(Vec2, bool)> {
        let mut worst = None;
        self.visit(self.bounds().loosened(SKIN), QueryFilter::new(), |other| {
            let Some(contact) = self.contact(other, SKIN).filter(|it| it.dist < SKIN / 2.0) else {
                return;
            };
            let (gap, out) = (contact.dist, contact.normal1);
            let rank = (!other.is_fixed, gap, other.entity, other.piece);
            let lifts = || {
                let dt = self.simulation.rapier.integration_parameters.dt;
                let lift = other.motion.at(contact.point1).dot(self.up);
                let on_top = gap > -self.one_way_tolerance(other) && self.is_walkable(out);
                on_top && self.object.body.velocity.dot(self.up) * dt <= lift + MIN_MOVE
            };
            let counts = if other.one_way { lifts() } else { !other.is_dynamic };
            if counts && worst.is_none_or(|(worst, _)| rank < worst) {
                worst = Some((rank, (out * (SKIN - gap), other.is_fixed && gap < -MIN_MOVE)));
            }
        });
        worst.map(|(_, depenetration)| depenetration)
    }

    /// Whether the character can stand on what it hit: a walkable surface, or the edge of one that
    /// is no higher than a step.
    pub(super) fn can_stand_on(&self, hit: &CharacterHit) -> bool {
        self.is_walkable(hit.normal)
            || hit.is_ledge && hit.point.dot(self.up) <= self.max_step_top()
    }

    pub(super) fn is_walkable(&self, normal: Vec2) -> bool {
        // The tolerance makes a slope of exactly `max_slope` walkable.
        normal.dot(self.up) >= (libm::cosf(self.gait.max_slope.min(1.52)) - 1.0e-3)
    }

    /// The height, along `up`, of the highest step that the character can climb from here.
    pub(super) fn max_step_top(&self) -> f32 {
        let bounds = self.bounds();
        let feet = bounds.center().dot(self.up) - bounds.half_extents().dot(self.up.abs());
        feet + self.gait.step_height
    }

    /// The closest points of the character and the obstacle, if they are within `range`. `normal1`
    /// points out of the obstacle.
    pub(super) fn contact(&self, other: &Obstacle, range: f32) -> Option<query::Contact> {
        query::contact(
            &other.pose,
            other.shape,
            &self.collider_pose(),
            self.collider.shape(),
            range,
        )
        .ok()?
    }

    pub(super) fn visit(
        &self,
        area: Aabb,
        filter: QueryFilter<'_>,
        visitor: impl FnMut(&Obstacle),
    ) {
        let filter = filter.groups(self.collider.collision_groups());
        self.simulation.visit_obstacles(area, filter, self.object.inherited.owner, visitor);
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.collider.shape().compute_aabb(&self.collider_pose())
    }

    fn collider_pose(&self) -> rapier2d::math::Pose {
        Pose { pos: self.pos, ..self.object.pose }.to_rapier().prepend_translation(self.offset)
    }
}
