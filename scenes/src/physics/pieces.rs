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
pub(super) struct Piece<'a> {
    pub(super) index: u32,
    pub(super) shape: &'a dyn Shape,
    /// Relative to the collider.
    pub(super) offset: Pose,
    pub(super) collider: &'a Collider,
}

impl<'a> Piece<'a> {
    pub(super) fn of(collider: &'a Collider, index: u32) -> Self {
        let part = collider.shape().as_compound().and_then(|it| it.shapes().get(index as usize));
        match part {
            Some((offset, shape)) => Self { index, shape: &**shape, offset: *offset, collider },
            None => Self { index: 0, shape: collider.shape(), offset: Pose::IDENTITY, collider },
        }
    }

    /// Those that may reach into an area, which is relative to the collider.
    pub(super) fn within(collider: &'a Collider, area: &Aabb) -> SmallVec<[Self; 4]> {
        match collider.shape().as_compound() {
            Some(whole) => {
                whole.bvh().intersect_aabb(area).map(|it| Self::of(collider, it)).collect()
            }
            None => smallvec![Self::of(collider, 0)],
        }
    }

    /// In the world.
    pub(super) fn pose(&self) -> Pose {
        *self.collider.position() * self.offset
    }

    /// Its nearest point to a point of the world. A point inside it is its own nearest.
    pub(super) fn nearest(&self, point: Vec2) -> Vec2 {
        self.shape.project_point(&self.pose(), point, true).point
    }

    pub(super) fn distance(&self, point: Vec2) -> f32 {
        self.nearest(point).distance(point)
    }
}
