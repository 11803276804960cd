//! Adding and removing joints, and keeping rapier's joints in step with them.

use std::collections::BTreeMap;

use hecs::Entity;
use rapier2d::prelude::ImpulseJointHandle;
use rustc_hash::FxHashSet;

use super::{Body, Collider, Joint, JointId, Physics, joint::JointRecord, simulation::Simulation};
use crate::world::World;

/// When at least this many joints end at once, it is faster to remove every joint from rapier and
/// add the remaining ones again.
const BULK_REMOVAL_THRESHOLD: usize = 64;

impl Physics {
    /// Ties two bodies together, until either dies or [`Physics::unjoin`] is called.
    #[track_caller]
    pub fn join(&mut self, a: Entity, b: Entity, joint: Joint) -> JointId {
        self.state.last_joint = self.state.last_joint.next();
        if a == b {
            self.outbox.misuse(format!("cannot join entity {a:?} to itself. Give two entities."));
        } else if !joint.is_usable() {
            self.outbox.misuse(format!(
                "cannot join entity {a:?} to {b:?} with {joint:?}. Give finite numbers, none \
                 negative."
            ));
        } else {
            self.outbox.require_alive(a, "join");
            self.outbox.require_alive(b, "join");
            let record = JointRecord { entities: [a, b], joint, frames: None };
            self.state.joints.insert(self.state.last_joint, record);
        }
        self.state.last_joint
    }

    /// Undoes a joint. One that has ended is ignored.
    pub fn unjoin(&mut self, joint: JointId) {
        self.state.joints.remove(&joint);
    }

    pub(super) fn sync_joints(&mut self, world: &World) {
        self.state.joints.retain(|_, record| {
            let has_no_physics =
                |&it: &Entity| !world.has::<Body>(it) && !world.has::<Collider>(it);
            let Some(entity) = record.entities.into_iter().find(has_no_physics) else {
                return true;
            };
            if record.frames.is_none() && world.is_alive(entity) {
                world.report(entity, "cannot be joined to another. Give it a `Body` first.");
            }
            false
        });
        let Some(simulation) = &mut self.simulation else { return };
        simulation.remove_joints(&self.state.joints);
        for (id, record) in &mut self.state.joints {
            if !simulation.joints.contains_key(id)
                && let [Some(a), Some(b)] = record.entities.map(|entity| simulation.object(entity))
            {
                let (handles, joint) = ([a.handle, b.handle], record.build([a.pose, b.pose]));
                simulation.joints.insert(
                    *id,
                    simulation.rapier.insert_impulse_joint(handles[0], handles[1], joint),
                );
                record.entities.into_iter().for_each(|entity| simulation.reattach_tiles(entity));
            }
        }
    }
}

impl Simulation {
    /// Removes from rapier the joints that have ended or whose body was removed, and then those
    /// bodies.
    fn remove_joints(&mut self, wanted: &BTreeMap<JointId, JointRecord>) {
        let removed_bodies = std::mem::take(&mut self.removed.jointed_bodies);
        let joints = &self.rapier.impulse_joints;
        let orphaned = removed_bodies.iter().flat_map(|&body| joints.attached_joints(body));
        let orphaned: FxHashSet<_> = orphaned.map(|(_, _, handle, _)| handle).collect();
        let ends = |id: &JointId, handle: &mut ImpulseJointHandle| {
            !wanted.contains_key(id) || orphaned.contains(handle) || !joints.contains(*handle)
        };
        let mut ended: Vec<_> = self.joints.extract_if(.., ends).map(|(_, it)| it).collect();
        if ended.len() >= BULK_REMOVAL_THRESHOLD {
            // rapier searches a body's joints from the newest, so any other order is quadratic.
            ended = joints.iter().map(|(handle, _)| handle).collect();
            self.joints.clear();
        }
        ended.into_iter().rev().for_each(|handle| _ = self.rapier.remove_impulse_joint(handle));
        removed_bodies.into_iter().for_each(|body| _ = self.rapier.remove_body(body));
    }
}
