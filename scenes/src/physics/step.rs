//! The fixed-step accumulator, one physics step, and copying its results back to the components.

use std::sync::mpsc;

use glam::Vec2;
use greenroom_protocol::Ticks;
use hecs::Entity;
use rapier2d::prelude::ChannelEventCollector;

use super::{
    Body, ContactEvent, ContactListeners, Physics,
    ancestor_cache::AncestorCache,
    body::Kind,
    character::move_characters,
    pose::{Pose, to_world, wrap_angle},
    simulation::{Simulation, hooks::Hooks},
};
use crate::world::{Transform, World};

/// Limits the physics steps in one fixed step, so that a huge time scale cannot stall the frame.
const MAX_STEPS_AT_ONCE: u32 = 100;
/// A body that touches nothing and spins faster than this, in radians per second, never sleeps.
const MAX_SLEEPING_SPIN: f32 = 0.01;

impl Physics {
    /// Adds one fixed step's scaled time to the time that physics has yet to simulate.
    pub(crate) fn accumulate_time(&mut self, time: Ticks) {
        self.state.accumulated += time;
        if self.state.accumulated > self.step * (MAX_STEPS_AT_ONCE + 1) {
            self.state.accumulated = self.step * MAX_STEPS_AT_ONCE;
            if self.simulation.as_ref().is_some_and(|simulation| !simulation.is_empty()) {
                self.outbox.limit_fault(format!(
                    "physics runs at most {MAX_STEPS_AT_ONCE} steps for each fixed step, and the \
                     rest were dropped. Use a time scale of {MAX_STEPS_AT_ONCE} or less."
                ));
            }
        }
    }

    /// Whether the scene has had a body or a collider.
    pub(crate) fn is_in_use(&self) -> bool {
        self.simulation.is_some()
    }

    pub(crate) fn step_is_due(&self) -> bool {
        self.state.accumulated >= self.step
    }

    /// Spreads new forces and kinematic moves over the steps that will simulate the accumulated
    /// time plus `coming`.
    pub(crate) fn spread_forces_and_moves(&mut self, coming: Ticks) {
        let Some(simulation) = &mut self.simulation else { return };
        let over = self.state.accumulated + coming;
        self.state.pending_forces.values_mut().for_each(|force| force.spread.extend_if_added(over));
        for entity in Vec::from_iter(simulation.controlled.iter().copied()) {
            simulation
                .object_mut(entity)
                .into_iter()
                .for_each(|(object, _)| object.catch_up.extend_if_added(over));
        }
    }

    /// Sets the interpolation factor for drawing. `leftover` is scaled time that no fixed step has
    /// covered yet. The factor never falls between steps, or freezing time would draw bodies moving
    /// backward.
    pub(crate) fn interpolate(&mut self, leftover: Ticks) {
        // At some time scales, a physics step falls due before the fixed step that will run it.
        // Until then bodies are extrapolated along their last move, by up to one step.
        let share = 2.0 * (self.state.accumulated + leftover).share_of(self.step * 2);
        self.state.interpolation = self.state.interpolation.max(share);
    }

    /// Runs one step, and returns the contact events that it caused.
    pub(crate) fn step(
        &mut self,
        world: &mut World,
        listeners: ContactListeners,
    ) -> Vec<ContactEvent> {
        self.watch_landings(listeners.landings);
        self.sync(world);
        self.spread_forces_and_moves(Ticks::ZERO);
        self.state.accumulated -= self.step;
        self.state.interpolation = 0.0;
        let pushed = self.apply_pending_forces(world);
        let mut contacts = Vec::new();
        let Some(simulation) = &mut self.simulation else {
            self.state.pending_forces.retain(|&entity, _| world.is_just_spawned(entity));
            return contacts;
        };

        for map in self.maps.iter().filter_map(|it| it.1.as_ref()) {
            simulation.stream_chunks(map, self.step.secs_f32());
        }
        simulation.finish_removals();
        simulation.unreported.clear();
        simulation.recheck.extend(
            std::mem::take(&mut simulation.character_hits)
                .into_keys()
                .filter(|(it, _)| simulation.controlled.contains(it))
                .map(|(it, _)| it),
        );
        // Characters move after kinematic bodies, because they ride on them.
        let controlled: Vec<_> = simulation.controlled.iter().copied().collect();
        controlled.iter().for_each(|&entity| simulation.move_kinematic(entity, self.step));
        contacts.extend(move_characters(
            simulation,
            &mut self.state,
            &controlled,
            self.step.secs_f32(),
        ));

        let (sender, events) = mpsc::channel();
        let collector = ChannelEventCollector::new(sender, mpsc::channel().0, mpsc::channel().0);
        simulation.rapier.gravity = self.state.gravity;
        let hooks =
            Hooks { surfaces: &simulation.surfaces, up: self.state.up(), dt: self.step.secs_f32() };
        simulation.rapier.step_with_events(&hooks, &collector);
        for entity in pushed {
            if let Some((object, rapier)) = simulation.object_mut(entity) {
                rapier.bodies[object.handle].reset_forces(false);
                rapier.bodies[object.handle].reset_torques(false);
            }
        }
        simulation.update_surfaces(&controlled);
        let pass_throughs = simulation.run_ccd(self.state.up());
        simulation.write_back(world);

        let mut all = self.changed_contacts(events.try_iter(), listeners);
        self.begin_pass_through_contacts(pass_throughs, &mut all);
        all.append(&mut contacts);
        all
    }
}

impl Simulation {
    /// Sets where a kinematic body ends this step: it moves by its velocity, and makes up this
    /// step's share of its lag. Does nothing to other kinds of body.
    fn move_kinematic(&mut self, entity: Entity, step: Ticks) {
        let Some((object, rapier)) = self.object_mut(entity) else { return };
        if object.body.kind == Kind::Kinematic {
            object.last_move = object.body.velocities() * step.secs_f32();
            object.pose = object.pose + object.last_move;
            object.last_catch_up = object.lag * object.catch_up.take(step);
            object.lag = object.lag - object.last_catch_up;
            let next = (object.pose - object.lag).to_rapier();
            rapier.bodies[object.handle].set_next_kinematic_position(next);
        }
    }

    /// Copies the results of rapier's step into the objects, and into each `Body` and `Transform`.
    fn write_back(&mut self, world: &mut World) {
        let quarantined = self.rapier.quarantine().bodies().to_vec();
        let (mut deferred, has_hierarchy) = (Vec::new(), world.has_hierarchy());
        let (mut spinning, dt) = (Vec::new(), self.rapier.integration_parameters.dt);
        for (row, (body, transform)) in world.each::<(&mut Body, Option<&mut Transform>)>() {
            let Some((object, rapier)) = self.object_mut(row.id()) else { continue };
            if object.body.kind == Kind::Dynamic {
                let moved = &rapier.bodies[object.handle];
                let turn = wrap_angle(moved.rotation().angle() - object.pose.angle);
                let pose = Pose { pos: moved.translation(), angle: object.pose.angle + turn };
                (object.last_move, object.pose) = (pose - object.pose, pose);
                (object.body.velocity, object.body.spin) = (moved.linvel(), moved.angvel());
                let rest = moved.activation();
                let until_sleep = rest.time_until_sleep - rest.time_since_can_sleep;
                if object.body.spin.abs() > MAX_SLEEPING_SPIN
                    && until_sleep > 0.0
                    && until_sleep < 1.5 * dt
                {
                    spinning.push((object.entity, object.handle));
                }
            }
            *body = object.body;
            if quarantined.contains(&object.handle) {
                // rapier has quarantined the body. The NaN makes the next sync reject and report
                // it.
                body.velocity = Vec2::NAN;
            }
            match transform.filter(|_| !has_hierarchy) {
                Some(transform) => {
                    (transform.pos, transform.rotation) = (object.pose.pos, object.pose.angle)
                }
                // A dynamic body at rest stays where it is when physics moves its parent.
                None if object.last_move != Pose::ZERO || object.body.kind == Kind::Dynamic => {
                    deferred.push(row.id())
                }
                None => {}
            }
        }
        // rapier lets a body sleep once its rim is slow, which would stop a small or slow wheel. So
        // a body that spins freely is kept awake.
        spinning.retain(|&(entity, _)| self.is_airborne(entity));
        spinning.into_iter().for_each(|(_, handle)| self.rapier.wake_up(handle, true));
        if !has_hierarchy && deferred.is_empty() && quarantined.is_empty() {
            // The components now equal the objects' copies, so the next sync need not compare them.
            world.take_physics_changes();
        }
        self.write_local_transforms(world, deferred);
    }

    /// The slow path of `write_back`, for entities that may have a parent or lack a `Transform`.
    fn write_local_transforms(&mut self, world: &mut World, mut entities: Vec<Entity>) {
        let (mut depths, mut ancestors) = (AncestorCache::new(), AncestorCache::new());
        let deeper = |above: Option<u32>, _| above.unwrap_or(0) + 1;
        entities.sort_by_cached_key(|&entity| depths.of_parent(world, entity, deeper));
        for entity in entities {
            // The entities are sorted by depth, so each ancestor has its new `Transform` already.
            let above = ancestors.of_parent(world, entity, |above: Option<(_, Pose)>, ancestor| {
                let (parent, inherited) = above.unzip();
                let own_move = self.object(ancestor).map_or(Pose::ZERO, |object| object.last_move);
                (to_world(parent, world.get(ancestor)), inherited.unwrap_or(Pose::ZERO) + own_move)
            });
            let (parent, inherited) = above.unzip();
            let Some((object, _)) = self.object_mut(entity) else { continue };
            // `last_move` must be relative to the parent, because drawing adds the ancestors'
            // moves.
            object.last_move = object.last_move - inherited.unwrap_or(Pose::ZERO);
            let Pose { pos, angle } = object.pose;
            let mut own = world.get::<Transform>(entity).copied().unwrap_or_default();
            (own.pos, own.rotation) = parent.map_or((pos, angle), |it| it.to_local(pos, angle));
            match world.get_mut::<Transform>(entity) {
                Some(transform) => *transform = own,
                None => world.insert(entity, own),
            }
            // Recompute the pose as the next sync will, so that rounding does not look like a move.
            object.pose = Pose::of(parent, Some(&own));
        }
    }
}
