//! A character under gravity: slopes, steps, ceilings and platforms.

use glam::Vec2;

use super::{
    mover::{MAX_SLIDES, Mover},
    obstacle::Obstacle,
    queries::{CharacterHit, SKIN},
};
use crate::physics::body::MIN_GROUND_COS;

/// Moves the character for one step, and returns its velocity after any collisions.
pub(super) fn move_platformer(
    mover: &mut Mover,
    velocity: Vec2,
    was_grounded: bool,
    dt: f32,
) -> Vec2 {
    let up = mover.queries.up;
    let vertical_speed = velocity.dot(up);
    let mut platformer = Platformer {
        mover,
        up,
        dt,
        horizontal_velocity: velocity - up * vertical_speed,
        vertical_speed,
        ceiling_descent: 0.0,
    };
    platformer.step(was_grounded && vertical_speed <= 0.0);
    platformer.horizontal_velocity + up * platformer.vertical_speed
}

struct Platformer<'m, 'a> {
    mover: &'m mut Mover<'a>,
    up: Vec2,
    dt: f32,
    /// The part of the velocity that is perpendicular to `up`.
    horizontal_velocity: Vec2,
    /// The speed along `up`, which is negative in a fall.
    vertical_speed: f32,
    /// How far the character has already descended in this step, by sliding along a sloped ceiling.
    ceiling_descent: f32,
}

impl Platformer<'_, '_> {
    fn step(&mut self, is_grounded: bool) {
        let (start, gait) = (self.mover.queries.pos, self.mover.queries.gait);
        let wall = self.move_horizontally(is_grounded);
        let horizontal_velocity = if wall.is_some() {
            std::mem::take(&mut self.horizontal_velocity)
        } else {
            self.horizontal_velocity
        };
        // A grounded character snaps down slopes and steps, so that it does not bounce down them.
        let slope =
            self.horizontal_velocity.length() * self.dt * libm::tanf(gait.max_slope.min(1.5));
        if !(is_grounded && self.snap_to_ground(gait.step_height.max(slope) + SKIN)) {
            self.move_vertically();
        }
        if let Some(wall) = wall {
            self.horizontal_velocity = self.velocity_behind_wall(&wall, horizontal_velocity);
        }
        let walked_to = self.mover.queries.pos;
        self.ride_platform();
        for pusher in self.mover.apply_pushes(start, walked_to, self.mover.ground.is_some()) {
            if self.mover.queries.can_stand_on(&pusher) {
                self.mover.ground = Some(pusher);
            } else if self.is_ceiling(&pusher) {
                self.clamp_to_ceiling(&pusher);
            }
        }
        if self.mover.ground.is_some() {
            self.vertical_speed = 0.0;
        }
    }

    /// Moves the character with the platform that it stands on.
    fn ride_platform(&mut self) {
        let Some(ground) = self.mover.ground else { return };
        self.mover.hits.push((ground, Vec2::ZERO));
        // An obstacle that moves with the platform will be out of the way, so it does not block.
        let stays = |it: &Obstacle| it.motion.at(ground.point).distance(ground.motion) > SKIN / 4.0;
        self.mover.slide(ground.motion, stays);
    }

    /// Makes the horizontal part of the move, following slopes and climbing steps. Returns the wall
    /// that stopped the character, if any did.
    fn move_horizontally(&mut self, is_grounded: bool) -> Option<CharacterHit> {
        let up = self.up;
        let (mut horizontal_move, mut slope) = (self.horizontal_velocity * self.dt, up);
        for _ in 0..MAX_SLIDES {
            // Follow the slope, and keep the same horizontal speed.
            let gain = -horizontal_move.dot(slope) / up.dot(slope);
            let hit = self.mover.advance(horizontal_move + up * gain, |_| true);
            if slope.dot(up) < 0.0 {
                self.ceiling_descent -= gain * hit.map_or(1.0, |hit| hit.fraction);
            }
            let hit = hit?;
            horizontal_move *= 1.0 - hit.fraction;
            if self.mover.queries.is_walkable(hit.normal) {
                slope = hit.normal;
            } else if !is_grounded && self.passes_under(&hit) {
                self.mover.hits.push((hit, Vec2::ZERO));
                slope = hit.normal;
            } else if is_grounded && self.try_step_up(horizontal_move) {
                break;
            } else {
                self.mover.hits.push((hit, self.horizontal_velocity));
                return Some(hit);
            }
        }
        None
    }

    /// The horizontal velocity after hitting a wall. It is zero, unless the wall is moving away
    /// relative to the ground: then the character keeps up with it.
    fn velocity_behind_wall(&self, wall: &CharacterHit, horizontal_velocity: Vec2) -> Vec2 {
        let ground = self.mover.ground.map_or(Vec2::ZERO, |ground| ground.velocity(self.dt));
        let retreat = (wall.velocity(self.dt) - ground).dot(wall.normal);
        let approach = horizontal_velocity.dot(wall.normal);
        if retreat < 0.0 && approach < 0.0 {
            horizontal_velocity * (retreat / approach).min(1.0)
        } else {
            Vec2::ZERO
        }
    }

    /// Whether an airborne character slides under what it hit. A ceiling deflects it downward and
    /// leaves its horizontal velocity alone. A steeper overhang is a wall, unless the character is
    /// falling fast enough to miss it.
    fn passes_under(&mut self, hit: &CharacterHit) -> bool {
        if self.is_ceiling(hit) {
            self.clamp_to_ceiling(hit);
            return true;
        }
        let velocity = self.horizontal_velocity + self.up * self.vertical_speed;
        hit.normal.dot(self.up) < -0.05 && velocity.dot(hit.normal) >= 0.0
    }

    fn is_ceiling(&self, hit: &CharacterHit) -> bool {
        hit.normal.dot(self.up) < -MIN_GROUND_COS
    }

    /// Lowers the vertical speed until the character no longer approaches the ceiling, which may be
    /// tilted or moving.
    fn clamp_to_ceiling(&mut self, ceiling: &CharacterHit) {
        let relative = ceiling.velocity(self.dt) - self.horizontal_velocity;
        self.vertical_speed =
            self.vertical_speed.min(relative.dot(ceiling.normal) / self.up.dot(ceiling.normal));
    }

    /// Tries to climb a step, by moving up, forward and down again. If that does not end on a step
    /// that is low enough, it undoes the moves and returns false.
    fn try_step_up(&mut self, forward: Vec2) -> bool {
        let (start, up, highest) =
            (self.mover.queries.pos, self.mover.queries.up, self.mover.queries.max_step_top());
        // Move far enough to get over the edge, however slowly the character walks.
        let forward = forward.normalize_or_zero() * forward.length().max(2.0 * SKIN);
        self.mover.advance(up * self.mover.queries.gait.step_height, |_| true);
        let lift = (self.mover.queries.pos - start).dot(up);
        // The next step of a stair may cut this move short.
        self.mover.advance(forward, |_| true);
        let climbed = (self.mover.queries.pos - start).dot(forward) > SKIN * forward.length()
            && self.snap_to_ground(lift + SKIN)
            && self.mover.ground.is_some_and(|step| step.point.dot(up) <= highest);
        if !climbed {
            (self.mover.queries.pos, self.mover.ground) = (start, None);
        }
        climbed
    }

    /// Moves the character down onto ground that is within `reach`. If there is none, it leaves the
    /// character in the air and returns false.
    fn snap_to_ground(&mut self, reach: f32) -> bool {
        let (start, down) = (self.mover.queries.pos, -self.mover.queries.up);
        let below = self.mover.advance(down * reach, |_| true);
        self.mover.ground = below.and_then(|below| self.find_ground(below));
        match below.zip(self.mover.ground) {
            None => self.mover.queries.pos = start,
            // Going round a corner narrows the gap to the ground, so restore it to `SKIN`.
            Some((below, ground)) if below.piece == ground.piece => {
                self.mover.advance(down * below.distance.min(0.0), |_| true);
            }
            // The hit was a steep slope beside the floor. Rising to widen the gap to the slope
            // would lift the character off the floor.
            Some(_) => {}
        }
        self.mover.ground.is_some()
    }

    /// What the character stands on after coming down onto `below`. At the foot of a steep slope,
    /// that is the floor beside the slope.
    fn find_ground(&self, below: CharacterHit) -> Option<CharacterHit> {
        let others = |it: &Obstacle| it.piece != below.piece;
        let beside = || self.mover.queries.cast(-self.mover.queries.up * SKIN, others);
        std::iter::once(below)
            .chain(std::iter::once_with(beside).flatten())
            .find(|hit| self.mover.queries.can_stand_on(hit))
    }

    fn move_vertically(&mut self) {
        let (up, falls) = (self.up, self.vertical_speed <= 0.0);
        let (mut motion, mut last_lean) =
            (up * (self.vertical_speed * self.dt + self.ceiling_descent), Vec2::ZERO);
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.mover.advance(motion, |_| true) else { return };
            self.mover.hits.push((hit, up * self.vertical_speed.max(0.0)));
            let lean = hit.normal.reject_from_normalized(up);
            // A character that is wedged between two steep slopes counts as grounded, so that it
            // can jump out.
            let wedged = lean.dot(last_lean) < 0.0;
            if falls && (wedged || self.mover.queries.can_stand_on(&hit)) {
                self.mover.ground = Some(hit);
                return;
            } else if self.is_ceiling(&hit) {
                return self.clamp_to_ceiling(&hit);
            } else if wedged {
                self.vertical_speed = 0.0;
                return;
            }
            motion = (motion * (1.0 - hit.fraction)).reject_from_normalized(hit.normal);
            last_lean = lean;
        }
    }
}
