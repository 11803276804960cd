//! A frame of one scene that does nothing.

use std::iter;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    actors::Actors,
    harness::{self, BlockingGame},
    job::{Baseline, Goal, Job},
    method,
};

pub(crate) const JOB: Job = Job {
    baselines: &[
        Baseline::peer("bevy", Goal::TimesFaster(10.0)),
        Baseline::in_process("floor", floor, Goal::None),
    ],
    ..Job::new("empty", 1, ours)
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Empty;

impl Scene for Empty {
    const NAME: &str = "empty";
}

pub(crate) fn ours(_: usize) -> f64 {
    BlockingGame::start(harness::game(), Empty).time_frames()
}

fn floor(_: usize) -> f64 {
    let mut actors = Actors::start(None, iter::once(|| ()));
    method::per_repeat(|frames| actors.step(frames))
}
