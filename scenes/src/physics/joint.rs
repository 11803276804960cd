use glam::Vec2;
use hecs::Entity;
use rapier2d::prelude::{
    FixedJointBuilder, GenericJoint, RevoluteJointBuilder, SpringJointBuilder,
};
use serde::{Deserialize, Serialize};

use super::pose::{MAX_MAGNITUDE, Pose};

/// Identifies a joint that [`Physics::join`](crate::physics::Physics::join) made, so that it can be
/// undone.
///
/// ```
#[doc = in_a_hook!()]
/// let crane = cx.world.spawn((Transform::at(80.0, 20.0), Body::kinematic()));
/// let load = cx.world.spawn((Transform::at(80.0, 60.0), Body::dynamic(), Collider::circle(8.0)));
/// let grip: JointId = cx.physics.join(crane, load, Joint::fixed());
///
/// // To drop the load:
/// cx.physics.unjoin(grip);
/// # });
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct JointId(u64);

crate::util::impl_ignored!(JointId);

impl JointId {
    pub(super) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// How [`Physics::join`](crate::physics::Physics::join) ties two bodies together.
///
/// ```
#[doc = in_a_hook!()]
/// let hook = cx.world.spawn((Transform::at(480.0, 100.0), Body::fixed()));
/// let lamp = (Transform::at(560.0, 100.0), Body::dynamic(), Collider::circle(8.0));
/// let lamp = cx.world.spawn(lamp);
/// cx.physics.join(hook, lamp, Joint::revolute(vec2(480.0, 100.0)));
/// # });
/// ```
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

    /// Welds the two bodies together as they are now.
    pub const fn fixed() -> Self {
        Self(Kind::Fixed)
    }

    /// A spring between the two bodies' positions. Its force is `stiffness` × its stretch, less
    /// `damping` × how fast it stretches.
    pub const fn spring(rest_length: f32, stiffness: f32, damping: f32) -> Self {
        Self(Kind::Spring { length: rest_length, stiffness, damping })
    }

    pub(super) fn is_usable(self) -> bool {
        match self.0 {
            Kind::Revolute(pos) => Pose { pos, angle: 0.0 }.is_in_range(),
            Kind::Fixed => true,
            Kind::Spring { length, stiffness, damping } => [length, stiffness, damping]
                .iter()
                .all(|amount| (0.0..=MAX_MAGNITUDE).contains(amount)),
        }
    }
}

/// A joint between two entities, as it is saved. rapier's joint is built from it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename = "Joined")]
pub(super) struct JointRecord {
    pub(super) entities: [Entity; 2],
    pub(super) joint: Joint,
    /// The joint's anchor in each body's local space. It is set when both are first simulated.
    pub(super) frames: Option<[Pose; 2]>,
}

impl JointRecord {
    pub(super) fn build(&mut self, poses: [Pose; 2]) -> GenericJoint {
        let pos = if let Kind::Revolute(pivot) = self.joint.0 { pivot } else { poses[1].pos };
        let now = poses.map(|pose| pose.to_local(Pose { pos, angle: 0.0 }));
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
