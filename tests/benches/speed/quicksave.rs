//! How long a frame waits for a save of many entities and a pile of a tenth as many bodies.
//!
//! A `Headless` call also waits for the file to be written, which a game in a window does not. So
//! the clock is stopped by a scene that is pushed after the save: it enters as soon as the state
//! has been captured.

use std::{hint::black_box, sync::Mutex, time::Instant};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    bare_pile::bare_pile,
    harness::{self, BlockingGame, Velocity},
    job::{Baseline, Goal, Job},
    layout::pile::FALLING_FRAMES,
    method, pile,
};

pub(crate) const JOB: Job = Job {
    baselines: &[Baseline::in_process("floor", floor, Goal::Within(2.0))],
    ..Job::new("quicksave", 10_000, ours)
};

static CAPTURED_AT: Mutex<Option<Instant>> = Mutex::new(None);

#[derive(Serialize, Deserialize)]
struct Yard(usize);

impl Scene for Yard {
    const NAME: &str = "yard";

    fn wire(wire: &mut Wire<Self>) {
        wire.saves::<(Velocity,)>();
    }

    fn enter(&mut self, cx: &mut Cx) {
        harness::spawn_drifters(cx, self.0);
        for bundle in pile::pile_bundles(self.0 / 10) {
            cx.world.spawn(bundle);
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stopwatch;

impl Scene for Stopwatch {
    const NAME: &str = "stopwatch";
    const POLICY: Policy = Policy::OVERLAY;

    fn enter(&mut self, cx: &mut Cx) {
        *CAPTURED_AT.lock().unwrap() = Some(Instant::now());
        cx.stack.close();
    }
}

fn ours(entities: usize) -> f64 {
    let mut game = BlockingGame::start(harness::game().scene::<Yard>(), Yard(entities));
    game.step(FALLING_FRAMES);
    let seconds = method::median_of(|| {
        let requested_at = game.with(|_: &mut Yard, cx| {
            cx.saves.save("quick");
            cx.stack.push(Stopwatch);
            Instant::now()
        });
        game.step(1);
        (CAPTURED_AT.lock().unwrap().take().unwrap() - requested_at).as_secs_f64()
    });
    assert!(game.headless().has_save("quick"));
    seconds
}

fn floor(entities: usize) -> f64 {
    let (mut world, mut physics) = (harness::bare_drifters(entities), bare_pile(entities / 10));
    world.spawn_batch(pile::pile_bundles(entities / 10)).for_each(drop);
    (0..FALLING_FRAMES).for_each(|_| physics.step());
    method::median_of(|| {
        // Step between two saves, as greenroom's side does.
        physics.step();
        method::seconds(|| {
            let mut bytes = postcard::to_stdvec(&physics).unwrap();
            for row in world.query_mut::<(Entity, &Transform, &Velocity)>() {
                bytes = postcard::to_extend(&row, bytes).unwrap();
            }
            for row in world.query_mut::<(Entity, &Transform, &Body, &Collider)>() {
                bytes = postcard::to_extend(&row, bytes).unwrap();
            }
            black_box(bytes);
        })
    })
}
