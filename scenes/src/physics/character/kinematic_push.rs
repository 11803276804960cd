//! Finds the moving kinematic bodies that push a character during a step.

use glam::Vec2;
use hecs::Entity;
use rapier2d::{parry::bounding_volume::BoundingVolume, prelude::QueryFilter};

use super::{
    obstacle::{Motion, Obstacle},
    queries::{CharacterHit, CharacterQueries, SKIN},
};
use crate::physics::{
    body::Kind,
    simulation::{Simulation, hooks::ONE_WAY_TOLERANCE},
};

/// A body that moves more than this many pixels in one step is not swept. It pushes a character
/// only if it ends up overlapping it.
const MAX_SWEEP: f32 = 64.0;

/// The hit with a body that pushes, and how far it pushes along the hit's normal.
pub(super) type KinematicPush = (CharacterHit, f32);

/// The greatest distance from which any of these bodies can come to push a character in this step.
pub(super) fn push_reach(simulation: &Simulation, controlled: &[Entity], dt: f32) -> f32 {
    let objects = controlled.iter().filter_map(|&entity| simulation.object(entity));
    let reaches = objects.filter(|object| object.body.kind == Kind::Kinematic).map(|object| {
        let motion = Motion::of(&simulation.rapier.bodies[object.handle], dt);
        if motion.rotation_delta == Vec2::ZERO { motion.translation.length() } else { MAX_SWEEP }
    });
    reaches.fold(0.0, f32::max).min(MAX_SWEEP)
}

/// The push of the body that would end this step deepest in the character. The character began the
/// step at `start`, walked to `walked_to`, and may have been carried or pushed since.
pub(super) fn deepest_push(
    queries: &CharacterQueries,
    start: Vec2,
    walked_to: Vec2,
    reach: f32,
) -> Option<KinematicPush> {
    (reach > 0.0).then_some(())?;
    let (mut walked, carried) = (*queries, queries.pos - walked_to);
    walked.pos = walked_to;
    let (range, mut pushes) = (reach + carried.length() + SKIN, Vec::new());
    queries.visit(walked.bounds().loosened(range), QueryFilter::only_kinematic(), |other| {
        if !other.motion.is_still() {
            let push = push_by_sweep(&walked, other, carried, range)
                .or_else(|| push_by_rotation(queries, other));
            // A one-way platform does not catch what rises faster than it does.
            let escapes =
                |it: &CharacterHit| (queries.pos - start - it.motion).dot(it.normal) > 0.0;
            pushes.extend(push.filter(|(hit, _)| !(other.one_way && escapes(hit))));
        }
    });
    pushes.into_iter().max_by(|(a, a_depth), (b, b_depth)| {
        a_depth.total_cmp(b_depth).then((b.entity, b.piece).cmp(&(a.entity, a.piece)))
    })
}

/// Casts the character along its motion relative to the nearest point of the obstacle.
fn push_by_sweep(
    walked: &CharacterQueries,
    other: &Obstacle,
    carried: Vec2,
    range: f32,
) -> Option<KinematicPush> {
    let motion = other.motion.at(walked.contact(other, range)?.point1);
    let (direction, length) = (carried - motion).normalize_and_length();
    (length > 0.0 && motion.length() <= MAX_SWEEP).then_some(())?;
    let hit = walked.cast_against(other, direction, length)?;
    let depth = length * (1.0 - hit.fraction) * -direction.dot(hit.normal);
    (depth > 1.0e-3).then_some((hit, depth))
}

/// Finds a push that `push_by_sweep` misses: a rotating body can swing into a corner of the
/// character that was not the nearest one.
fn push_by_rotation(queries: &CharacterQueries, other: &Obstacle) -> Option<KinematicPush> {
    (other.motion.rotation_delta != Vec2::ZERO).then_some(())?;
    let contact = queries.contact(&other.after_step(), SKIN).filter(|it| it.dist < SKIN / 2.0)?;
    let dip = other.motion.rotation_delta.length() * queries.bounds().extents().length();
    let is_on_top = queries.is_walkable(contact.normal1) && contact.dist > -ONE_WAY_TOLERANCE - dip;
    let hit = queries.hit_at(other, contact.point1, contact.normal1);
    (!other.one_way || is_on_top).then_some((hit, SKIN - contact.dist))
}
