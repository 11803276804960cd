//! A snapshot, a restore and the state hash of moving entities and a pile of a fifth as many bodies.
//!
//! A frame runs, off the clock, before each, since a scene that has not run shares its last snapshot.

use std::hint::black_box;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    bare_pile::{bare_pile, clone_sets},
    harness::{self, BlockingGame, Velocity},
    job::{Baseline, Goal, Job},
    layout::pile::FALLING_FRAMES,
    method, pile,
};

const BASELINES: &[Baseline] = &[
    Baseline::in_process("bare clone", bare_clone, Goal::Within(3.0)),
    Baseline::peer("bevy-ggrs", Goal::TimesFaster(1.0)),
];

pub(crate) const SNAPSHOT: Job =
    Job { baselines: BASELINES, ..Job::new("snapshot", 1_000, snapshot) };
pub(crate) const RESTORE: Job = Job { baselines: BASELINES, ..Job::new("restore", 1_000, restore) };
pub(crate) const HASH: Job = Job {
    baselines: &[Baseline::in_process("bare clone", bare_clone, Goal::None)],
    ..Job::new("hash", 1_000, hash)
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Yard(pub(crate) usize);

impl Scene for Yard {
    const NAME: &str = "yard";

    fn enter(&mut self, cx: &mut Cx) {
        harness::spawn_drifters(cx, self.0);
        pile::pile_bundles(self.0 / 5).for_each(|bundle| _ = cx.world.spawn(bundle));
    }

    fn update(&mut self, cx: &mut Cx) {
        for (row, (at, velocity)) in cx.world.each::<(&mut Transform, &Velocity)>() {
            at.pos += velocity.0 * row.dt();
        }
    }
}

fn time(
    entities: usize,
    work: impl AsyncFn(&mut Headless, &greenroom::Snapshot) -> Result<(), Error>,
) -> f64 {
    let mut game = BlockingGame::start(harness::game(), Yard(entities));
    game.step(FALLING_FRAMES);
    let landed = game.call(async |game| game.snapshot().await);
    method::median_of(|| {
        // Going back keeps the pile from falling asleep.
        game.call(async |game| game.restore(&landed).await);
        game.step(1);
        method::seconds(|| game.call(async |game| work(game, &landed).await))
    })
}

fn snapshot(entities: usize) -> f64 {
    time(entities, async |game, _| game.snapshot().await.map(drop))
}

fn restore(entities: usize) -> f64 {
    time(entities, async |game, landed| game.restore(landed).await)
}

fn hash(entities: usize) -> f64 {
    time(entities, async |game, _| game.state_hash().await.map(drop))
}

fn bare_clone(entities: usize) -> f64 {
    let drifters =
        Vec::from_iter(harness::drifters(entities).map(|(at, velocity)| (at, velocity.0)));
    let (bodies, mut physics) =
        (Vec::from_iter(pile::pile_bundles(entities / 5)), bare_pile(entities / 5));
    (0..FALLING_FRAMES).for_each(|_| physics.step());
    method::median_of(|| {
        method::seconds(|| {
            drop(black_box((drifters.clone(), bodies.clone(), clone_sets(&physics))))
        })
    })
}
