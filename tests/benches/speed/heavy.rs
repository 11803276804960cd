//! One heavy scene, whose sprites steer through `par_each` and are painted, on two workers and on
//! one.

use greenroom::{math, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    harness::{self, BlockingGame, Velocity},
    job::{Baseline, Goal, Job},
    sprites,
};

pub(crate) const JOB: Job = Job {
    baselines: &[Baseline::in_process(
        "one worker",
        |count| time(1, count),
        Goal::TimesFaster(1.6),
    )],
    ..Job::new("heavy", 100_000, |count| time(2, count))
};

/// Each sprite turns towards the middle of the screen at a limited rate, and faces where it goes.
#[derive(Serialize, Deserialize)]
struct Flock(usize);

impl Scene for Flock {
    const NAME: &str = "flock";

    fn enter(&mut self, cx: &mut Cx) {
        sprites::spawn(cx, self.0, None);
    }

    fn update(&mut self, cx: &mut Cx) {
        let middle = cx.camera.viewport().center();
        cx.world.par_each::<(&mut Transform, &mut Velocity), _>(|row, (at, Velocity(velocity))| {
            let most = 2.0 * row.dt();
            let turn =
                math::atan2(velocity.perp_dot(middle - at.pos), velocity.dot(middle - at.pos));
            *velocity = Vec2::from_angle(turn.clamp(-most, most)).rotate(*velocity);
            at.pos += *velocity * row.dt();
            at.rotation = velocity.to_angle();
        });
    }
}

fn start(workers: usize, count: usize) -> BlockingGame {
    let mut game =
        BlockingGame::start(sprites::with_textures(harness::game().workers(workers)), Flock(count));
    game.step(5);
    game
}

fn time(workers: usize, count: usize) -> f64 {
    let hash = |game: &mut BlockingGame| game.call(async |game| game.state_hash().await);
    let mut game = start(workers, count);
    assert_eq!(hash(&mut game), hash(&mut start(0, count)), "the hash depends on the workers");
    game.time_frames()
}
