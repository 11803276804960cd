//! One physics step, and how many of them the scene's time is owed.

use std::sync::mpsc;

use glam::Vec2;
use greenroom_protocol::Ticks;
use hecs::Entity;
use rapier2d::prelude::ChannelEventCollector;

use super::{
    Body, ContactEvent, ContactListeners, Physics,
    ancestry::Ancestry,
    body::Kind,
    character,
    hooks::Hooks,
    pose::{Pose, in_world, short_way},
    sim::Sim,
};
use crate::world::{Transform, World};

/// A huge time scale must not stall the frame.
const MOST_STEPS_AT_ONCE: u32 = 100;
/// In radians per second. A body that touches nothing and spins faster than this never sleeps.
const SLOWEST_SPIN: f32 = 0.01;

impl Physics {
    /// Adds one fixed step's scaled time to what physics owes.
    pub(crate) fn accumulate_time(&mut self, time: Ticks) {
        self.state.owed += time;
        if self.state.owed > self.step * (MOST_STEPS_AT_ONCE + 1) {
            self.state.owed = self.step * MOST_STEPS_AT_ONCE;
            if self.sim.as_ref().is_some_and(|sim| !sim.is_empty()) {
                self.outbox.limit_fault(format!(
                    "physics runs at most {MOST_STEPS_AT_ONCE} steps for each fixed step, and the \
                     rest were dropped. Use a time scale of {MOST_STEPS_AT_ONCE} or less."
                ));
            }
        }
    }

    /// Whether the scene has had a body or a collider.
    pub(crate) fn is_in_use(&self) -> bool {
        self.sim.is_some()
    }

    pub(crate) fn step_is_due(&self) -> bool {
        self.state.owed >= self.step
    }

    /// Shares new forces and kinematic moves over the time owed and this much more.
    pub(crate) fn spread_forces_and_moves(&mut self, coming: Ticks) {
        let Some(sim) = &mut self.sim else { return };
        let over = self.state.owed + coming;
        self.state.pushes.values_mut().for_each(|push| push.spread.schedule(over));
        for entity in Vec::from_iter(sim.steered.iter().copied()) {
            sim.link_mut(entity).into_iter().for_each(|(link, _)| link.glide.schedule(over));
        }
    }

    /// Sets how far between steps bodies are drawn. `leftover` is scaled time that no fixed step
    /// has covered yet. The share never falls between steps, or a freeze would draw them backward.
    pub(crate) fn interpolate(&mut self, leftover: Ticks) {
        // At some scales a step falls due before the fixed step that will run it. Until then bodies
        // are drawn on along their last move, by up to one step.
        let share = 2.0 * (self.state.owed + leftover).share_of(self.step * 2);
        self.state.drawn_share = self.state.drawn_share.max(share);
    }

    /// Runs one step, and returns what began, went on and ended in it.
    pub(crate) fn step(
        &mut self,
        world: &mut World,
        interest: ContactListeners,
    ) -> Vec<ContactEvent> {
        self.watch_landings(interest.landings);
        self.sync(world);
        self.spread_forces_and_moves(Ticks::ZERO);
        self.state.owed -= self.step;
        self.state.drawn_share = 0.0;
        let pushed = self.apply_pushes(world);
        let mut contacts = Vec::new();
        let Some(sim) = &mut self.sim else {
            self.state.pushes.retain(|&entity, _| world.is_just_spawned(entity));
            return contacts;
        };

        sim.finish_removals();
        sim.untold.clear();
        sim.recheck.extend(
            std::mem::take(&mut sim.bumps)
                .into_keys()
                .filter(|(it, _)| sim.steered.contains(it))
                .map(|(it, _)| it),
        );
        // Characters last, since they ride on what the others do.
        let steered: Vec<_> = sim.steered.iter().copied().collect();
        steered.iter().for_each(|&entity| sim.glide(entity, self.step));
        contacts.extend(character::walk_all(sim, &mut self.state, &steered, self.step.secs_f32()));

        let (sender, events) = mpsc::channel();
        let collector = ChannelEventCollector::new(sender, mpsc::channel().0, mpsc::channel().0);
        sim.rapier.gravity = self.state.gravity;
        let hooks =
            Hooks { surfaces: &sim.surfaces, up: self.state.up(), dt: self.step.secs_f32() };
        sim.rapier.step_with_events(&hooks, &collector);
        for entity in pushed {
            if let Some((link, rapier)) = sim.link_mut(entity) {
                rapier.bodies[link.handle].reset_forces(false);
                rapier.bodies[link.handle].reset_torques(false);
            }
        }
        sim.update_surfaces(&steered);
        let crossings = sim.sweep(self.state.up());
        sim.write_back(world);

        let mut all = self.changed_contacts(events.try_iter(), interest);
        self.begin_crossings(crossings, &mut all);
        all.append(&mut contacts);
        all
    }
}

impl Sim {
    fn glide(&mut self, entity: Entity, step: Ticks) {
        let Some((link, rapier)) = self.link_mut(entity) else { return };
        if link.body.kind == Kind::Kinematic {
            link.last_move = link.body.motion() * step.secs_f32();
            link.pose = link.pose + link.last_move;
            link.last_glide = link.lag * link.glide.take(step);
            link.lag = link.lag - link.last_glide;
            let next = (link.pose - link.lag).to_rapier();
            rapier.bodies[link.handle].set_next_kinematic_position(next);
        }
    }

    fn write_back(&mut self, world: &mut World) {
        let quarantined = self.rapier.quarantine().bodies().to_vec();
        let (mut placed_later, has_hierarchy) = (Vec::new(), world.has_hierarchy());
        let (mut spinning, dt) = (Vec::new(), self.rapier.integration_parameters.dt);
        for (row, (body, transform)) in world.each::<(&mut Body, Option<&mut Transform>)>() {
            let Some((link, rapier)) = self.link_mut(row.id()) else { continue };
            if link.body.kind == Kind::Dynamic {
                let moved = &rapier.bodies[link.handle];
                let turn = short_way(moved.rotation().angle() - link.pose.angle);
                let pose = Pose { pos: moved.translation(), angle: link.pose.angle + turn };
                (link.last_move, link.pose) = (pose - link.pose, pose);
                (link.body.velocity, link.body.spin) = (moved.linvel(), moved.angvel());
                let rest = moved.activation();
                let until_sleep = rest.time_until_sleep - rest.time_since_can_sleep;
                if link.body.spin.abs() > SLOWEST_SPIN
                    && until_sleep > 0.0
                    && until_sleep < 1.5 * dt
                {
                    spinning.push((link.entity, link.handle));
                }
            }
            *body = link.body;
            if quarantined.contains(&link.handle) {
                // rapier has switched it off. The next sync reports it.
                body.velocity = Vec2::NAN;
            }
            match transform.filter(|_| !has_hierarchy) {
                Some(transform) => {
                    (transform.pos, transform.rotation) = (link.pose.pos, link.pose.angle)
                }
                // A dynamic body at rest stays where it is when physics moves its parent.
                None if link.last_move != Pose::ZERO || link.body.kind == Kind::Dynamic => {
                    placed_later.push(row.id())
                }
                None => {}
            }
        }
        // rapier lets a body sleep once its rim is slow, which would stop a small wheel or a slow one.
        spinning.retain(|&(entity, _)| self.touches_nothing(entity));
        spinning.into_iter().for_each(|(_, handle)| self.rapier.wake_up(handle, true));
        if !has_hierarchy && placed_later.is_empty() && quarantined.is_empty() {
            // The components now say just what the links do, so the next sync need not compare them.
            world.take_physics_changes();
        }
        self.place_through_parents(world, placed_later);
    }

    /// The slow way to write a pose: for entities that may have a parent, or lack a `Transform`.
    fn place_through_parents(&mut self, world: &mut World, mut entities: Vec<Entity>) {
        let (mut depths, mut ancestry) = (Ancestry::new(), Ancestry::new());
        let deeper = |above: Option<u32>, _| above.unwrap_or(0) + 1;
        entities.sort_by_cached_key(|&entity| depths.of_parent(world, entity, deeper));
        for entity in entities {
            // Parents go first, so an ancestor has its new place by the time that it is asked about.
            let above = ancestry.of_parent(world, entity, |above: Option<(_, Pose)>, ancestor| {
                let (parent, inherited) = above.unzip();
                let own_move = self.link(ancestor).map_or(Pose::ZERO, |link| link.last_move);
                (in_world(parent, world.get(ancestor)), inherited.unwrap_or(Pose::ZERO) + own_move)
            });
            let (parent, inherited) = above.unzip();
            let Some((link, _)) = self.link_mut(entity) else { continue };
            // Drawing adds the ancestors' moves again.
            link.last_move = link.last_move - inherited.unwrap_or(Pose::ZERO);
            let Pose { pos, angle } = link.pose;
            let mut own = world.get::<Transform>(entity).copied().unwrap_or_default();
            (own.pos, own.rotation) = parent.map_or((pos, angle), |it| it.to_local(pos, angle));
            match world.get_mut::<Transform>(entity) {
                Some(transform) => *transform = own,
                None => world.insert(entity, own),
            }
            // As the next sync will work it out, rounding and all.
            link.pose = Pose::of(parent, Some(&own));
        }
    }
}
