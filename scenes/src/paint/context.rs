use glam::Affine2;
use greenroom_protocol::{Color, Rect, Ticks, draw::Filter};

use super::draw_cache::DrawCache;
use crate::{assets::Assets, camera::Camera, looks::Light, physics::Physics, world::World};

/// A snapped camera is moved by this share of a pixel, so that the edges of texels do not fall
/// exactly on the centres of pixels, where rounding errors would decide which is shown.
pub(super) const SNAP_BIAS: f32 = 0.0371;

/// The parts of a `Cx` that drawing reads.
pub(crate) struct DrawContext<'a> {
    pub(crate) world: &'a World,
    pub(crate) physics: &'a Physics,
    pub(crate) camera: &'a Camera,
    pub(crate) assets: &'a Assets,
    pub(crate) draw_cache: &'a DrawCache,
    /// The game's default filter.
    pub(crate) filter: Filter,
    /// The scene's time, which animated tiles and materials follow.
    pub(crate) elapsed: Ticks,
    pub(crate) ambient: Color,
    /// The window's pixels in one logical pixel, if the camera is to be snapped to them. Only
    /// painting sets it, so the window changes nothing that the game can read.
    pub(crate) pixel_scale: Option<f32>,
}

impl DrawContext<'_> {
    pub(crate) fn may_be_lit(&self) -> bool {
        self.ambient != Color::WHITE
            || self.world.may_contain::<Light>() && self.world.iter::<&Light>().next().is_some()
    }

    /// The camera's transform. A snapped camera moves the whole picture by whole pixels, so that
    /// its texels keep their sizes and places among themselves.
    pub(super) fn world_to_screen(&self) -> Affine2 {
        let mut transform = self.camera.world_to_screen();
        if let Some(scale) = self.pixel_scale {
            transform.translation = ((transform.translation * scale).round() + SNAP_BIAS) / scale;
        }
        transform
    }

    /// What the camera shows with a small margin, since anti-aliased edges reach a little past a
    /// figure.
    pub(super) fn cull_rect(&self) -> Rect {
        let screen = if self.camera.clips { self.camera.viewport() } else { self.camera.screen() };
        Rect::around(screen.center(), screen.size() + 4.0)
    }
}
