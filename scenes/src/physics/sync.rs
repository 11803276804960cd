//! Copying changes from components into rapier.

use std::{collections::BTreeSet, mem::discriminant};

use glam::Vec2;
use hecs::{Entity, Or};

use super::{
    Body, Collider, Physics,
    ancestor_cache::AncestorCache,
    body::Kind,
    error::ComponentError,
    map_sync::MAP_LAYOUT,
    pose::{Pose, to_world, wrap_angle},
    simulation::{Inherited, Simulation, tile_colliders::solid_layout},
};
use crate::{
    looks::{Layout, TileGrid},
    map::TileMap,
    world::{Transform, World},
};

/// An entity's `Collider`, and the layout of its tile grid if that has solid tiles.
type Colliders<'a> = (Option<&'a Collider>, Option<&'a Layout>);

/// Every entity that has a `Body`, a `Collider` or solid tiles, with those components.
pub(super) fn physics_entities(
    world: &World,
) -> impl Iterator<Item = (Entity, Option<&Body>, Colliders<'_>, Option<&Transform>)> {
    let all =
        world.iter::<(Or<Or<&Body, &Collider>, Or<&TileGrid, &TileMap>>, Option<&Transform>)>();
    all.filter_map(|(entity, (parts, own))| {
        let (parts, grid) = parts.split();
        let (body, collider) = parts.map_or((None, None), Or::split);
        let layout = grid.and_then(|it| tile_layout(it.split()));
        (parts.is_some() || layout.is_some()).then_some((entity, body, (collider, layout), own))
    })
}

fn tile_layout<'a>((grid, map): (Option<&'a TileGrid>, Option<&TileMap>)) -> Option<&'a Layout> {
    map.map(|_| &*MAP_LAYOUT).or(grid.and_then(solid_layout))
}

impl Physics {
    /// Brings rapier up to date with the components. Entities that were spawned in this frame are
    /// left until the frame's end.
    pub(crate) fn sync(&mut self, world: &mut World) {
        let may_have_parts = world.may_contain::<Body>()
            || world.may_contain::<Collider>()
            || world.may_contain::<TileGrid>()
            || world.may_contain::<TileMap>();
        // While any entity is rejected, sync even if nothing changed, so that it is reported again.
        let changes =
            world.take_physics_changes().or_else(|| (!self.rejected.is_empty()).then(Vec::new));
        if let Some(teleported) = changes.filter(|_| may_have_parts || self.simulation.is_some()) {
            self.sync_entities(world, teleported);
            if world.may_contain::<TileMap>() {
                self.sync_maps(world);
            }
        }
        self.sync_joints(world);
    }

    fn sync_entities(&mut self, world: &World, mut teleported: Vec<Entity>) {
        self.rejected.clear();
        let (mut seen, mut ancestors) = (0, AncestorCache::new());
        physics_entities(world).for_each(|(entity, body, colliders, own)| {
            let simulation =
                self.simulation.get_or_insert_with(|| Box::new(Simulation::new(self.step)));
            let above = ancestors.of_parent(world, entity, |above: Option<(_, Option<_>)>, it| {
                let (parent, owner) = above.unzip();
                let owner = world.has::<Body>(it).then_some(it).or(owner.flatten());
                (to_world(parent, world.get(it)), owner)
            });
            let (parent, owner) = above.unzip();
            let pose = Pose::of(parent, own);
            let paused = !world.is_active(entity);
            if paused && world.is_just_spawned(entity) {
                return;
            }
            let owner = owner.flatten().filter(|_| body.is_none()).unwrap_or(entity);
            if owner != entity
                && !self.has_warned_of_child_colliders
                && relies_on_child(world, owner, colliders)
            {
                self.has_warned_of_child_colliders = true;
                self.outbox.warn(format!(
                    "{} has a `Body` and no `Collider`, so it falls through everything: the \
                     colliders of its children only follow it. Give it a `Collider` of its own. \
                     `Collider::compound` makes one from several shapes.",
                    world.describe(owner)
                ));
            }
            let body = body.copied().unwrap_or_else(|| simulation.implicit_body(entity, pose));
            match simulation.sync_object(entity, pose, body, colliders, Inherited { paused, owner })
            {
                Ok(()) => seen += 1,
                Err(problem) => {
                    simulation.remove_object(entity);
                    self.rejected.push(entity);
                    let remedy = problem.remedy;
                    world
                        .report(entity, &format!("{problem}, so physics leaves it out. {remedy}."));
                }
            }
        });
        if let Some(simulation) = &mut self.simulation {
            if seen != simulation.len() {
                let has_no_physics = |&entity: &Entity| {
                    !world.has::<Body>(entity)
                        && !world.has::<Collider>(entity)
                        && tile_layout((world.get(entity), world.get(entity))).is_none()
                };
                let gone: Vec<_> = simulation
                    .objects()
                    .map(|object| object.entity)
                    .filter(has_no_physics)
                    .collect();
                gone.into_iter().for_each(|entity| simulation.remove_object(entity));
            }
            let mut done = BTreeSet::new();
            while let Some(entity) = teleported.pop() {
                if done.insert(entity) {
                    simulation.teleport(entity);
                    teleported.extend(world.children(entity));
                }
            }
        }
    }
}

/// Whether `owner` is a dynamic body or a character with no collider of its own, while the given
/// colliders, which are a descendant's, are solid.
fn relies_on_child(world: &World, owner: Entity, (collider, layout): Colliders<'_>) -> bool {
    let falls = |body: &Body| matches!(body.kind, Kind::Dynamic | Kind::Character(_));
    (layout.is_some() || collider.is_some_and(|it| !it.sensor))
        && !world.has::<Collider>(owner)
        && world.get(owner).and_then(solid_layout).is_none()
        && world.get(owner).is_some_and(falls)
}

impl Simulation {
    /// The body for a collider that has no `Body`: fixed until it is first moved, and kinematic
    /// from then on.
    fn implicit_body(&self, entity: Entity, pose: Pose) -> Body {
        let moves = self
            .object(entity)
            .is_some_and(|object| object.body.is_controlled() || object.pose != pose);
        if moves { Body::kinematic() } else { Body::fixed() }
    }

    /// Compares an entity's components with its object's copy, and applies any changes to rapier.
    #[inline]
    fn sync_object(
        &mut self,
        entity: Entity,
        pose: Pose,
        body: Body,
        colliders @ (collider, layout): Colliders<'_>,
        inherited: Inherited,
    ) -> Result<(), ComponentError> {
        let changes = self.object(entity).map_or([true, true, true, layout.is_some()], |object| {
            let tiles_changed = match (&object.tiles, layout) {
                (Some(old), Some(layout)) => {
                    !old.layout.is_shared_with(layout)
                        || discriminant(&object.body.kind) != discriminant(&body.kind)
                }
                (old, layout) => old.is_some() || layout.is_some(),
            };
            let old = object.collider.as_ref().map(|(_, collider)| collider);
            let mass_or_owner_changed =
                object.body.mass != body.mass || object.inherited.owner != inherited.owner;
            [
                object.pose != pose,
                object.body != body || object.inherited != inherited,
                old != collider || mass_or_owner_changed,
                tiles_changed || mass_or_owner_changed && layout.is_some(),
            ]
        });
        if changes == [false; 4] {
            Ok(())
        } else {
            self.apply_changes(entity, changes, pose, body, colliders, inherited)
        }
    }

    fn apply_changes(
        &mut self,
        entity: Entity,
        [moved, body_changed, collider_changed, tiles_changed]: [bool; 4],
        pose: Pose,
        body: Body,
        (collider, layout): Colliders<'_>,
        inherited: Inherited,
    ) -> Result<(), ComponentError> {
        if !pose.is_in_range() {
            let Pose { pos, angle } = pose;
            return Err(format!("has the position {pos} and the rotation {angle}").into());
        }
        body.validation_error().map_or(Ok(()), Err)?;
        if self.object(entity).is_none() {
            self.add_object(entity, pose, body, inherited);
        }
        if body.is_controlled() && !inherited.paused {
            self.controlled.insert(entity)
        } else {
            self.controlled.remove(&entity)
        };
        if body.ccd {
            self.ccd.insert(entity)
        } else {
            self.ccd.remove(&entity)
        };
        let Some((object, rapier)) = self.object_mut(entity) else { return Ok(()) };
        let type_changed =
            object.body.kind != body.kind || object.inherited.paused != inherited.paused;
        let shift = pose - object.pose;
        (object.pose, object.body, object.inherited) = (pose, body, inherited);
        if body_changed {
            body.configure(&mut rapier.bodies[object.handle], inherited.paused);
            rapier.bodies[object.handle].user_data = inherited.owner.to_bits().get().into();
        }
        let catches_up = body.kind == Kind::Kinematic && !inherited.paused;
        if moved && catches_up {
            object.lag = object.lag + shift;
            // Take the shorter way round, so that an angle that wraps does not spin the body.
            object.lag.angle = wrap_angle(object.lag.angle);
            object.catch_up.mark_added();
        } else if moved {
            object.last_move.angle = 0.0;
        }
        if collider_changed {
            self.replace_collider(entity, collider)?;
        }
        if tiles_changed {
            self.replace_tiles(entity, layout, collider_changed || type_changed)?;
        }
        // A teleport resets interpolation. A body that is only rotated, or given another collider,
        // is still interpolated.
        if !catches_up && (type_changed || shift.pos != Vec2::ZERO) {
            self.teleport(entity);
        } else if collider_changed || type_changed || moved && !catches_up {
            self.update_position(entity);
        }
        Ok(())
    }
}
