use glam::{Affine2, Mat2, Vec2, vec2};
use serde::{Deserialize, Serialize};

/// Where an entity is, relative to its parent if it has one. Pixels, with y down.
///
/// ```
#[doc = in_a_hook!()]
/// let ship = cx.world.spawn((Transform::at(100.0, 50.0).scaled(2.0),));
/// let gun = cx.world.spawn((Transform::at(10.0, 0.0),));
/// cx.world.set_parent(gun, ship);
/// assert_eq!(cx.world.world_transform(gun).unwrap().pos, vec2(120.0, 50.0));
/// # });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Transform {
    /// The position.
    pub pos: Vec2,
    /// Radians, clockwise.
    pub rotation: f32,
    /// Stretches what is drawn, and moves children. Colliders keep their size.
    pub scale: Vec2,
    /// The draw order: higher is on top. Among equals, the entity that was spawned later is on top.
    pub z: f32,
}

impl Transform {
    /// At this position, upright and unscaled.
    pub const fn at(x: f32, y: f32) -> Self {
        Self { pos: vec2(x, y), rotation: 0.0, scale: Vec2::ONE, z: 0.0 }
    }

    /// With this rotation.
    pub const fn rotated(self, radians: f32) -> Self {
        Self { rotation: radians, ..self }
    }

    /// With this scale on both axes.
    pub const fn scaled(self, scale: f32) -> Self {
        Self { scale: Vec2::splat(scale), ..self }
    }

    /// With this z.
    pub const fn z(self, z: f32) -> Self {
        Self { z, ..self }
    }

    /// The direction that its x axis points in.
    pub fn forward(&self) -> Vec2 {
        Vec2::from_angle(self.rotation)
    }

    /// The transform of a child of this one, given the child's local transform.
    pub(crate) fn mul_transform(self, child: Self) -> Self {
        Self {
            pos: self.affine().transform_point2(child.pos),
            rotation: self.rotation + child.rotation * self.handedness(),
            scale: self.scale * child.scale,
            z: self.z + child.z,
        }
    }

    /// The local position and rotation that put a child at these in the world.
    pub(crate) fn to_local(self, pos: Vec2, rotation: f32) -> (Vec2, f32) {
        (
            self.affine().inverse().transform_point2(pos),
            (rotation - self.rotation) * self.handedness(),
        )
    }

    /// -1 if the transform is mirrored, which reverses its children's rotation, and otherwise 1.
    fn handedness(self) -> f32 {
        (self.scale.x * self.scale.y).signum()
    }

    #[inline]
    pub(crate) fn affine(self) -> Affine2 {
        if self.rotation == 0.0 {
            Affine2::from_mat2_translation(Mat2::from_diagonal(self.scale), self.pos)
        } else {
            Affine2::from_scale_angle_translation(self.scale, self.rotation, self.pos)
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::at(0.0, 0.0)
    }
}

impl From<Vec2> for Transform {
    fn from(pos: Vec2) -> Self {
        Self::at(pos.x, pos.y)
    }
}
