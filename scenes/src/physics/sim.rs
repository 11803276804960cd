//! rapier's world, and each entity's part in it.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use greenroom_protocol::Ticks;
use hecs::Entity;
use rapier2d::prelude::{
    ColliderHandle, ImpulseJointHandle, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use super::{Body, Collider, JointId, forces::Spread, hooks::ONE_WAY, pose::Pose, tiles::Tiles};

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

    pub(super) fn replace_collider(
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
    pub(super) fn jump(&mut self, entity: Entity) {
        let Some((link, _)) = self.link_mut(entity) else { return };
        [link.lag, link.last_move, link.last_glide] = [Pose::ZERO; 3];
        self.place(entity);
    }

    /// Tells rapier where the body is, so that queries see it before the next step.
    pub(super) fn place(&mut self, entity: Entity) {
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
