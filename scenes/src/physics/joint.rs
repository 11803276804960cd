use std::collections::BTreeMap;

use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::{
    FixedJointBuilder, GenericJoint, ImpulseJointHandle, RevoluteJointBuilder, SpringJointBuilder,
};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{
    Body, Collider, Physics,
    pose::{LARGEST, Pose},
    sim::Sim,
};
use crate::world::World;

/// From this many joints ending at once, all are taken out of rapier and the rest put back.
const MANY: usize = 64;

/// A joint that was made, for undoing it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct JointId(u64);

crate::util::impl_ignored!(JointId);

/// How [`Physics::join`] ties two bodies together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Revolute(Vec2),
    Fixed,
    Spring { length: f32, stiffness: f32, damping: f32 },
}

impl Joint {
    /// A hinge at this point of the world. The two bodies pass through each other.
    pub const fn revolute(pivot: Vec2) -> Self {
        Self(Kind::Revolute(pivot))
    }

    /// Welds them as they are now.
    pub const fn fixed() -> Self {
        Self(Kind::Fixed)
    }

    /// A spring between their positions. Its force is `stiffness` × its stretch, less `damping` ×
    /// how fast it stretches.
    pub const fn spring(rest_length: f32, stiffness: f32, damping: f32) -> Self {
        Self(Kind::Spring { length: rest_length, stiffness, damping })
    }

    fn is_usable(self) -> bool {
        match self.0 {
            Kind::Revolute(pos) => Pose { pos, angle: 0.0 }.is_sane(),
            Kind::Fixed => true,
            Kind::Spring { length, stiffness, damping } => {
                [length, stiffness, damping].iter().all(|amount| (0.0..=LARGEST).contains(amount))
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Joined {
    pub(super) entities: [Entity; 2],
    joint: Joint,
    /// Where the joint is on each body, fixed when both are first simulated.
    frames: Option<[Pose; 2]>,
}

impl Joined {
    fn build(&mut self, poses: [Pose; 2]) -> GenericJoint {
        let pos = if let Kind::Revolute(pivot) = self.joint.0 { pivot } else { poses[1].pos };
        let now = poses.map(|pose| pose.localise(Pose { pos, angle: 0.0 }));
        let [a, b] = *self.frames.get_or_insert(now);
        match self.joint.0 {
            Kind::Revolute(_) => {
                let hinge = RevoluteJointBuilder::new().local_anchor1(a.pos).local_anchor2(b.pos);
                hinge.contacts_enabled(false).into()
            }
            Kind::Fixed => {
                let weld = FixedJointBuilder::new().contacts_enabled(false);
                weld.local_frame1(a.to_rapier()).local_frame2(b.to_rapier()).into()
            }
            Kind::Spring { length, stiffness, damping } => {
                SpringJointBuilder::new(length, stiffness, damping).into()
            }
        }
    }
}

impl Physics {
    /// Ties two bodies together, until either dies or [`Physics::unjoin`] is called.
    #[track_caller]
    pub fn join(&mut self, a: Entity, b: Entity, joint: Joint) -> JointId {
        self.state.last_joint.0 += 1;
        if a == b {
            self.outbox.misuse(format!("cannot join entity {a:?} to itself. Give two entities."));
        } else if !joint.is_usable() {
            self.outbox
                .misuse(format!(
"cannot join entity {a:?} to {b:?} with {joint:?}. Give finite numbers, none negative."
));
        } else {
            self.outbox.require_alive(a, "join");
            self.outbox.require_alive(b, "join");
            let joined = Joined { entities: [a, b], joint, frames: None };
            self.state.joints.insert(self.state.last_joint, joined);
        }
        self.state.last_joint
    }

    /// Undoes a joint. One that has ended is ignored.
    pub fn unjoin(&mut self, joint: JointId) {
        self.state.joints.remove(&joint);
    }

    pub(super) fn sync_joints(&mut self, world: &World) {
        self.state.joints.retain(|_, joined| {
            let bare = |&it: &Entity| !world.has::<Body>(it) && !world.has::<Collider>(it);
            let Some(entity) = joined.entities.into_iter().find(bare) else { return true };
            if joined.frames.is_none() && world.is_alive(entity) {
                world.report(entity, "cannot be joined to another. Give it a `Body` first.");
            }
            false
        });
        let Some(sim) = &mut self.sim else { return };
        sim.remove_joints(&self.state.joints);
        for (id, joined) in &mut self.state.joints {
            if !sim.joints.contains_key(id)
                && let [Some(a), Some(b)] = joined.entities.map(|entity| sim.link(entity))
            {
                let (handles, joint) = ([a.handle, b.handle], joined.build([a.pose, b.pose]));
                sim.joints
                    .insert(*id, sim.rapier.insert_impulse_joint(handles[0], handles[1], joint));
                joined.entities.into_iter().for_each(|entity| sim.rejoin_tiles(entity));
            }
        }
    }
}

impl Sim {
    /// Takes out of rapier the joints that have ended or lost a body, and then the lost bodies.
    fn remove_joints(&mut self, wanted: &BTreeMap<JointId, Joined>) {
        let lost = std::mem::take(&mut self.removed.jointed_bodies);
        let joints = &self.rapier.impulse_joints;
        let loose = lost.iter().flat_map(|&body| joints.attached_joints(body));
        let loose: FxHashSet<_> = loose.map(|(_, _, handle, _)| handle).collect();
        let ends = |id: &JointId, handle: &mut ImpulseJointHandle| {
            !wanted.contains_key(id) || loose.contains(handle) || !joints.contains(*handle)
        };
        let mut ended: Vec<_> = self.joints.extract_if(.., ends).map(|(_, it)| it).collect();
        if ended.len() >= MANY {
            // rapier searches a body's joints from the newest, so any other order is quadratic.
            ended = joints.iter().map(|(handle, _)| handle).collect();
            self.joints.clear();
        }
        ended.into_iter().rev().for_each(|handle| _ = self.rapier.remove_impulse_joint(handle));
        lost.into_iter().for_each(|body| _ = self.rapier.remove_body(body));
    }
}
