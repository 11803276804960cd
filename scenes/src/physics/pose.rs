//! A position with an angle, and the range of numbers that physics accepts.

use std::{
    f32::consts::{PI, TAU},
    ops::{Add, Mul, Sub},
};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::world::Transform;

/// The largest number that physics accepts. Beyond it, `f32` cannot resolve pixels and rapier's
/// sums overflow.
pub(super) const MAX_MAGNITUDE: f32 = 1.0e9;
pub(super) const RANGE_ADVICE: &str = "Give finite numbers, no larger than 1e9.";

/// A position and an angle in the world, or a change of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub(crate) pos: Vec2,
    pub(crate) angle: f32,
}

impl Pose {
    pub(super) const ZERO: Self = Self { pos: Vec2::ZERO, angle: 0.0 };

    /// An entity's world pose, from its parent's world transform and its own local one.
    #[inline]
    pub(super) fn of(parent: Option<Transform>, own: Option<&Transform>) -> Self {
        let transform = to_world(parent, own);
        Self { pos: transform.pos, angle: transform.rotation }
    }

    pub(super) fn is_in_range(self) -> bool {
        [self.pos.x, self.pos.y, self.angle].iter().all(|number| number.abs() <= MAX_MAGNITUDE)
    }

    pub(super) fn to_rapier(self) -> rapier2d::math::Pose {
        rapier2d::math::Pose::new(self.pos, self.angle)
    }

    /// Converts `other` to this pose's local space.
    pub(super) fn to_local(self, other: Self) -> Self {
        let pos = Vec2::from_angle(-self.angle).rotate(other.pos - self.pos);
        Self { pos, angle: other.angle - self.angle }
    }
}

/// An entity's world transform. It must round exactly as `World::world_transform` does.
#[inline]
pub(super) fn to_world(parent: Option<Transform>, own: Option<&Transform>) -> Transform {
    let own = own.copied().unwrap_or_default();
    parent.map_or(own, |parent| parent.mul_transform(own))
}

/// Wraps an angle into the range from -π to π.
#[inline]
pub(super) fn wrap_angle(angle: f32) -> f32 {
    if angle.abs() < PI { angle } else { libm::remainderf(angle, TAU) }
}

impl Add for Pose {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { pos: self.pos + other.pos, angle: self.angle + other.angle }
    }
}

impl Sub for Pose {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { pos: self.pos - other.pos, angle: self.angle - other.angle }
    }
}

impl Mul<f32> for Pose {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self { pos: self.pos * factor, angle: self.angle * factor }
    }
}
