//! The work of the `each` job, done by a behaviour on every entity.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    each,
    harness::{self, BlockingGame},
    job::{Baseline, Goal, Job},
};

pub(crate) const JOB: Job = Job {
    baselines: &[Baseline::in_process("each", each::ours, Goal::Within(10.0))],
    ..Job::new("behaviours", 10_000, ours)
};

#[derive(Clone, Serialize, Deserialize)]
struct Drifter(Vec2);

impl Behaviour for Drifter {
    fn update(&mut self, cx: &mut Cx, me: Entity) {
        if let Some(transform) = cx.world.get_mut::<Transform>(me) {
            transform.pos += self.0 * cx.time.dt();
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Flock(usize);

impl Scene for Flock {
    const NAME: &str = "flock";

    fn wire(wire: &mut Wire<Self>) {
        wire.behaviour::<Drifter>();
    }

    fn enter(&mut self, cx: &mut Cx) {
        for (transform, velocity) in harness::drifters(self.0) {
            cx.world.spawn((transform, Drifter(velocity.0)));
        }
    }
}

fn ours(entities: usize) -> f64 {
    BlockingGame::start(harness::game(), Flock(entities)).time_frames()
}
