//! A whole frame that moves every entity through `each`.

use std::hint::black_box;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    job::{Job, Reach, Rival},
    layout::STEP,
    method,
    play::{self, Play, Velocity},
};

pub(crate) const JOB: Job = Job {
    rivals: &[
        Rival::peer("bevy", Reach::TimesFaster(8.0)),
        Rival::here("floor", floor, Reach::None),
    ],
    ..Job::new("each", 100_000, ours)
};

/// This many moving entities.
#[derive(Serialize, Deserialize)]
pub(crate) struct Drift(pub(crate) usize);

impl Scene for Drift {
    const NAME: &str = "drift";
    const POLICY: Policy = Policy::OVERLAY;

    fn enter(&mut self, cx: &mut Cx) {
        play::spawn_drifters(cx, self.0);
    }

    fn update(&mut self, cx: &mut Cx) {
        for (row, (transform, velocity)) in cx.world.each::<(&mut Transform, &Velocity)>() {
            transform.pos += velocity.0 * row.dt();
        }
    }
}

pub(crate) fn ours(entities: usize) -> f64 {
    Play::start(play::game(), Drift(entities)).time_frames()
}

fn floor(entities: usize) -> f64 {
    let mut world = play::bare_drifters(entities);
    method::per_repeat(|frames| (0..frames).for_each(|_| bare_frame(&mut world)))
}

pub(crate) fn bare_frame(world: &mut hecs::World) {
    let dt = black_box(STEP);
    for (transform, velocity) in black_box(world).query_mut::<(&mut Transform, &Velocity)>() {
        transform.pos += velocity.0 * dt;
    }
}
