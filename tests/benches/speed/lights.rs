//! Moving lights with shadows on a map that fills the screen. The time is measured as for sprites,
//! and includes drawing the map.

use greenroom::{Light, MapFile, TileMap, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    harness::{self, BlockingGame, Velocity},
    job::{Baseline, Goal, Job},
    layout::sprites::SIDE,
    sprites,
};

pub(crate) const JOB: Job = Job {
    baselines: &[Baseline::in_process(
        "10,000 sprites",
        |_| sprites::plain(10_000),
        Goal::Within(1.0),
    )],
    ..Job::new("lights", 200, lights)
};

const COLUMNS: usize = 60;
const ROWS: usize = 34;

#[derive(Serialize, Deserialize)]
struct Dungeon(usize);

impl Scene for Dungeon {
    const NAME: &str = "dungeon";

    fn enter(&mut self, cx: &mut Cx) {
        cx.effects.ambient = Color::BLACK;
        cx.world.spawn((TileMap::new(cx.assets.map("map.tmj")),));
        for (transform, velocity) in harness::drifters(self.0) {
            cx.world.spawn((transform, velocity, Light::point(96.0).shadows(4.0)));
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        for (row, (transform, velocity)) in cx.world.each::<(&mut Transform, &Velocity)>() {
            transform.pos += velocity.0 * row.dt();
        }
    }
}

/// Rooms of 10 by 8 cells of 16 pixels, each with two doorways and a pillar.
fn map() -> &'static [u8] {
    let is_wall = |x: usize, y: usize| matches!((x % 10, y % 8), (0, 0..=3 | 6..) | (0..=3 | 6.., 0) | (5, 4));
    let layer = |name: &str, of_walls: bool| {
        let cells =
            (0..COLUMNS * ROWS).map(|at| u8::from(is_wall(at % COLUMNS, at / COLUMNS) == of_walls));
        serde_json::json!({"type": "tilelayer", "name": name, "width": COLUMNS, "height": ROWS, "data": Vec::from_iter(cells)})
    };
    let map = serde_json::json!({
        "width": COLUMNS, "height": ROWS, "tilewidth": 16, "tileheight": 16, "orientation": "orthogonal",
        "tilesets": [{
            "firstgid": 1, "name": "tile", "image": "tile.png", "imagewidth": SIDE, "imageheight": SIDE,
            "tilewidth": SIDE, "tileheight": SIDE, "columns": 1, "tilecount": 1,
        }],
        "layers": [layer("Floor", false), layer("Walls", true)],
    });
    map.to_string().leak().as_bytes()
}

fn lights(count: usize) -> f64 {
    let setup = harness::game().embed("tile.png", sprites::png(0)).embed("map.tmj", map());
    let game = BlockingGame::start(setup.preload::<MapFile>("map.tmj"), Dungeon(count));
    sprites::time_drawing(game, |items, _| {
        assert!(items > COLUMNS * ROWS, "only {items} tiles were drawn")
    })
}
