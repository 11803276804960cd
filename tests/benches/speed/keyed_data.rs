//! Setting many keys of data, a few in each frame.

use greenroom::prelude::*;

use crate::{
    empty::Empty,
    job::Job,
    method,
    play::{self, Play},
};

const KEYS_PER_FRAME: usize = 10;

pub(crate) const JOB: Job = Job::new("keyed-data", 2_000, ours);

fn ours(keys: usize) -> f64 {
    let mut play = Play::start(play::game(), Empty);
    let seconds = method::seconds(|| {
        for first in (0..keys).step_by(KEYS_PER_FRAME) {
            play.with(move |_: &mut Empty, cx: &mut Cx| {
                for key in first..first + KEYS_PER_FRAME {
                    cx.saves.set_data(&key.to_string(), &key);
                }
            });
            play.step(1);
        }
    });
    assert!(play.game().has_data(&(keys - 1).to_string()));
    seconds
}
