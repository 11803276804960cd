//! Sprites, animation, tile grids, particles and culling.

mod animation;
mod appearance;
mod bad_numbers;
mod culling;
mod harness;
mod many;
mod order;
mod particles;
mod pixels;
mod saving;
mod solid_tiles;
mod tiles;
mod trails;
mod zooming;
