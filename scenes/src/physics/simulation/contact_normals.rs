//! The contact normals between two entities, from rapier's narrow phase and from characters' hits.

use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::{ColliderHandle, ContactPair};
use smallvec::SmallVec;

use super::{PhysicsObject, Simulation};

/// Two colliders that are near each other.
#[derive(Clone, Copy)]
enum Pair<'a> {
    Solid(&'a ContactPair),
    Sensor { colliders: [ColliderHandle; 2], overlap: bool },
}

impl Pair<'_> {
    fn colliders(self) -> [ColliderHandle; 2] {
        match self {
            Self::Solid(pair) => [pair.collider1, pair.collider2],
            Self::Sensor { colliders, .. } => colliders,
        }
    }
}

impl Simulation {
    /// The first contact normal, pointing at `a`, or None if the two do not touch.
    pub(crate) fn normal(&self, a: Entity, b: Entity) -> Option<Vec2> {
        self.normals(a, b).next()
    }

    /// Every contact normal, pointing at `a`. A concave collider can touch in several places, such
    /// as a floor and a wall. An overlap with a sensor gives a zero normal.
    pub(crate) fn normals(&self, a: Entity, b: Entity) -> impl Iterator<Item = Vec2> {
        let pairs = self.pairs_between(a, b);
        let sensor = pairs.iter().any(|pair| matches!(pair, Pair::Sensor { overlap: true, .. }));
        let solid = pairs.into_iter().filter_map(|pair| match pair {
            Pair::Solid(pair) => Some(pair),
            Pair::Sensor { .. } => None,
        });
        let solid = solid.flat_map(move |pair| {
            let side = if self.entity_of(pair.collider1) == Some(a) { -1.0 } else { 1.0 };
            let all = pair.solver_manifolds().iter().map(|manifold| &manifold.data);
            all.filter(|it| !it.solver_contacts.is_empty()).map(move |it| it.normal * side)
        });
        let character_hit = self.character_hits.get(&(a, b)).copied();
        sensor.then_some(Vec2::ZERO).into_iter().chain(character_hit).chain(solid)
    }

    /// Whether the entity had no solid contact at the start of the last step.
    pub(crate) fn is_airborne(&self, entity: Entity) -> bool {
        let colliders = self.object(entity).into_iter().flat_map(PhysicsObject::colliders);
        let mut pairs = colliders.flat_map(|&(handle, _)| self.rapier.contact_pairs_with(handle));
        !pairs.any(|pair| pair.has_any_active_contact())
    }

    /// The pairs between the two entities. Both entities list them, so this searches the shorter
    /// list: a tile grid has many colliders, and a floor may have many bodies on it.
    fn pairs_between(&self, a: Entity, b: Entity) -> SmallVec<[Pair<'_>; 4]> {
        let (mut of_a, mut of_b) = (self.pairs_of(a), self.pairs_of(b));
        let (near, far) = if of_a.all(|_| of_b.next().is_some()) { (a, b) } else { (b, a) };
        let reaches = |pair: &Pair<'_>| {
            pair.colliders().into_iter().any(|collider| self.entity_of(collider) == Some(far))
        };
        let mut pairs: SmallVec<[_; 4]> = self.pairs_of(near).flatten().filter(reaches).collect();
        // Sort, so that the first normal does not depend on which list was searched.
        pairs.sort_unstable_by_key(|pair| pair.colliders().map(ColliderHandle::into_raw_parts));
        pairs
    }

    /// The entity's pairs, with a None after each collider's. That makes every `next` cheap, and
    /// counts colliders with no pairs when `pairs_between` compares two lists.
    fn pairs_of(&self, entity: Entity) -> impl Iterator<Item = Option<Pair<'_>>> {
        let colliders = self.object(entity).into_iter().flat_map(|object| object.colliders());
        colliders.flat_map(|&(collider, _)| {
            let narrow_phase = &self.rapier.narrow_phase;
            let solid = narrow_phase.contact_pairs_with(collider).map(Pair::Solid);
            let sensor = narrow_phase.intersection_pairs_with(collider);
            let sensor = sensor.map(|(a, b, overlap)| Pair::Sensor { colliders: [a, b], overlap });
            solid.chain(sensor).map(Some).chain([None])
        })
    }
}
