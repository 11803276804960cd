//! Who touches whom, and the events that follow.

use std::collections::BTreeMap;

use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::CollisionEvent;
use serde::{Deserialize, Serialize};

use super::{Physics, PhysicsState, body::Kind};

/// The cosine of the steepest slope that counts as ground for a dynamic body: about 50°.
pub(super) const GROUND: f32 = 0.64;

/// Emitted on both entities when their colliders begin to touch.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Collided {
    /// What this entity hit.
    pub other: Entity,
    /// Of length 1, from `other` toward this entity. Zero if either is a sensor.
    pub normal: Vec2,
}

/// Emitted on both entities in each later physics step for which they still touch.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Touching {
    /// What this entity touches.
    pub other: Entity,
    /// As in [`Collided`].
    pub normal: Vec2,
}

/// Emitted on both entities when they stop touching, or on the one that is left.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Separated {
    /// What this entity touched. It may be dead.
    pub other: Entity,
}

/// Emitted on a dynamic body or a character when it comes to stand on something.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Landed {
    /// What it stands on.
    pub ground: Entity,
}

/// One thing that a step found. A normal points at the first entity.
#[derive(Clone, Copy)]
pub(crate) enum ContactEvent {
    Began(Entity, Entity, Vec2),
    Persisted(Entity, Entity, Vec2),
    Ended(Entity, Entity),
    Landed(Entity, Entity),
}

/// The events that cost a look at every contact, and so are worked out only for a listener.
#[derive(Clone, Copy)]
pub(crate) struct ContactListeners {
    pub(crate) touching: bool,
    pub(crate) landings: bool,
}

impl Physics {
    /// What this entity's collider touched in the last step.
    pub fn contacts(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let first = Entity::from_bits(1 << 32).unwrap_or(entity);
        let pairs = self.state.touching.range((entity, first)..=(entity, Entity::DANGLING));
        pairs.map(|&(_, other)| other)
    }

    /// What a dynamic body or a character stands on. None if it is in the air.
    pub fn ground(&self, entity: Entity) -> Option<Entity> {
        let sim = self.sim.as_ref()?;
        match sim.link(entity)?.body.kind {
            Kind::Dynamic => self.contacts(entity).find(|&other| {
                sim.normals(entity, other).any(|normal| normal.dot(self.state.up()) > GROUND)
            }),
            Kind::Fixed | Kind::Kinematic => None,
            Kind::Character(_) => {
                self.state.standing.get(&entity).copied().filter(|&it| sim.link(it).is_some())
            }
        }
    }

    /// Notes that both entities are about to hear that their contact began.
    pub(crate) fn mark_reported(&mut self, a: Entity, b: Entity) {
        if let Some(sim) = &mut self.sim {
            sim.untold.remove(&(a, b));
        }
    }

    /// False if one of them died before they heard that their contact began.
    pub(crate) fn was_reported(&self, a: Entity, b: Entity) -> bool {
        self.sim.as_ref().is_none_or(|sim| !sim.untold.contains(&(a.min(b), a.max(b))))
    }

    /// Bodies that stand already when the first listener comes have not just landed.
    pub(super) fn watch_landings(&mut self, watch: bool) {
        if watch && !self.state.watches_landings {
            self.land_dynamic_bodies(&mut Vec::new());
        }
        self.state.watches_landings = watch;
    }

    pub(super) fn changed_contacts(
        &mut self,
        events: impl Iterator<Item = CollisionEvent>,
        interest: ContactListeners,
    ) -> Vec<ContactEvent> {
        let pairs = self.pairs_to_check(events, interest.touching);
        let (mut contacts, state) = (Vec::new(), &mut self.state);
        let Some(sim) = &mut self.sim else { return contacts };
        for ((a, b), started) in pairs {
            let (before, now) = (state.touching.contains(&(a, b)), sim.normal(a, b));
            // A fast body can pass right through a sensor within one step.
            if !before && (started || now.is_some()) {
                contacts.push(ContactEvent::Began(a, b, now.unwrap_or_default()));
                sim.untold.insert((a, b));
            }
            match now {
                Some(normal) if before => {
                    contacts
                        .extend(interest.touching.then_some(ContactEvent::Persisted(a, b, normal)));
                }
                Some(_) => state.touching.extend([(a, b), (b, a)]),
                None if before || started => {
                    state.part(a, b);
                    contacts.push(ContactEvent::Ended(a, b));
                }
                None => {}
            }
        }
        if interest.landings {
            self.land_dynamic_bodies(&mut contacts);
        }
        contacts
    }

    /// In a stable order, each with whether rapier saw it start.
    fn pairs_to_check(
        &mut self,
        events: impl Iterator<Item = CollisionEvent>,
        all: bool,
    ) -> BTreeMap<(Entity, Entity), bool> {
        let mut pairs = BTreeMap::new();
        let mut add = |a: Entity, b: Entity, started| {
            *pairs.entry((a.min(b), a.max(b))).or_default() |= started
        };
        let recheck = self.sim.as_mut().map(|sim| std::mem::take(&mut sim.recheck));
        for entity in recheck.into_iter().flatten() {
            self.contacts(entity).for_each(|other| add(entity, other, false));
        }
        self.sim.iter().flat_map(|sim| sim.bumps.keys()).for_each(|&(a, b)| add(a, b, false));
        if all {
            self.state.touching.iter().for_each(|&(a, b)| add(a, b, false));
        }
        let entity_of = |collider| self.sim.as_ref()?.entity_of(collider);
        for event in events {
            if let Some((a, b)) = entity_of(event.collider1()).zip(entity_of(event.collider2())) {
                add(a, b, event.started());
            }
        }
        pairs
    }

    fn land_dynamic_bodies(&mut self, contacts: &mut Vec<ContactEvent>) {
        let links = self.sim.iter().flat_map(|sim| sim.links());
        let dynamic = links.filter(|link| link.body.kind == Kind::Dynamic);
        let grounds: Vec<_> = dynamic.map(|link| (link.entity, self.ground(link.entity))).collect();
        contacts
            .extend(grounds.into_iter().filter_map(|(it, ground)| self.state.stand(it, ground)));
    }
}

impl PhysicsState {
    pub(super) fn part(&mut self, a: Entity, b: Entity) {
        self.touching.remove(&(a, b));
        self.touching.remove(&(b, a));
    }

    /// Notes what the entity stands on, and returns the landing if it was in the air before.
    pub(super) fn stand(&mut self, entity: Entity, ground: Option<Entity>) -> Option<ContactEvent> {
        let Some(ground) = ground else {
            self.standing.remove(&entity);
            return None;
        };
        self.standing
            .insert(entity, ground)
            .is_none()
            .then_some(ContactEvent::Landed(entity, ground))
    }
}
