//! What a character finds around it, through shape casts and contact queries.

use glam::Vec2;
use hecs::Entity;
use rapier2d::{
    parry::{
        bounding_volume::{Aabb, BoundingVolume},
        query::{self, ShapeCastOptions},
    },
    prelude::{Collider, QueryFilter, Ray},
};

use super::{
    body::Gait,
    hooks::ONE_WAY_SLACK,
    obstacle::{Obstacle, Piece},
    pose::Pose,
    sim::{Link, Sim},
};

/// The gap that a character keeps, so that it does not catch on the seams between tiles.
pub(super) const SKIN: f32 = 0.25;
/// A move that is cut shorter than this is rounding, and would make a character at rest tremble.
pub(super) const NOISE: f32 = 0.02;
/// Keeping the gap to a surface that is met at a glancing angle costs at most this much of a move.
const MOST_SETBACK: f32 = 5.0 * SKIN;

#[derive(Clone, Copy)]
pub(super) struct Senses<'a> {
    sim: &'a Sim,
    link: &'a Link,
    collider: &'a Collider,
    offset: Vec2,
    pub(super) gait: Gait,
    pub(super) up: Vec2,
    /// Where the character has got to.
    pub(super) pos: Vec2,
}

/// Something in the way of a move.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub(super) entity: Entity,
    pub(super) piece: Piece,
    /// How far `point` moves in this step.
    pub(super) motion: Vec2,
    is_dynamic: bool,
    /// How much of the move is free.
    pub(super) share: f32,
    /// The same in pixels. It is negative if the gap is too small already.
    pub(super) free: f32,
    pub(super) point: Vec2,
    pub(super) normal: Vec2,
    /// Whether the collider is level enough to walk on just behind `point`.
    level_top: bool,
}

impl Block {
    /// The velocity that a character is judged against. A dynamic body gives way, so it has none.
    pub(super) fn velocity(&self, dt: f32) -> Vec2 {
        if self.is_dynamic { Vec2::ZERO } else { self.motion / dt }
    }
}

impl<'a> Senses<'a> {
    /// None for a character with no collider.
    pub(super) fn of(sim: &'a Sim, link: &'a Link, gait: Gait, up: Vec2) -> Option<Self> {
        let (handle, own) = link.collider.as_ref()?;
        let collider = &sim.rapier.colliders[*handle];
        Some(Self { sim, link, collider, offset: own.offset, gait, up, pos: link.pose.pos })
    }

    /// The first of the obstacles that `stops` picks to be in the way of this move.
    pub(super) fn cast(&self, motion: Vec2, stops: impl Fn(&Obstacle) -> bool) -> Option<Block> {
        let (direction, length) = motion.normalize_and_length();
        (length > 0.0).then_some(())?;
        let (from, reach) = (self.bounds(), direction * (length + MOST_SETBACK));
        let swept = from.merged(&Aabb::new(from.mins + reach, from.maxs + reach));
        let mut first: Option<Block> = None;
        self.visit(swept, QueryFilter::new(), |other| {
            let block = stops(other).then(|| self.meet(other, direction, length)).flatten();
            // Ties go by entity, so that they do not depend on the shape of rapier's tree.
            let rank = |block: Block| (block.free, block.entity, block.piece);
            first = block.filter(|&it| first.is_none_or(|first| rank(it) < rank(first))).or(first);
        });
        first
    }

    /// Where this move meets the obstacle, if it does.
    pub(super) fn meet(&self, other: &Obstacle, direction: Vec2, length: f32) -> Option<Block> {
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(length + MOST_SETBACK)
        };
        let (me, shape) = (self.placed(), self.collider.shape());
        let hit = query::cast_shapes(
            &other.pose,
            Vec2::ZERO,
            other.shape,
            &me,
            direction,
            shape,
            options,
        );
        let hit = hit.ok()??;
        // A cast's own normal is too rough to follow. A contact from just short of the hit is exact.
        let short = me.append_translation(direction * (hit.time_of_impact - SKIN / 2.0).max(0.0));
        let (point, normal) = match query::contact(&other.pose, other.shape, &short, shape, 1.0) {
            Ok(Some(contact)) => (contact.point1, contact.normal1),
            _ => (other.pose * hit.witness1, other.pose.rotation * hit.normal1),
        };
        let approach = -direction.dot(normal);
        let free = hit.time_of_impact - (SKIN / approach).min(MOST_SETBACK);
        (approach > 1.0e-3 && free < length).then_some(())?;
        let free = if free.abs() < NOISE { 0.0 } else { free };
        let share = free.max(0.0) / length;
        let block = Block { share, free, ..self.touch(other, point, normal) };
        (!other.one_way || self.meets_from_above(other, &block, direction)).then_some(block)
    }

    /// The obstacle as it blocks a character that is against it already.
    pub(super) fn touch(&self, other: &Obstacle, point: Vec2, normal: Vec2) -> Block {
        let level_top = !self.is_walkable(normal) && self.has_level_top(other, point, normal);
        let (Obstacle { entity, piece, is_dynamic, .. }, motion) = (*other, other.motion.at(point));
        Block { entity, piece, motion, is_dynamic, share: 0.0, free: 0.0, point, normal, level_top }
    }

    fn meets_from_above(&self, platform: &Obstacle, block: &Block, direction: Vec2) -> bool {
        let on_its_edge = direction.dot(self.up) < -0.99 && self.supports(block);
        (self.is_walkable(block.normal) || on_its_edge)
            && self.contact(platform, SKIN).is_none_or(|it| it.dist > -self.slack(platform))
    }

    /// How far into a one-way platform it may be and still be on top. A dynamic one moves without
    /// notice, so it may have risen into the character.
    fn slack(&self, platform: &Obstacle) -> f32 {
        ONE_WAY_SLACK
            + if platform.is_dynamic { platform.motion.at(self.pos).length() } else { 0.0 }
    }

    fn has_level_top(&self, other: &Obstacle, point: Vec2, normal: Vec2) -> bool {
        let inward = -normal.reject_from_normalized(self.up).normalize_or_zero();
        let ray = Ray::new(point + inward * SKIN + self.up, -self.up);
        let top =
            || other.whole.shape().cast_ray_and_get_normal(other.whole.position(), &ray, 2.0, true);
        normal.dot(self.up) > 0.05
            && top().is_some_and(|top| top.time_of_impact > 0.0 && self.is_walkable(top.normal))
    }

    /// The move that frees it from what it is deepest in, and whether that is the level itself.
    ///
    /// Dynamic bodies do not count, since rapier moves them out of the character.
    pub(super) fn way_out(&self) -> Option<(Vec2, bool)> {
        let mut worst = None;
        self.visit(self.bounds().loosened(SKIN), QueryFilter::new(), |other| {
            let Some(contact) = self.contact(other, SKIN).filter(|it| it.dist < SKIN / 2.0) else {
                return;
            };
            let (gap, out) = (contact.dist, contact.normal1);
            let rank = (!other.is_fixed, gap, other.entity, other.piece);
            let lifts = || {
                let dt = self.sim.rapier.integration_parameters.dt;
                let lift = other.motion.at(contact.point1).dot(self.up);
                let on_top = gap > -self.slack(other) && self.is_walkable(out);
                on_top && self.link.body.velocity.dot(self.up) * dt <= lift + NOISE
            };
            let counts = if other.one_way { lifts() } else { !other.is_dynamic };
            if counts && worst.is_none_or(|(worst, _)| rank < worst) {
                worst = Some((rank, (out * (SKIN - gap), other.is_fixed && gap < -NOISE)));
            }
        });
        worst.map(|(_, way_out)| way_out)
    }

    /// Level enough to stand on, or the edge of something that is, no higher than a step.
    pub(super) fn supports(&self, block: &Block) -> bool {
        self.is_walkable(block.normal)
            || block.level_top && block.point.dot(self.up) <= self.highest_step()
    }

    pub(super) fn is_walkable(&self, normal: Vec2) -> bool {
        // A slope of exactly the limit counts.
        normal.dot(self.up) >= (libm::cosf(self.gait.max_slope.min(1.52)) - 1.0e-3)
    }

    /// How high, along `up`, the top of a step may be.
    pub(super) fn highest_step(&self) -> f32 {
        let bounds = self.bounds();
        let feet = bounds.center().dot(self.up) - bounds.half_extents().dot(self.up.abs());
        feet + self.gait.step_height
    }

    /// Where it is nearest to an obstacle that is within range. The normal leads out of that.
    pub(super) fn contact(&self, other: &Obstacle, range: f32) -> Option<query::Contact> {
        query::contact(&other.pose, other.shape, &self.placed(), self.collider.shape(), range)
            .ok()?
    }

    pub(super) fn visit(
        &self,
        area: Aabb,
        filter: QueryFilter<'_>,
        visitor: impl FnMut(&Obstacle),
    ) {
        let filter = filter.groups(self.collider.collision_groups());
        self.sim.visit_obstacles(area, filter, self.link.role.owner, visitor);
    }

    pub(super) fn bounds(&self) -> Aabb {
        self.collider.shape().compute_aabb(&self.placed())
    }

    fn placed(&self) -> rapier2d::math::Pose {
        Pose { pos: self.pos, ..self.link.pose }.to_rapier().prepend_translation(self.offset)
    }
}
