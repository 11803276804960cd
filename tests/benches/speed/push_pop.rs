//! Starting a scene full of entities, and stopping it.

use std::hint::black_box;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    job::{Job, Reach, Rival},
    method,
    play::{self, Play},
};

pub(crate) const JOB: Job = Job {
    rivals: &[Rival::here("floor", floor, Reach::Within(3.0))],
    ..Job::new("push-pop", 10_000, ours)
};

/// It is paused while its level runs, so it pushes one on every other frame.
#[derive(Serialize, Deserialize)]
struct Opener(usize);

impl Scene for Opener {
    const NAME: &str = "opener";

    fn update(&mut self, cx: &mut Cx) {
        cx.stack.push(Level(self.0));
    }
}

#[derive(Serialize, Deserialize)]
struct Level(usize);

impl Scene for Level {
    const NAME: &str = "level";

    fn enter(&mut self, cx: &mut Cx) {
        play::spawn_drifters(cx, self.0);
    }

    fn update(&mut self, cx: &mut Cx) {
        cx.stack.pop();
    }
}

fn ours(entities: usize) -> f64 {
    let mut play = Play::start(play::game(), Opener(entities));
    let seconds = method::per_repeat(|repeats| play.step(repeats * 2));
    assert_eq!(play.game().stack(), ["opener"]);
    seconds
}

fn floor(entities: usize) -> f64 {
    let once = |_| drop(black_box(play::bare_drifters(entities)));
    method::per_repeat(|repeats| (0..repeats).for_each(once))
}
