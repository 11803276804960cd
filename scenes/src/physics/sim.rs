//! rapier's world, and each entity's part in it.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use greenroom_protocol::Ticks;
use hecs::Entity;
use rapier2d::prelude::{
    ColliderHandle, ImpulseJointHandle, MassProperties, PhysicsWorld, RigidBodyBuilder,
    RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use super::{
    Body, Collider, JointId, body::Kind, forces::Spread, hooks::ONE_WAY, pose::Pose,
    problem::Problem, seams::Surfaces, tiles::Tiles,
};

/// Pixels per metre. rapier's tolerances follow from it: contacts begin within a pixel.
const LENGTH_UNIT: f32 = 50.0;
/// In pixels per second.
pub(super) const FASTEST: f32 = 100_000.0;
/// A body with no collider turns as a disc of this radius would.
const BARE_RADIUS: f32 = 10.0;

/// rapier's world, and what ties it to the entities.
#[derive(Serialize, Deserialize)]
pub(super) struct Sim {
    pub(super) rapier: PhysicsWorld,
    /// Indexed by an entity's slot.
    pub(super) links: Vec<Option<Link>>,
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
    pub(super) removed: Removed,
    /// The bodies that have `ccd`.
    pub(super) ccd: BTreeSet<Entity>,
    #[serde(skip)]
    pub(super) surfaces: Surfaces,
}

/// What is gone from the game, and is still to be taken out of rapier.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Removed {
    /// They go just before the next step. If a new collider took the slot of one before that, rapier's
    /// broad phase would keep the old one's pairs for ever.
    pub(super) colliders: Vec<ColliderHandle>,
    /// They go once their joints have, which is much quicker for many joints at once.
    pub(super) jointed_bodies: Vec<RigidBodyHandle>,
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
    /// Its own collider, and those of its tiles.
    pub(super) fn colliders(&self) -> impl Iterator<Item = &(ColliderHandle, Collider)> {
        self.collider.iter().chain(self.tiles.iter().flat_map(|tiles| tiles.colliders()))
    }

    /// Whether its solid colliders can join with others into one floor or wall.
    pub(super) fn is_surface(&self) -> bool {
        matches!(self.body.kind, Kind::Fixed | Kind::Kinematic)
    }
}

impl Sim {
    pub(super) fn new(step: Ticks) -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.integration_parameters.dt = step.secs_f32();
        Self::around(rapier)
    }

    /// With no links yet. It gives rapier every setting but the length of a step.
    pub(super) fn around(mut rapier: PhysicsWorld) -> Self {
        // `Sim::sweep` does that work.
        rapier.integration_parameters.max_ccd_substeps = 0;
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
            removed: Removed::default(),
            ccd: BTreeSet::new(),
            surfaces: Surfaces::default(),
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

    pub(super) fn len(&self) -> usize {
        self.linked
    }

    pub(super) fn is_empty(&self) -> bool {
        self.linked == 0
    }

    pub(super) fn entity_of(&self, collider: ColliderHandle) -> Option<Entity> {
        let bits = self.rapier.colliders.get(collider)?.user_data % ONE_WAY;
        Entity::from_bits(bits.try_into().ok()?)
    }

    pub(super) fn add_link(&mut self, entity: Entity, pose: Pose, body: Body, role: Role) {
        let handle = self.rapier.insert_body(
            RigidBodyBuilder::dynamic().allow_fast_rotation(true).pose(pose.to_rapier()),
        );
        // Under a pixel a second. By default a body that drifts at five would fall asleep.
        self.rapier.bodies[handle].activation_mut().normalized_linear_threshold = 0.5 / LENGTH_UNIT;
        let ([lag, last_move, last_glide], glide) = ([Pose::ZERO; 3], Spread::default());
        self.insert_link(Link {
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
    }

    pub(super) fn insert_link(&mut self, link: Link) {
        self.ccd.extend(link.body.ccd.then_some(link.entity));
        let slot = link.entity.id() as usize;
        self.links.resize_with(self.links.len().max(slot + 1), || None);
        self.links[slot] = Some(link);
        self.linked += 1;
    }

    pub(super) fn take_link(&mut self, entity: Entity) -> Option<Link> {
        let link = self.links.get_mut(entity.id() as usize)?.take_if(|it| it.entity == entity)?;
        self.linked -= 1;
        Some(link)
    }

    pub(super) fn replace_collider(
        &mut self,
        entity: Entity,
        collider: Option<&Collider>,
    ) -> Result<(), Problem> {
        let Some((link, rapier)) = self.link_mut(entity) else { return Ok(()) };
        let built = collider.map(|it| it.build(entity, link.role.owner, link.body.mass));
        let new = built.transpose()?.map(|built| rapier.insert_collider(built, Some(link.handle)));
        let old = std::mem::replace(&mut link.collider, new.zip(collider.cloned()));
        if let (body, Some((old, _))) = (link.handle, old) {
            self.remove_collider(old, body);
            self.recheck.insert(entity);
        }
        self.set_own_mass(entity);
        Ok(())
    }

    /// A collider carries the body's mass, so that its shape decides how the body turns.
    pub(super) fn set_own_mass(&mut self, entity: Entity) {
        let Some((link, rapier)) = self.link_mut(entity) else { return };
        let (body, mass) = (&mut rapier.bodies[link.handle], link.body.mass);
        if link.collider.is_some() {
            body.set_additional_mass(0.0, true);
        } else if link.tiles.is_some() && link.body.kind == Kind::Dynamic {
            // rapier spreads it over the tiles.
            body.set_additional_mass(mass, true);
        } else {
            let inertia = mass * BARE_RADIUS * BARE_RADIUS / 2.0;
            body.set_additional_mass_properties(
                MassProperties::new(Vec2::ZERO, mass, inertia),
                true,
            );
        }
        body.recompute_mass_properties_from_colliders(&rapier.colliders);
    }
}
