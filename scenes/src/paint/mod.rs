//! Turns a scene's entities into a draw list, and answers questions about where they are drawn.

mod context;
mod draw_cache;
mod draw_list;
mod entities;
mod lights;
mod maps;
mod overwrite;
mod painter;
mod parallel;
mod passes;
mod placement;
mod queries;
mod recycling;
mod sorting;
mod styles;
mod texture_regions;
mod textured;

pub(crate) use context::DrawContext;
pub(crate) use draw_cache::DrawCache;
pub(crate) use draw_list::{Space, paint_world};
pub(crate) use queries::{
    drawn_position, drawn_transforms, extents, is_in_screen_space, screen_position, topmost,
};
pub(crate) use styles::screen_effects;
