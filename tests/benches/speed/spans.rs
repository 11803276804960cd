//! What spans cost when nobody listens, against the empty frame, where their share is largest.
//!
//! That is too little to see as a difference of two frames. So it is the number of spans in a frame,
//! times the time to make, enter and drop one that is switched off.

use std::{
    hint::black_box,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use tracing::{Subscriber, span};
use tracing_subscriber::{Layer, layer::Context, prelude::*};

use crate::{
    empty::{self, Empty},
    job::{Job, Reach, Rival},
    method,
    play::{self, Play},
};

pub(crate) const JOB: Job = Job {
    rivals: &[Rival::here("empty frame", empty::ours, Reach::TimesFaster(50.0))],
    ..Job::new("spans", 1, ours)
};

static SPANS: AtomicU32 = AtomicU32::new(0);

struct Counter;

impl<S: Subscriber> Layer<S> for Counter {
    fn on_new_span(&self, _: &span::Attributes<'_>, _: &span::Id, _: Context<'_, S>) {
        SPANS.fetch_add(1, Relaxed);
    }
}

fn ours(_: usize) -> f64 {
    let each = method::per_repeat(|repeats| {
        for id in 0..repeats {
            black_box(&tracing::debug_span!("phase", scene = "empty", id).entered());
        }
    });
    tracing_subscriber::registry().with(Counter).init();
    let mut play = Play::start(play::game(), Empty);
    SPANS.store(0, Relaxed);
    play.step(100);
    let per_frame = f64::from(SPANS.load(Relaxed)) / 100.0;
    assert!(per_frame >= 1.0, "the counter heard no spans");
    each * per_frame
}
