//! Copying changes from components into rapier.

use std::{collections::BTreeSet, mem::discriminant};

use glam::Vec2;
use hecs::{Entity, Or};

use super::{
    Body, Collider, Physics,
    ancestry::Ancestry,
    body::Kind,
    pose::{Pose, in_world, short_way},
    problem::Problem,
    sim::{Role, Sim},
    tiles,
};
use crate::{
    looks::{Layout, TileGrid},
    world::{Transform, World},
};

/// What an entity hits with.
type Solids<'a> = (Option<&'a Collider>, Option<&'a Layout>);

/// Each entity that physics has to do with.
pub(super) fn parts(
    world: &World,
) -> impl Iterator<Item = (Entity, Option<&Body>, Solids<'_>, Option<&Transform>)> {
    let all = world.iter::<(Or<Or<&Body, &Collider>, &TileGrid>, Option<&Transform>)>();
    all.filter_map(|(entity, (parts, own))| {
        let (parts, grid) = parts.split();
        let (body, collider) = parts.map_or((None, None), Or::split);
        let layout = grid.and_then(tiles::solid);
        (parts.is_some() || layout.is_some()).then_some((entity, body, (collider, layout), own))
    })
}

impl Physics {
    /// Brings rapier up to date with the components. Newborn entities wait for the frame's end.
    pub(crate) fn sync(&mut self, world: &mut World) {
        let may_have_parts = world.may_contain::<Body>()
            || world.may_contain::<Collider>()
            || world.may_contain::<TileGrid>();
        // A rejected entity is reported for as long as it stays so.
        let changes =
            world.take_physics_changes().or_else(|| (!self.rejected.is_empty()).then(Vec::new));
        if let Some(teleported) = changes.filter(|_| may_have_parts || self.sim.is_some()) {
            self.sync_entities(world, teleported);
        }
        self.sync_joints(world);
    }

    fn sync_entities(&mut self, world: &World, mut teleported: Vec<Entity>) {
        self.rejected.clear();
        let (mut seen, mut ancestry) = (0, Ancestry::new());
        parts(world).for_each(|(entity, body, solids, own)| {
            let sim = self.sim.get_or_insert_with(|| Box::new(Sim::new(self.step)));
            let above = ancestry.of_parent(world, entity, |above: Option<(_, Option<_>)>, it| {
                let (parent, owner) = above.unzip();
                let owner = world.has::<Body>(it).then_some(it).or(owner.flatten());
                (in_world(parent, world.get(it)), owner)
            });
            let (parent, owner) = above.unzip();
            let pose = Pose::of(parent, own);
            let paused = !world.is_active(entity);
            if paused && world.is_just_spawned(entity) {
                return;
            }
            let owner = owner.flatten().filter(|_| body.is_none()).unwrap_or(entity);
            if owner != entity && !self.has_warned && relies_on_child(world, owner, solids) {
                self.has_warned = true;
                self.outbox.warn(format!(
                    "{} has a `Body` and no `Collider`, so it falls through everything: the \
                     colliders of its children only follow it. Give it a `Collider` of its own. \
                     `Collider::compound` makes one from several shapes.",
                    world.describe(owner)
                ));
            }
            let body = body.copied().unwrap_or_else(|| sim.stand_in_body(entity, pose));
            match sim.follow(entity, pose, body, solids, Role { paused, owner }) {
                Ok(()) => seen += 1,
                Err(problem) => {
                    sim.unlink(entity);
                    self.rejected.push(entity);
                    let remedy = problem.remedy;
                    world
                        .report(entity, &format!("{problem}, so physics leaves it out. {remedy}."));
                }
            }
        });
        if let Some(sim) = &mut self.sim {
            if seen != sim.len() {
                let bare = |&entity: &Entity| {
                    !world.has::<Body>(entity)
                        && !world.has::<Collider>(entity)
                        && world.get(entity).and_then(tiles::solid).is_none()
                };
                let gone: Vec<_> = sim.links().map(|link| link.entity).filter(bare).collect();
                gone.into_iter().for_each(|entity| sim.unlink(entity));
            }
            let mut done = BTreeSet::new();
            while let Some(entity) = teleported.pop() {
                if done.insert(entity) {
                    sim.jump(entity);
                    teleported.extend(world.children(entity));
                }
            }
        }
    }
}

/// Whether a descendant's solid collider is all that a dynamic body or a character has to land on.
fn relies_on_child(world: &World, owner: Entity, (collider, layout): Solids<'_>) -> bool {
    let falls = |body: &Body| matches!(body.kind, Kind::Dynamic | Kind::Character(_));
    (layout.is_some() || collider.is_some_and(|it| !it.sensor))
        && !world.has::<Collider>(owner)
        && world.get(owner).and_then(tiles::solid).is_none()
        && world.get(owner).is_some_and(falls)
}

impl Sim {
    /// A collider with no body is fixed until it is first moved, and kinematic from then on.
    fn stand_in_body(&self, entity: Entity, pose: Pose) -> Body {
        let moves =
            self.link(entity).is_some_and(|link| link.body.is_steered() || link.pose != pose);
        if moves { Body::kinematic() } else { Body::fixed() }
    }

    #[inline]
    fn follow(
        &mut self,
        entity: Entity,
        pose: Pose,
        body: Body,
        solids @ (collider, layout): Solids<'_>,
        role: Role,
    ) -> Result<(), Problem> {
        let changes = self.link(entity).map_or([true, true, true, layout.is_some()], |link| {
            let retiled = match (&link.tiles, layout) {
                (Some(had), Some(layout)) => {
                    !had.layout.is_shared_with(layout)
                        || discriminant(&link.body.kind) != discriminant(&body.kind)
                }
                (had, layout) => had.is_some() || layout.is_some(),
            };
            let had = link.collider.as_ref().map(|(_, collider)| collider);
            let refitted = link.body.mass != body.mass || link.role.owner != role.owner;
            [
                link.pose != pose,
                link.body != body || link.role != role,
                had != collider || refitted,
                retiled || refitted && layout.is_some(),
            ]
        });
        if changes == [false; 4] {
            Ok(())
        } else {
            self.change(entity, changes, pose, body, solids, role)
        }
    }

    fn change(
        &mut self,
        entity: Entity,
        [moved, body_changed, collider_changed, retiled]: [bool; 4],
        pose: Pose,
        body: Body,
        (collider, layout): Solids<'_>,
        role: Role,
    ) -> Result<(), Problem> {
        if !pose.is_sane() {
            let Pose { pos, angle } = pose;
            return Err(format!("has the position {pos} and the rotation {angle}").into());
        }
        body.problem().map_or(Ok(()), Err)?;
        if self.link(entity).is_none() {
            self.add_link(entity, pose, body, role);
        }
        if body.is_steered() && !role.paused {
            self.steered.insert(entity)
        } else {
            self.steered.remove(&entity)
        };
        if body.ccd {
            self.ccd.insert(entity)
        } else {
            self.ccd.remove(&entity)
        };
        let Some((link, rapier)) = self.link_mut(entity) else { return Ok(()) };
        let recast = link.body.kind != body.kind || link.role.paused != role.paused;
        let shift = pose - link.pose;
        (link.pose, link.body, link.role) = (pose, body, role);
        if body_changed {
            body.configure(&mut rapier.bodies[link.handle], role.paused);
            rapier.bodies[link.handle].user_data = role.owner.to_bits().get().into();
        }
        let glides = body.kind == Kind::Kinematic && !role.paused;
        if moved && glides {
            link.lag = link.lag + shift;
            // The short way round, so that an angle that wraps does not spin the body.
            link.lag.angle = short_way(link.lag.angle);
            link.glide.renew();
        } else if moved {
            link.last_move.angle = 0.0;
        }
        if collider_changed {
            self.replace_collider(entity, collider)?;
        }
        if retiled {
            self.replace_tiles(entity, layout, collider_changed || recast)?;
        }
        // A body that is only aimed, or given another collider, is still drawn between its steps.
        if !glides && (recast || shift.pos != Vec2::ZERO) {
            self.jump(entity);
        } else if collider_changed || recast || moved && !glides {
            self.place(entity);
        }
        Ok(())
    }
}
