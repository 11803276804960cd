//! The kinematic bodies that reach a character during a step.

use glam::Vec2;
use hecs::Entity;
use rapier2d::{parry::bounding_volume::BoundingVolume, prelude::QueryFilter};

use super::{
    body::Kind,
    hooks::ONE_WAY_SLACK,
    obstacle::{Motion, Obstacle},
    senses::{Block, SKIN, Senses},
    sim::Sim,
};

/// What moves farther than this in one step is not swept, and pushes only what it ends up in.
const FARTHEST_SWEEP: f32 = 64.0;

/// A body that pushes, and how far along its normal.
pub(super) type Push = (Block, f32);

/// From how far away one of these bodies may come to push a character in this step.
pub(super) fn reach(sim: &Sim, steered: &[Entity], dt: f32) -> f32 {
    let links = steered.iter().filter_map(|&entity| sim.link(entity));
    let reaches = links.filter(|link| link.body.kind == Kind::Kinematic).map(|link| {
        let motion = Motion::of(&sim.rapier.bodies[link.handle], dt);
        if motion.turn == Vec2::ZERO { motion.shift.length() } else { FARTHEST_SWEEP }
    });
    reaches.fold(0.0, f32::max).min(FARTHEST_SWEEP)
}

/// The body that would end this step deepest in the character. That began the step at `start`,
/// walked to `walked_to`, and has been carried or pushed since.
pub(super) fn deepest(senses: &Senses, start: Vec2, walked_to: Vec2, reach: f32) -> Option<Push> {
    (reach > 0.0).then_some(())?;
    let (mut walked, carried) = (*senses, senses.pos - walked_to);
    walked.pos = walked_to;
    let (range, mut pushes) = (reach + carried.length() + SKIN, Vec::new());
    senses.visit(walked.bounds().loosened(range), QueryFilter::only_kinematic(), |other| {
        if !other.motion.is_still() {
            let push = sweep(&walked, other, carried, range).or_else(|| turn_into(senses, other));
            // A one-way platform does not catch what rises faster than it does.
            let escapes = |it: &Block| (senses.pos - start - it.motion).dot(it.normal) > 0.0;
            pushes.extend(push.filter(|(block, _)| !(other.one_way && escapes(block))));
        }
    });
    pushes.into_iter().max_by(|(a, a_depth), (b, b_depth)| {
        a_depth.total_cmp(b_depth).then((b.entity, b.piece).cmp(&(a.entity, a.piece)))
    })
}

/// Casts the character along its move as the nearest point of the obstacle sees it.
fn sweep(walked: &Senses, other: &Obstacle, carried: Vec2, range: f32) -> Option<Push> {
    let motion = other.motion.at(walked.contact(other, range)?.point1);
    let (direction, length) = (carried - motion).normalize_and_length();
    (length > 0.0 && motion.length() <= FARTHEST_SWEEP).then_some(())?;
    let block = walked.meet(other, direction, length)?;
    let depth = length * (1.0 - block.share) * -direction.dot(block.normal);
    (depth > 1.0e-3).then_some((block, depth))
}

/// A body that turns can dip into a corner of the character that was not the nearest one.
fn turn_into(senses: &Senses, other: &Obstacle) -> Option<Push> {
    (other.motion.turn != Vec2::ZERO).then_some(())?;
    let contact = senses.contact(&other.moved(), SKIN).filter(|it| it.dist < SKIN / 2.0)?;
    let dip = other.motion.turn.length() * senses.bounds().extents().length();
    let is_on_top = senses.is_walkable(contact.normal1) && contact.dist > -ONE_WAY_SLACK - dip;
    let block = senses.touch(other, contact.point1, contact.normal1);
    (!other.one_way || is_on_top).then_some((block, SKIN - contact.dist))
}
