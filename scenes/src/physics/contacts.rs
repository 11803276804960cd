//! Tracks which entities touch, and turns changes into contact events.

use std::collections::BTreeMap;

use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::CollisionEvent;
use serde::{Deserialize, Serialize};

use super::{
    Physics,
    body::{Kind, MIN_GROUND_COS},
    state::PhysicsState,
};

/// Emitted on both entities when their colliders begin to touch.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Hero>().on(|level, cx, _, hit: &Collided| {
///         if cx.world.has::<Coin>(hit.other) {
///             level.score += 1;
///             cx.world.destroy(hit.other);
///         }
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((Hero, Transform::at(80.0, 0.0), Body::dynamic(), Collider::circle(12.0)));
///     cx.world.spawn((Coin, Transform::at(80.0, 60.0), Collider::circle(6.0).sensor()));
/// }
/// # }
/// # assert_eq!(level(&mut game).score, 1);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Collided {
    /// What this entity hit.
    pub other: Entity,
    /// The unit normal, from `other` toward this entity. Zero if either is a sensor.
    pub normal: Vec2,
}

/// Emitted on both entities in each later physics step for which they still touch.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Hero>().on(|level, cx, hero, touching: &Touching| {
///         if cx.world.find("lava") == Some(touching.other) {
///             cx.hurt(hero, 10.0 * cx.time.fixed_step());
///             level.message = "It burns!".into();
///         }
///     });
/// }
/// # fn enter(&mut self, cx: &mut Cx) {
/// #     cx.world.spawn((Name::new("lava"), Transform::at(0.0, 50.0), Collider::rect(90.0, 9.0)));
/// #     let body = (Hero, Transform::default(), Body::dynamic(), Collider::circle(8.0));
/// #     let hero = cx.world.spawn(body);
/// #     cx.world.insert(hero, Health::new(99.0));
/// # }
/// # }
/// # assert_eq!(level(&mut game).message, "It burns!");
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Touching {
    /// What this entity touches.
    pub other: Entity,
    /// The unit normal, from `other` toward this entity. Zero if either is a sensor.
    pub normal: Vec2,
}

/// Emitted on both entities when they stop touching. If one of them dies, it is emitted on the
/// other.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Hero>().on(|level, cx, _, parted: &Separated| {
///         if cx.world.find("pond") == Some(parted.other) {
///             level.message = "Out of the water".into();
///         }
///     });
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((Name::new("pond"), Transform::default(), Collider::circle(40.0).sensor()));
///     cx.world.spawn((Hero, Transform::default(), Body::dynamic(), Collider::circle(8.0)));
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "Out of the water");
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Separated {
    /// What this entity touched. It may be dead.
    pub other: Entity,
}

/// Emitted on a dynamic body or a character when it comes to stand on something.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.tagged::<Hero>().on(|level, _, _, _: &Landed| level.message = "Thud".into());
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     cx.world.spawn((Hero, Transform::at(80.0, 0.0), Body::character(), Collider::circle(8.0)));
///     cx.world.spawn((Transform::at(80.0, 100.0), Collider::rect(200.0, 20.0)));
/// }
/// # }
/// # assert_eq!(level(&mut game).message, "Thud");
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Landed {
    /// What this entity now stands on.
    pub ground: Entity,
}

/// A contact or a landing that a step found. A normal points at the first entity.
#[derive(Clone, Copy)]
pub(crate) enum ContactEvent {
    Began(Entity, Entity, Vec2),
    Persisted(Entity, Entity, Vec2),
    Ended(Entity, Entity),
    Landed(Entity, Entity),
}

/// Which of the costly events have a listener. They need a pass over every contact, so a step
/// computes them only when asked.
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
        let simulation = self.simulation.as_ref()?;
        match simulation.object(entity)?.body.kind {
            Kind::Dynamic => self.contacts(entity).find(|&other| {
                simulation
                    .normals(entity, other)
                    .any(|normal| normal.dot(self.state.up()) > MIN_GROUND_COS)
            }),
            Kind::Fixed | Kind::Kinematic => None,
            Kind::Character(_) => self
                .state
                .standing
                .get(&entity)
                .copied()
                .filter(|&it| simulation.object(it).is_some()),
        }
    }

    /// Records that the `Collided` events of this contact are about to be delivered. `a` must be
    /// the lesser entity, as it is in `ContactEvent::Began`.
    pub(crate) fn mark_reported(&mut self, a: Entity, b: Entity) {
        if let Some(simulation) = &mut self.simulation {
            simulation.unreported.remove(&(a, b));
        }
    }

    /// Whether the `Collided` events of this contact were delivered. They are not if one entity
    /// died first, and then no `Separated` may follow.
    pub(crate) fn was_reported(&self, a: Entity, b: Entity) -> bool {
        self.simulation
            .as_ref()
            .is_none_or(|simulation| !simulation.unreported.contains(&(a.min(b), a.max(b))))
    }

    /// Turns the tracking of dynamic bodies' landings on or off. Bodies that are on the ground
    /// already when it is turned on get no `Landed` event.
    pub(super) fn watch_landings(&mut self, watch: bool) {
        if watch && !self.state.watches_landings {
            self.find_dynamic_landings(&mut Vec::new());
        }
        self.state.watches_landings = watch;
    }

    pub(super) fn changed_contacts(
        &mut self,
        events: impl Iterator<Item = CollisionEvent>,
        listeners: ContactListeners,
    ) -> Vec<ContactEvent> {
        let pairs = self.pairs_to_check(events, listeners.touching);
        let (mut contacts, state) = (Vec::new(), &mut self.state);
        let Some(simulation) = &mut self.simulation else { return contacts };
        for ((a, b), started) in pairs {
            let (before, now) = (state.touching.contains(&(a, b)), simulation.normal(a, b));
            // A fast body can pass right through a sensor within one step.
            if !before && (started || now.is_some()) {
                contacts.push(ContactEvent::Began(a, b, now.unwrap_or_default()));
                simulation.unreported.insert((a, b));
            }
            match now {
                Some(normal) if before => {
                    contacts.extend(
                        listeners.touching.then_some(ContactEvent::Persisted(a, b, normal)),
                    );
                }
                Some(_) => state.touching.extend([(a, b), (b, a)]),
                None if before || started => {
                    state.end_contact(a, b);
                    contacts.push(ContactEvent::Ended(a, b));
                }
                None => {}
            }
        }
        if listeners.landings {
            self.find_dynamic_landings(&mut contacts);
        }
        contacts
    }

    /// The pairs whose contact may have changed, in a deterministic order, each with whether rapier
    /// reported that it started.
    fn pairs_to_check(
        &mut self,
        events: impl Iterator<Item = CollisionEvent>,
        all: bool,
    ) -> BTreeMap<(Entity, Entity), bool> {
        let mut pairs = BTreeMap::new();
        let mut add = |a: Entity, b: Entity, started| {
            *pairs.entry((a.min(b), a.max(b))).or_default() |= started
        };
        let recheck =
            self.simulation.as_mut().map(|simulation| std::mem::take(&mut simulation.recheck));
        for entity in recheck.into_iter().flatten() {
            self.contacts(entity).for_each(|other| add(entity, other, false));
        }
        self.simulation
            .iter()
            .flat_map(|simulation| simulation.character_hits.keys())
            .for_each(|&(a, b)| add(a, b, false));
        if all {
            self.state.touching.iter().for_each(|&(a, b)| add(a, b, false));
        }
        let entity_of = |collider| self.simulation.as_ref()?.entity_of(collider);
        for event in events {
            if let Some((a, b)) = entity_of(event.collider1()).zip(entity_of(event.collider2())) {
                add(a, b, event.started());
            }
        }
        pairs
    }

    fn find_dynamic_landings(&mut self, contacts: &mut Vec<ContactEvent>) {
        let objects = self.simulation.iter().flat_map(|simulation| simulation.objects());
        let dynamic = objects.filter(|object| object.body.kind == Kind::Dynamic);
        let grounds: Vec<_> =
            dynamic.map(|object| (object.entity, self.ground(object.entity))).collect();
        contacts.extend(
            grounds.into_iter().filter_map(|(it, ground)| self.state.set_ground(it, ground)),
        );
    }
}

impl PhysicsState {
    pub(super) fn end_contact(&mut self, a: Entity, b: Entity) {
        self.touching.remove(&(a, b));
        self.touching.remove(&(b, a));
    }

    /// Records what the entity stands on, and returns a landing if it was in the air before.
    pub(super) fn set_ground(
        &mut self,
        entity: Entity,
        ground: Option<Entity>,
    ) -> Option<ContactEvent> {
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
