//! Colliders as the debug overlay shows them.

use glam::Vec2;
use greenroom_protocol::Color;

use super::{Physics, body::Kind};
use crate::{looks::ImmediateShape, world::Transform};

impl Physics {
    /// Each collider, where physics has it and not where its entity is drawn.
    pub(crate) fn debug_outlines(&self) -> impl Iterator<Item = ImmediateShape> {
        let links = self.sim.iter().flat_map(|sim| sim.links());
        let all =
            links.flat_map(|link| link.colliders().map(move |(_, collider)| (link, collider)));
        all.flat_map(|(link, collider)| {
            let color = match link.body.kind {
                _ if collider.sensor => Color::YELLOW,
                Kind::Dynamic => Color::LIME,
                Kind::Kinematic | Kind::Character(_) => Color::MAGENTA,
                Kind::Fixed => Color::SKY_BLUE,
            };
            let pose = link.pose - link.lag;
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
