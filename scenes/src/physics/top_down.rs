//! A character with no gravity. Every surface is a wall, whichever way it faces.

use glam::Vec2;

use super::{
    mover::{MOST_SLIDES, Mover},
    senses::{Block, NOISE, SKIN},
};

/// Moves it for one step, and returns what is left of the velocity. Its ground is only reported,
/// and has no say in where it goes.
pub(super) fn go(mover: &mut Mover, velocity: Vec2, stood: bool, dt: f32) -> Vec2 {
    let start = mover.senses.pos;
    let velocity = slide_along_walls(mover, velocity, dt);
    if stood || !mover.bumps.is_empty() {
        let below = mover.senses.cast(-mover.senses.up * SKIN, |_| true);
        let stays = |it: &Block| velocity.dot(it.normal) * dt < NOISE;
        mover.ground = below.filter(|it| mover.senses.supports(it) && stays(it));
    }
    let pushers = mover.give_way(start, mover.senses.pos, false);
    mover.ground = pushers.into_iter().find(|it| mover.senses.supports(it)).or(mover.ground);
    velocity
}

fn slide_along_walls(mover: &mut Mover, wanted: Vec2, dt: f32) -> Vec2 {
    let (mut sliding, mut time_left, mut last_normal) = (wanted, dt, Vec2::ZERO);
    let mut following = Vec2::ZERO;
    for _ in 0..MOST_SLIDES {
        let Some(wall) = mover.advance(sliding * time_left, |_| true) else { break };
        time_left *= 1.0 - wall.share;
        // Each wall is judged against where it wants to go, and not against the slide along the
        // last one, which would carry it back and forth in a wide corner.
        let approach = wanted.dot(wall.normal).min(0.0);
        mover.bumps.push((wall, wall.normal * approach));
        sliding = wanted - wall.normal * approach;
        // It keeps as much speed as a wall that is moving away has.
        following = wall.normal * wall.velocity(dt).dot(wall.normal).clamp(approach, 0.0);
        let is_cornered = sliding.dot(last_normal) < -1.0e-3 * wanted.length();
        if is_cornered {
            return Vec2::ZERO;
        }
        last_normal = wall.normal;
    }
    sliding + following
}
