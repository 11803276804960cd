//! Sprites, animation, tile grids, particles and culling.

mod animation;
mod art;
mod bad_numbers;
mod culling;
mod looks;
mod order;
mod particles;
mod pixels;
mod saving;
mod solid_tiles;
mod tiles;
mod trails;
mod zooming;
