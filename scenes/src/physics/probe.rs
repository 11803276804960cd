//! Ray, shape and point queries.

use glam::Vec2;
use hecs::Entity;
use rapier2d::{
    parry::query::{self, ShapeCastOptions},
    prelude::{ColliderHandle, QueryFilter, QueryPipeline, Ray},
};

use super::{
    Collider, Physics,
    collider::groups,
    pose::{Pose, RANGE_ADVICE},
    simulation::Simulation,
};

/// Shapes that are closer than this many pixels count as touching.
const SMALLEST_GAP: f32 = 0.01;

/// What a ray or a cast met first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity whose collider was hit.
    pub entity: Entity,
    /// The point of the hit, in the world.
    pub point: Vec2,
    /// The unit normal, pointing out of the collider that was hit. Zero for a ray that starts
    /// inside it.
    pub normal: Vec2,
    /// How far the ray or the shape travelled.
    pub distance: f32,
}

/// A query with options, from [`Physics::probe`].
///
/// It sees colliders as of the last physics step or the end of the last frame or hook, whichever
/// was later: one that the present callback spawned or moved is not there yet.
#[must_use = "end it with `ray`, `cast`, `at` or `overlapping`"]
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    physics: &'a Physics,
    except: Option<Entity>,
    layers: u32,
    sensors: bool,
}

impl Physics {
    /// Starts a query, as in `cx.physics.probe().except(me).ray(eye, target)`.
    pub fn probe(&self) -> Probe<'_> {
        Probe { physics: self, except: None, layers: u32::MAX, sensors: false }
    }
}

impl<'a> Probe<'a> {
    /// Ignores this entity.
    pub fn except(self, entity: Entity) -> Self {
        Self { except: Some(entity), ..self }
    }

    /// Sees only colliders on these layers.
    pub fn hits(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sees sensors too.
    pub fn sensors(self) -> Self {
        Self { sensors: true, ..self }
    }

    /// The first collider on the line from one point to another.
    #[track_caller]
    pub fn ray(self, from: Vec2, to: Vec2) -> Option<Hit> {
        let (direction, length) = (to - from).normalize_and_length();
        let ray = Ray::new(from, direction);
        self.run_query(&[from, to], |simulation, queries| {
            let (handle, hit) = queries.cast_ray_and_get_normal(&ray, length, true)?;
            let distance = hit.time_of_impact;
            let normal = if distance > 0.0 { hit.normal } else { Vec2::ZERO };
            Some(Hit {
                entity: simulation.entity_of(handle)?,
                point: ray.point_at(distance),
                normal,
                distance,
            })
        })?
    }

    /// The first collider that this one would meet on its way from one point to another.
    #[track_caller]
    pub fn cast(self, collider: &Collider, from: Vec2, to: Vec2) -> Option<Hit> {
        let (shape, pose) = self.shape_at(collider, from)?;
        let (direction, length) = (to - from).normalize_and_length();
        let options = ShapeCastOptions::with_max_time_of_impact(length);
        self.run_query(&[from, to], |simulation, queries| {
            let (handle, hit) = queries.cast_shape(&pose, direction, &*shape, options)?;
            let (point, normal, distance) = (hit.witness1, hit.normal1, hit.time_of_impact);
            Some(Hit { entity: simulation.entity_of(handle)?, point, normal, distance })
        })?
    }

    /// The entities whose colliders hold this point.
    #[track_caller]
    pub fn at(self, point: Vec2) -> Vec<Entity> {
        let found = self.run_query(&[point], |simulation, queries| {
            entities(simulation, queries.intersect_point(point).map(|(handle, _)| handle))
        });
        found.unwrap_or_default()
    }

    /// The entities whose colliders this one would overlap at this point.
    #[track_caller]
    pub fn overlapping(self, collider: &Collider, at: Vec2) -> Vec<Entity> {
        let Some((shape, pose)) = self.shape_at(collider, at) else { return Vec::new() };
        // parry's quick test says yes when it cannot decide, as for a capsule just clear of a long
        // wall. Its contact query then finds the gap.
        let is_clear_of = |other: &rapier2d::prelude::Collider| {
            let contact = query::contact(&pose, &*shape, other.position(), other.shape(), 1.0);
            matches!(contact, Ok(Some(contact)) if contact.dist > SMALLEST_GAP)
        };
        let found = self.run_query(&[at], |simulation, queries| {
            let hits = queries.intersect_shape(pose, &*shape).filter(|(_, it)| !is_clear_of(it));
            entities(simulation, hits.map(|(handle, _)| handle))
        });
        found.unwrap_or_default()
    }

    #[track_caller]
    fn shape_at(
        self,
        collider: &Collider,
        at: Vec2,
    ) -> Option<(rapier2d::prelude::SharedShape, rapier2d::math::Pose)> {
        match collider.geometry() {
            Ok(shape) => Some((shape, Pose { pos: at + collider.offset, angle: 0.0 }.to_rapier())),
            Err(problem) => {
                self.physics.outbox.misuse(format!("a query {problem}. {}.", problem.remedy));
                None
            }
        }
    }

    #[track_caller]
    fn run_query<R>(
        self,
        points: &[Vec2],
        query: impl FnOnce(&'a Simulation, QueryPipeline<'_>) -> R,
    ) -> Option<R> {
        if let Some(bad) = points.iter().find(|&&pos| !Pose { pos, angle: 0.0 }.is_in_range()) {
            self.physics.outbox.misuse(format!("a query's point is {bad}. {RANGE_ADVICE}"));
            return None;
        }
        let simulation = self.physics.simulation.as_deref()?;
        // Only the query's side of the layer test counts.
        let wanted = groups(self.layers, 0).memberships;
        let passes = |handle, collider: &rapier2d::prelude::Collider| {
            (self.sensors || !collider.is_sensor())
                && collider.collision_groups().memberships.intersects(wanted)
                && self.except.is_none_or(|entity| simulation.entity_of(handle) != Some(entity))
        };
        let filter = QueryFilter::new().predicate(&passes);
        Some(query(simulation, simulation.rapier.query_pipeline_with_filter(filter)))
    }
}

/// The colliders' entities, sorted so that the order does not depend on the shape of rapier's BVH.
fn entities(
    simulation: &Simulation,
    colliders: impl Iterator<Item = ColliderHandle>,
) -> Vec<Entity> {
    let mut found: Vec<_> = colliders.filter_map(|handle| simulation.entity_of(handle)).collect();
    found.sort_unstable();
    found.dedup();
    found
}
