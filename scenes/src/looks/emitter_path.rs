//! Where an emitter was between two frames.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::world::Transform;

/// In radians. An entity that turns further in one frame is taken to have flipped at once, as a
/// character does, so no particles are emitted in the directions between.
const MAX_TURN: f32 = 1.5;

/// An entity's movement during one frame, taken to be a straight line at constant speed.
pub(super) struct EmitterPath {
    end: Transform,
    moved: Vec2,
    turned: f32,
}

impl EmitterPath {
    /// If there is no start, or it is further than `max_move` from the end, the entity has
    /// teleported, and counts as having been at the end for the whole frame.
    pub(super) fn new(start: Option<Transform>, end: Transform, max_move: f32) -> Self {
        let start = start.filter(|start| start.pos.distance(end.pos) <= max_move);
        let Some(start) = start else { return Self { end, moved: Vec2::ZERO, turned: 0.0 } };
        let turn = libm::remainderf(end.rotation - start.rotation, TAU);
        let turned = if turn.abs() <= MAX_TURN { turn } else { 0.0 };
        Self { end, moved: end.pos - start.pos, turned }
    }

    /// Where the entity was at this fraction of the frame before its end.
    pub(super) fn before_end(&self, fraction: f32) -> Transform {
        let Transform { pos, rotation, .. } = self.end;
        Transform {
            pos: pos - self.moved * fraction,
            rotation: rotation - self.turned * fraction,
            ..self.end
        }
    }
}
