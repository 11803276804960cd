//! Work in physics whose time must grow no faster than its size.

use std::f32::consts::TAU;

use greenroom::prelude::*;

use crate::{
    empty::Empty,
    job::Job,
    method,
    play::{self, Play},
};

pub(crate) const CHAIN: Job = Job::new("destroy-chain", 1_000, destroy_jointed::<false>);
pub(crate) const SPOKES: Job = Job::new("destroy-spokes", 1_000, destroy_jointed::<true>);
pub(crate) const DEEP_TREE: Job = Job::new("deep-colliders", 1_000, deep_tree);
pub(crate) const TERRAIN: Job = Job::new("polygon-terrain", 2_000, terrain);
pub(crate) const STAR: Job = Job::new("polygon-star", 2_000, star);
pub(crate) const ONE_TILE: Job = Job::new("change-tile", 100_000, change_tile);
pub(crate) const RAGGED_TILES: Job = Job::new("ragged-tiles", 25_000, ragged_tiles);

/// The time of one frame that begins with `change`.
fn time_change(play: &mut Play, change: impl FnOnce(&mut Cx) + Send + 'static) -> f64 {
    method::seconds(|| {
        play.with(|_: &mut Empty, cx| change(cx));
        play.step(1);
    })
}

/// Each body is joined to the one before it, or all to one hub. The oldest is destroyed first.
fn destroy_jointed<const TO_HUB: bool>(count: usize) -> f64 {
    method::median_of(|| {
        let mut play = Play::start(play::game(), Empty);
        let bodies = play.with(move |_: &mut Empty, cx| {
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
        play.step(1);
        time_change(&mut play, move |cx| bodies[1..].iter().for_each(|&it| cx.world.destroy(it)))
    })
}

/// A frame of a moving chain of children, each with a collider, and every tenth with a body.
fn deep_tree(depth: usize) -> f64 {
    let mut play = Play::start(play::game(), Empty);
    play.with(move |_: &mut Empty, cx| {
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
    play.time_frames()
}

fn terrain(count: usize) -> f64 {
    let top = (0..count).map(|index| vec2(index as f32 * 4.0, (index * index % 97) as f32));
    build(Collider::polygon(top.chain([vec2(count as f32 * 4.0, 200.0), vec2(0.0, 200.0)])))
}

/// Its long spikes put a large share of its edges across any line.
fn star(count: usize) -> f64 {
    let direction = |index| Vec2::from_angle(TAU * index as f32 / count as f32);
    build(Collider::polygon((0..count).map(|index| direction(index) * [500.0, 900.0][index % 2])))
}

fn build(collider: Collider) -> f64 {
    method::median_of(|| {
        let (mut play, collider) = (Play::start(play::game(), Empty), collider.clone());
        time_change(&mut play, move |cx| _ = cx.world.spawn((collider,)))
    })
}

fn with_a_sheet() -> Play {
    let mut file = Vec::new();
    png::Encoder::new(&mut file, 1, 1).write_header().unwrap().write_image_data(&[255]).unwrap();
    Play::start(play::game().embed("tile.png", &*file.leak()), Empty)
}

fn grid(cx: &mut Cx, rows: Vec<String>) -> Entity {
    let grid = TileGrid::new(cx.assets.texture("tile.png"), 1.0, 1.0).tile_size(16.0, 16.0);
    cx.world.spawn((grid.tile('#', Tile::INVISIBLE.solid()).rows(rows),))
}

/// A frame in which one cell of a square grid changes. It should take the same time at any size.
fn change_tile(cells: usize) -> f64 {
    let (mut play, side) = (with_a_sheet(), cells.isqrt());
    let level = play.with(move |_: &mut Empty, cx| {
        let mut cell = || if cx.rng.chance(0.6) { '#' } else { ' ' };
        let rows = (0..side).map(|_| (0..side).map(|_| cell()).collect()).collect();
        grid(cx, rows)
    });
    play.step(3);
    method::median_of(|| {
        time_change(&mut play, move |cx| {
            let grid = cx.world.get_mut::<TileGrid>(level).unwrap();
            grid.set((20, 20), if grid.is_solid((20, 20)) { ' ' } else { '#' });
        })
    })
}

/// Building a grid of one long row and many empty ones, from this many bytes of text.
fn ragged_tiles(bytes: usize) -> f64 {
    method::median_of(|| {
        let mut rows = vec![String::new(); bytes / 5];
        rows[0] = "#".repeat(bytes * 4 / 5);
        time_change(&mut with_a_sheet(), move |cx| _ = grid(cx, rows))
    })
}
