//! Jobs with bodies that stand on a large level. Except in `crowd`, the time should not grow with
//! the size at all.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    harness::{self, BlockingGame},
    job::Job,
    method,
};

/// Times one call of `physics.ground`, on a tile grid of the given number of cells.
pub(crate) const GROUND: Job = Job::new("grid-ground", 10_000, |cells| {
    let (mut game, resting) = on_grid::<NO_LISTENER>(cells);
    method::per_repeat(|calls| {
        game.with(move |_: &mut Level<NO_LISTENER>, cx| {
            (0..calls).for_each(|_| assert!(cx.physics.ground(resting).is_some()));
        });
    })
});

/// Times a frame on the same grid as [`GROUND`], in a scene that listens for `Landed`.
pub(crate) const LANDED: Job =
    Job::new("grid-landed", 10_000, |cells| on_grid::<LANDED_LISTENER>(cells).0.time_frames());

/// Times a frame on the same grid as [`GROUND`], in a scene that listens for `Touching`.
pub(crate) const TOUCHING: Job =
    Job::new("grid-touching", 10_000, |cells| on_grid::<TOUCHING_LISTENER>(cells).0.time_frames());

/// Times a frame of a character on one concave polygon with the given number of bumps.
pub(crate) const POLYGON: Job = Job::new("polygon-walk", 200, |bumps| {
    let mut game = BlockingGame::start(harness::game(), Level::<NO_LISTENER>);
    game.with(move |_: &mut Level<NO_LISTENER>, cx| {
        let side = |y: f32| {
            (0..=2 * bumps).map(move |at| vec2(at as f32 * 40.0, y + (at % 2) as f32 * 10.0))
        };
        cx.world.spawn((Collider::polygon(side(0.0).chain(side(50.0).rev())),));
        cx.world.spawn((Transform::at(100.0, -9.0), Body::character(), Collider::circle(8.0)));
    });
    game.time_frames()
});

/// Times a frame with a `Touching` listener, and the given number of bodies on one floor.
pub(crate) const CROWD: Job = Job::new("crowd", 500, |bodies| {
    let mut game = BlockingGame::start(harness::game(), Level::<TOUCHING_LISTENER>);
    game.with(move |_: &mut Level<TOUCHING_LISTENER>, cx| {
        cx.world.spawn((Transform::at(0.0, 15.0), Collider::rect(bodies as f32 * 30.0, 20.0)));
        for at in (0..bodies).map(|index| Transform::at(index as f32 * 14.0, 0.0)) {
            cx.world.spawn((at, Body::dynamic(), Collider::rect(10.0, 10.0)));
        }
    });
    game.step(60);
    game.time_frames()
});

const NO_LISTENER: u8 = 0;
const LANDED_LISTENER: u8 = 1;
const TOUCHING_LISTENER: u8 = 2;

#[derive(Serialize, Deserialize)]
struct Level<const LISTENER: u8>;

impl<const LISTENER: u8> Scene for Level<LISTENER> {
    const NAME: &str = "level";

    fn wire(wire: &mut Wire<Self>) {
        match LISTENER {
            LANDED_LISTENER => wire.on_entity(|_, _, _, _: &Landed| ()),
            TOUCHING_LISTENER => wire.on_entity(|_, _, _, _: &Touching| ()),
            _ => {}
        }
    }
}

/// Starts a game with a crate and a character on the bottom row of a chequered grid, in which no
/// two solid cells merge into one box. Returns the game and the crate.
fn on_grid<const LISTENER: u8>(cells: usize) -> (BlockingGame, Entity) {
    let mut game =
        BlockingGame::start(harness::game().embed("tile.png", one_pixel_png()), Level::<LISTENER>);
    let resting = game.with(move |_: &mut Level<LISTENER>, cx| {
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
    game.step(60);
    (game, resting)
}

fn one_pixel_png() -> &'static [u8] {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, 1, 1).write_header().unwrap().write_image_data(&[0]).unwrap();
    file.leak()
}
