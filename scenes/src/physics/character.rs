//! The character controller, on rapier's shape casts.
//!
//! rapier has a controller of its own, but in 2D it measures slopes with a signed angle, so walls
//! on one side are not walls; it takes any upward normal for ground; and it has no one-way platforms.

use glam::Vec2;
use hecs::Entity;
use rapier2d::{
    parry::{
        bounding_volume::BoundingVolume,
        query::{self, ShapeCastOptions},
    },
    prelude::{Collider, ColliderHandle, QueryFilter, Ray},
};

use super::{
    Contact, PhysicsState,
    body::{Gait, Kind},
    link::Sim,
    pose::Pose,
};

/// The gap that a character keeps, so that it does not catch on the seams between tiles.
const SKIN: f32 = 0.25;
/// How far into a one-way platform a character may be and still land on it.
const ONE_WAY_SLACK: f32 = 1.0;
const MOST_SLIDES: usize = 4;

/// Moves the entity for one step if it is a character, and returns its landing if it lands.
pub(super) fn walk(
    sim: &mut Sim,
    state: &mut PhysicsState,
    entity: Entity,
    dt: f32,
) -> Option<Contact> {
    let link = sim.link(entity)?;
    let Kind::Character(gait) = link.body.kind else { return None };
    let mut velocity = link.body.velocity + state.gravity * link.body.gravity_scale * dt;
    let (mut pos, mut ground, mut shoves) = (link.pose.pos + velocity * dt, None, Vec::new());
    if let Some((handle, own)) = &link.collider {
        let stood_on = state.standing.get(&entity).and_then(|&ground| sim.collider_of(ground));
        let mut walker = Walker {
            sim,
            me: *handle,
            gait,
            up: state.up(),
            pose: link.pose,
            offset: own.offset,
            ground: stood_on.filter(|_| velocity.dot(state.up()) <= 0.0),
            carrier: None,
            shoves: Vec::new(),
        };
        velocity = walker.go(velocity, dt);
        (pos, shoves) = (walker.pose.pos, walker.shoves);
        ground = walker.ground.and_then(|ground| sim.entity_of(ground));
    }

    let (link, rapier) = sim.link_mut(entity)?;
    link.last_move = Pose { pos: pos - link.pose.pos, angle: 0.0 };
    (link.pose.pos, link.body.velocity) = (pos, velocity);
    rapier.bodies[link.handle].set_next_kinematic_position(link.pose.to_rapier());
    for (collider, push) in shoves {
        let parent = rapier.colliders[collider].parent();
        if let Some(body) = parent.and_then(|parent| rapier.bodies.get_mut(parent)) {
            let (direction, speed) = push.normalize_and_length();
            let missing = (speed - body.linvel().dot(direction)).max(0.0);
            body.apply_impulse(direction * missing * link.body.mass.min(body.mass()), true);
        }
    }
    state.stand(entity, ground)
}

struct Walker<'a> {
    sim: &'a Sim,
    me: ColliderHandle,
    gait: Gait,
    up: Vec2,
    pose: Pose,
    offset: Vec2,
    ground: Option<ColliderHandle>,
    /// The platform that is moving it just now, and so is not in its way.
    carrier: Option<ColliderHandle>,
    /// What it walked into, and at what velocity.
    shoves: Vec<(ColliderHandle, Vec2)>,
}

/// Something in the way of a move.
struct Block {
    collider: ColliderHandle,
    /// How much of the move is free.
    share: f32,
    point: Vec2,
    normal: Vec2,
}

impl Walker<'_> {
    /// Moves among the others as they stand before the step, then adds what its platform will do.
    /// Returns what is left of the velocity.
    fn go(&mut self, velocity: Vec2, dt: f32) -> Vec2 {
        self.get_clear();
        let rise = velocity.dot(self.up);
        let sideways = self.go_sideways(velocity - self.up * rise, dt);
        // On the ground it is drawn down slopes and steps, so that it does not skip.
        let reach =
            self.gait.step_height.max(sideways.length() * dt * self.steepest()) + 2.0 * SKIN;
        let stays = self.ground.is_some() && self.settle(reach);
        let rise = if stays { 0.0 } else { self.go_vertically(rise, dt) };
        if let Some(ground) = self.ground {
            let carried = self.motion_of(ground);
            self.carrier = Some(ground);
            let free = self
                .cast(carried)
                .map_or(carried, |block| carried * block.share + block.normal * SKIN);
            self.pose.pos += free;
        }
        sideways + self.up * rise
    }

    /// Steps out of whatever has moved into it, or that it was put inside.
    fn get_clear(&mut self) {
        for _ in 0..MOST_SLIDES {
            let passes = |handle, other: &Collider| self.is_solid(handle, other, false);
            let queries = self.sim.rapier.query_pipeline_with_filter(self.filter(&passes));
            let bounds = self.shape().compute_aabb(&self.placed()).loosened(SKIN);
            let near = queries.intersect_aabb_conservative(bounds);
            let deepest =
                near.filter_map(|(_, other)| self.gap_to(other)).min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((gap, out)) = deepest.filter(|(gap, _)| *gap < SKIN / 2.0) else { return };
            self.pose.pos += out * (SKIN - gap);
        }
    }

    fn go_sideways(&mut self, velocity: Vec2, dt: f32) -> Vec2 {
        let (mut level, mut slope) = (velocity * dt, self.up);
        for _ in 0..MOST_SLIDES {
            // Along the slope, at the same speed across the screen.
            let motion = level - self.up * level.dot(slope) / self.up.dot(slope);
            let Some(block) = self.cast(motion) else {
                self.pose.pos += motion;
                break;
            };
            self.pose.pos += motion * block.share;
            level *= 1.0 - block.share;
            if self.is_walkable(block.normal) {
                self.pose.pos += self.up * SKIN;
                slope = block.normal;
                continue;
            }
            self.pose.pos -= velocity.normalize_or_zero() * SKIN;
            if self.ground.is_some()
                && self.climb(level + velocity.normalize_or_zero() * 2.0 * SKIN)
            {
                break;
            }
            self.shoves.push((block.collider, velocity));
            return Vec2::ZERO;
        }
        velocity
    }

    /// Up, forward and down again, if that ends on a step that is low enough.
    fn climb(&mut self, forward: Vec2) -> bool {
        let (start, ground, feet) = (self.pose, self.ground, self.feet());
        let lift = self.up * (self.gait.step_height + SKIN);
        let lift = self.cast(lift).map_or(lift, |ceiling| lift * ceiling.share - self.up * SKIN);
        self.pose.pos += lift;
        if self.cast(forward).is_none() {
            self.pose.pos += forward;
            let low = |step: &Block| step.point.dot(self.up) - feet <= self.gait.step_height;
            if self.cast(-lift).is_some_and(|step| low(&step)) && self.settle(lift.length()) {
                return true;
            }
        }
        (self.pose, self.ground) = (start, ground);
        false
    }

    /// Goes down onto ground that is within reach. False, and in the air, if there is none.
    fn settle(&mut self, reach: f32) -> bool {
        let down = -self.up * reach;
        let floor = self.cast(down).filter(|block| self.supports(block));
        self.pose.pos +=
            floor.as_ref().map_or(Vec2::ZERO, |floor| down * floor.share + self.up * SKIN);
        self.ground = floor.map(|floor| floor.collider);
        self.ground.is_some()
    }

    fn go_vertically(&mut self, rise: f32, dt: f32) -> f32 {
        let mut motion = self.up * rise * dt;
        for _ in 0..MOST_SLIDES {
            let Some(block) = self.cast(motion) else {
                self.pose.pos += motion;
                break;
            };
            self.pose.pos += motion * block.share;
            let lands = rise <= 0.0 && self.supports(&block);
            if lands || self.is_walkable(-block.normal) {
                self.pose.pos += self.up * if lands { SKIN } else { -SKIN };
                self.ground = lands.then_some(block.collider);
                return 0.0;
            }
            self.pose.pos += block.normal * SKIN;
            motion = (motion * (1.0 - block.share)).reject_from_normalized(block.normal);
        }
        rise
    }

    fn cast(&self, motion: Vec2) -> Option<Block> {
        let (direction, length) = motion.normalize_and_length();
        (length > 0.0).then_some(())?;
        let falling = direction.dot(self.up) < -0.99;
        let passes = |handle, other: &Collider| self.is_solid(handle, other, falling);
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(length)
        };
        let queries = self.sim.rapier.query_pipeline_with_filter(self.filter(&passes));
        let (collider, hit) =
            queries.cast_shape(&self.placed(), direction, self.shape(), options)?;
        Some(Block {
            collider,
            share: hit.time_of_impact / length,
            point: hit.witness1,
            normal: hit.normal1,
        })
    }

    fn filter<'f>(
        &self,
        passes: &'f impl Fn(ColliderHandle, &Collider) -> bool,
    ) -> QueryFilter<'f> {
        let groups = self.sim.rapier.colliders[self.me].collision_groups();
        QueryFilter::new()
            .exclude_sensors()
            .exclude_collider(self.me)
            .groups(groups)
            .predicate(passes)
    }

    fn is_solid(&self, handle: ColliderHandle, other: &Collider, falling: bool) -> bool {
        let one_way = !other.active_hooks().is_empty();
        let above = || {
            let slack = ONE_WAY_SLACK + self.motion_of(handle).length();
            self.gap_to(other).is_none_or(|(gap, out)| gap > -slack && self.is_walkable(out))
        };
        Some(handle) != self.carrier
            && (!one_way || Some(handle) == self.ground || falling && above())
    }

    /// Level enough to stand on, or the edge of something that is.
    fn supports(&self, block: &Block) -> bool {
        let top_is_level = || {
            let inward = -block.normal.reject_from_normalized(self.up).normalize_or_zero();
            let ray = Ray::new(block.point + inward * SKIN + self.up, -self.up);
            let other = &self.sim.rapier.colliders[block.collider];
            let top = other.shape().cast_ray_and_get_normal(other.position(), &ray, 2.0, true);
            top.is_some_and(|top| self.is_walkable(top.normal))
        };
        self.is_walkable(block.normal) || block.normal.dot(self.up) > 0.05 && top_is_level()
    }

    fn is_walkable(&self, normal: Vec2) -> bool {
        normal.dot(self.up) >= libm::cosf(self.gait.max_slope).max(0.05)
    }

    /// Rise over run.
    fn steepest(&self) -> f32 {
        libm::tanf(self.gait.max_slope.min(1.5))
    }

    /// How far it is from a collider that is near, and the way out of that collider.
    fn gap_to(&self, other: &Collider) -> Option<(f32, Vec2)> {
        let contact =
            query::contact(other.position(), other.shape(), &self.placed(), self.shape(), SKIN);
        contact.ok().flatten().map(|contact| (contact.dist, contact.normal1))
    }

    /// How far the point of this collider's body that is under the character moves in this step.
    fn motion_of(&self, collider: ColliderHandle) -> Vec2 {
        let rapier = &self.sim.rapier;
        let Some(body) = rapier.colliders[collider].parent().map(|it| &rapier.bodies[it]) else {
            return Vec2::ZERO;
        };
        let here = self.pose.pos;
        if body.is_dynamic() {
            body.velocity_at_point(here) * rapier.integration_parameters.dt
        } else if body.next_position() == body.position() {
            Vec2::ZERO
        } else {
            body.next_position().transform_point(body.position().inverse_transform_point(here))
                - here
        }
    }

    /// The height of its lowest point, along `up`.
    fn feet(&self) -> f32 {
        let bounds = self.shape().compute_aabb(&self.placed());
        bounds.center().dot(self.up) - bounds.half_extents().dot(self.up.abs())
    }

    fn shape(&self) -> &dyn rapier2d::prelude::Shape {
        self.sim.rapier.colliders[self.me].shape()
    }

    fn placed(&self) -> rapier2d::math::Pose {
        self.pose.to_rapier().prepend_translation(self.offset)
    }
}
