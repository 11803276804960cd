//! Starting a scene full of entities, and stopping it.

use std::hint::black_box;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    harness::{self, BlockingGame},
    job::{Baseline, Goal, Job},
    method,
};

pub(crate) const JOB: Job = Job {
    baselines: &[Baseline::in_process("floor", floor, Goal::Within(3.0))],
    ..Job::new("push-pop", 10_000, ours)
};

/// Pushes a [`Level`] on every other frame, since this scene is paused for the one frame that the
/// level runs.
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
        harness::spawn_drifters(cx, self.0);
    }

    fn update(&mut self, cx: &mut Cx) {
        cx.stack.pop();
    }
}

fn ours(entities: usize) -> f64 {
    let mut game = BlockingGame::start(harness::game(), Opener(entities));
    let seconds = method::per_repeat(|repeats| game.step(repeats * 2));
    assert_eq!(game.headless().stack(), ["opener"]);
    seconds
}

fn floor(entities: usize) -> f64 {
    let once = |_| drop(black_box(harness::bare_drifters(entities)));
    method::per_repeat(|repeats| (0..repeats).for_each(once))
}
