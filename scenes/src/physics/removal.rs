//! Taking colliders and bodies out of rapier.

use hecs::Entity;
use rapier2d::prelude::{ColliderHandle, InteractionGroups, RigidBodyHandle};

use super::sim::Sim;

impl Sim {
    pub(super) fn unlink(&mut self, entity: Entity) {
        let Some(link) = self.take_link(entity) else { return };
        link.colliders().for_each(|&(handle, _)| self.remove_collider(handle, link.handle));
        if self.is_jointed(link.handle) {
            self.removed.jointed_bodies.push(link.handle);
        } else {
            self.rapier.remove_body(link.handle);
        }
        self.steered.remove(&entity);
        self.ccd.remove(&entity);
        self.recheck.insert(entity);
    }

    pub(super) fn is_jointed(&self, body: RigidBodyHandle) -> bool {
        self.rapier.impulse_joints.attached_joints(body).next().is_some()
    }

    /// No query sees it from now on. If it is not on its entity's `body`, its own body goes too.
    pub(super) fn remove_collider(&mut self, handle: ColliderHandle, body: RigidBodyHandle) {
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

    /// Call it when no collider will be added before the step.
    pub(super) fn finish_removals(&mut self) {
        while let Some(handle) = self.removed.colliders.pop() {
            self.rapier.remove_collider(handle);
        }
    }
}
