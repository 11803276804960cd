//! A frame of one scene that does nothing.

use std::iter;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    actors::Actors,
    job::{Job, Reach, Rival},
    method,
    play::{self, Play},
};

pub(crate) const JOB: Job = Job {
    rivals: &[
        Rival::peer("bevy", Reach::TimesFaster(10.0)),
        Rival::here("floor", floor, Reach::None),
    ],
    ..Job::new("empty", 1, ours)
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Empty;

impl Scene for Empty {
    const NAME: &str = "empty";
}

pub(crate) fn ours(_: usize) -> f64 {
    Play::start(play::game(), Empty).time_frames()
}

fn floor(_: usize) -> f64 {
    let mut actors = Actors::start(None, iter::once(|| ()));
    method::per_repeat(|frames| actors.step(frames))
}
