//! Standing on a large level. But for `crowd`, the time should not grow with the size at all.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    job::Job,
    method,
    play::{self, Play},
};

/// One call of `ground`, on a tile grid of this many cells.
pub(crate) const GROUND: Job = Job::new("grid-ground", 10_000, |cells| {
    let (mut play, resting) = on_grid::<NEITHER>(cells);
    method::per_repeat(|calls| {
        play.with(move |_: &mut Level<NEITHER>, cx| {
            (0..calls).for_each(|_| assert!(cx.physics.ground(resting).is_some()));
        });
    })
});

/// A frame with a listener, on the same grid.
pub(crate) const LANDED: Job =
    Job::new("grid-landed", 10_000, |cells| on_grid::<HEARS_LANDED>(cells).0.time_frames());

pub(crate) const TOUCHING: Job =
    Job::new("grid-touching", 10_000, |cells| on_grid::<HEARS_TOUCHING>(cells).0.time_frames());

/// A frame of a character on one concave polygon with this many bumps.
pub(crate) const POLYGON: Job = Job::new("polygon-walk", 200, |bumps| {
    let mut play = Play::start(play::game(), Level::<NEITHER>);
    play.with(move |_: &mut Level<NEITHER>, cx| {
        let side = |y: f32| {
            (0..=2 * bumps).map(move |at| vec2(at as f32 * 40.0, y + (at % 2) as f32 * 10.0))
        };
        cx.world.spawn((Collider::polygon(side(0.0).chain(side(50.0).rev())),));
        cx.world.spawn((Transform::at(100.0, -9.0), Body::character(), Collider::circle(8.0)));
    });
    play.time_frames()
});

/// A frame with a `Touching` listener, and this many bodies on one floor.
pub(crate) const CROWD: Job = Job::new("crowd", 500, |bodies| {
    let mut play = Play::start(play::game(), Level::<HEARS_TOUCHING>);
    play.with(move |_: &mut Level<HEARS_TOUCHING>, cx| {
        cx.world.spawn((Transform::at(0.0, 15.0), Collider::rect(bodies as f32 * 30.0, 20.0)));
        for at in (0..bodies).map(|index| Transform::at(index as f32 * 14.0, 0.0)) {
            cx.world.spawn((at, Body::dynamic(), Collider::rect(10.0, 10.0)));
        }
    });
    play.step(60);
    play.time_frames()
});

const NEITHER: u8 = 0;
const HEARS_LANDED: u8 = 1;
const HEARS_TOUCHING: u8 = 2;

#[derive(Serialize, Deserialize)]
struct Level<const LISTENER: u8>;

impl<const LISTENER: u8> Scene for Level<LISTENER> {
    const NAME: &str = "level";

    fn wire(wire: &mut Wire<Self>) {
        match LISTENER {
            HEARS_LANDED => wire.on_entity(|_, _, _, _: &Landed| ()),
            HEARS_TOUCHING => wire.on_entity(|_, _, _, _: &Touching| ()),
            _ => {}
        }
    }
}

/// A crate and a character on the bottom row of a chequered grid, in which each solid cell is a box
/// of its own. Returns the crate.
fn on_grid<const LISTENER: u8>(cells: usize) -> (Play, Entity) {
    let mut play = Play::start(play::game().embed("tile.png", one_pixel()), Level::<LISTENER>);
    let resting = play.with(move |_: &mut Level<LISTENER>, cx| {
        let side = cells.isqrt();
        let is_solid = |x: usize, y: usize| y == side - 1 || y < side - 4 && x % 2 == y % 2;
        let row = |y| String::from_iter((0..side).map(|x| if is_solid(x, y) { '#' } else { ' ' }));
        let grid = TileGrid::new(cx.assets.texture("tile.png"), 1.0, 1.0).tile_size(16.0, 16.0);
        cx.world.spawn((grid.tile('#', Tile::INVISIBLE.solid()).rows((0..side).map(row)),));
        let [_, resting] = [(90.0, Body::character()), (40.0, Body::dynamic())].map(|(x, body)| {
            let at = Transform::at(x, (side - 1) as f32 * 16.0 - 5.5);
            cx.world.spawn((at, body, Collider::rect(10.0, 10.0)))
        });
        resting
    });
    play.step(60);
    (play, resting)
}

fn one_pixel() -> &'static [u8] {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, 1, 1).write_header().unwrap().write_image_data(&[0]).unwrap();
    file.leak()
}
