//! Many scenes, each of ten moving entities.

use greenroom::{Limit, prelude::*};

use crate::{
    actors::Actors,
    each::{self, Drift},
    empty::Empty,
    job::{Job, Reach, Rival},
    method,
    play::{self, Play},
};

const ENTITIES: usize = 10;

pub(crate) const RUNNING: Job = Job {
    rivals: &[Rival::here("floor", floor, Reach::Within(3.0))],
    most_bytes_each: Some(16.0 * 1024.0),
    ..Job::new("scenes", 10_000, running)
};

pub(crate) const PAUSED: Job = Job {
    rivals: &[Rival::here("running", running, Reach::TimesFaster(10.0))],
    ..Job::new("paused", 10_000, paused)
};

pub(crate) const STARTING: Job = Job {
    rivals: &[Rival::here("floor", bare_starting, Reach::None)],
    ..Job::new("starting", 10_000, starting)
};

pub(crate) const CLOSING: Job = Job::new("closing", 2_000, closing);

fn open(scenes: usize) -> Play {
    Play::start(play::game().limit(Limit::Requests, scenes).limit(Limit::Scenes, scenes + 2), Empty)
}

fn crowd(mut play: Play, scenes: usize) -> Play {
    play.with(move |_: &mut Empty, cx| {
        for _ in 0..scenes {
            cx.stack.push(Drift(ENTITIES));
        }
    });
    assert_eq!(play.game().scenes().len(), scenes + 1);
    play
}

fn running(scenes: usize) -> f64 {
    crowd(open(scenes), scenes).time_frames()
}

/// Under a menu, so they are still seen.
fn paused(scenes: usize) -> f64 {
    let mut play = crowd(open(scenes), scenes);
    play.with(|_: &mut Empty, cx| cx.stack.with_policy(Policy::MODAL).push(Empty));
    assert_eq!(play.game().scenes().iter().filter(|scene| scene.paused).count(), scenes + 1);
    play.time_frames()
}

/// To the end of their first frame.
fn starting(scenes: usize) -> f64 {
    let (play, mut kept) = (open(scenes), None);
    method::seconds(|| kept.insert(crowd(play, scenes)).step(1))
}

/// All in one frame, from the bottom up.
fn closing(scenes: usize) -> f64 {
    let mut play = crowd(open(scenes), scenes);
    let ids: Vec<_> = play.game().scenes()[1..].iter().map(|scene| scene.id).collect();
    let close = move |_: &mut Empty, cx: &mut Cx| ids.into_iter().for_each(|id| cx.stack.stop(id));
    let seconds = method::seconds(|| play.with(close));
    assert_eq!(play.game().scenes().len(), 1);
    seconds
}

fn bare_crowd(scenes: usize) -> Actors {
    let worlds = (0..scenes).map(|_| play::bare_drifters(ENTITIES));
    Actors::start(None, worlds.map(|mut world| move || each::bare_frame(&mut world)))
}

fn floor(scenes: usize) -> f64 {
    let mut actors = bare_crowd(scenes);
    method::per_repeat(|frames| actors.step(frames))
}

fn bare_starting(scenes: usize) -> f64 {
    let mut kept = None;
    method::seconds(|| kept.insert(bare_crowd(scenes)).step(1))
}
