//! The draw list that follows from what entities look like.

mod built_in_font;
mod cuts;
mod draw_cache;
mod entities;
mod labels;
mod place;
mod ranks;
mod recycling;
mod shaping;
mod textured;
mod typeface;

pub(crate) use draw_cache::{DrawCache, extents, paint, topmost};
pub(crate) use place::{drawn_position, drawn_transforms, screen_position};
pub(crate) use typeface::Typeface;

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
