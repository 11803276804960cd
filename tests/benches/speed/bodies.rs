//! Physics jobs whose time must grow no faster than their size.

use std::f32::consts::TAU;

use greenroom::prelude::*;

use crate::{
    empty::Empty,
    harness::{self, BlockingGame},
    job::Job,
    method,
};

pub(crate) const CHAIN: Job = Job::new("destroy-chain", 1_000, destroy_jointed::<false>);
pub(crate) const SPOKES: Job = Job::new("destroy-spokes", 1_000, destroy_jointed::<true>);
pub(crate) const DEEP_TREE: Job = Job::new("deep-colliders", 1_000, deep_tree);
pub(crate) const TERRAIN: Job = Job::new("polygon-terrain", 2_000, terrain);
pub(crate) const STAR: Job = Job::new("polygon-star", 2_000, star);
pub(crate) const ONE_TILE: Job = Job::new("change-tile", 100_000, change_tile);
pub(crate) const RAGGED_TILES: Job = Job::new("ragged-tiles", 25_000, ragged_tiles);

/// Returns the seconds that `change` and the frame after it take together.
fn time_change(game: &mut BlockingGame, change: impl FnOnce(&mut Cx) + Send + 'static) -> f64 {
    method::seconds(|| {
        game.with(|_: &mut Empty, cx| change(cx));
        game.step(1);
    })
}

/// Times destroying bodies, oldest first. Each is joined to the one before it or, with `TO_HUB`, to
/// one shared body.
fn destroy_jointed<const TO_HUB: bool>(count: usize) -> f64 {
    method::median_of(|| {
        let mut game = BlockingGame::start(harness::game(), Empty);
        let bodies = game.with(move |_: &mut Empty, cx| {
            let mut bodies = vec![cx.world.spawn((Body::fixed(),))];
            for index in 0..count {
                let at = Transform::at(index as f32 * 20.0, 0.0);
                let body = cx.world.spawn((at, Body::dynamic(), Collider::circle(4.0)));
                let other = bodies[if TO_HUB { 0 } else { index }];
                cx.physics.join(other, body, Joint::revolute(at.pos));
                bodies.push(body);
            }
            bodies
        });
        game.step(1);
        time_change(&mut game, move |cx| bodies[1..].iter().for_each(|&it| cx.world.destroy(it)))
    })
}

/// Times a frame of a moving chain of children. Each has a collider, and every tenth has a body.
fn deep_tree(depth: usize) -> f64 {
    let mut game = BlockingGame::start(harness::game(), Empty);
    game.with(move |_: &mut Empty, cx| {
        let body = Body::dynamic().gravity_scale(0.0).moving(vec2(0.0, 6.0));
        let mut parent = cx.world.spawn((body, Collider::circle(4.0)));
        for index in 0..depth {
            let child = cx.world.spawn((Transform::at(20.0, 0.0), Collider::circle(4.0)));
            if index % 10 == 0 {
                cx.world.insert(child, body);
            }
            cx.world.set_parent(child, parent);
            parent = child;
        }
    });
    game.time_frames()
}

fn terrain(count: usize) -> f64 {
    let top = (0..count).map(|index| vec2(index as f32 * 4.0, (index * index % 97) as f32));
    time_spawning(Collider::polygon(top.chain([vec2(count as f32 * 4.0, 200.0), vec2(0.0, 200.0)])))
}

/// Times building a star-shaped collider. Its spikes are long, so a line through it crosses a large
/// share of its edges.
fn star(count: usize) -> f64 {
    let direction = |index| Vec2::from_angle(TAU * index as f32 / count as f32);
    time_spawning(Collider::polygon(
        (0..count).map(|index| direction(index) * [500.0, 900.0][index % 2]),
    ))
}

fn time_spawning(collider: Collider) -> f64 {
    method::median_of(|| {
        let (mut game, collider) = (BlockingGame::start(harness::game(), Empty), collider.clone());
        time_change(&mut game, move |cx| _ = cx.world.spawn((collider,)))
    })
}

fn game_with_tile_texture() -> BlockingGame {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, 1, 1).write_header().unwrap().write_image_data(&[255]).unwrap();
    BlockingGame::start(harness::game().embed("tile.png", &*file.leak()), Empty)
}

fn spawn_grid(cx: &mut Cx, rows: Vec<String>) -> Entity {
    let grid = TileGrid::new(cx.assets.texture("tile.png"), 1.0, 1.0).tile_size(16.0, 16.0);
    cx.world.spawn((grid.tile('#', Tile::INVISIBLE.solid()).rows(rows),))
}

/// Times a frame in which one cell of a square grid changes. The time should be the same at any
/// size.
fn change_tile(cells: usize) -> f64 {
    let (mut game, side) = (game_with_tile_texture(), cells.isqrt());
    let level = game.with(move |_: &mut Empty, cx| {
        let mut cell = || if cx.rng.chance(0.6) { '#' } else { ' ' };
        let rows = (0..side).map(|_| (0..side).map(|_| cell()).collect()).collect();
        spawn_grid(cx, rows)
    });
    game.step(3);
    method::median_of(|| {
        time_change(&mut game, move |cx| {
            let grid = cx.world.get_mut::<TileGrid>(level).unwrap();
            grid.set((20, 20), if grid.is_solid((20, 20)) { ' ' } else { '#' });
        })
    })
}

/// Times building a grid of one long row and many empty ones, from `bytes` bytes of text.
fn ragged_tiles(bytes: usize) -> f64 {
    method::median_of(|| {
        let mut rows = vec![String::new(); bytes / 5];
        rows[0] = "#".repeat(bytes * 4 / 5);
        time_change(&mut game_with_tile_texture(), move |cx| _ = spawn_grid(cx, rows))
    })
}
