//! Balls that settle in a box. A pile changes as it settles, so each side times the same frames.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    actors::Actors,
    bare_pile::bare_pile,
    empty::Empty,
    harness::{self, BlockingGame},
    job::{Baseline, Goal, Job},
    layout::pile::*,
    method,
};

pub(crate) const ONE_PILE: Job = Job {
    baselines: &[
        Baseline::peer("bevy", Goal::None),
        Baseline::in_process("floor", floor, Goal::Within(1.15)),
    ],
    must_scale_linearly: false,
    ..Job::new("pile", 1_000, ours)
};

pub(crate) const EIGHT_PILES: Job = Job {
    baselines: &[
        Baseline::in_process("one worker", eight_piles::<1>, Goal::TimesFaster(1.75)),
        Baseline::in_process("floor on two", bare_eight_piles::<2>, Goal::None),
        Baseline::in_process("floor on one", bare_eight_piles::<1>, Goal::None),
    ],
    must_scale_linearly: false,
    ..Job::new("eight-piles", 1_000, eight_piles::<2>)
};

#[derive(Serialize, Deserialize)]
struct Pile(usize);

impl Scene for Pile {
    const NAME: &str = "pile";
    const POLICY: Policy = Policy::OVERLAY;

    fn enter(&mut self, cx: &mut Cx) {
        for bundle in pile_bundles(self.0) {
            cx.world.spawn(bundle);
        }
    }
}

pub(crate) fn pile_bundles(count: usize) -> impl Iterator<Item = (Transform, Body, Collider)> {
    let wall = |([x, y], [width, height]): ([f32; 2], [f32; 2])| {
        (Transform::at(x, y), Body::fixed(), Collider::rect(width, height))
    };
    let ball = |[x, y]: [f32; 2]| (Transform::at(x, y), Body::dynamic(), Collider::circle(RADIUS));
    walls(count).into_iter().map(wall).chain(balls(count).map(ball))
}

fn ours(count: usize) -> f64 {
    let mut game = BlockingGame::start(harness::game(), Pile(count));
    time_settling(|frames| game.step(frames))
}

fn floor(count: usize) -> f64 {
    let mut world = bare_pile(count);
    let seconds = time_settling(|frames| (0..frames).for_each(|_| world.step()));
    let asleep = world.bodies.iter().filter(|(_, body)| body.is_dynamic() && body.is_sleeping());
    let asleep = asleep.count();
    assert!(asleep <= count / 100, "{asleep} balls fell asleep, and cost nothing");
    seconds
}

fn eight_piles<const WORKERS: usize>(count: usize) -> f64 {
    let mut game = BlockingGame::start(harness::game().workers(WORKERS), Empty);
    game.with(move |_: &mut Empty, cx| [count; 8].map(|count| cx.stack.push(Pile(count))));
    time_settling(|frames| game.step(frames))
}

fn bare_eight_piles<const WORKERS: usize>(count: usize) -> f64 {
    let piles = [count; 8].into_iter().map(bare_pile);
    let mut actors = Actors::start(Some(WORKERS), piles.map(|mut world| move || world.step()));
    time_settling(|frames| actors.step(frames))
}

fn time_settling(mut step: impl FnMut(u32)) -> f64 {
    step(FALLING_FRAMES);
    method::per_frame(TIMED_FRAMES, step)
}
