//! Builds a level from its map.
//!
//! `#` is earth, `=` a plank, `~` the lift's track, `^` spikes, `T` a tree, `@` the start, `o` a
//! coin, `+` a heart, `K` the key, `D` the door, `L` a lantern, `W` the owl, `s` a slime, `b` a bat.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    assets::{self, CELL, CREAM, TILE, ZOOM, cells},
    enemy::{Bat, Hazard, Slime, Spikes},
    interactables::{Door, Lantern, Pickup},
    owl::Owl,
    scenery,
};
use crate::{look::AMBER, screen::SCREEN};

pub(super) const LEVELS: [Level; 2] = [
    Level {
        title: "Sunny Meadow",
        art: "meadow",
        map: include_str!("meadow.txt"),
        mote_color: CREAM,
    },
    Level {
        title: "Moonlit Wood",
        art: "night",
        map: include_str!("night.txt"),
        mote_color: AMBER,
    },
];
/// The y coordinate of the water's surface. A hero who falls below it loses a heart.
pub(super) const WATER_LINE: f32 = 11.5 * TILE;

/// The characters that stand for the tile sheet's earth cells, in order. The first 16 are indexed
/// by a bit mask of the tile's open sides, and the last two are variants of the first.
const EARTH: &[u8; 18] = b"abcdefghijklmnopqr";
const PLANK: u32 = 18;
const SPIKES: u32 = 19;
const PLANTS: &[u8; 4] = b"1234";
const LIFT_WIDTH: f32 = 3.0 * TILE;

pub(super) struct Level {
    pub(super) title: &'static str,
    art: &'static str,
    map: &'static str,
    mote_color: Color,
}

/// A tag for the platformer's `TileGrid` of earth and planks.
#[derive(Serialize, Deserialize)]
pub struct Terrain;

/// A tag for the platformer's moving platform.
#[derive(Serialize, Deserialize)]
pub struct Lift;

impl Terrain {
    /// Whether there is earth at this point of the world.
    pub fn is_solid(cx: &Cx, point: Vec2) -> bool {
        let mut grids = cx.world.iter::<(&Self, &TileGrid)>();
        grids.any(|(_, (_, grid))| grid.is_solid(grid.cell_at(point)))
    }
}

impl Level {
    /// Spawns the level's scenery, terrain and entities, and returns where the hero starts.
    pub(super) fn build(&self, cx: &mut Cx) -> Vec2 {
        let [layers, props, tiles] = ["layers", "props", "tiles"]
            .map(|sheet| assets::texture(cx, &format!("{}-{sheet}", self.art)));
        let map = TileGrid::new(tiles, CELL, CELL).rows(self.map.lines());
        let map = map.tile_size(TILE, TILE).filter(Filter::Nearest);
        scenery::spawn(cx, &layers, self.mote_color);
        cx.world.spawn((Terrain, Transform::default(), autotiled(&map)));
        spawn_entities(cx, &map, props);

        let size = map.bounds().size();
        cx.camera.set_bounds(Rect::new(0.0, size.y - SCREEN.y, size.x, SCREEN.y));
        for x in [-TILE / 2.0, size.x + TILE / 2.0] {
            cx.world.spawn((Transform::at(x, 0.0), Collider::rect(TILE, 4.0 * size.y)));
        }
        positions_of(&map, '@').next().unwrap_or_default()
    }
}

fn positions_of(map: &TileGrid, character: char) -> impl Iterator<Item = Vec2> {
    map.find(character).into_iter().map(|cell| map.cell_center(cell))
}

/// The map without its entities, with edge tiles chosen for the earth and plants put on top of it.
fn autotiled(map: &TileGrid) -> TileGrid {
    let (columns, rows) = map.dimensions();
    let is_open = |cell| map.get(cell).is_some_and(|it| it != '#');
    let character = |x: i32, y: i32| {
        let scatter = (x * x * 7 + x * 3 + y * y * 5).unsigned_abs() as usize % 11;
        let sides = [(x, y + 1), (x + 1, y), (x - 1, y), (x, y - 1)];
        let edges = sides.iter().fold(0, |bits, &side| 2 * bits + usize::from(is_open(side)));
        match map.get((x, y)) {
            Some('#') if edges == 0 => EARTH[[0, 16, 17][scatter % 3]].into(),
            Some('#') => EARTH[edges].into(),
            Some(kept @ ('=' | '^')) => kept,
            Some(' ') if map.get((x, y + 1)) == Some('#') && scatter < 8 => {
                PLANTS[scatter % PLANTS.len()].into()
            }
            _ => ' ',
        }
    };
    let text = (0..rows).map(|y| (0..columns).map(|x| character(x, y)).collect::<String>());
    let earth = EARTH.iter().zip((0..).map(|cell| Tile::new(cell).solid()));
    let plants = PLANTS.iter().zip((SPIKES + 1..).map(Tile::new));
    let grid = map.clone().rows(text).tile('=', Tile::new(PLANK).one_way());
    let grid = grid.tile('^', Tile::new(SPIKES));
    earth.chain(plants).fold(grid, |grid, (&character, tile)| grid.tile(character.into(), tile))
}

fn spawn_entities(cx: &mut Cx, map: &TileGrid, props: Texture) {
    let prop = Sprite::new(props).sheet(48.0, 64.0).size(48.0 * ZOOM, 64.0 * ZOOM);
    let prop = prop.filter(Filter::Nearest);
    let on_ground = |at: Vec2| Transform::at(at.x, at.y + TILE / 2.0).z(-1.0);
    for at in positions_of(map, 'T') {
        cx.world.spawn((on_ground(at), prop.clone(), Pivot::BOTTOM));
    }
    for at in positions_of(map, 'D') {
        cx.world.spawn((Door::default(), on_ground(at), prop.clone().cell(1), Pivot::BOTTOM));
    }
    for at in positions_of(map, 'L') {
        let sprite = assets::sprite(cx, cells::LANTERN);
        cx.world.spawn((Lantern::default(), Transform::from(at).z(1.0), sprite));
    }
    for at in positions_of(map, '^') {
        cx.world.spawn((Spikes, Hazard, Transform::from(at)));
    }
    for (character, pickup) in [('o', Pickup::Coin), ('+', Pickup::Heart), ('K', Pickup::Key)] {
        positions_of(map, character).for_each(|at| pickup.spawn(cx, at));
    }
    positions_of(map, 'W').for_each(|at| Owl::spawn(cx, at));
    positions_of(map, 's').for_each(|at| Slime::spawn(cx, at));
    positions_of(map, 'b').for_each(|at| Bat::spawn(cx, at));
    if let Some((first, last)) = positions_of(map, '~').next().zip(positions_of(map, '~').last()) {
        spawn_lift(cx, first + vec2(TILE, 0.0), last - vec2(TILE, 0.0));
    }
}

fn spawn_lift(cx: &mut Cx, from: Vec2, to: Vec2) {
    let source = Rect::new(0.0, assets::cell_rect(cells::LIFT).min.y, 3.0 * CELL, CELL);
    let sprite = Sprite::new(assets::texture(cx, "sprites")).source(source);
    let lift = cx.world.spawn((
        Lift,
        Transform::from(from).z(1.0),
        sprite.size(LIFT_WIDTH, TILE).filter(Filter::Nearest),
        Body::kinematic(),
        Collider::rect(LIFT_WIDTH, 16.0).offset(0.0, 8.0 - TILE / 2.0).one_way(),
    ));
    let shuttle = cx.timers.tween(2.6).ease(Ease::InOutSine).yoyo().forever();
    shuttle.fixed_clock().position(lift, from, to);
}
