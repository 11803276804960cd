//! A Tiled map of three layers: a frame of it, changing it, and loading it. The size counts cells.

use std::{fs, io::Write, path::Path};

use base64::prelude::*;
use greenroom::{TileMap, prelude::*};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::{
    harness::{self, BlockingGame},
    job::{Baseline, Goal, Job},
    method,
};

const CELLS: usize = 1000 * 1000;

pub(crate) const FRAME: Job = Job {
    baselines: &[Baseline::in_process("100 × 100", |_| frame(100 * 100), Goal::Within(1.5))],
    ..Job::new("map-frame", CELLS, frame)
};

pub(crate) const CHANGE: Job = Job {
    baselines: &[Baseline::in_process("100 × 100", |_| change(100 * 100), Goal::Within(1.2))],
    ..Job::new("map-change", CELLS, change)
};

pub(crate) const LOAD: Job = Job {
    baselines: &[Baseline::in_process("tiled crate", parse_only, Goal::Within(2.0))],
    max_bytes_each: Some(100.0),
    ..Job::new("map-load", CELLS, load)
};

#[derive(Serialize, Deserialize)]
struct Level;

impl Scene for Level {
    const NAME: &str = "level";
}

/// The walls have a floor in every eighth row, and pillars on it.
fn write_map(cells: usize) -> TempDir {
    let (folder, side) = (tempfile::tempdir().unwrap(), cells.isqrt());
    let layer = |name: &str, tile: fn(usize, usize) -> usize| {
        let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        for y in 0..side {
            let row = (0..side).flat_map(|x| u32::try_from(tile(x, y)).unwrap().to_le_bytes());
            packed.write_all(&Vec::from_iter(row)).unwrap();
        }
        let data = BASE64_STANDARD.encode(packed.finish().unwrap());
        format!(
            r#"<layer name="{name}" width="{side}" height="{side}"><data encoding="base64" compression="zlib">{data}</data></layer>"#
        )
    };
    let layers = layer("Ground", |x, y| 1 + (x * 7 + y * 13) % 16)
        + &layer("Plants", |x, y| (x * x + y * 5) % 3)
        + &layer("Walls", |x, y| usize::from(y % 8 == 7 || y % 8 == 6 && x % 11 == 0));
    let tileset = r#"<tileset firstgid="1" name="a" tilewidth="16" tileheight="16" tilecount="16" columns="4"><image source="tiles.png" width="64" height="64"/></tileset>"#;
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">{tileset}{layers}</map>"#
    );
    fs::write(folder.path().join("map.tmx"), map).unwrap();
    let encoder =
        png::Encoder::new(fs::File::create(folder.path().join("tiles.png")).unwrap(), 64, 64);
    encoder.write_header().unwrap().write_image_data(&[200; 64 * 64]).unwrap();
    folder
}

fn start(folder: &Path) -> BlockingGame {
    BlockingGame::start(harness::game().asset_dir(folder).patience(60.0), Level)
}

fn spawn_map(game: &mut BlockingGame) -> Entity {
    let map =
        game.with(|_: &mut Level, cx| cx.world.spawn((TileMap::new(cx.assets.map("map.tmx")),)));
    game.step(1);
    assert!(
        game.with(move |_: &mut Level, cx| cx.world.get::<TileMap>(map).unwrap().bounds())
            .is_some()
    );
    map
}

/// A map with ten characters standing in it.
fn populated(cells: usize) -> (BlockingGame, Entity) {
    let folder = write_map(cells);
    let mut game = start(folder.path());
    let map = spawn_map(&mut game);
    game.with(|_: &mut Level, cx| {
        for nth in 0..10_u8 {
            cx.world.spawn((
                Transform::at(40.0 + 90.0 * f32::from(nth), 80.0),
                Body::character(),
                Collider::rect(10.0, 14.0),
            ));
        }
    });
    game.step(60);
    (game, map)
}

fn frame(cells: usize) -> f64 {
    populated(cells).0.time_frames()
}

fn change(cells: usize) -> f64 {
    let ((mut game, map), mut value) = (populated(cells), 0);
    method::per_repeat(|frames| {
        for _ in 0..frames {
            value ^= 1;
            game.with(move |_: &mut Level, cx| {
                cx.world.get_mut::<TileMap>(map).unwrap().set("Walls", (5, 3), value)
            });
            game.step(1);
        }
    })
}

fn load(cells: usize) -> f64 {
    let folder = write_map(cells);
    method::median_of(|| {
        let mut game = start(folder.path());
        method::seconds(|| _ = spawn_map(&mut game))
    })
}

fn parse_only(cells: usize) -> f64 {
    let folder = write_map(cells);
    let path = folder.path().join("map.tmx");
    method::median_of(|| {
        method::seconds(|| drop(tiled::Loader::new().load_tmx_map(&path).unwrap()))
    })
}
