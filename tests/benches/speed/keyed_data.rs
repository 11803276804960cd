//! Setting many keys of data, a few in each frame.

use greenroom::prelude::*;

use crate::{
    empty::Empty,
    harness::{self, BlockingGame},
    job::Job,
    method,
};

const KEYS_PER_FRAME: usize = 10;

pub(crate) const JOB: Job = Job::new("keyed-data", 2_000, ours);

fn ours(keys: usize) -> f64 {
    let mut game = BlockingGame::start(harness::game(), Empty);
    let seconds = method::seconds(|| {
        for first in (0..keys).step_by(KEYS_PER_FRAME) {
            game.with(move |_: &mut Empty, cx: &mut Cx| {
                for key in first..first + KEYS_PER_FRAME {
                    cx.saves.set_data(&key.to_string(), &key);
                }
            });
            game.step(1);
        }
    });
    assert!(game.headless().has_data(&(keys - 1).to_string()));
    seconds
}
