//! The starting positions of the jobs' entities, in pixels with y down.
//!
//! The programs in `tests/peers` include this file, so that every engine does the same work.
#![allow(dead_code, reason = "each program uses a part")]

pub(crate) const STEP: f32 = 1.0 / 60.0;

/// Returns the position, on a 960 × 540 screen, and the velocity of a moving entity. Both are
/// scattered by `index`.
pub(crate) fn drifter(index: usize) -> ([f32; 2], [f32; 2]) {
    let share = |prime: usize| (index * prime % 1009) as f32 / 1009.0;
    ([share(389) * 960.0, share(601) * 540.0], [share(97) * 2.0 - 1.0, share(211) * 2.0 - 1.0])
}

pub(crate) mod pile {
    pub(crate) const RADIUS: f32 = 5.0;
    pub(crate) const GRAVITY: f32 = 980.0;
    pub(crate) const PIXELS_PER_METRE: f32 = 50.0;
    /// The frames that run before timing starts, by the end of which the balls have landed.
    pub(crate) const FALLING_FRAMES: u32 = 60;
    /// The balls are still settling during these frames, so hardly any is asleep.
    pub(crate) const TIMED_FRAMES: u32 = 60;
    const ROWS: usize = 25;
    const PITCH: f32 = 11.0;

    /// Returns the centres of the balls, in rows that do not line up.
    pub(crate) fn balls(count: usize) -> impl Iterator<Item = [f32; 2]> {
        let columns = count.div_ceil(ROWS);
        (0..count).map(move |index| {
            let (column, row) = (index % columns, index / columns);
            let shift = (row * 7 % 5) as f32;
            [(column + 1) as f32 * PITCH + shift, -((row + 1) as f32) * PITCH]
        })
    }

    /// Returns the centre and size of the floor and of each wall.
    pub(crate) fn walls(count: usize) -> [([f32; 2], [f32; 2]); 3] {
        let width = (count.div_ceil(ROWS) + 2) as f32 * PITCH;
        let wall = |x| ([x, -300.0], [40.0, 600.0]);
        [([width / 2.0, 20.0], [width + 80.0, 40.0]), wall(-20.0), wall(width + 20.0)]
    }
}

pub(crate) mod sprites {
    pub(crate) const TEXTURES: usize = 8;
    /// The width and height of each texture, in pixels.
    pub(crate) const SIDE: u16 = 8;

    /// Returns a sprite's texture index and its z, which is one of 101 layers. Neighbours in z
    /// seldom share a texture.
    pub(crate) fn look(index: usize) -> (usize, f32) {
        (index % TEXTURES, (index * 37 % 101) as f32)
    }

    /// Returns the one colour that fills this texture.
    pub(crate) fn rgba(texture: usize) -> [u8; 4] {
        let channel = |bit: usize| if texture >> bit & 1 == 1 { 255 } else { 64 };
        [channel(0), channel(1), channel(2), 255]
    }
}
