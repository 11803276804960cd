//! The solid things near a character, and how they move in the coming step.

use glam::{Vec2, vec2};
use hecs::Entity;
use rapier2d::{
    math::{Pose, Rotation},
    parry::bounding_volume::{Aabb, BoundingVolume},
    prelude::{Collider, ColliderHandle, QueryFilter, RigidBody, Shape},
};

use crate::physics::{body::Kind, collider::is_one_way, simulation::Simulation};

/// Queries are widened by this many pixels, because another character may have moved already in
/// this step, while rapier's broad phase has its old position.
const QUERY_MARGIN: f32 = 16.0;

/// A convex piece of a solid collider, where it is before the step.
///
/// Pieces are tested one by one, because a cast against a whole concave shape gives one hit, and a
/// piece that it only grazes would hide the rest.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a> {
    pub(super) entity: Entity,
    pub(super) piece: PieceId,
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
pub(super) struct PieceId(u32, u32);

/// How a body moves in one step.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    pivot: Vec2,
    /// How far the pivot moves.
    pub(super) translation: Vec2,
    /// The rotation, as the extra displacement of a point that is one pixel to the right of the
    /// pivot.
    pub(super) rotation_delta: Vec2,
}

impl Motion {
    pub(super) fn of(body: &RigidBody, dt: f32) -> Self {
        if body.is_dynamic() {
            let (translation, rotation_delta) = (body.linvel() * dt, vec2(0.0, body.angvel() * dt));
            return Self { pivot: body.center_of_mass(), translation, rotation_delta };
        }
        let (now, next) = (body.position(), body.next_position());
        let rotation_delta =
            now.rotation.inverse() * (next.rotation * Vec2::X - now.rotation * Vec2::X);
        Self {
            pivot: now.translation,
            translation: next.translation - now.translation,
            rotation_delta,
        }
    }

    /// How far this point of the body moves.
    pub(super) fn at(self, point: Vec2) -> Vec2 {
        self.translation + self.rotation_delta.rotate(point - self.pivot)
    }

    pub(super) fn is_still(self) -> bool {
        self.translation == Vec2::ZERO && self.rotation_delta == Vec2::ZERO
    }
}

impl Obstacle<'_> {
    /// Where a kinematic body's piece will be after the step.
    pub(super) fn after_step(&self) -> Self {
        let (Pose { translation, rotation, .. }, Motion { rotation_delta, .. }) =
            (self.pose, self.motion);
        let rotation =
            Rotation::from_cos_sin_unchecked(1.0 + rotation_delta.x, rotation_delta.y) * rotation;
        Self {
            pose: Pose::from_parts(translation + self.motion.at(translation), rotation),
            ..*self
        }
    }
}

impl Simulation {
    /// Visits the obstacles that may be in the area, except the colliders of `owner`.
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
        for (handle, collider) in queries.intersect_aabb_conservative(area.loosened(QUERY_MARGIN)) {
            let Some(whole) = self.obstacle(handle, collider, owner) else { continue };
            let Some(compound) = whole.shape.as_compound() else {
                offer(whole);
                continue;
            };
            for index in compound.bvh().intersect_aabb(&area.transform_by(&whole.pose.inverse())) {
                let (pose, shape) = &compound.shapes()[index as usize];
                let piece = PieceId(whole.piece.0, index);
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
        let object = self
            .object(self.entity_of(handle)?)
            .filter(|object| object.inherited.owner != owner)?;
        let body = &self.rapier.bodies[object.handle];
        let (pose, motion) = match object.body.kind {
            // Characters move one after another, and each sees the others at their latest
            // positions.
            Kind::Character(_) => (body.next_position(), Motion::default()),
            _ => (body.position(), Motion::of(body, self.rapier.integration_parameters.dt)),
        };
        Some(Obstacle {
            entity: object.entity,
            piece: PieceId(handle.into_raw_parts().0, 0),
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
