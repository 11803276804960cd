//! The benchmark jobs `each` and `pile`, timed from inside so that one program runs on both platforms.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::{
    layout::{drifter, pile},
    say,
};

/// A browser's clock is coarse, so frames are timed in batches.
const FRAMES_PER_BATCH: u32 = 10;

/// Prints the median milliseconds of a frame among frames 61 to 120, and then quits.
#[derive(Default)]
struct Stopwatch {
    frames: u32,
    times: Vec<Instant>,
}

impl Stopwatch {
    #[cfg_attr(
        not(target_family = "wasm"),
        expect(clippy::disallowed_methods, reason = "it measures the wall clock")
    )]
    fn count_frame(&mut self, cx: &mut Cx) {
        if self.frames >= pile::FALLING_FRAMES && self.frames.is_multiple_of(FRAMES_PER_BATCH) {
            self.times.push(Instant::now());
        }
        if self.frames == pile::FALLING_FRAMES + pile::TIMED_FRAMES {
            let mut batches: Vec<_> = self.times.windows(2).map(|it| it[1] - it[0]).collect();
            batches.sort();
            let frame = batches[batches.len() / 2] / FRAMES_PER_BATCH;
            say(&format!("milliseconds {}", frame.as_secs_f64() * 1e3));
            cx.game.quit();
        }
        self.frames += 1;
    }
}

#[derive(Serialize, Deserialize)]
struct Velocity(Vec2);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Each {
    #[serde(skip)]
    stopwatch: Stopwatch,
}

impl Scene for Each {
    const NAME: &str = "each";

    fn enter(&mut self, cx: &mut Cx) {
        for ([x, y], velocity) in (0..100_000).map(drifter) {
            cx.world.spawn((Transform::at(x, y), Velocity(velocity.into())));
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        self.stopwatch.count_frame(cx);
        for (row, (transform, velocity)) in cx.world.each::<(&mut Transform, &Velocity)>() {
            transform.pos += velocity.0 * row.dt();
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Pile {
    #[serde(skip)]
    stopwatch: Stopwatch,
}

impl Scene for Pile {
    const NAME: &str = "pile";

    fn enter(&mut self, cx: &mut Cx) {
        for ([x, y], [width, height]) in pile::walls(1_000) {
            cx.world.spawn((Transform::at(x, y), Body::fixed(), Collider::rect(width, height)));
        }
        for [x, y] in pile::balls(1_000) {
            cx.world.spawn((Transform::at(x, y), Body::dynamic(), Collider::circle(pile::RADIUS)));
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        self.stopwatch.count_frame(cx);
    }
}
