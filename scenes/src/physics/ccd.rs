//! Continuous collision detection: after a step, each fast body's move is swept for what it skipped.
//!
//! It stands in for rapier's, which lets a body sink by a quarter of its size, holds every target
//! still, and leaves out kinematic bodies and pairs of `ccd` bodies. A body that is stopped keeps its
//! velocity and is left touching, so the next step's solver makes the bounce.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec2;
use hecs::Entity;
use rapier2d::{
    parry::partitioning::{Bvh, BvhBuildStrategy},
    prelude::ColliderHandle,
};

use super::{
    crossings::Crossing,
    moves::Move,
    sim::Sim,
    sweep::{GRAZE, Impact},
};

/// A body that is squeezed is stopped back and forth. After this many, only fixed colliders count.
const MOST_STOPS: u8 = 3;

struct Pass<'a> {
    sim: &'a mut Sim,
    up: Vec2,
    /// The colliders that moved, and all that each covered. Only `ccd` bodies look in it.
    moved: (Vec<ColliderHandle>, Bvh),
    /// How often each body has been stopped in this step.
    stops: BTreeMap<Entity, u8>,
    /// Pairs that cannot stop each other, and may have crossed.
    passing: Vec<[ColliderHandle; 2]>,
}

impl Sim {
    /// Stops dynamic bodies at what they ran into. Returns what passed through what, earliest first.
    pub(super) fn sweep(&mut self, up: Vec2) -> Vec<Crossing> {
        let mut subjects = self.fast_dynamic_bodies();
        if subjects.is_empty() && self.ccd.is_empty() {
            return Vec::new();
        }
        let (moved, stops, passing) = Default::default();
        let mut pass = Pass { sim: self, up, moved, stops, passing };
        if !pass.sim.ccd.is_empty() {
            pass.add_ccd_bodies(&mut subjects);
        }
        pass.stop_all(subjects);
        let passing = pass.passing;
        self.crossings(passing, up)
    }
}

impl Pass<'_> {
    /// Adds them to the subjects, with the dynamic bodies that the kinematic ones may have struck.
    fn add_ccd_bodies(&mut self, subjects: &mut Vec<Entity>) {
        let sim = &*self.sim;
        let moved: BTreeSet<_> = subjects.iter().chain(&sim.steered).chain(&sim.ccd).collect();
        let moves = moved.into_iter().flat_map(|&entity| sim.moves_of(entity));
        let (mut handles, mut bounds, mut struck) = (Vec::new(), Vec::new(), Vec::new());
        for it in moves.filter(|it| !it.path.is_still()) {
            let covered = it.path.bounds();
            if it.link.body.ccd && !it.is_dynamic() {
                let near = sim.moves_ending_in(covered).filter(Move::is_dynamic);
                struck.extend(near.map(|other| other.link.entity));
            }
            handles.push(it.path.handle);
            bounds.push(covered);
        }
        self.moved = (handles, Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds));
        subjects.extend(sim.ccd.iter().copied().chain(struck));
        subjects.sort_unstable();
        subjects.dedup();
    }

    /// The earliest impacts go first, since each changes what can happen after it.
    fn stop_all(&mut self, subjects: Vec<Entity>) {
        let time_of = |entity| Some((self.first_impact(entity)?.0.time, entity));
        let mut hit: Vec<_> = subjects.into_iter().filter_map(time_of).collect();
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

    /// What stops the entity first. It also notes the pairs that only hear of each other.
    fn first_impact(&mut self, entity: Entity) -> Option<(Impact, Entity)> {
        let (sim, stops) = (&*self.sim, self.stops.get(&entity).copied().unwrap_or(0));
        let mut first: Option<(Impact, Entity)> = None;
        for own in sim.moves_of(entity).filter(|_| stops <= MOST_STOPS) {
            let covered = own.path.bounds();
            let (handles, tree) = &self.moved;
            let moved =
                tree.intersect_aabb(&covered).filter_map(|it| sim.move_of(handles[it as usize]));
            let ended = (!own.path.is_still()).then(|| sim.moves_ending_in(covered));
            let others = moved
                .filter(|other| own.link.body.ccd || other.link.body.ccd)
                .chain(ended.into_iter().flatten());
            for other in others.filter(|other| sim.can_meet(&own, other)) {
                if !own.is_solid_to(&other) {
                    if own.hears_crossing(&other) {
                        self.passing.push([own.path.handle, other.path.handle]);
                    }
                    continue;
                }
                let is_stopped = other.is_dynamic() && self.stops.contains_key(&other.link.entity);
                let at_any_speed =
                    own.link.body.ccd || other.link.body.ccd || other.is_fixed() || is_stopped;
                // Without `ccd`, it is only kept from sinking into a platform or a body at rest.
                let sinks = || !(other.is_dynamic() && other.is_fast()) && own.ends_in(&other);
                let may_stop = own.is_dynamic() && (stops < MOST_STOPS || other.is_fixed());
                if may_stop && (at_any_speed || sinks()) {
                    let counts = |impact: &Impact| {
                        (at_any_speed || !impact.is_buried)
                            && sim.is_real(&own, &other, impact, self.up)
                    };
                    let impact = own.path.first_impact(&other.path, GRAZE, counts);
                    // Ties go by entity, so that they do not depend on the shape of a tree.
                    let rank = |(impact, target): (Impact, Entity)| (impact.time, target);
                    let found = impact.map(|impact| (impact, other.link.entity));
                    first = found.filter(|&it| first.is_none_or(|f| rank(it) < rank(f))).or(first);
                }
            }
        }
        first
    }

    /// Leaves the two touching. Returns the bodies that must be swept again.
    fn resolve(&mut self, entity: Entity, impact: Impact, target: Entity) -> Vec<Entity> {
        let [Some(own), Some(other)] = [entity, target].map(|it| self.sim.moves_of(it).next())
        else {
            return Vec::new();
        };
        if other.is_dynamic() && other.is_fast() && !self.stops.contains_key(&target) {
            // Head on, both stop. In a chase, both go on as far as the slower would have.
            let [a, b] = [own, other].map(|it| it.shift() * (1.0 - impact.time));
            let slower = if a.length() < b.length() { a } else { b };
            let carry = if a.dot(b) > 0.0 { slower } else { Vec2::ZERO };
            self.stop(&[entity, target], impact.time, carry)
        } else {
            if !self.stops.contains_key(&entity) {
                self.take_back_gravity(entity, impact);
            }
            self.stop(&[entity], impact.time, impact.carry)
        }
    }

    /// Puts the bodies, and what is jointed to them, where they were at that time, plus `carry`.
    /// Returns who must be swept again: their followers, and they too if they were carried.
    fn stop(&mut self, struck: &[Entity], time: f32, carry: Vec2) -> Vec<Entity> {
        let sim = &mut *self.sim;
        let all: BTreeSet<_> = struck.iter().flat_map(|&it| sim.assembly(it)).collect();
        let covered = all.iter().flat_map(|&it| sim.moves_of(it)).map(|it| it.path.bounds());
        let near = covered.flat_map(|area| sim.moves_ending_in(area));
        let followers = near.filter(|it| it.is_dynamic() && it.is_fast()).map(|it| it.link.entity);
        let mut again: Vec<_> = followers.filter(|it| !all.contains(it)).collect();
        again.sort_unstable();
        for entity in all {
            if let Some(pose) = sim.pose_at(entity, time).filter(|pose| pose.is_finite()) {
                sim.place_at(entity, pose.append_translation(carry));
            }
            *self.stops.entry(entity).or_default() += u8::from(struck.contains(&entity));
            again.extend((carry != Vec2::ZERO).then_some(entity));
        }
        again
    }

    /// It did not fall for the rest of the step. If it kept that speed, each bounce would be higher.
    fn take_back_gravity(&mut self, entity: Entity, impact: Impact) {
        let is_free = self.sim.touches_nothing(entity);
        let Some((link, rapier)) = self.sim.link_mut(entity).filter(|_| is_free) else { return };
        let lost_time = rapier.integration_parameters.dt * (1.0 - impact.time);
        let gained = -rapier.gravity.dot(impact.normal) * link.body.gravity_scale * lost_time;
        let body = &mut rapier.bodies[link.handle];
        let approach = -body.linvel().dot(impact.normal);
        body.set_linvel(body.linvel() + impact.normal * gained.min(approach).max(0.0), true);
    }
}
