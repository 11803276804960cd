//! Sprites, animation, tiles and particles.
