//! Colliders as the debug overlay shows them.

use glam::Vec2;
use greenroom_protocol::Color;

use super::{Physics, body::Kind};
use crate::{looks::ImmediateShape, world::Transform};

impl Physics {
    /// An outline of each collider, at its simulated pose, which may differ from where its entity
    /// is drawn.
    pub(crate) fn debug_outlines(&self) -> impl Iterator<Item = ImmediateShape> {
        let objects = self.simulation.iter().flat_map(|simulation| simulation.objects());
        let all = objects
            .flat_map(|object| object.colliders().map(move |(_, collider)| (object, collider)));
        all.flat_map(|(object, collider)| {
            let color = match object.body.kind {
                _ if collider.sensor => Color::YELLOW,
                Kind::Dynamic => Color::LIME,
                Kind::Kinematic | Kind::Character(_) => Color::MAGENTA,
                Kind::Fixed => Color::SKY_BLUE,
            };
            let pose = object.pose - object.lag;
            collider.shapes().into_iter().map(move |(offset, shape)| {
                let center = pose.pos + Vec2::from_angle(pose.angle).rotate(offset);
                ImmediateShape {
                    transform: Transform::from(center).rotated(pose.angle).z(f32::MAX),
                    shape: shape.color(Color::TRANSPARENT).outline(1.5, color),
                    on_screen: false,
                }
            })
        })
    }
}
