//! Copying changes from components into rapier.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use greenroom_protocol::Ticks;
use hecs::{Entity, Or};
use rapier2d::prelude::{
    ColliderHandle, ImpulseJointHandle, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use super::{
    Body, Collider, JointId, Physics,
    body::Kind,
    forces::Spread,
    hooks::ONE_WAY,
    pose::{Pose, short_way},
    tiles::{self, Tiles},
};
use crate::{
    looks::{Layout, TileGrid},
    world::{Transform, World},
};

/// Pixels per metre. rapier's tolerances follow from it: contacts begin within a pixel.
const LENGTH_UNIT: f32 = 50.0;
/// In pixels per second.
pub(super) const FASTEST: f32 = 100_000.0;

/// rapier's world, and what ties it to the entities.
#[derive(Serialize, Deserialize)]
pub(super) struct Sim {
    pub(super) rapier: PhysicsWorld,
    /// Indexed by an entity's slot.
    links: Vec<Option<Link>>,
    linked: usize,
    /// Kinematic bodies and characters.
    pub(super) steered: BTreeSet<Entity>,
    /// Entities whose contacts may have ended without an event from rapier.
    pub(super) recheck: BTreeSet<Entity>,
    /// What stopped each character in the last step, from both sides, with the normal that points
    /// at the first entity. rapier sees no contact with something that is moving away.
    pub(super) bumps: BTreeMap<(Entity, Entity), Vec2>,
    /// The contacts that began in the last step and have not been reported, the lesser entity first.
    pub(super) untold: BTreeSet<(Entity, Entity)>,
    pub(super) joints: BTreeMap<JointId, ImpulseJointHandle>,
}

/// One entity in rapier, and its components as they were last seen.
#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    pub(super) entity: Entity,
    pub(super) handle: RigidBodyHandle,
    pub(super) body: Body,
    pub(super) role: Role,
    pub(super) collider: Option<(ColliderHandle, Collider)>,
    pub(super) tiles: Option<Box<Tiles>>,
    pub(super) pose: Pose,
    /// How far a kinematic body still has to glide to reach `pose`, and in what time.
    pub(super) lag: Pose,
    pub(super) glide: Spread,
    /// What the last step added to `pose`.
    pub(super) last_move: Pose,
    /// What the last step took off `lag`.
    pub(super) last_glide: Pose,
}

/// What the entity's place in the tree means for its body.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Role {
    pub(super) paused: bool,
    /// The nearest entity with a `Body`, from this one up. Colliders of one owner do not meet.
    pub(super) owner: Entity,
}

impl Link {
    /// Its own collider, and the boxes of its tiles.
    pub(super) fn colliders(&self) -> impl Iterator<Item = &(ColliderHandle, Collider)> {
        self.collider.iter().chain(self.tiles.iter().flat_map(|tiles| &tiles.boxes))
    }
}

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
            if seen != sim.linked {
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
    pub(super) fn new(step: Ticks) -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.integration_parameters.dt = step.secs_f32();
        rapier.integration_parameters.length_unit = LENGTH_UNIT;
        rapier.integration_parameters.normalized_max_linear_velocity = FASTEST / LENGTH_UNIT;
        // rapier keeps a pair's old contacts until it has moved this far, which must be too little
        // to hide a character that comes to rest against something.
        rapier.integration_parameters.normalized_contact_recycle_distance = 0.5 / LENGTH_UNIT;
        Self {
            rapier,
            links: Vec::new(),
            linked: 0,
            steered: BTreeSet::new(),
            recheck: BTreeSet::new(),
            bumps: BTreeMap::new(),
            untold: BTreeSet::new(),
            joints: BTreeMap::new(),
        }
    }

    #[inline]
    pub(super) fn link(&self, entity: Entity) -> Option<&Link> {
        self.links.get(entity.id() as usize)?.as_ref().filter(|link| link.entity == entity)
    }

    /// A link, and rapier beside it.
    #[inline]
    pub(super) fn link_mut(&mut self, entity: Entity) -> Option<(&mut Link, &mut PhysicsWorld)> {
        let link = self.links.get_mut(entity.id() as usize)?.as_mut()?;
        (link.entity == entity).then_some((link, &mut self.rapier))
    }

    pub(super) fn links(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().flatten()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.linked == 0
    }

    pub(super) fn entity_of(&self, collider: ColliderHandle) -> Option<Entity> {
        let bits = self.rapier.colliders.get(collider)?.user_data % ONE_WAY;
        Entity::from_bits(bits.try_into().ok()?)
    }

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

    fn add_link(&mut self, entity: Entity, pose: Pose, body: Body, role: Role) {
        let handle = self.rapier.insert_body(
            RigidBodyBuilder::dynamic().allow_fast_rotation(true).pose(pose.to_rapier()),
        );
        // Under a pixel a second. By default a body that drifts at five would fall asleep.
        self.rapier.bodies[handle].activation_mut().normalized_linear_threshold = 0.5 / LENGTH_UNIT;
        let ([lag, last_move, last_glide], glide) = ([Pose::ZERO; 3], Spread::default());
        let slot = entity.id() as usize;
        self.links.resize_with(self.links.len().max(slot + 1), || None);
        self.links[slot] = Some(Link {
            entity,
            handle,
            body,
            role,
            collider: None,
            tiles: None,
            pose,
            lag,
            glide,
            last_move,
            last_glide,
        });
        self.linked += 1;
    }

    fn replace_collider(
        &mut self,
        entity: Entity,
        collider: Option<&Collider>,
        mass: f32,
    ) -> Result<(), String> {
        let Some((link, rapier)) = self.link_mut(entity) else { return Ok(()) };
        let old = link.collider.take().map(|(old, _)| rapier.remove_collider(old));
        if let Some(collider) = collider {
            let built = collider.build(entity, link.role.owner, mass)?;
            link.collider =
                Some((rapier.insert_collider(built, Some(link.handle)), collider.clone()));
        }
        // The collider carries the mass, so that its shape decides how the body turns.
        let own_mass = if collider.is_some() { 0.0 } else { mass };
        let body = &mut rapier.bodies[link.handle];
        body.set_additional_mass(own_mass, true);
        body.recompute_mass_properties_from_colliders(&rapier.colliders);
        self.recheck.extend(old.map(|_| entity));
        Ok(())
    }

    /// Puts the body at its pose at once, and draws no path there.
    fn jump(&mut self, entity: Entity) {
        let Some((link, _)) = self.link_mut(entity) else { return };
        [link.lag, link.last_move, link.last_glide] = [Pose::ZERO; 3];
        self.place(entity);
    }

    /// Tells rapier where the body is, so that queries see it before the next step.
    fn place(&mut self, entity: Entity) {
        let Some((link, rapier)) = self.link_mut(entity) else { return };
        let pose = (link.pose - link.lag).to_rapier();
        rapier.bodies[link.handle].set_position(pose, true);
        for (handle, own) in link.colliders() {
            let collider = &mut rapier.colliders[*handle];
            collider.set_position(pose.prepend_translation(own.offset));
            let bounds =
                collider.compute_broad_phase_aabb(&rapier.integration_parameters, &rapier.bodies);
            rapier.broad_phase.set_aabb(&rapier.integration_parameters, *handle, bounds);
        }
    }

    pub(super) fn unlink(&mut self, entity: Entity) {
        let slot = self.links.get_mut(entity.id() as usize);
        let Some(link) = slot.and_then(|slot| slot.take_if(|link| link.entity == entity)) else {
            return;
        };
        self.rapier.remove_body(link.handle);
        self.linked -= 1;
        self.steered.remove(&entity);
        self.recheck.insert(entity);
    }
}
