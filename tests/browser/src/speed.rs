//! The benchmark jobs `each` and `pile`, timed from inside so that one program runs on both platforms.

use std::sync::Mutex;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::{
    layout::{drifter, pile},
    say,
};

/// A browser's clock is coarse, so frames are timed in batches.
const FRAMES_PER_BATCH: u32 = 10;

/// A browser first compiles wasm quickly and badly, and then optimises what runs often. So each job
/// is played this many times, to measure both.
const PASSES: usize = 12;

/// Takes the median milliseconds of a frame among frames 61 to 120 of each pass.
#[derive(Default)]
struct Stopwatch {
    frames: u32,
    times: Vec<Instant>,
}

/// The result of each pass so far. It outlives the scene, which starts afresh for each.
static RESULTS: Mutex<Vec<f64>> = Mutex::new(Vec::new());

impl Stopwatch {
    /// Starts the next pass as an `S`. After the last, prints its result and the first's, and quits.
    #[cfg_attr(
        not(target_family = "wasm"),
        expect(clippy::disallowed_methods, reason = "it measures the wall clock")
    )]
    fn count_frame<S: Scene + Default>(&mut self, cx: &mut Cx) {
        if self.frames >= pile::FALLING_FRAMES && self.frames.is_multiple_of(FRAMES_PER_BATCH) {
            self.times.push(Instant::now());
        }
        if self.frames == pile::FALLING_FRAMES + pile::TIMED_FRAMES {
            let mut batches: Vec<_> = self.times.windows(2).map(|it| it[1] - it[0]).collect();
            batches.sort();
            let frame = batches[batches.len() / 2] / FRAMES_PER_BATCH;
            let mut results = RESULTS.lock().unwrap();
            results.push(frame.as_secs_f64() * 1e3);
            if results.len() < PASSES {
                cx.stack.replace(S::default());
            } else {
                say(&format!("milliseconds {} {}", results[0], results[PASSES - 1]));
                cx.game.quit();
            }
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

    fn wire(wire: &mut Wire<Self>) {
        wire.saves::<(Velocity,)>();
    }

    fn enter(&mut self, cx: &mut Cx) {
        for ([x, y], velocity) in (0..100_000).map(drifter) {
            cx.world.spawn((Transform::at(x, y), Velocity(velocity.into())));
        }
    }

    fn update(&mut self, cx: &mut Cx) {
        self.stopwatch.count_frame::<Self>(cx);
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
        self.stopwatch.count_frame::<Self>(cx);
    }
}
