//! Where two entities touch, from rapier's contacts.

use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::{ColliderHandle, ContactPair};
use smallvec::SmallVec;

use super::sim::Sim;

/// Two colliders that are near each other.
#[derive(Clone, Copy)]
enum Pair<'a> {
    Solid(&'a ContactPair),
    Sensed { colliders: [ColliderHandle; 2], overlap: bool },
}

impl Pair<'_> {
    fn colliders(self) -> [ColliderHandle; 2] {
        match self {
            Self::Solid(pair) => [pair.collider1, pair.collider2],
            Self::Sensed { colliders, .. } => colliders,
        }
    }
}

impl Sim {
    /// If they touch, the normal that points at `a`.
    pub(super) fn normal(&self, a: Entity, b: Entity) -> Option<Vec2> {
        self.normals(a, b).next()
    }

    /// A concave collider can touch in several places, as a floor and as a wall.
    pub(super) fn normals(&self, a: Entity, b: Entity) -> impl Iterator<Item = Vec2> {
        let pairs = self.pairs_between(a, b);
        let sensed = pairs.iter().any(|pair| matches!(pair, Pair::Sensed { overlap: true, .. }));
        let solid = pairs.into_iter().filter_map(|pair| match pair {
            Pair::Solid(pair) => Some(pair),
            Pair::Sensed { .. } => None,
        });
        let solid = solid.flat_map(move |pair| {
            let side = if self.entity_of(pair.collider1) == Some(a) { -1.0 } else { 1.0 };
            let all = pair.solver_manifolds().iter().map(|manifold| &manifold.data);
            all.filter(|it| !it.solver_contacts.is_empty()).map(move |it| it.normal * side)
        });
        let bump = self.bumps.get(&(a, b)).copied();
        sensed.then_some(Vec2::ZERO).into_iter().chain(bump).chain(solid)
    }

    /// Either entity's pairs include these, so it searches the shorter list. A tile grid has many
    /// colliders, and a floor may have many bodies on it.
    fn pairs_between(&self, a: Entity, b: Entity) -> SmallVec<[Pair<'_>; 4]> {
        let (mut of_a, mut of_b) = (self.pairs_of(a), self.pairs_of(b));
        let (near, far) = if of_a.all(|_| of_b.next().is_some()) { (a, b) } else { (b, a) };
        let reaches = |pair: &Pair<'_>| {
            pair.colliders().into_iter().any(|collider| self.entity_of(collider) == Some(far))
        };
        let mut pairs: SmallVec<[_; 4]> = self.pairs_of(near).flatten().filter(reaches).collect();
        // So that the first normal does not depend on which list was searched.
        pairs.sort_unstable_by_key(|pair| pair.colliders().map(ColliderHandle::into_raw_parts));
        pairs
    }

    /// Each collider also gives a None, so that no item takes long to reach.
    fn pairs_of(&self, entity: Entity) -> impl Iterator<Item = Option<Pair<'_>>> {
        let colliders = self.link(entity).into_iter().flat_map(|link| link.colliders());
        colliders.flat_map(|&(collider, _)| {
            let narrow_phase = &self.rapier.narrow_phase;
            let solid = narrow_phase.contact_pairs_with(collider).map(Pair::Solid);
            let sensed = narrow_phase.intersection_pairs_with(collider);
            let sensed = sensed.map(|(a, b, overlap)| Pair::Sensed { colliders: [a, b], overlap });
            solid.chain(sensed).map(Some).chain([None])
        })
    }
}
