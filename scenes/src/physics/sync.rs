//! Copying changes from components into rapier.

use glam::Vec2;
use hecs::{Entity, Or};

use super::{
    Body, Collider, Physics,
    body::Kind,
    pose::{Pose, short_way},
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
        let may_have_parts = world.may_hold::<Body>()
            || world.may_hold::<Collider>()
            || world.may_hold::<TileGrid>();
        // A rejected entity is reported for as long as it stays so.
        let changes = world.take_changes().or_else(|| (!self.rejected.is_empty()).then(Vec::new));
        if let Some(teleported) = changes.filter(|_| may_have_parts || self.sim.is_some()) {
            self.sync_entities(world, teleported);
        }
        self.sync_joints(world);
    }

    fn sync_entities(&mut self, world: &World, mut teleported: Vec<Entity>) {
        self.rejected.clear();
        let mut seen = 0;
        parts(world).for_each(|(entity, body, solids, own)| {
            let sim = self.sim.get_or_insert_with(|| Box::new(Sim::new(self.step)));
            let pose = Pose::of(world, entity, own);
            let paused = !world.is_active(entity);
            if paused && world.is_newborn(entity) {
                return;
            }
            let above = || world.lineage(entity).find(|&it| world.has::<Body>(it));
            let owner = if body.is_some() { entity } else { above().unwrap_or(entity) };
            let body = body.copied().unwrap_or_else(|| sim.stand_in_body(entity, pose));
            match sim.follow(entity, pose, body, solids, Role { paused, owner }) {
                Ok(()) => seen += 1,
                Err(problem) => {
                    sim.unlink(entity);
                    self.rejected.push(entity);
                    let remedy =
                        "so physics leaves it out. Give it finite numbers, and sizes above 0";
                    world.report(entity, &format!("{problem}, {remedy}."));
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
            while let Some(entity) = teleported.pop() {
                sim.jump(entity);
                teleported.extend(world.children(entity));
            }
        }
    }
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
    ) -> Result<(), String> {
        let changes = self.link(entity).map_or([true, true, true, layout.is_some()], |link| {
            let retiled = link.tiles.as_ref().map(|tiles| &tiles.layout) != layout;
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
    ) -> Result<(), String> {
        if !pose.is_sane() {
            return Err(format!("has the position {} and the rotation {}", pose.pos, pose.angle));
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
            self.replace_collider(entity, collider, body.mass)?;
        }
        if retiled {
            self.replace_tiles(entity, layout, collider_changed)?;
        }
        // A body that is only aimed, or given another collider, is still drawn between its steps.
        if !glides && (recast || shift.pos != Vec2::ZERO) {
            self.jump(entity);
        } else if collider_changed || retiled || moved && !glides {
            self.place(entity);
        }
        Ok(())
    }
}
