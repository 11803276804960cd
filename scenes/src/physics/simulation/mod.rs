//! rapier's world, and the map from entities to its bodies and colliders.

mod contact_normals;
pub(super) mod hooks;
mod positions;
mod removal;
pub(super) mod tile_colliders;
mod tile_sync;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use greenroom_protocol::Ticks;
use hecs::Entity;
use rapier2d::prelude::{
    ColliderHandle, ImpulseJointHandle, MassProperties, PhysicsWorld, RigidBodyBuilder,
    RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use self::tile_colliders::TileColliders;
use super::{
    Body, Collider, JointId, body::Kind, collider::ONE_WAY_BIT, error::ComponentError,
    pending_force::TimeSpread, pose::Pose, shapes::seams::SurfaceBvh,
};

/// Pixels per metre. rapier's tolerances follow from it: contacts begin within a pixel.
const LENGTH_UNIT: f32 = 50.0;
/// The speed limit of every body, in pixels per second.
pub(super) const MAX_SPEED: f32 = 100_000.0;
/// A body with no collider gets the moment of inertia of a disc of this radius, in pixels.
const DEFAULT_INERTIA_RADIUS: f32 = 10.0;

/// rapier's world, and what ties it to the entities.
///
/// It is saved with postcard, which goes by position. Any change to the order or the types of the
/// fields, here or in a type that it holds, needs a new `LAYOUT` in `save`.
#[derive(Serialize, Deserialize)]
pub(super) struct Simulation {
    pub(super) rapier: PhysicsWorld,
    /// Indexed by `Entity::id`.
    pub(super) objects: Vec<Option<PhysicsObject>>,
    pub(super) object_count: usize,
    /// The bodies that the game moves, and not rapier's solver: kinematic bodies and characters.
    /// Paused ones are left out.
    pub(super) controlled: BTreeSet<Entity>,
    /// Entities whose contacts may have ended without an event from rapier.
    pub(super) recheck: BTreeSet<Entity>,
    /// What blocked each character in the last step, stored both as `(a, b)` and as `(b, a)`, with
    /// the normal that points at the first entity. They are kept here because rapier reports no
    /// contact with something that is moving away.
    pub(super) character_hits: BTreeMap<(Entity, Entity), Vec2>,
    /// The contacts that began in the last step, and whose `Collided` events have not been
    /// delivered. The lesser entity of each pair comes first.
    pub(super) unreported: BTreeSet<(Entity, Entity)>,
    pub(super) joints: BTreeMap<JointId, ImpulseJointHandle>,
    pub(super) removed: PendingRemovals,
    /// The bodies that have `ccd`.
    pub(super) ccd: BTreeSet<Entity>,
    #[serde(skip)]
    pub(super) surfaces: SurfaceBvh,
}

/// Colliders and bodies that the game has removed, and that rapier still holds.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct PendingRemovals {
    /// These are removed just before the next step. If a new collider took the slot of one before
    /// then, rapier's broad phase would keep the old one's pairs for ever.
    pub(super) colliders: Vec<ColliderHandle>,
    /// These are removed after their joints, because removing joints in one batch is much faster.
    pub(super) jointed_bodies: Vec<RigidBodyHandle>,
}

/// One entity's handles in rapier, and a copy of its components as of the last sync or step. A sync
/// finds changes by comparing the components with this copy.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PhysicsObject {
    pub(super) entity: Entity,
    pub(super) handle: RigidBodyHandle,
    pub(super) body: Body,
    pub(super) inherited: Inherited,
    pub(super) collider: Option<(ColliderHandle, Collider)>,
    pub(super) tiles: Option<Box<TileColliders>>,
    /// The entity's `Transform`, in world space.
    pub(super) pose: Pose,
    /// How far a kinematic body is behind `pose` in rapier. When the game moves its `Transform`,
    /// the body catches up over the next steps, so that it pushes and carries other bodies.
    pub(super) lag: Pose,
    /// The time that the body has left to make up `lag`.
    pub(super) catch_up: TimeSpread,
    /// What the last step added to `pose`.
    pub(super) last_move: Pose,
    /// What the last step took off `lag`.
    pub(super) last_catch_up: Pose,
}

/// What a body inherits from its entity's place in the hierarchy.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Inherited {
    pub(super) paused: bool,
    /// The nearest entity with a `Body`, searching from this one up through its ancestors, or this
    /// one if there is none. Colliders with the same owner do not collide.
    pub(super) owner: Entity,
}

impl PhysicsObject {
    /// The entity's own collider, followed by those of its tile grid.
    pub(super) fn colliders(&self) -> impl Iterator<Item = &(ColliderHandle, Collider)> {
        self.collider.iter().chain(self.tiles.iter().flat_map(|tiles| tiles.colliders()))
    }

    /// Whether the object's solid colliders can form one floor or wall with those next to them.
    pub(super) fn is_surface(&self) -> bool {
        matches!(self.body.kind, Kind::Fixed | Kind::Kinematic)
    }
}

impl Simulation {
    pub(super) fn new(step: Ticks) -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.integration_parameters.dt = step.secs_f32();
        Self::from_rapier(rapier)
    }

    /// Wraps a rapier world, with no objects yet. Applies every setting except the length of a
    /// step.
    pub(super) fn from_rapier(mut rapier: PhysicsWorld) -> Self {
        // rapier's continuous collision detection is off, because `Simulation::run_ccd` replaces
        // it.
        rapier.integration_parameters.max_ccd_substeps = 0;
        rapier.integration_parameters.length_unit = LENGTH_UNIT;
        rapier.integration_parameters.normalized_max_linear_velocity = MAX_SPEED / LENGTH_UNIT;
        // rapier reuses a pair's old contacts until the pair has moved this far. The distance must
        // be small, or rapier would miss a character that comes to rest against something.
        rapier.integration_parameters.normalized_contact_recycle_distance = 0.5 / LENGTH_UNIT;
        Self {
            rapier,
            objects: Vec::new(),
            object_count: 0,
            controlled: BTreeSet::new(),
            recheck: BTreeSet::new(),
            character_hits: BTreeMap::new(),
            unreported: BTreeSet::new(),
            joints: BTreeMap::new(),
            removed: PendingRemovals::default(),
            ccd: BTreeSet::new(),
            surfaces: SurfaceBvh::default(),
        }
    }

    #[inline]
    pub(super) fn object(&self, entity: Entity) -> Option<&PhysicsObject> {
        self.objects.get(entity.id() as usize)?.as_ref().filter(|object| object.entity == entity)
    }

    /// Also returns rapier's world, so that the caller can borrow both at once.
    #[inline]
    pub(super) fn object_mut(
        &mut self,
        entity: Entity,
    ) -> Option<(&mut PhysicsObject, &mut PhysicsWorld)> {
        let object = self.objects.get_mut(entity.id() as usize)?.as_mut()?;
        (object.entity == entity).then_some((object, &mut self.rapier))
    }

    pub(super) fn objects(&self) -> impl Iterator<Item = &PhysicsObject> {
        self.objects.iter().flatten()
    }

    pub(super) fn len(&self) -> usize {
        self.object_count
    }

    pub(super) fn is_empty(&self) -> bool {
        self.object_count == 0
    }

    pub(super) fn entity_of(&self, collider: ColliderHandle) -> Option<Entity> {
        let bits = self.rapier.colliders.get(collider)?.user_data % ONE_WAY_BIT;
        Entity::from_bits(bits.try_into().ok()?)
    }

    pub(super) fn add_object(
        &mut self,
        entity: Entity,
        pose: Pose,
        body: Body,
        inherited: Inherited,
    ) {
        let handle = self.rapier.insert_body(
            RigidBodyBuilder::dynamic().allow_fast_rotation(true).pose(pose.to_rapier()),
        );
        // A body sleeps only below one pixel per second. With rapier's default, a body that drifts
        // at five would fall asleep.
        self.rapier.bodies[handle].activation_mut().normalized_linear_threshold = 0.5 / LENGTH_UNIT;
        let ([lag, last_move, last_catch_up], catch_up) = ([Pose::ZERO; 3], TimeSpread::default());
        self.insert_object(PhysicsObject {
            entity,
            handle,
            body,
            inherited,
            collider: None,
            tiles: None,
            pose,
            lag,
            catch_up,
            last_move,
            last_catch_up,
        });
    }

    pub(super) fn insert_object(&mut self, object: PhysicsObject) {
        self.ccd.extend(object.body.ccd.then_some(object.entity));
        let slot = object.entity.id() as usize;
        self.objects.resize_with(self.objects.len().max(slot + 1), || None);
        self.objects[slot] = Some(object);
        self.object_count += 1;
    }

    pub(super) fn take_object(&mut self, entity: Entity) -> Option<PhysicsObject> {
        let object =
            self.objects.get_mut(entity.id() as usize)?.take_if(|it| it.entity == entity)?;
        self.object_count -= 1;
        Some(object)
    }

    pub(super) fn replace_collider(
        &mut self,
        entity: Entity,
        collider: Option<&Collider>,
    ) -> Result<(), ComponentError> {
        let Some((object, rapier)) = self.object_mut(entity) else { return Ok(()) };
        let built = collider.map(|it| it.build(entity, object.inherited.owner, object.body.mass));
        let new =
            built.transpose()?.map(|built| rapier.insert_collider(built, Some(object.handle)));
        let old = std::mem::replace(&mut object.collider, new.zip(collider.cloned()));
        if let (body, Some((old, _))) = (object.handle, old) {
            self.remove_collider(old, body);
            self.recheck.insert(entity);
        }
        self.update_mass(entity);
        Ok(())
    }

    /// Gives the body its mass if it has no collider. Otherwise the collider carries the mass, so
    /// that its shape decides the moment of inertia.
    pub(super) fn update_mass(&mut self, entity: Entity) {
        let Some((object, rapier)) = self.object_mut(entity) else { return };
        let (body, mass) = (&mut rapier.bodies[object.handle], object.body.mass);
        if object.collider.is_some() {
            body.set_additional_mass(0.0, true);
        } else if object.tiles.is_some() && object.body.kind == Kind::Dynamic {
            // rapier spreads this mass over the tiles.
            body.set_additional_mass(mass, true);
        } else {
            let inertia = mass * DEFAULT_INERTIA_RADIUS * DEFAULT_INERTIA_RADIUS / 2.0;
            body.set_additional_mass_properties(
                MassProperties::new(Vec2::ZERO, mass, inertia),
                true,
            );
        }
        body.recompute_mass_properties_from_colliders(&rapier.colliders);
    }
}
