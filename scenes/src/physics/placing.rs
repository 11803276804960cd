//! Moving bodies between steps, and keeping the trees of colliders up to date with that.

use hecs::Entity;
use rapier2d::prelude::{ActiveHooks, ColliderHandle};
use smallvec::SmallVec;

use super::{
    pose::Pose,
    sim::{Link, Sim},
};

impl Sim {
    /// Puts the body at its pose at once, and draws no path there.
    pub(super) fn jump(&mut self, entity: Entity) {
        let Some((link, _)) = self.link_mut(entity) else { return };
        [link.lag, link.last_move, link.last_glide] = [Pose::ZERO; 3];
        self.place(entity);
    }

    /// Tells rapier where the body is, so that queries see it before the next step.
    pub(super) fn place(&mut self, entity: Entity) {
        if let Some(link) = self.link(entity) {
            self.place_at(entity, (link.pose - link.lag).to_rapier());
        }
    }

    pub(super) fn place_at(&mut self, entity: Entity, pose: rapier2d::math::Pose) {
        let Some((link, rapier)) = self.link_mut(entity) else { return };
        rapier.bodies[link.handle].set_position(pose, true);
        let mut handles = SmallVec::<[_; 1]>::new();
        for (handle, own) in link.colliders() {
            let collider = &mut rapier.colliders[*handle];
            collider.set_position(pose.prepend_translation(own.offset));
            // A chunk of tiles may have a body of its own.
            collider.parent().into_iter().for_each(|it| rapier.bodies[it].set_position(pose, true));
            handles.push(*handle);
        }
        handles.into_iter().for_each(|handle| self.track(entity, handle));
    }

    /// Puts one of the entity's colliders, as it is now, where queries and the test for seams look.
    pub(super) fn track(&mut self, entity: Entity, handle: ColliderHandle) {
        let is_surface = self.link(entity).is_some_and(Link::is_surface);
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

    /// Notes where these entities' surfaces are, after a step has moved them or after a load.
    pub(super) fn update_surfaces(&mut self, entities: &[Entity]) {
        let links = entities.iter().filter_map(|it| self.links.get(it.id() as usize)?.as_ref());
        let colliders = links.filter(|link| link.is_surface()).flat_map(Link::colliders);
        for &(handle, _) in colliders.filter(|(_, collider)| !collider.sensor) {
            self.surfaces.update(handle, &self.rapier.colliders[handle]);
        }
    }
}
