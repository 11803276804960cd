//! Continuous collision detection: after a step, each fast body's motion is swept to find what it
//! tunnelled through.
//!
//! It replaces rapier's, which lets a body sink by a quarter of its size, holds every target still,
//! and leaves out kinematic bodies and pairs of `ccd` bodies. A body that is stopped keeps its
//! velocity and is left touching, so the next step's solver makes the bounce.

mod motion;
mod pass_through;
mod time_of_impact;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec2;
use hecs::Entity;
use rapier2d::{
    parry::partitioning::{Bvh, BvhBuildStrategy},
    prelude::ColliderHandle,
};

use self::{
    motion::ColliderMotion,
    pass_through::PassThrough,
    time_of_impact::{GRAZE_DEPTH, Impact},
};
use super::simulation::Simulation;

/// A body that is squeezed between two others is stopped again and again. After this many stops in
/// one step, only fixed colliders stop it.
const MAX_STOPS: u8 = 3;

struct CcdPass<'a> {
    simulation: &'a mut Simulation,
    up: Vec2,
    /// The colliders that moved, and a BVH of their swept bounds whose leaves index that list. It
    /// is used only for pairs in which a body has `ccd`.
    moved: (Vec<ColliderHandle>, Bvh),
    /// How often each body has been stopped in this step.
    stops: BTreeMap<Entity, u8>,
    /// Pairs that are not solid to each other, and may have passed through each other.
    pass_through_pairs: Vec<[ColliderHandle; 2]>,
}

impl Simulation {
    /// Moves dynamic bodies back to their first impacts. Returns the pairs that passed through each
    /// other without being solid, earliest first.
    pub(super) fn run_ccd(&mut self, up: Vec2) -> Vec<PassThrough> {
        let mut to_sweep = self.fast_dynamic_bodies();
        if to_sweep.is_empty() && self.ccd.is_empty() {
            return Vec::new();
        }
        let (moved, stops, pass_through_pairs) = Default::default();
        let mut pass = CcdPass { simulation: self, up, moved, stops, pass_through_pairs };
        if !pass.simulation.ccd.is_empty() {
            pass.add_ccd_bodies(&mut to_sweep);
        }
        pass.resolve_impacts(to_sweep);
        let pass_through_pairs = pass.pass_through_pairs;
        self.pass_throughs(pass_through_pairs, up)
    }
}

impl CcdPass<'_> {
    /// Adds the `ccd` bodies to the bodies to sweep, along with the dynamic bodies that a kinematic
    /// `ccd` body may have struck. Also fills `moved`.
    fn add_ccd_bodies(&mut self, to_sweep: &mut Vec<Entity>) {
        let simulation = &*self.simulation;
        let moved: BTreeSet<_> =
            to_sweep.iter().chain(&simulation.controlled).chain(&simulation.ccd).collect();
        let motions = moved.into_iter().flat_map(|&entity| simulation.motions_of(entity));
        let (mut handles, mut bounds, mut struck) = (Vec::new(), Vec::new(), Vec::new());
        for it in motions.filter(|it| !it.swept.is_still()) {
            let covered = it.swept.bounds();
            if it.object.body.ccd && !it.is_dynamic() {
                let near = simulation.motions_ending_in(covered).filter(ColliderMotion::is_dynamic);
                struck.extend(near.map(|other| other.object.entity));
            }
            handles.push(it.swept.handle);
            bounds.push(covered);
        }
        self.moved = (handles, Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds));
        to_sweep.extend(simulation.ccd.iter().copied().chain(struck));
        to_sweep.sort_unstable();
        to_sweep.dedup();
    }

    /// Resolves the earliest impacts first, since each changes what can happen after it.
    fn resolve_impacts(&mut self, to_sweep: Vec<Entity>) {
        let time_of = |entity| Some((self.first_impact(entity)?.0.time, entity));
        let mut hit: Vec<_> = to_sweep.into_iter().filter_map(time_of).collect();
        hit.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut queue: VecDeque<_> = hit.into_iter().map(|(_, entity)| entity).collect();
        let mut queued: BTreeSet<_> = queue.iter().copied().collect();
        while let Some(entity) = queue.pop_front() {
            queued.remove(&entity);
            if let Some((impact, target)) = self.first_impact(entity) {
                let affected = self.resolve(entity, impact, target);
                queue.extend(affected.into_iter().filter(|&it| queued.insert(it)));
            }
        }
    }

    /// The entity's first impact, and the entity that it hits. Pairs that are not solid to each
    /// other are added to `pass_through_pairs` instead.
    fn first_impact(&mut self, entity: Entity) -> Option<(Impact, Entity)> {
        let (simulation, stops) =
            (&*self.simulation, self.stops.get(&entity).copied().unwrap_or(0));
        let mut first: Option<(Impact, Entity)> = None;
        for own in simulation.motions_of(entity).filter(|_| stops <= MAX_STOPS) {
            let covered = own.swept.bounds();
            let (handles, tree) = &self.moved;
            let moved = tree
                .intersect_aabb(&covered)
                .filter_map(|it| simulation.motion_of(handles[it as usize]));
            let ended = (!own.swept.is_still()).then(|| simulation.motions_ending_in(covered));
            let others = moved
                .filter(|other| own.object.body.ccd || other.object.body.ccd)
                .chain(ended.into_iter().flatten());
            for other in others.filter(|other| simulation.can_collide(&own, other)) {
                if !own.is_solid_to(&other) {
                    if own.reports_pass_through(&other) {
                        self.pass_through_pairs.push([own.swept.handle, other.swept.handle]);
                    }
                    continue;
                }
                let is_stopped =
                    other.is_dynamic() && self.stops.contains_key(&other.object.entity);
                let at_any_speed =
                    own.object.body.ccd || other.object.body.ccd || other.is_fixed() || is_stopped;
                // Without `ccd`, a body is only kept from sinking into a platform or a slow body.
                let sinks = || !(other.is_dynamic() && other.is_fast()) && own.ends_in(&other);
                let may_stop = own.is_dynamic() && (stops < MAX_STOPS || other.is_fixed());
                if may_stop && (at_any_speed || sinks()) {
                    let counts = |impact: &Impact| {
                        (at_any_speed || !impact.began_overlapping)
                            && simulation.is_valid_impact(&own, &other, impact, self.up)
                    };
                    let impact = own.swept.first_impact(&other.swept, GRAZE_DEPTH, counts);
                    // Ties are broken by entity, so that the result does not depend on the shape of
                    // a BVH.
                    let rank = |(impact, target): (Impact, Entity)| (impact.time, target);
                    let found = impact.map(|impact| (impact, other.object.entity));
                    first = found.filter(|&it| first.is_none_or(|f| rank(it) < rank(f))).or(first);
                }
            }
        }
        first
    }

    /// Moves the bodies back so that they are left touching. Returns the bodies that must be swept
    /// again.
    fn resolve(&mut self, entity: Entity, impact: Impact, target: Entity) -> Vec<Entity> {
        let [Some(own), Some(other)] =
            [entity, target].map(|it| self.simulation.motions_of(it).next())
        else {
            return Vec::new();
        };
        if other.is_dynamic() && other.is_fast() && !self.stops.contains_key(&target) {
            // In a head-on impact, both stop. If they move the same way, both go on as far as the
            // slower would have.
            let [a, b] = [own, other].map(|it| it.displacement() * (1.0 - impact.time));
            let slower = if a.length() < b.length() { a } else { b };
            let carry = if a.dot(b) > 0.0 { slower } else { Vec2::ZERO };
            self.stop(&[entity, target], impact.time, carry)
        } else {
            if !self.stops.contains_key(&entity) {
                self.undo_gravity(entity, impact);
            }
            self.stop(&[entity], impact.time, impact.carry)
        }
    }

    /// Moves the bodies, and those jointed to them, back to where they were at `time`, plus
    /// `carry`. Returns the bodies that must be swept again: fast ones nearby, and the moved ones
    /// too if they were carried.
    fn stop(&mut self, struck: &[Entity], time: f32, carry: Vec2) -> Vec<Entity> {
        let simulation = &mut *self.simulation;
        let all: BTreeSet<_> = struck.iter().flat_map(|&it| simulation.jointed_group(it)).collect();
        let covered =
            all.iter().flat_map(|&it| simulation.motions_of(it)).map(|it| it.swept.bounds());
        let near = covered.flat_map(|area| simulation.motions_ending_in(area));
        let followers =
            near.filter(|it| it.is_dynamic() && it.is_fast()).map(|it| it.object.entity);
        let mut again: Vec<_> = followers.filter(|it| !all.contains(it)).collect();
        again.sort_unstable();
        for entity in all {
            if let Some(pose) = simulation.pose_at(entity, time).filter(|pose| pose.is_finite()) {
                simulation.set_position(entity, pose.append_translation(carry));
            }
            *self.stops.entry(entity).or_default() += u8::from(struck.contains(&entity));
            again.extend((carry != Vec2::ZERO).then_some(entity));
        }
        again
    }

    /// Removes the speed that gravity gave the body after its impact, since it did not fall for the
    /// rest of the step. If it kept that speed, each bounce would be higher than the last.
    fn undo_gravity(&mut self, entity: Entity, impact: Impact) {
        let is_free = self.simulation.is_airborne(entity);
        let Some((object, rapier)) = self.simulation.object_mut(entity).filter(|_| is_free) else {
            return;
        };
        let lost_time = rapier.integration_parameters.dt * (1.0 - impact.time);
        let gained = -rapier.gravity.dot(impact.normal) * object.body.gravity_scale * lost_time;
        let body = &mut rapier.bodies[object.handle];
        let approach = -body.linvel().dot(impact.normal);
        body.set_linvel(body.linvel() + impact.normal * gained.min(approach).max(0.0), true);
    }
}
