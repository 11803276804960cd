//! Taking colliders and bodies out of rapier.

use hecs::Entity;
use rapier2d::prelude::{ColliderHandle, InteractionGroups, RigidBodyHandle};

use super::Simulation;

impl Simulation {
    pub(crate) fn remove_object(&mut self, entity: Entity) {
        let Some(object) = self.take_object(entity) else { return };
        object.colliders().for_each(|&(handle, _)| self.remove_collider(handle, object.handle));
        if self.is_jointed(object.handle) {
            self.removed.jointed_bodies.push(object.handle);
        } else {
            self.rapier.remove_body(object.handle);
        }
        self.controlled.remove(&entity);
        self.ccd.remove(&entity);
        self.recheck.insert(entity);
    }

    pub(crate) fn is_jointed(&self, body: RigidBodyHandle) -> bool {
        self.rapier.impulse_joints.attached_joints(body).next().is_some()
    }

    /// Hides a collider from queries at once, though rapier may hold it until `finish_removals`.
    /// `body` is its entity's body. If the collider is on another one, as a chunk of tiles may be,
    /// that other body is removed too.
    pub(crate) fn remove_collider(&mut self, handle: ColliderHandle, body: RigidBodyHandle) {
        self.surfaces.remove(handle);
        let rapier = &mut self.rapier;
        let own_body = rapier.colliders[handle].parent().filter(|&parent| parent != body);
        let has_pairs = rapier.narrow_phase.contact_pairs_with(handle).next().is_some()
            || rapier.narrow_phase.intersection_pairs_with(handle).next().is_some();
        if has_pairs {
            rapier.colliders.set_parent(handle, None, &mut rapier.bodies);
            let collider = &mut rapier.colliders[handle];
            collider.set_collision_groups(InteractionGroups::none());
            collider.user_data = 0;
            self.removed.colliders.push(handle);
            rapier.wake_up(body, true);
        } else {
            rapier.remove_collider(handle);
        }
        if let Some(own_body) = own_body {
            rapier.remove_body(own_body);
        }
    }

    /// Removes the colliders that were left pending. No collider may be added between this call and
    /// rapier's step.
    pub(crate) fn finish_removals(&mut self) {
        while let Some(handle) = self.removed.colliders.pop() {
            self.rapier.remove_collider(handle);
        }
    }
}
