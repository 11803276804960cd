use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, vec2};
use greenroom_protocol::{Color, Ticks};
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{RngCore, SeedableRng},
};
use serde::{Deserialize, Serialize};

use super::{Sprite, emitter_path::EmitterPath};
use crate::{util::Lerp, world::Transform};

/// Emits particles from its entity, on that entity's clock. Particles are only drawn: they are not
/// entities, and hit nothing.
///
/// A particle starts where the entity was drawn at that moment, so a fast one leaves an even trail.
/// It stays behind when the entity moves, and vanishes when the entity is destroyed.
///
/// ```
#[doc = in_a_hook!()]
/// let smoke = Emitter::new(30.0).lifetime(1.0, 2.0).gravity(0.0, -40.0).color(Color::GRAY);
/// cx.world.spawn((Transform::at(480.0, 400.0), smoke));
/// # });
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emitter {
    /// Particles a second. Set it to 0 to stop, and let the rest fade.
    pub rate: f32,
    lifetime: [f32; 2],
    speed: [f32; 2],
    direction: f32,
    spread: f32,
    area: Vec2,
    gravity: Vec2,
    size: [f32; 2],
    color: [Color; 2],
    pub(crate) sprite: Option<Sprite>,
    one_off: bool,
    /// How many particles bursts have asked for that have not been emitted yet.
    #[serde(rename = "waiting")]
    pending_burst: u32,
    /// Progress towards the next particle, as the rate times ticks. Each `Ticks::SECOND` of it is
    /// one particle.
    #[serde(rename = "owed")]
    accumulator: f64,
    /// The fraction of a tick that rounding lost, which the next advance adds back.
    carry: f64,
    /// The emitter has its own generator, so that particles do not change what `cx.rng` gives the
    /// game.
    #[serde(rename = "dice")]
    rng: Option<Xoshiro256PlusPlus>,
    /// The particles that have a position in the world, oldest first.
    particles: Vec<Particle>,
    /// The particles made in this frame. They are placed once the entity's final position is known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unplaced: Vec<UnplacedParticle>,
    /// Where the entity was drawn in the last frame. None at first, and after a teleport.
    #[serde(default)]
    pub(crate) last_drawn: Option<Transform>,
}

/// A particle whose position and velocity are still relative to its entity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Unplaced")]
struct UnplacedParticle {
    particle: Particle,
    /// How long before the frame's end the particle was emitted, as a fraction of the frame.
    #[serde(rename = "early")]
    fraction_before_end: f32,
}

/// A particle's position is computed from its age, and so does not depend on the frame rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Particle {
    from: Vec2,
    velocity: Vec2,
    age: Ticks,
    life: Ticks,
}

impl Emitter {
    /// The most particles that one emitter holds. More are dropped, and that is a fault.
    pub(crate) const MAX_PARTICLES: usize = 10_000;

    /// How many bytes its particles take.
    pub(crate) fn heap_size(&self) -> usize {
        size_of_val(&self.particles[..])
    }

    /// Emits this many particles a second: white dots that fly in all directions and fade.
    pub fn new(rate: f32) -> Self {
        Self {
            rate,
            lifetime: [0.5, 1.0],
            speed: [50.0, 150.0],
            direction: -FRAC_PI_2,
            spread: TAU,
            area: Vec2::ZERO,
            gravity: Vec2::ZERO,
            size: [6.0; 2],
            color: [Color::WHITE, Color::WHITE.alpha(0.0)],
            sprite: None,
            one_off: false,
            pending_burst: 0,
            accumulator: 0.0,
            carry: 0.0,
            rng: None,
            particles: Vec::new(),
            unplaced: Vec::new(),
            last_drawn: None,
        }
    }

    /// Emits this many at once, and destroys its entity when the last is gone.
    pub fn one_off(count: u32) -> Self {
        Self { one_off: true, pending_burst: count, ..Self::new(0.0) }
    }

    /// Each lives for a random number of seconds between these. The default is 0.5 to 1.
    pub fn lifetime(self, shortest: f32, longest: f32) -> Self {
        Self { lifetime: [shortest, longest], ..self }
    }

    /// Each starts at a random speed between these. The default is 50 to 150 pixels a second.
    pub fn speed(self, slowest: f32, fastest: f32) -> Self {
        Self { speed: [slowest, fastest], ..self }
    }

    /// Aims them in a fan that is `spread` radians wide. The angle is in radians, clockwise from
    /// the entity's x axis, so `-FRAC_PI_2` is up.
    pub fn direction(self, angle: f32, spread: f32) -> Self {
        Self { direction: angle, spread, ..self }
    }

    /// Each starts somewhere in a rectangle around the entity, and not at its position.
    pub fn area(self, width: f32, height: f32) -> Self {
        Self { area: vec2(width, height), ..self }
    }

    /// Pulls on them, in pixels per second squared. The default is none.
    pub fn gravity(self, x: f32, y: f32) -> Self {
        Self { gravity: vec2(x, y), ..self }
    }

    /// Their width at birth and at death. The default is 6 pixels throughout.
    pub fn size(self, from: f32, to: f32) -> Self {
        Self { size: [from, to], ..self }
    }

    /// Their colour at birth, from which they fade out.
    pub fn color(self, color: Color) -> Self {
        self.colors(color, color.alpha(0.0))
    }

    /// Their colour at birth and at death.
    pub fn colors(self, from: Color, to: Color) -> Self {
        Self { color: [from, to], ..self }
    }

    /// Draws each as this sprite, scaled to the particle's width and tinted by its colour.
    pub fn sprite(self, sprite: Sprite) -> Self {
        Self { sprite: Some(sprite), ..self }
    }

    /// Emits this many more, before the frame is drawn.
    pub fn burst(&mut self, count: u32) {
        self.pending_burst = self.pending_burst.saturating_add(count);
    }

    /// How many particles are alive.
    pub fn count(&self) -> usize {
        self.particles.len() + self.unplaced.len()
    }

    pub(crate) fn has_burst(&self) -> bool {
        self.pending_burst > 0
    }

    /// Whether this is a one-off emitter whose last particle has gone.
    pub(crate) fn is_finished(&self) -> bool {
        self.one_off && self.pending_burst == 0 && self.count() == 0
    }

    /// Describes the first invalid setting, if any. The text continues a sentence that starts with
    /// the entity's name.
    pub(crate) fn problem(&self) -> Option<String> {
        let amounts = [
            ("rate", [self.rate; 2]),
            ("lifetime", self.lifetime),
            ("speed", self.speed),
            ("spread", [self.spread; 2]),
            ("area", self.area.into()),
            ("size", self.size),
        ];
        let colors = self.color.map(|Color { r, g, b, a }| r + g + b + a);
        let numbers = [
            ("direction", [self.direction; 2]),
            ("gravity", self.gravity.into()),
            ("colour", colors),
        ];
        let negative = amounts.iter().find(|(_, pair)| pair.iter().any(|&it| it < 0.0));
        let mut all = amounts.iter().chain(&numbers);
        let (what, _) = negative.or(all.find(|(_, pair)| !Vec2::from(*pair).is_finite()))?;
        let remedy = if negative.is_some() { "Give 0 or more." } else { "Give finite numbers." };
        Some(format!("has an emitter with a bad {what}, which emits nothing. {remedy}"))
    }

    /// Emits the pending bursts, ages the particles, and emits those that the rate makes due.
    /// Returns false if some were dropped because the emitter is full.
    ///
    /// The new particles are not drawn until [`Self::place`].
    pub(crate) fn advance(&mut self, seed: u64, real: Ticks, scale: f32) -> bool {
        let burst = std::mem::take(&mut self.pending_burst);
        let burst_fits = (0..burst).all(|_| self.emit(seed, Ticks::ZERO, 0.0));
        let passed = real.scaled(scale, &mut self.carry);
        let survives = |particle: &mut Particle| {
            particle.age += passed;
            particle.age < particle.life
        };
        self.particles.retain_mut(survives);
        self.unplaced.retain_mut(|new| survives(&mut new.particle));
        if passed == Ticks::ZERO || self.rate == 0.0 {
            return burst_fits;
        }
        let (rate, second) = (f64::from(self.rate), Ticks::SECOND.0 as f64);
        let accumulator = self.accumulator + rate * passed.0 as f64;
        self.accumulator = accumulator % second;
        // Each new particle starts with the age that it would have if it had been emitted exactly
        // on time. Those that would be dead already are never made.
        let longest = f64::from(self.lifetime[0].max(self.lifetime[1]));
        let due = (accumulator / second).min(rate * longest + 1.0);
        #[expect(clippy::cast_possible_truncation, reason = "whole particles are wanted")]
        let made = (due as usize).min(Self::MAX_PARTICLES);
        let newest = self.accumulator / second;
        let age = |earlier: usize| Ticks::from_secs((newest + earlier as f64) / rate);
        let stream_fits =
            (0..made).rev().map(age).all(|age| self.emit(seed, age, age.share_of(passed)));
        burst_fits && stream_fits && due < made as f64 + 1.0
    }

    /// Makes one particle. Returns false if the emitter is full.
    fn emit(&mut self, seed: u64, age: Ticks, fraction_before_end: f32) -> bool {
        if self.count() >= Self::MAX_PARTICLES {
            return false;
        }
        let rng = self.rng.get_or_insert_with(|| Xoshiro256PlusPlus::seed_from_u64(seed));
        let mut random = || (rng.next_u64() >> 40) as f32 / (1 << 24) as f32;
        let mut between = |[low, high]: [f32; 2]| low + (high - low) * random();
        let (life, speed) = (Ticks::from_secs(between(self.lifetime)), between(self.speed));
        let [turn, x, y] =
            [self.spread, self.area.x, self.area.y].map(|it| between([-it, it]) / 2.0);
        let (from, velocity) = (vec2(x, y), Vec2::from_angle(self.direction + turn) * speed);
        if age < life {
            self.unplaced.push(UnplacedParticle {
                particle: Particle { from, velocity, age, life },
                fraction_before_end,
            });
        }
        true
    }

    /// Moves this frame's particles into world space, each to where the entity was when it was
    /// emitted.
    pub(crate) fn place(&mut self, drawn: Transform, max_move: f32) {
        let path = EmitterPath::new(self.last_drawn.replace(drawn), drawn, max_move);
        let placed =
            self.unplaced.drain(..).map(|UnplacedParticle { particle, fraction_before_end }| {
                let at = path.before_end(fraction_before_end);
                // A mirrored entity emits the other way.
                let velocity = at.forward().rotate(particle.velocity * at.scale.signum());
                Particle { from: at.affine().transform_point2(particle.from), velocity, ..particle }
            });
        self.particles.extend(placed.filter(|particle| particle.from.is_finite()));
    }

    /// Each particle's position in the world, its width and its colour.
    pub(crate) fn particles_to_draw(&self) -> impl Iterator<Item = (Vec2, f32, Color)> {
        self.particles.iter().map(|&Particle { from, velocity, age, life }| {
            let (seconds, progress) = (age.secs_f32(), age.share_of(life));
            (
                from + (velocity + self.gravity * seconds / 2.0) * seconds,
                self.size[0].lerp_to(self.size[1], progress),
                self.color[0].lerp(self.color[1], progress),
            )
        })
    }
}
