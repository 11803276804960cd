//! A character under gravity: slopes, steps, ceilings and platforms.

use glam::Vec2;

use super::{
    contacts::GROUND,
    mover::{MOST_SLIDES, Mover},
    obstacle::Obstacle,
    senses::{Block, SKIN},
};

/// Moves it for one step, and returns what is left of the velocity.
pub(super) fn go(mover: &mut Mover, velocity: Vec2, stood: bool, dt: f32) -> Vec2 {
    let up = mover.senses.up;
    let rise = velocity.dot(up);
    let mut walker = Walker { mover, up, dt, run: velocity - up * rise, rise, ducked: 0.0 };
    walker.go(stood && rise <= 0.0);
    walker.run + up * walker.rise
}

struct Walker<'m, 'a> {
    mover: &'m mut Mover<'a>,
    up: Vec2,
    dt: f32,
    /// The level part of its velocity.
    run: Vec2,
    /// Its speed along `up`.
    rise: f32,
    /// How much of this step's fall it has made already, by following a ceiling down.
    ducked: f32,
}

impl Walker<'_, '_> {
    fn go(&mut self, stands: bool) {
        let (start, gait) = (self.mover.senses.pos, self.mover.senses.gait);
        let wall = self.go_sideways(stands);
        let run = if wall.is_some() { std::mem::take(&mut self.run) } else { self.run };
        // On the ground it is drawn down slopes and steps, so that it does not skip.
        let slope = self.run.length() * self.dt * libm::tanf(gait.max_slope.min(1.5));
        if !(stands && self.settle(gait.step_height.max(slope) + SKIN)) {
            self.go_vertically();
        }
        if let Some(wall) = wall {
            self.run = self.run_behind(&wall, run);
        }
        let walked_to = self.mover.senses.pos;
        self.ride();
        for pusher in self.mover.give_way(start, walked_to, self.mover.ground.is_some()) {
            if self.mover.senses.supports(&pusher) {
                self.mover.ground = Some(pusher);
            } else if self.is_ceiling(&pusher) {
                self.stay_under(&pusher);
            }
        }
        if self.mover.ground.is_some() {
            self.rise = 0.0;
        }
    }

    fn ride(&mut self) {
        let Some(ground) = self.mover.ground else { return };
        self.mover.bumps.push((ground, Vec2::ZERO));
        // Whatever moves with the platform will be out of the way.
        let stays = |it: &Obstacle| it.motion.at(ground.point).distance(ground.motion) > SKIN / 4.0;
        self.mover.slide(ground.motion, stays);
    }

    /// Returns the wall that stopped it.
    fn go_sideways(&mut self, stands: bool) -> Option<Block> {
        let up = self.up;
        let (mut level, mut slope) = (self.run * self.dt, up);
        for _ in 0..MOST_SLIDES {
            // Along the slope, at the same speed across the screen.
            let gain = -level.dot(slope) / up.dot(slope);
            let block = self.mover.advance(level + up * gain, |_| true);
            if slope.dot(up) < 0.0 {
                self.ducked -= gain * block.map_or(1.0, |block| block.share);
            }
            let block = block?;
            level *= 1.0 - block.share;
            if self.mover.senses.is_walkable(block.normal) {
                slope = block.normal;
            } else if !stands && self.passes_under(&block) {
                self.mover.bumps.push((block, Vec2::ZERO));
                slope = block.normal;
            } else if stands && self.climb(level) {
                break;
            } else {
                self.mover.bumps.push((block, self.run));
                return Some(block);
            }
        }
        None
    }

    /// What is left of its run: as much as the wall is moving away at, seen from the ground.
    fn run_behind(&self, wall: &Block, run: Vec2) -> Vec2 {
        let ground = self.mover.ground.map_or(Vec2::ZERO, |ground| ground.velocity(self.dt));
        let retreat = (wall.velocity(self.dt) - ground).dot(wall.normal);
        let approach = run.dot(wall.normal);
        if retreat < 0.0 && approach < 0.0 {
            run * (retreat / approach).min(1.0)
        } else {
            Vec2::ZERO
        }
    }

    /// In the air, a ceiling turns it down and leaves its run alone. A steeper overhang is a wall,
    /// unless it is falling fast enough to miss that.
    fn passes_under(&mut self, block: &Block) -> bool {
        if self.is_ceiling(block) {
            self.stay_under(block);
            return true;
        }
        let velocity = self.run + self.up * self.rise;
        block.normal.dot(self.up) < -0.05 && velocity.dot(block.normal) >= 0.0
    }

    fn is_ceiling(&self, block: &Block) -> bool {
        block.normal.dot(self.up) < -GROUND
    }

    /// Lowers its rise until it no longer gains on the ceiling, which may be tilted or moving.
    fn stay_under(&mut self, ceiling: &Block) {
        let relative = ceiling.velocity(self.dt) - self.run;
        self.rise = self.rise.min(relative.dot(ceiling.normal) / self.up.dot(ceiling.normal));
    }

    /// Up, forward and down again, if that ends on a step that is low enough.
    fn climb(&mut self, forward: Vec2) -> bool {
        let (start, up, highest) =
            (self.mover.senses.pos, self.mover.senses.up, self.mover.senses.highest_step());
        // Far enough to get a foot over the edge, however slowly it walks.
        let forward = forward.normalize_or_zero() * forward.length().max(2.0 * SKIN);
        self.mover.advance(up * self.mover.senses.gait.step_height, |_| true);
        let lift = (self.mover.senses.pos - start).dot(up);
        // The next step of a stair may cut the stride short.
        self.mover.advance(forward, |_| true);
        let climbed = (self.mover.senses.pos - start).dot(forward) > SKIN * forward.length()
            && self.settle(lift + SKIN)
            && self.mover.ground.is_some_and(|step| step.point.dot(up) <= highest);
        if !climbed {
            (self.mover.senses.pos, self.mover.ground) = (start, None);
        }
        climbed
    }

    /// Goes down onto ground that is within reach. False, and in the air, if there is none.
    fn settle(&mut self, reach: f32) -> bool {
        let (start, down) = (self.mover.senses.pos, -self.mover.senses.up);
        let below = self.mover.advance(down * reach, |_| true);
        self.mover.ground = below.and_then(|below| self.footing(below));
        match below.zip(self.mover.ground) {
            None => self.mover.senses.pos = start,
            // Rounding a corner narrows the gap.
            Some((below, ground)) if below.piece == ground.piece => {
                self.mover.advance(down * below.free.min(0.0), |_| true);
            }
            // Rising to widen the gap to a steep slope would take it off the floor.
            Some(_) => {}
        }
        self.mover.ground.is_some()
    }

    /// What it stands on, having come down onto this. At the foot of a steep slope, the floor.
    fn footing(&self, below: Block) -> Option<Block> {
        let others = |it: &Obstacle| it.piece != below.piece;
        let beside = || self.mover.senses.cast(-self.mover.senses.up * SKIN, others);
        std::iter::once(below)
            .chain(std::iter::once_with(beside).flatten())
            .find(|block| self.mover.senses.supports(block))
    }

    fn go_vertically(&mut self) {
        let (up, falls) = (self.up, self.rise <= 0.0);
        let (mut motion, mut last_lean) = (up * (self.rise * self.dt + self.ducked), Vec2::ZERO);
        for _ in 0..MOST_SLIDES {
            let Some(block) = self.mover.advance(motion, |_| true) else { return };
            self.mover.bumps.push((block, up * self.rise.max(0.0)));
            let lean = block.normal.reject_from_normalized(up);
            // Between two steep slopes it can get no further, and must be able to jump out.
            let wedged = lean.dot(last_lean) < 0.0;
            if falls && (wedged || self.mover.senses.supports(&block)) {
                self.mover.ground = Some(block);
                return;
            } else if self.is_ceiling(&block) {
                return self.stay_under(&block);
            } else if wedged {
                self.rise = 0.0;
                return;
            }
            motion = (motion * (1.0 - block.share)).reject_from_normalized(block.normal);
            last_lean = lean;
        }
    }
}
