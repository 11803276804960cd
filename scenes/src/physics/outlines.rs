//! Colliders as the debug overlay shows them.

use glam::Vec2;
use greenroom_protocol::Color;

use super::{Physics, body::Kind};
use crate::{draw::Extra, world::Transform};

impl Physics {
    /// Each collider, where physics has it and not where its entity is drawn.
    pub(crate) fn outlines(&self) -> impl Iterator<Item = Extra> {
        self.sim.iter().flat_map(|sim| sim.links()).filter_map(|link| {
            let (_, collider) = link.collider.as_ref()?;
            let color = match link.body.kind {
                _ if collider.sensor => Color::YELLOW,
                Kind::Dynamic => Color::LIME,
                Kind::Kinematic | Kind::Character(_) => Color::MAGENTA,
                Kind::Fixed => Color::SKY_BLUE,
            };
            let pose = link.pose - link.lag;
            let center = pose.pos + Vec2::from_angle(pose.angle).rotate(collider.offset);
            Some(Extra {
                transform: Transform::from(center).rotated(pose.angle).z(f32::MAX),
                shape: collider.shape().color(Color::TRANSPARENT).outline(1.5, color),
                on_screen: false,
            })
        })
    }
}
