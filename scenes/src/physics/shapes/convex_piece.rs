//! A collider's shape as convex pieces.

use glam::Vec2;
use rapier2d::{
    math::Pose,
    parry::bounding_volume::Aabb,
    prelude::{Collider, Shape},
};
use smallvec::{SmallVec, smallvec};

/// One piece of a compound or concave shape, or the whole of any other.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub(crate) index: u32,
    pub(crate) shape: &'a dyn Shape,
    /// The piece's pose relative to the collider.
    pub(crate) offset: Pose,
    pub(crate) collider: &'a Collider,
}

impl<'a> Piece<'a> {
    pub(crate) fn of(collider: &'a Collider, index: u32) -> Self {
        let part = collider.shape().as_compound().and_then(|it| it.shapes().get(index as usize));
        match part {
            Some((offset, shape)) => Self { index, shape: &**shape, offset: *offset, collider },
            None => Self { index: 0, shape: collider.shape(), offset: Pose::IDENTITY, collider },
        }
    }

    /// The pieces that may overlap `area`, which is in the collider's local space.
    pub(crate) fn within(collider: &'a Collider, area: &Aabb) -> SmallVec<[Self; 4]> {
        match collider.shape().as_compound() {
            Some(whole) => {
                whole.bvh().intersect_aabb(area).map(|it| Self::of(collider, it)).collect()
            }
            None => smallvec![Self::of(collider, 0)],
        }
    }

    /// The piece's pose in world space.
    pub(crate) fn pose(&self) -> Pose {
        *self.collider.position() * self.offset
    }

    /// The point of the piece that is nearest to `point`, in world space. A point inside the piece
    /// is returned unchanged.
    pub(crate) fn nearest(&self, point: Vec2) -> Vec2 {
        self.shape.project_point(&self.pose(), point, true).point
    }

    pub(crate) fn distance(&self, point: Vec2) -> f32 {
        self.nearest(point).distance(point)
    }
}
