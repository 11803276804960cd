//! Where two boxes of a grid meet in one wall or floor, a sliding body would trip over their corners.

use glam::{Vec2, vec2};
use rapier2d::prelude::{Collider, ContactManifold};
use serde::{Deserialize, Serialize};

/// How far from a corner a contact still counts as being on it.
const NEAR: f32 = 2.0;
/// In a collider's user data: above the entity and the one-way mark.
const FIRST_BIT: u32 = 65;

/// A corner of a box, and a way out of the box from there.
const EXITS: [(Vec2, Vec2); 6] = [
    (vec2(-1.0, -1.0), Vec2::NEG_Y),
    (vec2(1.0, -1.0), Vec2::NEG_Y),
    (vec2(-1.0, 1.0), Vec2::Y),
    (vec2(1.0, 1.0), Vec2::Y),
    // A floor may be part solid and part one-way.
    (vec2(-1.0, -1.0), Vec2::NEG_X),
    (vec2(1.0, -1.0), Vec2::X),
];

/// One bit for each of the [`EXITS`] that leads into another box.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Seams(u8);

impl Seams {
    pub(super) fn find(is_covered: impl Fn(Vec2, Vec2) -> bool) -> Self {
        let covered = EXITS.iter().map(|&(corner, way)| u8::from(is_covered(corner, way)));
        Self(covered.enumerate().map(|(bit, covered)| covered << bit).sum())
    }

    pub(super) fn user_data(self) -> u128 {
        u128::from(self.0) << FIRST_BIT
    }
}

/// Whether the contact is with a seam of either collider, and so with nothing that is there.
pub(super) fn is_on_seam(pair: [&Collider; 2], manifold: &ContactManifold) -> bool {
    [(0, manifold.local_n1), (1, manifold.local_n2)].into_iter().any(|(side, normal)| {
        exits(pair[side]).any(|(corner, way)| {
            let mut points = manifold.points.iter().map(|it| [it.local_p1, it.local_p2][side]);
            normal.dot(way) > 0.01 && points.all(|point| point.distance(corner) < NEAR)
        })
    })
}

/// Whether the second is sliding along a face toward a seam of the first, and is not past it yet.
///
/// Such a pair must not be looked at: rapier's CCD would stop a fast body at the corner, and a
/// contact that begins end on keeps that normal.
pub(super) fn nears_seam(tiles: &Collider, other: &Collider) -> bool {
    let mut exits = exits(tiles).peekable();
    if exits.peek().is_none() {
        return false;
    }
    let bounds = other.shape().compute_aabb(&tiles.position().inv_mul(other.position()));
    exits.any(|(corner, way)| {
        let gaps = (bounds.center() - corner) * corner.signum() - bounds.half_extents();
        gaps.dot(way.abs()) > -NEAR / 2.0 && gaps.dot(way.perp().abs()).abs() < NEAR
    })
}

/// The collider's seams: where each is, and its way out.
fn exits(collider: &Collider) -> impl Iterator<Item = (Vec2, Vec2)> {
    let (seams, cuboid) = (collider.user_data >> FIRST_BIT, collider.shape().as_cuboid());
    let marked = EXITS.iter().enumerate().filter(move |(bit, _)| seams >> bit & 1 == 1);
    marked.filter_map(move |(_, &(corner, way))| Some((corner * cuboid?.half_extents, way)))
}
