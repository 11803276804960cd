//! The solid things near a character, and how they move in the coming step.

use glam::{Vec2, vec2};
use hecs::Entity;
use rapier2d::{
    math::{Pose, Rotation},
    parry::bounding_volume::{Aabb, BoundingVolume},
    prelude::{Collider, ColliderHandle, QueryFilter, RigidBody, Shape},
};

use super::{body::Kind, hooks::is_one_way, sim::Sim};

/// How far another character may have walked from where rapier's tree has it.
const STRIDE: f32 = 16.0;

/// A convex piece of a solid collider, where it is before the step.
///
/// A cast at a whole concave shape gives one hit, and a piece that it only grazes would hide the rest.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a> {
    pub(super) entity: Entity,
    pub(super) piece: Piece,
    pub(super) shape: &'a dyn Shape,
    pub(super) whole: &'a Collider,
    pub(super) pose: Pose,
    pub(super) motion: Motion,
    pub(super) is_fixed: bool,
    pub(super) is_dynamic: bool,
    pub(super) one_way: bool,
}

/// A collider's index, and the index of one convex piece of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Piece(u32, u32);

/// How a body moves in one step.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    pivot: Vec2,
    /// How far the pivot moves.
    pub(super) shift: Vec2,
    /// How much farther a point moves that is one pixel to the right of the pivot.
    pub(super) turn: Vec2,
}

impl Motion {
    pub(super) fn of(body: &RigidBody, dt: f32) -> Self {
        if body.is_dynamic() {
            let (shift, turn) = (body.linvel() * dt, vec2(0.0, body.angvel() * dt));
            return Self { pivot: body.center_of_mass(), shift, turn };
        }
        let (now, next) = (body.position(), body.next_position());
        let turn = now.rotation.inverse() * (next.rotation * Vec2::X - now.rotation * Vec2::X);
        Self { pivot: now.translation, shift: next.translation - now.translation, turn }
    }

    /// How far this point of the body moves.
    pub(super) fn at(self, point: Vec2) -> Vec2 {
        self.shift + self.turn.rotate(point - self.pivot)
    }

    pub(super) fn is_still(self) -> bool {
        self.shift == Vec2::ZERO && self.turn == Vec2::ZERO
    }
}

impl Obstacle<'_> {
    /// Where a kinematic body's piece will be after the step.
    pub(super) fn moved(&self) -> Self {
        let (Pose { translation, rotation, .. }, Motion { turn, .. }) = (self.pose, self.motion);
        let rotation = Rotation::from_cos_sin_unchecked(1.0 + turn.x, turn.y) * rotation;
        Self {
            pose: Pose::from_parts(translation + self.motion.at(translation), rotation),
            ..*self
        }
    }
}

impl Sim {
    /// Visits the obstacles that may be in the area, but for the parts of `owner`.
    pub(super) fn visit_obstacles(
        &self,
        area: Aabb,
        filter: QueryFilter<'_>,
        owner: Entity,
        mut visitor: impl FnMut(&Obstacle),
    ) {
        let queries = self.rapier.query_pipeline_with_filter(filter.exclude_sensors());
        let mut offer = |it: Obstacle| {
            if it.shape.compute_aabb(&it.pose).intersects(&area) {
                visitor(&it);
            }
        };
        for (handle, collider) in queries.intersect_aabb_conservative(area.loosened(STRIDE)) {
            let Some(whole) = self.obstacle(handle, collider, owner) else { continue };
            let Some(compound) = whole.shape.as_compound() else {
                offer(whole);
                continue;
            };
            for index in compound.bvh().intersect_aabb(&area.transform_by(&whole.pose.inverse())) {
                let (pose, shape) = &compound.shapes()[index as usize];
                let piece = Piece(whole.piece.0, index);
                offer(Obstacle { piece, shape: &**shape, pose: whole.pose * *pose, ..whole });
            }
        }
    }

    fn obstacle<'a>(
        &self,
        handle: ColliderHandle,
        collider: &'a Collider,
        owner: Entity,
    ) -> Option<Obstacle<'a>> {
        let link = self.link(self.entity_of(handle)?).filter(|link| link.role.owner != owner)?;
        let body = &self.rapier.bodies[link.handle];
        let (pose, motion) = match link.body.kind {
            // Characters walk in turn, and each meets the others where they have got to.
            Kind::Character(_) => (body.next_position(), Motion::default()),
            _ => (body.position(), Motion::of(body, self.rapier.integration_parameters.dt)),
        };
        Some(Obstacle {
            entity: link.entity,
            piece: Piece(handle.into_raw_parts().0, 0),
            shape: collider.shape(),
            whole: collider,
            pose: *pose * *collider.position_wrt_parent()?,
            motion,
            is_fixed: body.is_fixed(),
            is_dynamic: body.is_dynamic(),
            one_way: is_one_way(collider),
        })
    }
}
