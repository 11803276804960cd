//! A whole frame that moves every entity through `each`.

use std::hint::black_box;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    harness::{self, BlockingGame, Velocity},
    job::{Baseline, Goal, Job},
    layout::STEP,
    method,
};

pub(crate) const JOB: Job = Job {
    baselines: &[
        Baseline::peer("bevy", Goal::TimesFaster(8.0)),
        Baseline::in_process("floor", floor, Goal::Within(1.5)),
    ],
    ..Job::new("each", 100_000, ours)
};

/// A scene with the given number of moving entities.
#[derive(Serialize, Deserialize)]
pub(crate) struct Drift(pub(crate) usize);

impl Scene for Drift {
    const NAME: &str = "drift";
    const POLICY: Policy = Policy::OVERLAY;

    fn enter(&mut self, cx: &mut Cx) {
        harness::spawn_drifters(cx, self.0);
    }

    fn update(&mut self, cx: &mut Cx) {
        for (row, (transform, velocity)) in cx.world.each::<(&mut Transform, &Velocity)>() {
            transform.pos += velocity.0 * row.dt();
        }
    }
}

pub(crate) fn ours(entities: usize) -> f64 {
    BlockingGame::start(harness::game(), Drift(entities)).time_frames()
}

fn floor(entities: usize) -> f64 {
    let mut world = harness::bare_drifters(entities);
    method::per_repeat(|frames| (0..frames).for_each(|_| bare_frame(&mut world)))
}

pub(crate) fn bare_frame(world: &mut hecs::World) {
    let dt = black_box(STEP);
    for (transform, velocity) in black_box(world).query_mut::<(&mut Transform, &Velocity)>() {
        transform.pos += velocity.0 * dt;
    }
}
