//! A character with no gravity. Every surface is a wall, whichever way it faces.

use glam::Vec2;

use super::{
    mover::{MAX_SLIDES, Mover},
    queries::{CharacterHit, MIN_MOVE, SKIN},
};

/// Moves the character for one step, and returns its velocity after any collisions. The ground is
/// found only to be reported, and does not affect the move.
pub(super) fn move_top_down(
    mover: &mut Mover,
    velocity: Vec2,
    was_grounded: bool,
    dt: f32,
) -> Vec2 {
    let start = mover.queries.pos;
    let velocity = slide_along_walls(mover, velocity, dt);
    if was_grounded || !mover.hits.is_empty() {
        let below = mover.queries.cast(-mover.queries.up * SKIN, |_| true);
        let stays = |it: &CharacterHit| velocity.dot(it.normal) * dt < MIN_MOVE;
        mover.ground = below.filter(|it| mover.queries.can_stand_on(it) && stays(it));
    }
    let pushers = mover.apply_pushes(start, mover.queries.pos, false);
    mover.ground = pushers.into_iter().find(|it| mover.queries.can_stand_on(it)).or(mover.ground);
    velocity
}

fn slide_along_walls(mover: &mut Mover, wanted: Vec2, dt: f32) -> Vec2 {
    let (mut sliding, mut time_left, mut last_normal) = (wanted, dt, Vec2::ZERO);
    let mut following = Vec2::ZERO;
    for _ in 0..MAX_SLIDES {
        let Some(wall) = mover.advance(sliding * time_left, |_| true) else { break };
        time_left *= 1.0 - wall.fraction;
        // Project the wanted velocity onto each wall, and not the slide along the last wall, which
        // would carry the character back and forth in a wide corner.
        let approach = wanted.dot(wall.normal).min(0.0);
        mover.hits.push((wall, wall.normal * approach));
        sliding = wanted - wall.normal * approach;
        // If the wall is moving away, the character keeps enough speed to follow it.
        following = wall.normal * wall.velocity(dt).dot(wall.normal).clamp(approach, 0.0);
        let is_cornered = sliding.dot(last_normal) < -1.0e-3 * wanted.length();
        if is_cornered {
            return Vec2::ZERO;
        }
        last_normal = wall.normal;
    }
    sliding + following
}
