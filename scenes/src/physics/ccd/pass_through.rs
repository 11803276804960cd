//! Contacts between colliders that are not solid to each other, such as a bullet and a sensor, when
//! one passes through the other within a step. rapier sees only where they end up.

use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::ColliderHandle;

use super::time_of_impact::{CONTACT_DEPTH, GRAZE_DEPTH, Impact};
use crate::physics::{ContactEvent, Physics, simulation::Simulation};

pub(crate) struct PassThrough {
    time: f32,
    /// The lesser entity comes first.
    entities: (Entity, Entity),
    /// Points at the first entity. Zero if either is a sensor.
    normal: Vec2,
}

impl Simulation {
    /// Finds which of these pairs touched during the step, earliest first.
    pub(super) fn pass_throughs(
        &self,
        pairs: Vec<[ColliderHandle; 2]>,
        up: Vec2,
    ) -> Vec<PassThrough> {
        let find = |[own, other]: [ColliderHandle; 2]| {
            let (own, other) = (self.motion_of(own)?, self.motion_of(other)?);
            let has_sensor = own.has_sensor(&other);
            let counts = |it: &Impact| {
                !it.began_overlapping && (has_sensor || self.is_valid_impact(&own, &other, it, up))
            };
            let depth = if has_sensor { CONTACT_DEPTH } else { GRAZE_DEPTH };
            let Impact { time, normal, .. } =
                own.swept.first_impact(&other.swept, depth, counts)?;
            let (a, b) = (own.object.entity, other.object.entity);
            let normal = match has_sensor {
                true => Vec2::ZERO,
                false if a < b => normal,
                false => -normal,
            };
            Some(PassThrough { time, entities: (a.min(b), a.max(b)), normal })
        };
        let mut all: Vec<_> = pairs.into_iter().filter_map(find).collect();
        all.sort_by(|a, b| a.time.total_cmp(&b.time).then(a.entities.cmp(&b.entities)));
        all
    }
}

impl Physics {
    /// Begins a contact for each pair. The next step ends it, unless rapier finds that they still
    /// touch.
    pub(crate) fn begin_pass_through_contacts(
        &mut self,
        pass_throughs: Vec<PassThrough>,
        contacts: &mut Vec<ContactEvent>,
    ) {
        let Some(simulation) = &mut self.simulation else { return };
        for PassThrough { entities: (a, b), normal, .. } in pass_throughs {
            if self.state.touching.insert((a, b)) {
                self.state.touching.insert((b, a));
                simulation.unreported.insert((a, b));
                simulation.recheck.extend([a, b]);
                contacts.push(ContactEvent::Began(a, b, normal));
            }
        }
    }
}
