//! Detects seams, where two colliders, or two pieces of one, join into one floor or wall.
//!
//! rapier looks at each piece alone, so a sliding body would catch on the corner of the next one (a
//! ghost collision). A contact with a corner or a side that a neighbour covers must be ignored.

use glam::Vec2;
use rapier2d::{
    parry::{bounding_volume::Aabb, partitioning::Bvh},
    prelude::{Collider, ColliderHandle, ColliderSet},
};
use smallvec::SmallVec;

use super::convex_piece::Piece;

/// Surfaces that are out of line by less than this many pixels count as joined.
const MAX_GAP: f32 = 0.5;
/// A piece within this many pixels of a contact is a neighbour.
const NEIGHBOUR_RANGE: f32 = 2.0;
/// The tolerance for rounding error when testing whether surfaces are in line.
const FLATNESS_TOLERANCE: f32 = 0.02;
/// A collider can move this many pixels before the BVH has to change.
const BVH_MARGIN: f32 = 8.0;

/// A BVH of the solid fixed and kinematic colliders. The contact hooks need it, because they cannot
/// use rapier's broad phase during a step.
///
/// It is not saved, so no result may depend on its shape or its order.
#[derive(Clone, Default)]
pub(crate) struct SurfaceBvh(Bvh);

impl SurfaceBvh {
    pub(crate) fn update(&mut self, handle: ColliderHandle, collider: &Collider) {
        let index = handle.into_raw_parts().0;
        self.0.reinsert_or_update_with_change_detection(collider.compute_aabb(), index, BVH_MARGIN);
    }

    pub(crate) fn remove(&mut self, handle: ColliderHandle) {
        self.0.remove(handle.into_raw_parts().0);
    }

    /// The other pieces near a point: the collider's own, and if it is a surface, other surfaces'.
    fn neighbours<'a>(
        &self,
        colliders: &'a ColliderSet,
        (handle, piece): (ColliderHandle, u32),
        point: Vec2,
    ) -> SmallVec<[Piece<'a>; 4]> {
        let around = |point| Aabb::from_half_extents(point, Vec2::splat(NEIGHBOUR_RANGE));
        let near = |collider: &'a Collider| {
            Piece::within(collider, &around(collider.position().inverse_transform_point(point)))
        };
        let mut found = near(&colliders[handle]);
        found.retain(|it| it.index != piece);
        let (own, area) = (handle.into_raw_parts().0, around(point));
        if self.0.leaf_node(own).is_some() {
            let others = self.0.intersect_aabb(&area).filter(|&index| index != own);
            let others = others.filter_map(|index| colliders.get_unknown_gen(index));
            found.extend(others.flat_map(|(collider, _)| near(collider)));
        }
        found
    }

    /// Whether a contact with one piece of a collider is with a seam.
    ///
    /// The normal points out of the piece. `stops` returns true for the neighbours that the other
    /// body can collide with.
    pub(crate) fn is_seam(
        &self,
        colliders: &ColliderSet,
        surface: (ColliderHandle, u32),
        point: Vec2,
        normal: Vec2,
        stops: impl Fn(&Piece) -> bool,
    ) -> bool {
        let mut neighbours = self.neighbours(colliders, surface, point);
        neighbours.retain(|it| stops(it));
        let stands_in_front = |neighbour: &Piece| {
            let toward = neighbour.nearest(point + normal * 2.0 * NEIGHBOUR_RANGE) - point;
            toward.dot(normal) > FLATNESS_TOLERANCE * (toward.length() + 0.1)
        };
        // An exposed face is not a seam: a floor counts right up to the wall that stands on it.
        let is_open_face = |along: Vec2| {
            let outside = point + along + normal * MAX_GAP;
            Piece::of(&colliders[surface.0], surface.1).distance(point + along) < FLATNESS_TOLERANCE
                && neighbours.iter().all(|it| it.distance(outside) > MAX_GAP / 2.0)
        };
        neighbours.iter().any(|it| it.distance(point) <= MAX_GAP && stands_in_front(it))
            && ![normal.perp(), -normal.perp()].into_iter().any(is_open_face)
    }
}
