//! Ray, shape and point queries.

use glam::Vec2;
use hecs::Entity;
use rapier2d::{
    math::Pose as RapierPose,
    parry::query::{self, ShapeCastHit, ShapeCastOptions},
    prelude::{
        ColliderHandle, QueryFilter, QueryPipeline, Ray, RayIntersection, Shape, SharedShape,
    },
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
///
/// ```
#[doc = in_a_scene!()]
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((Transform::at(110.0, 0.0), Collider::rect(20.0, 200.0)));
/// }
///
/// fn update(&mut self, cx: &mut Cx) {
///     let laser: Hit = cx.physics.probe().ray(Vec2::ZERO, vec2(500.0, 0.0)).unwrap();
///     assert_eq!((laser.distance.round(), laser.normal), (100.0, Vec2::NEG_X));
/// }
/// # }
/// ```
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
///
/// ```
#[doc = in_a_scene!()]
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((Hero, Transform::at(0.0, 0.0), Collider::circle(8.0)));
///     cx.world.spawn((Coin, Transform::at(40.0, 0.0), Collider::circle(6.0).sensor()));
/// }
///
/// fn update(&mut self, cx: &mut Cx) {
///     let probe = cx.physics.probe().sensors().except(cx.world.single::<Hero>().unwrap());
///     let in_reach = probe.overlapping(&Collider::circle(50.0), Vec2::ZERO);
///     assert_eq!(in_reach, cx.world.ids::<Coin>());
/// }
/// # }
/// ```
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
        let hit = |entity, hit: RayIntersection| {
            let distance = hit.time_of_impact;
            let normal = if distance > 0.0 { hit.normal } else { Vec2::ZERO };
            Hit { entity, point: ray.point_at(distance), normal, distance }
        };
        self.run_query(&[from, to], |simulation, queries| {
            let found = queries.cast_ray_and_get_normal(&ray, length, true);
            let found = found.and_then(|(handle, it)| Some(hit(simulation.entity_of(handle)?, it)));
            let in_maps = self.hits_in_maps((ray, length), 0.0, |at, shape| {
                shape
                    .cast_ray_and_get_normal(at, &ray, length, true)
                    .map(|it| (it.time_of_impact, it))
            });
            nearest(found.into_iter().chain(in_maps.map(|(entity, it)| hit(entity, it))))
        })?
    }

    /// The first collider that this one would meet on its way from one point to another.
    #[track_caller]
    pub fn cast(self, collider: &Collider, from: Vec2, to: Vec2) -> Option<Hit> {
        let (shape, pose) = self.shape_at(collider, from)?;
        let (direction, length) = (to - from).normalize_and_length();
        let options = ShapeCastOptions::with_max_time_of_impact(length);
        let hit = |entity, hit: ShapeCastHit| Hit {
            entity,
            point: hit.witness1,
            normal: hit.normal1,
            distance: hit.time_of_impact,
        };
        self.run_query(&[from, to], |simulation, queries| {
            let found = queries.cast_shape(&pose, direction, &*shape, options);
            let found = found.and_then(|(handle, it)| Some(hit(simulation.entity_of(handle)?, it)));
            let line = (Ray::new(pose.translation, direction), length);
            let in_maps = self.hits_in_maps(line, radius(&shape), |at, other| {
                let it = query::cast_shapes(
                    at,
                    Vec2::ZERO,
                    &**other,
                    &pose,
                    direction,
                    &*shape,
                    options,
                )
                .ok()??;
                Some((it.time_of_impact, it.transform1_by(at)))
            });
            nearest(found.into_iter().chain(in_maps.map(|(entity, it)| hit(entity, it))))
        })?
    }

    /// The entities whose colliders hold this point.
    #[track_caller]
    pub fn at(self, point: Vec2) -> Vec<Entity> {
        let found = self.run_query(&[point], |simulation, queries| {
            let maps = self.maps_around(point, 0.0, |at, shape| shape.contains_point(at, point));
            entities(simulation, queries.intersect_point(point).map(|(handle, _)| handle), maps)
        });
        found.unwrap_or_default()
    }

    /// The entities whose colliders this one would overlap at this point.
    #[track_caller]
    pub fn overlapping(self, collider: &Collider, at: Vec2) -> Vec<Entity> {
        let Some((shape, pose)) = self.shape_at(collider, at) else { return Vec::new() };
        // parry's quick test says yes when it cannot decide, as for a capsule just clear of a long
        // wall. Its contact query then finds the gap.
        let gap = |at: &RapierPose, other: &dyn Shape| {
            query::contact(&pose, &*shape, at, other, 1.0).ok().flatten().map(|it| it.dist)
        };
        let found = self.run_query(&[at], |simulation, queries| {
            let hits = queries.intersect_shape(pose, &*shape);
            let hits = hits.filter(|(_, it)| {
                gap(it.position(), it.shape()).is_none_or(|it| it <= SMALLEST_GAP)
            });
            let maps = self.maps_around(pose.translation, radius(&shape), |at, other| {
                gap(at, &**other).is_some_and(|it| it <= 0.0)
            });
            entities(simulation, hits.map(|(handle, _)| handle), maps)
        });
        found.unwrap_or_default()
    }

    /// The first hit in each map. rapier has only the parts of a map that bodies are near.
    fn hits_in_maps<T>(
        self,
        (ray, length): (Ray, f32),
        radius: f32,
        test: impl Fn(&RapierPose, &SharedShape) -> Option<(f32, T)>,
    ) -> impl Iterator<Item = (Entity, T)> {
        let maps = self.physics.maps.iter().filter_map(|it| it.1.as_ref());
        let maps = maps.filter(move |it| {
            self.except != Some(it.entity) && it.collision_layers() & self.layers != 0
        });
        maps.filter_map(move |map| {
            let simulation = self.physics.simulation.as_deref()?;
            let object = simulation.object(map.entity)?;
            let at = simulation.rapier.bodies[object.handle].position();
            let line = (ray.inverse_transform_by(at), length);
            Some((map.entity, map.first_along(line, radius, |shape| test(at, shape))?.1))
        })
    }

    fn maps_around(
        self,
        point: Vec2,
        radius: f32,
        test: impl Fn(&RapierPose, &SharedShape) -> bool,
    ) -> impl Iterator<Item = Entity> {
        let line = (Ray::new(point, Vec2::X), 0.0);
        self.hits_in_maps(line, radius, move |at, shape| test(at, shape).then_some((0.0, ())))
            .map(|it| it.0)
    }

    #[track_caller]
    fn shape_at(self, collider: &Collider, at: Vec2) -> Option<(SharedShape, RapierPose)> {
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
        let maps = &self.physics.maps;
        let is_map_chunk = |handle| {
            let object = simulation.entity_of(handle).and_then(|it| simulation.object(it));
            object.is_some_and(|object| {
                maps.binary_search_by_key(&object.entity, |it| it.0).is_ok()
                    && object.collider.as_ref().is_none_or(|own| own.0 != handle)
            })
        };
        let passes = |handle, collider: &rapier2d::prelude::Collider| {
            (self.sensors || !collider.is_sensor())
                && collider.collision_groups().memberships.intersects(wanted)
                && self.except.is_none_or(|entity| simulation.entity_of(handle) != Some(entity))
                && (maps.is_empty() || !is_map_chunk(handle))
        };
        let filter = QueryFilter::new().predicate(&passes);
        Some(query(simulation, simulation.rapier.query_pipeline_with_filter(filter)))
    }
}

/// The colliders' entities, sorted so that the order does not depend on the shape of rapier's BVH.
fn entities(
    simulation: &Simulation,
    colliders: impl Iterator<Item = ColliderHandle>,
    maps: impl Iterator<Item = Entity>,
) -> Vec<Entity> {
    let mut found: Vec<_> =
        colliders.filter_map(|handle| simulation.entity_of(handle)).chain(maps).collect();
    found.sort_unstable();
    found.dedup();
    found
}

fn nearest(hits: impl Iterator<Item = Hit>) -> Option<Hit> {
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// How far the shape reaches from its origin.
fn radius(shape: &SharedShape) -> f32 {
    let bounds = shape.compute_local_aabb();
    bounds.mins.abs().max(bounds.maxs.abs()).length()
}
