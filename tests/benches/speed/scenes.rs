//! Many scenes, each of ten moving entities.

use greenroom::{Limit, prelude::*};

use crate::{
    actors::Actors,
    each::{self, Drift},
    empty::Empty,
    harness::{self, BlockingGame},
    job::{Baseline, Goal, Job},
    method,
};

const ENTITIES: usize = 10;

pub(crate) const RUNNING: Job = Job {
    baselines: &[Baseline::in_process("floor", floor, Goal::Within(2.0))],
    max_bytes_each: Some(16.0 * 1024.0),
    ..Job::new("scenes", 10_000, running)
};

pub(crate) const PAUSED: Job = Job {
    baselines: &[Baseline::in_process("running", running, Goal::TimesFaster(10.0))],
    ..Job::new("paused", 10_000, paused)
};

pub(crate) const STARTING: Job = Job {
    baselines: &[Baseline::in_process("floor", bare_starting, Goal::None)],
    ..Job::new("starting", 10_000, starting)
};

pub(crate) const CLOSING: Job = Job::new("closing", 2_000, closing);

fn game_with_room_for(scenes: usize) -> BlockingGame {
    BlockingGame::start(
        harness::game().limit(Limit::Requests, scenes).limit(Limit::Scenes, scenes + 2),
        Empty,
    )
}

fn push_scenes(mut game: BlockingGame, scenes: usize) -> BlockingGame {
    game.with(move |_: &mut Empty, cx| {
        for _ in 0..scenes {
            cx.stack.push(Drift(ENTITIES));
        }
    });
    assert_eq!(game.headless().scenes().len(), scenes + 1);
    game
}

fn running(scenes: usize) -> f64 {
    push_scenes(game_with_room_for(scenes), scenes).time_frames()
}

/// Times a frame with the scenes under a modal one, so that they are paused but still drawn.
fn paused(scenes: usize) -> f64 {
    let mut game = push_scenes(game_with_room_for(scenes), scenes);
    game.with(|_: &mut Empty, cx| cx.stack.with_policy(Policy::MODAL).push(Empty));
    assert_eq!(game.headless().scenes().iter().filter(|scene| scene.paused).count(), scenes + 1);
    game.time_frames()
}

/// Times pushing the scenes, up to the end of their first frame.
fn starting(scenes: usize) -> f64 {
    let (game, mut kept) = (game_with_room_for(scenes), None);
    method::seconds(|| kept.insert(push_scenes(game, scenes)).step(1))
}

/// Times stopping all the scenes in one frame, from the bottom of the stack up.
fn closing(scenes: usize) -> f64 {
    let mut game = push_scenes(game_with_room_for(scenes), scenes);
    let ids: Vec<_> = game.headless().scenes()[1..].iter().map(|scene| scene.id).collect();
    let close = move |_: &mut Empty, cx: &mut Cx| ids.into_iter().for_each(|id| cx.stack.stop(id));
    let seconds = method::seconds(|| game.with(close));
    assert_eq!(game.headless().scenes().len(), 1);
    seconds
}

fn bare_scenes(scenes: usize) -> Actors {
    let worlds = (0..scenes).map(|_| harness::bare_drifters(ENTITIES));
    Actors::start(None, worlds.map(|mut world| move || each::bare_frame(&mut world)))
}

fn floor(scenes: usize) -> f64 {
    let mut actors = bare_scenes(scenes);
    method::per_repeat(|frames| actors.step(frames))
}

fn bare_starting(scenes: usize) -> f64 {
    let mut kept = None;
    method::seconds(|| kept.insert(bare_scenes(scenes)).step(1))
}
