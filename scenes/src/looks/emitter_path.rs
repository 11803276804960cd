//! Where an emitter was between two frames.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::world::Transform;

/// In radians. An entity that turns further in one frame has faced another way at once, as a
/// character does, and has not swept through the directions between.
const WIDEST_TURN: f32 = 1.5;

/// An entity's way through one frame, taken to be straight and even.
pub(super) struct Path {
    end: Transform,
    moved: Vec2,
    turned: f32,
}

impl Path {
    /// With no start, or one that is further than `longest_move` away, the entity has jumped, and
    /// counts as having been at the end all along.
    pub(super) fn new(start: Option<Transform>, end: Transform, longest_move: f32) -> Self {
        let start = start.filter(|start| start.pos.distance(end.pos) <= longest_move);
        let Some(start) = start else { return Self { end, moved: Vec2::ZERO, turned: 0.0 } };
        let turn = libm::remainderf(end.rotation - start.rotation, TAU);
        let turned = if turn.abs() <= WIDEST_TURN { turn } else { 0.0 };
        Self { end, moved: end.pos - start.pos, turned }
    }

    /// Where it was this share of the frame ago.
    pub(super) fn before_end(&self, share: f32) -> Transform {
        let Transform { pos, rotation, .. } = self.end;
        Transform {
            pos: pos - self.moved * share,
            rotation: rotation - self.turned * share,
            ..self.end
        }
    }
}
