//! Setting the positions of bodies outside rapier's step, and updating the BVHs to match.

use hecs::Entity;
use rapier2d::prelude::{ActiveHooks, ColliderHandle};
use smallvec::SmallVec;

use super::{PhysicsObject, Simulation};
use crate::physics::pose::Pose;

impl Simulation {
    /// Puts the body at its object's pose at once, with no lag and no interpolation.
    pub(crate) fn teleport(&mut self, entity: Entity) {
        let Some((object, _)) = self.object_mut(entity) else { return };
        [object.lag, object.last_move, object.last_catch_up] = [Pose::ZERO; 3];
        self.update_position(entity);
    }

    /// Tells rapier where the body is, so that queries see it before the next step.
    pub(crate) fn update_position(&mut self, entity: Entity) {
        if let Some(object) = self.object(entity) {
            self.set_position(entity, (object.pose - object.lag).to_rapier());
        }
    }

    pub(crate) fn set_position(&mut self, entity: Entity, pose: rapier2d::math::Pose) {
        let Some((object, rapier)) = self.object_mut(entity) else { return };
        rapier.bodies[object.handle].set_position(pose, true);
        let mut handles = SmallVec::<[_; 1]>::new();
        for (handle, own) in object.colliders() {
            let collider = &mut rapier.colliders[*handle];
            collider.set_position(pose.prepend_translation(own.offset));
            // A chunk of tiles may have a body of its own.
            collider.parent().into_iter().for_each(|it| rapier.bodies[it].set_position(pose, true));
            handles.push(*handle);
        }
        handles.into_iter().for_each(|handle| self.update_bounds(entity, handle));
    }

    /// Updates one of the entity's colliders in rapier's broad phase, which queries use, and in the
    /// BVH that seam detection uses. Turns on the contact hook if the collider can have seams.
    pub(crate) fn update_bounds(&mut self, entity: Entity, handle: ColliderHandle) {
        let is_surface = self.object(entity).is_some_and(PhysicsObject::is_surface);
        let rapier = &mut self.rapier;
        let collider = &mut rapier.colliders[handle];
        let bounds =
            collider.compute_broad_phase_aabb(&rapier.integration_parameters, &rapier.bodies);
        rapier.broad_phase.set_aabb(&rapier.integration_parameters, handle, bounds);
        let is_surface = is_surface && !collider.is_sensor();
        if is_surface {
            self.surfaces.update(handle, collider);
        } else {
            self.surfaces.remove(handle);
        }
        if is_surface || collider.shape().as_compound().is_some() {
            collider
                .set_active_hooks(collider.active_hooks() | ActiveHooks::MODIFY_SOLVER_CONTACTS);
        }
    }

    /// Updates these entities' colliders in the BVH that seam detection uses, after a step or a
    /// load.
    pub(crate) fn update_surfaces(&mut self, entities: &[Entity]) {
        let objects = entities.iter().filter_map(|it| self.objects.get(it.id() as usize)?.as_ref());
        let colliders =
            objects.filter(|object| object.is_surface()).flat_map(PhysicsObject::colliders);
        for &(handle, _) in colliders.filter(|(_, collider)| !collider.sensor) {
            self.surfaces.update(handle, &self.rapier.colliders[handle]);
        }
    }
}
