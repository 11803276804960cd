//! Colliders that stop nothing, and met within one step. rapier sees only where they end up.

use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::ColliderHandle;

use super::{
    ContactEvent, Physics,
    sim::Sim,
    sweep::{GRAZE, Impact, TOUCH},
};

pub(super) struct Crossing {
    time: f32,
    /// The lesser first.
    entities: (Entity, Entity),
    /// It points at the first entity.
    normal: Vec2,
}

impl Sim {
    /// Those of the pairs that met, earliest first.
    pub(super) fn crossings(&self, pairs: Vec<[ColliderHandle; 2]>, up: Vec2) -> Vec<Crossing> {
        let cross = |[own, other]: [ColliderHandle; 2]| {
            let (own, other) = (self.move_of(own)?, self.move_of(other)?);
            let senses = own.has_sensor(&other);
            let counts =
                |it: &Impact| !it.is_buried && (senses || self.is_real(&own, &other, it, up));
            let depth = if senses { TOUCH } else { GRAZE };
            let Impact { time, normal, .. } = own.path.first_impact(&other.path, depth, counts)?;
            let (a, b) = (own.link.entity, other.link.entity);
            let normal = match senses {
                true => Vec2::ZERO,
                false if a < b => normal,
                false => -normal,
            };
            Some(Crossing { time, entities: (a.min(b), a.max(b)), normal })
        };
        let mut all: Vec<_> = pairs.into_iter().filter_map(cross).collect();
        all.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.entities.cmp(&b.entities)));
        all
    }
}

impl Physics {
    /// Begins a contact for each. The next step ends it, unless rapier finds that they still touch.
    pub(super) fn begin_crossings(
        &mut self,
        crossings: Vec<Crossing>,
        contacts: &mut Vec<ContactEvent>,
    ) {
        let Some(sim) = &mut self.sim else { return };
        for Crossing { entities: (a, b), normal, .. } in crossings {
            if self.state.touching.insert((a, b)) {
                self.state.touching.insert((b, a));
                sim.untold.insert((a, b));
                sim.recheck.extend([a, b]);
                contacts.push(ContactEvent::Began(a, b, normal));
            }
        }
    }
}
