//! The character controller.
//!
//! rapier has a controller of its own, but in 2D it measures slopes with a signed angle, so walls
//! on one side are not walls; it takes any upward normal for ground; and it has no one-way platforms.

use glam::Vec2;
use hecs::Entity;

use super::{
    Contact, PhysicsState,
    body::Kind,
    pose::Pose,
    senses::{Block, Obstacle, SKIN, Senses},
    sim::{FASTEST, Sim},
};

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
    let velocity = link.body.velocity + state.gravity * link.body.gravity_scale * dt;
    let mut velocity = velocity.clamp_length_max(FASTEST);
    let (mut pos, mut ground, mut bumps) = (link.pose.pos + velocity * dt, None, Vec::new());
    if let Some(senses) = Senses::of(sim, link, gait, state.up()) {
        let mut walker = Walker { senses, ground: None, bumps };
        let stands = state.standing.contains_key(&entity) && velocity.dot(state.up()) <= 0.0;
        velocity = walker.go(velocity, stands, dt);
        (pos, bumps) = (walker.senses.pos, walker.bumps);
        ground = walker.ground.map(|ground| ground.entity);
    }

    let (link, rapier) = sim.link_mut(entity)?;
    link.last_move = Pose { pos: pos - link.pose.pos, angle: 0.0 };
    (link.pose.pos, link.body.velocity) = (pos, velocity);
    rapier.bodies[link.handle].set_next_kinematic_position(link.pose.to_rapier());
    let mass = link.body.mass;
    for (block, push) in bumps {
        sim.bumps.extend([
            ((entity, block.entity), block.normal),
            ((block.entity, entity), -block.normal),
        ]);
        shove(sim, block.entity, push, mass);
    }
    state.stand(entity, ground)
}

/// Brings a dynamic body that is no heavier than `mass` up to this velocity.
fn shove(sim: &mut Sim, entity: Entity, velocity: Vec2, mass: f32) {
    if let Some((link, rapier)) = sim.link_mut(entity)
        && link.body.kind == Kind::Dynamic
        && velocity != Vec2::ZERO
    {
        let body = &mut rapier.bodies[link.handle];
        let (direction, speed) = velocity.normalize_and_length();
        let missing = (speed - body.linvel().dot(direction)).max(0.0);
        body.apply_impulse(direction * missing * mass.min(link.body.mass), true);
    }
}

struct Walker<'a> {
    senses: Senses<'a>,
    ground: Option<Block>,
    /// What stopped it, and at what velocity it pushes that.
    bumps: Vec<(Block, Vec2)>,
}

impl Walker<'_> {
    /// Moves among the others as they stand before the step, then adds what its platform will do.
    /// Returns what is left of the velocity.
    fn go(&mut self, velocity: Vec2, stands: bool, dt: f32) -> Vec2 {
        self.get_clear();
        let up = self.senses.up;
        let rise = velocity.dot(up);
        let sideways = self.go_sideways(velocity - up * rise, stands, dt);
        // On the ground it is drawn down slopes and steps, so that it does not skip.
        let slope = sideways.length() * dt * libm::tanf(self.senses.gait.max_slope.min(1.5));
        let stays = stands && self.settle(self.senses.gait.step_height.max(slope) + SKIN);
        let rise = if stays { 0.0 } else { self.go_vertically(rise, dt) };
        if let Some(ground) = self.ground {
            self.bumps.push((ground, Vec2::ZERO));
            // Whatever moves with the platform will be out of the way.
            self.slide(ground.motion, |other| other.motion.distance(ground.motion) > SKIN / 4.0);
        }
        sideways + up * rise
    }

    /// Steps out of whatever has moved into it, or that it was put inside.
    fn get_clear(&mut self) {
        for _ in 0..MOST_SLIDES {
            let Some((way_out, is_buried)) = self.senses.way_out() else { return };
            if is_buried {
                self.senses.pos += way_out;
            } else {
                // Being crushed must not force it through the level.
                self.slide(way_out, |other| other.is_fixed);
            }
        }
    }

    fn slide(&mut self, mut motion: Vec2, stops: impl Fn(&Obstacle) -> bool) {
        for _ in 0..MOST_SLIDES {
            let Some(block) = self.advance(motion, &stops) else { return };
            motion = (motion * (1.0 - block.share)).reject_from_normalized(block.normal);
        }
    }

    /// Goes as far as it can, and returns what stopped it.
    fn advance(&mut self, motion: Vec2, stops: impl Fn(&Obstacle) -> bool) -> Option<Block> {
        let block = self.senses.cast(motion, stops);
        self.senses.pos += motion * block.map_or(1.0, |block| block.share);
        block
    }

    fn go_sideways(&mut self, velocity: Vec2, stands: bool, dt: f32) -> Vec2 {
        let up = self.senses.up;
        let (mut level, mut slope) = (velocity * dt, up);
        for _ in 0..MOST_SLIDES {
            // Along the slope, at the same speed across the screen.
            let motion = level - up * level.dot(slope) / up.dot(slope);
            let Some(block) = self.advance(motion, |_| true) else { break };
            level *= 1.0 - block.share;
            if self.senses.is_walkable(block.normal) {
                slope = block.normal;
            } else if stands && self.climb(level) {
                break;
            } else {
                self.bumps.push((block, velocity));
                return Vec2::ZERO;
            }
        }
        velocity
    }

    /// Up, forward and down again, if that ends on a step that is low enough.
    fn climb(&mut self, forward: Vec2) -> bool {
        let (start, up, highest) = (self.senses.pos, self.senses.up, self.senses.highest_step());
        // Far enough to get a foot over the edge, however slowly it walks.
        let forward = forward.normalize_or_zero() * forward.length().max(2.0 * SKIN);
        self.advance(up * self.senses.gait.step_height, |_| true);
        let lift = (self.senses.pos - start).dot(up);
        // The next step of a stair may cut the stride short.
        self.advance(forward, |_| true);
        let climbed = (self.senses.pos - start).dot(forward) > SKIN * forward.length()
            && self.settle(lift + SKIN)
            && self.ground.is_some_and(|step| step.point.dot(up) <= highest);
        if !climbed {
            (self.senses.pos, self.ground) = (start, None);
        }
        climbed
    }

    /// Goes down onto ground that is within reach. False, and in the air, if there is none.
    fn settle(&mut self, reach: f32) -> bool {
        let (start, down) = (self.senses.pos, -self.senses.up);
        let below = self.advance(down * reach, |_| true);
        self.ground = below.and_then(|below| self.footing(below));
        match below.zip(self.ground) {
            None => self.senses.pos = start,
            // Rounding a corner narrows the gap.
            Some((below, _)) => _ = self.advance(down * below.free.min(0.0), |_| true),
        }
        self.ground.is_some()
    }

    /// What it stands on, having come down onto this. At the foot of a steep slope, the floor.
    fn footing(&self, below: Block) -> Option<Block> {
        let others = |it: &Obstacle| (it.entity, it.piece) != (below.entity, below.piece);
        let beside = || self.senses.cast(-self.senses.up * SKIN, others);
        std::iter::once(below)
            .chain(std::iter::once_with(beside).flatten())
            .find(|block| self.senses.supports(block))
    }

    fn go_vertically(&mut self, rise: f32, dt: f32) -> f32 {
        let (up, falls) = (self.senses.up, rise <= 0.0);
        let (mut motion, mut last_lean) = (up * rise * dt, Vec2::ZERO);
        for _ in 0..MOST_SLIDES {
            let Some(block) = self.advance(motion, |_| true) else { break };
            self.bumps.push((block, up * rise.max(0.0)));
            let lean = block.normal.reject_from_normalized(up);
            // Between two steep slopes it can get no further, and must be able to jump out.
            let wedged = lean.dot(last_lean) < 0.0;
            if falls && (wedged || self.senses.supports(&block)) {
                self.ground = Some(block);
                return 0.0;
            } else if wedged || self.senses.is_walkable(-block.normal) {
                return 0.0;
            }
            motion = (motion * (1.0 - block.share)).reject_from_normalized(block.normal);
            last_lean = lean;
        }
        rise
    }
}
