//! How each collider moved in the step that has just run, and which pairs can collide.
//!
//! The motions are valid only between rapier's step and `write_back`. In that time rapier has a
//! dynamic body's new pose, while its `PhysicsObject` still has the old one.

use glam::Vec2;
use hecs::Entity;
use rapier2d::{
    math::Pose,
    parry::{
        bounding_volume::Aabb,
        query::{self, sweep_toi::Sweep},
    },
    prelude::{ColliderHandle, RigidBody},
};

use super::time_of_impact::{Impact, SweptCollider};
use crate::physics::{
    body::{Kind, MIN_GROUND_COS},
    collider::is_one_way,
    pose::wrap_angle,
    simulation::{PhysicsObject, Simulation, hooks::SeamContext},
};

/// A body is fast if it moves more than this many pixels in a step. rapier finds contacts from this
/// far away, so a shorter move cannot skip one.
const FAST_DISTANCE: f32 = 1.0;
/// Up to this many jointed bodies are stopped together. Larger groups are not, or a long rope would
/// be held up whenever one of its links hit something.
const MAX_JOINTED_GROUP: usize = 16;

/// One collider's motion in the last step, with the object and the body that it belongs to.
#[derive(Clone, Copy)]
pub(super) struct ColliderMotion<'a> {
    pub(super) object: &'a PhysicsObject,
    body: &'a RigidBody,
    pub(super) swept: SweptCollider<'a>,
}

impl Simulation {
    pub(super) fn motion_of(&self, handle: ColliderHandle) -> Option<ColliderMotion<'_>> {
        let object = self.object(self.entity_of(handle)?)?;
        let (body, collider) = (&self.rapier.bodies[object.handle], &self.rapier.colliders[handle]);
        Some(ColliderMotion {
            object,
            body,
            swept: SweptCollider { handle, collider, body: sweep_of(object, body) },
        })
    }

    /// Where the entity's body was at `time`, a fraction of the step from 0 to 1.
    pub(super) fn pose_at(&self, entity: Entity, time: f32) -> Option<Pose> {
        let object = self.object(entity)?;
        Some(sweep_of(object, &self.rapier.bodies[object.handle]).transform_at(time))
    }

    /// The entity, and the dynamic bodies that hinges and welds tie to it. If they are more than
    /// `MAX_JOINTED_GROUP`, it returns the entity alone.
    pub(super) fn jointed_group(&self, entity: Entity) -> Vec<Entity> {
        let (mut found, mut next) = (vec![entity], 0);
        while let Some(object) = found.get(next).and_then(|&it| self.object(it)) {
            let joints = self.rapier.impulse_joints.attached_joints(object.handle);
            // This skips springs, which are the only joints that have contacts enabled.
            for (a, b, ..) in joints.filter(|(.., joint)| !joint.data.contacts_enabled) {
                let other = self
                    .dynamic_object(&self.rapier.bodies[if a == object.handle { b } else { a }]);
                found.extend(other.map(|it| it.entity).filter(|it| !found.contains(it)));
                if found.len() > MAX_JOINTED_GROUP {
                    return vec![entity];
                }
            }
            next += 1;
        }
        found
    }

    fn dynamic_object(&self, body: &RigidBody) -> Option<&PhysicsObject> {
        // A body's user data is its owner, and an entity with a `Body` owns itself.
        self.object(Entity::from_bits(body.user_data.try_into().ok()?)?)
            .filter(|_| body.is_dynamic())
    }

    pub(super) fn motions_of(&self, entity: Entity) -> impl Iterator<Item = ColliderMotion<'_>> {
        let colliders = self.object(entity).into_iter().flat_map(PhysicsObject::colliders);
        colliders.filter_map(|&(handle, _)| self.motion_of(handle))
    }

    /// The motions of the colliders that may have ended the step in `area`.
    pub(super) fn motions_ending_in(&self, area: Aabb) -> impl Iterator<Item = ColliderMotion<'_>> {
        let near = self.rapier.intersect_aabb_conservative(area, Default::default());
        near.filter_map(|(handle, _)| self.motion_of(handle))
    }

    pub(super) fn fast_dynamic_bodies(&self) -> Vec<Entity> {
        let fast = self.rapier.active_bodies().filter_map(|(_, body)| {
            self.dynamic_object(body)
                .filter(|object| is_fast(object, body))
                .map(|object| object.entity)
        });
        fast.collect()
    }

    /// Whether owners, layers and joints allow the two to touch, by the same rules as in rapier's
    /// step.
    pub(super) fn can_collide(&self, a: &ColliderMotion, b: &ColliderMotion) -> bool {
        let mut joints =
            self.rapier.impulse_joints.joints_between(a.object.handle, b.object.handle);
        a.object.inherited.owner != b.object.inherited.owner
            && a.swept.collider.collision_groups().test(b.swept.collider.collision_groups())
            && (a.has_sensor(b) || joints.all(|(_, joint)| joint.data.contacts_enabled))
    }

    /// Whether an impact counts. One with a seam does not, nor does one with a one-way platform
    /// from any side but its top.
    pub(super) fn is_valid_impact(
        &self,
        own: &ColliderMotion,
        target: &ColliderMotion,
        impact: &Impact,
        up: Vec2,
    ) -> bool {
        let holds = |platform: &ColliderMotion, normal: Vec2| {
            !is_one_way(platform.swept.collider)
                || normal.dot(up) > MIN_GROUND_COS && !impact.began_overlapping
        };
        let (bodies, colliders) = (&self.rapier.bodies, &self.rapier.colliders);
        let seams = SeamContext { surfaces: &self.surfaces, bodies, colliders, up };
        let (piece, point, normal) = impact.surface;
        holds(target, impact.normal)
            && holds(own, -impact.normal)
            && !seams.is_seam((target.swept.handle, piece), own.swept.collider, point, normal)
    }
}

impl ColliderMotion<'_> {
    pub(super) fn is_dynamic(&self) -> bool {
        self.body.is_dynamic()
    }

    pub(super) fn is_fixed(&self) -> bool {
        self.body.is_fixed()
    }

    /// Only meaningful for a dynamic body.
    pub(super) fn is_fast(&self) -> bool {
        is_fast(self.object, self.body)
    }

    pub(super) fn displacement(&self) -> Vec2 {
        self.swept.body.c2 - self.swept.body.c1
    }

    pub(super) fn has_sensor(&self, other: &Self) -> bool {
        self.swept.collider.is_sensor() || other.swept.collider.is_sensor()
    }

    /// Whether rapier's solver keeps the two apart.
    pub(super) fn is_solid_to(&self, other: &Self) -> bool {
        !self.has_sensor(other) && (self.is_dynamic() || other.is_dynamic())
    }

    /// For two colliders that are not solid to each other: whether a contact is reported if one
    /// passes through the other within a step.
    pub(super) fn reports_pass_through(&self, other: &Self) -> bool {
        let is_character = |it: &Self| matches!(it.object.body.kind, Kind::Character(_));
        let is_bullet = |it: &Self| it.object.body.ccd && it.object.body.kind == Kind::Kinematic;
        if !self.has_sensor(other) && (is_character(self) || is_character(other)) {
            // A character slides round solid things, so the straight line from its start to its end
            // may cross something that it never touched.
            return is_bullet(self) || is_bullet(other);
        }
        self.object.body.ccd
            || other.object.body.ccd
            || self.is_dynamic() && other.is_fixed() && !self.ends_in(other)
    }

    /// Whether the two overlap at the end of the step.
    pub(super) fn ends_in(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|it| it.swept.collider);
        query::intersection_test(a.position(), a.shape(), b.position(), b.shape())
            .is_ok_and(|test| test.intersecting)
    }
}

fn sweep_of(object: &PhysicsObject, body: &RigidBody) -> Sweep {
    let start = if body.is_dynamic() {
        object.pose.to_rapier()
    } else if object.body.is_controlled() && !object.inherited.paused {
        (object.pose - object.lag - object.last_move - object.last_catch_up).to_rapier()
    } else {
        *body.position()
    };
    Sweep::from_poses(&start, body.position(), body.local_center_of_mass())
}

/// Whether some point of a dynamic body's outline may have moved far in the step.
#[inline]
fn is_fast(object: &PhysicsObject, body: &RigidBody) -> bool {
    let shift = body.translation().distance(object.pose.pos);
    let is_ball =
        object.collider.as_ref().is_some_and(|(_, collider)| collider.is_centred_circle());
    let turn = || wrap_angle(body.rotation().angle() - object.pose.angle).abs();
    shift + if is_ball { 0.0 } else { turn() * body.mass_properties().max_extent() } > FAST_DISTANCE
}
