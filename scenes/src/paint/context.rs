use greenroom_protocol::Rect;

use super::draw_cache::DrawCache;
use crate::{assets::Assets, camera::Camera, outbox::Outbox, physics::Physics, world::World};

/// The parts of a `Cx` that drawing reads.
pub(crate) struct DrawContext<'a> {
    pub(crate) world: &'a World,
    pub(crate) physics: &'a Physics,
    pub(crate) camera: &'a Camera,
    pub(crate) assets: &'a Assets,
    pub(crate) outbox: &'a Outbox,
    pub(crate) draw_cache: &'a DrawCache,
}

impl DrawContext<'_> {
    /// The screen with a small margin, since anti-aliased edges reach a little past a figure.
    pub(super) fn cull_rect(&self) -> Rect {
        let screen = self.camera.screen();
        Rect::around(screen.center(), screen.size() + 4.0)
    }
}
