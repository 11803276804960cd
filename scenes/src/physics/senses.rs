//! What a character finds around it, through shape casts and contact queries.

use glam::Vec2;
use hecs::Entity;
use rapier2d::{
    parry::{
        bounding_volume::{Aabb, BoundingVolume},
        query::{self, ShapeCastOptions},
    },
    prelude::{Collider, QueryFilter, Ray, Shape},
};

use super::{
    body::{Gait, Kind},
    hooks::{ONE_WAY_SLACK, is_one_way},
    pose::Pose,
    sim::{Link, Sim},
};

/// The gap that a character keeps, so that it does not catch on the seams between tiles.
pub(super) const SKIN: f32 = 0.25;
/// A move that is cut shorter than this is rounding, and would make a character at rest tremble.
const NOISE: f32 = 0.02;
/// Keeping the gap to a surface that is met at a glancing angle costs at most this much of a move.
const MOST_SETBACK: f32 = 5.0 * SKIN;
/// How far another character may have walked from where rapier's tree has it.
const STRIDE: f32 = 16.0;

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

/// A convex piece of a solid collider near the character.
///
/// A cast at a whole concave shape gives one hit, and a piece that it only grazes would hide the rest.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a> {
    pub(super) entity: Entity,
    pub(super) piece: usize,
    shape: &'a dyn Shape,
    whole: &'a Collider,
    pose: rapier2d::math::Pose,
    /// How far it moves in this step, where the character is.
    pub(super) motion: Vec2,
    pub(super) is_fixed: bool,
    is_dynamic: bool,
    one_way: bool,
}

/// Something in the way of a move.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub(super) entity: Entity,
    pub(super) piece: usize,
    /// As in [`Obstacle`].
    pub(super) motion: Vec2,
    /// How much of the move is free.
    pub(super) share: f32,
    /// The same in pixels. It is negative if the gap is too small already.
    pub(super) free: f32,
    pub(super) point: Vec2,
    pub(super) normal: Vec2,
    /// Whether the collider is level enough to walk on just behind `point`.
    level_top: bool,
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
        self.visit(swept, |other| {
            let block = stops(other).then(|| self.meet(other, direction, length)).flatten();
            // Ties go by entity, so that they do not depend on the shape of rapier's tree.
            let rank = |block: Block| (block.free, block.entity);
            first = block.filter(|&it| first.is_none_or(|first| rank(it) < rank(first))).or(first);
        });
        first
    }

    fn meet(&self, other: &Obstacle, direction: Vec2, length: f32) -> Option<Block> {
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
        let level_top = !self.is_walkable(normal) && self.has_level_top(other, point, normal);
        let Obstacle { entity, piece, motion, .. } = *other;
        let block = Block { entity, piece, motion, share, free, point, normal, level_top };
        (!other.one_way || self.meets_from_above(other, &block, direction)).then_some(block)
    }

    fn meets_from_above(&self, platform: &Obstacle, block: &Block, direction: Vec2) -> bool {
        let slack = ONE_WAY_SLACK + platform.motion.length();
        let on_its_edge = direction.dot(self.up) < -0.99 && self.supports(block);
        (self.is_walkable(block.normal) || on_its_edge)
            && self.gap_to(platform).is_none_or(|(gap, _)| gap > -slack)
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
        self.visit(self.bounds().loosened(SKIN), |other| {
            let Some((gap, out)) = self.gap_to(other).filter(|(gap, _)| *gap < SKIN / 2.0) else {
                return;
            };
            let rank = (!other.is_fixed, gap, other.entity);
            let lifts = || {
                let on_top = gap > -ONE_WAY_SLACK - other.motion.length() && self.is_walkable(out);
                on_top && self.link.body.velocity.dot(self.up) <= 0.0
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

    /// How far it is from an obstacle that is near, and the way out of that obstacle.
    fn gap_to(&self, other: &Obstacle) -> Option<(f32, Vec2)> {
        let contact =
            query::contact(&other.pose, other.shape, &self.placed(), self.collider.shape(), SKIN);
        contact.ok().flatten().map(|contact| (contact.dist, contact.normal1))
    }

    fn visit(&self, area: Aabb, mut visitor: impl FnMut(&Obstacle)) {
        let filter = QueryFilter::new().exclude_sensors().groups(self.collider.collision_groups());
        let queries = self.sim.rapier.query_pipeline_with_filter(filter);
        for (handle, collider) in queries.intersect_aabb_conservative(area.loosened(STRIDE)) {
            let Some(whole) = self.sim.entity_of(handle).and_then(|it| self.obstacle(it, collider))
            else {
                continue;
            };
            let mut offer = |it: Obstacle| {
                if it.shape.compute_aabb(&it.pose).intersects(&area) {
                    visitor(&it);
                }
            };
            match whole.shape.as_compound() {
                Some(pieces) => {
                    for (piece, (pose, shape)) in pieces.shapes().iter().enumerate() {
                        offer(Obstacle {
                            piece,
                            shape: &**shape,
                            pose: whole.pose * *pose,
                            ..whole
                        });
                    }
                }
                None => offer(whole),
            }
        }
    }

    fn obstacle(&self, entity: Entity, collider: &'a Collider) -> Option<Obstacle<'a>> {
        let link = self.sim.link(entity).filter(|link| link.role.owner != self.link.role.owner)?;
        let body = &self.sim.rapier.bodies[link.handle];
        let (now, next) = (body.position(), body.next_position());
        let (pose, motion) = match link.body.kind {
            // Characters walk in turn, and each meets the others where they have got to.
            Kind::Character(_) => (next, Vec2::ZERO),
            _ if body.is_dynamic() => {
                (now, body.velocity_at_point(self.pos) * self.sim.rapier.integration_parameters.dt)
            }
            _ if now.rotation == next.rotation => (now, next.translation - now.translation),
            _ => (now, next.transform_point(now.inverse_transform_point(self.pos)) - self.pos),
        };
        Some(Obstacle {
            entity,
            piece: 0,
            shape: collider.shape(),
            whole: collider,
            pose: pose.prepend_translation(collider.position_wrt_parent()?.translation),
            motion,
            is_fixed: body.is_fixed(),
            is_dynamic: body.is_dynamic(),
            one_way: is_one_way(collider),
        })
    }

    fn bounds(&self) -> Aabb {
        self.collider.shape().compute_aabb(&self.placed())
    }

    fn placed(&self) -> rapier2d::math::Pose {
        Pose { pos: self.pos, ..self.link.pose }.to_rapier().prepend_translation(self.offset)
    }
}
