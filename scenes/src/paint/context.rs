//! What painting reads of a scene.

use std::sync::Arc;

use glam::Affine2;
use greenroom_protocol::{
    Color, Rect, Ticks,
    draw::{Bitmap, Filter},
};
use hecs::Entity;

use super::{draw_cache::DrawCache, placement::Placer};
use crate::{
    assets::{Assets, Texture},
    camera::Camera,
    looks::Light,
    physics::Physics,
    world::World,
};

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

impl<'a> DrawContext<'a> {
    pub(super) fn placer(&self) -> Placer<'a> {
        Placer::new(self.world.view(), self.physics.interpolation(), &self.draw_cache.ancestors)
    }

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

/// What painting shapes and sprites needs beside the entities. A helper thread has one of its own.
pub(super) trait PaintContext<'a>: Copy {
    /// What to draw for a texture, and whether that is the placeholder. None while it loads.
    fn bitmap(self, texture: &Texture) -> Option<(&'a Arc<Bitmap>, bool)>;

    /// `problem` is worded to follow the entity's name.
    fn report(self, entity: Entity, problem: &str);

    fn report_not_finite(self, entity: Option<Entity>);
}

impl<'a> PaintContext<'a> for &DrawContext<'a> {
    fn bitmap(self, texture: &Texture) -> Option<(&'a Arc<Bitmap>, bool)> {
        self.assets.bitmap(texture)
    }

    fn report(self, entity: Entity, problem: &str) {
        self.world.report(entity, problem);
    }

    #[cold]
    fn report_not_finite(self, entity: Option<Entity>) {
        // If physics has rejected the entity, it has already reported it.
        if let Some(entity) = entity.filter(|&id| !self.physics.is_rejected(id)) {
            let problem = "has a position, rotation, scale, size or colour that is NaN or \
                           infinite, and is not drawn. Give it finite numbers.";
            self.report(entity, problem);
        }
    }
}
