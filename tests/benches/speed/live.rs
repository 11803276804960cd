//! What the inspector costs, and how soon a saved asset shows.

use std::fs;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    harness::{self, BlockingGame},
    job::{Baseline, Goal, Job},
    method, sprites,
};

/// Four snapshots' worth, so that a mean counts the frames that take one.
const FRAMES_PER_SAMPLE: u32 = 60;

pub(crate) const OPEN: Job = Job {
    baselines: &[Baseline::in_process("closed", |count| frame(count, false), Goal::Within(2.0))],
    ..Job::new("inspector", 100_000, |count| frame(count, true))
};

/// The smallest frame that there is, in which any cost would show most.
pub(crate) const CLOSED: Job = Job {
    baselines: &[Baseline::in_process("turned off", |_| empty_frame(false), Goal::Within(1.03))],
    must_scale_linearly: false,
    ..Job::new("inspector-closed", 1, |_| empty_frame(true))
};

pub(crate) const RELOAD: Job = Job {
    baselines: &[Baseline::in_process("12 frames", |_| reload(false), Goal::Within(1.0))],
    must_scale_linearly: false,
    ..Job::new("live-asset", 1, |_| reload(true))
};

#[derive(Serialize, Deserialize)]
struct Blank;

impl Scene for Blank {
    const NAME: &str = "blank";
}

/// The open inspector shows the list of entities, and one entity's fields.
fn frame(count: usize, is_open: bool) -> f64 {
    let mut game = sprites::start(count, false);
    if is_open {
        game.call(async |game| {
            game.tap(Key::F4).await?;
            game.click("Entities").await?;
            game.click("#0 Velocity, Sprite, Transform").await
        });
    }
    game.step(FRAMES_PER_SAMPLE);
    method::median_of(|| method::seconds(|| game.step(FRAMES_PER_SAMPLE)))
        / f64::from(FRAMES_PER_SAMPLE)
}

fn empty_frame(has_debug_keys: bool) -> f64 {
    BlockingGame::start(harness::game().debug_overlay(has_debug_keys), Blank).time_frames()
}

/// In real time at 60 frames a second: from saving a large image until it is in the draw list, or
/// else 200 ms of frames.
fn reload(saves: bool) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let (path, files) =
        (folder.path().join("a.png"), [1024, 1000].map(|side| (side as f32, noise(side))));
    fs::write(&path, &files[1].1).unwrap();
    let setup = harness::game().asset_dir(&folder).live_assets(true).real_time();
    let mut game = BlockingGame::start(setup.preload::<Texture>("a.png"), Blank);
    game.with(|_: &mut Blank, cx| cx.world.spawn((Sprite::new(cx.assets.texture("a.png")),)));
    game.step(12);
    let samples = files.iter().cycle().take(8).map(|(side, file)| {
        method::seconds(|| {
            if !saves {
                return game.step(12);
            }
            fs::write(&path, file).unwrap();
            while game.headless().drawn()[0].bounds.size().x != *side {
                game.step(1);
            }
        })
    });
    method::median(samples.collect())
}

fn noise(side: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_color(png::ColorType::Rgba);
    let pixels = Vec::from_iter(
        (0..4 * side * side).map(|at| at.wrapping_mul(2_654_435_761).to_be_bytes()[0]),
    );
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}
