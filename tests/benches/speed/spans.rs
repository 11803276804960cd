//! What tracing spans cost with no subscriber. The baseline is the empty frame, where their share
//! is largest.
//!
//! The cost is too small to see as the difference between two frames. So it is calculated: the
//! number of spans in a frame, times the time to make, enter and drop one disabled span.

use std::{
    hint::black_box,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use tracing::{Subscriber, span};
use tracing_subscriber::{Layer, layer::Context, prelude::*};

use crate::{
    empty::{self, Empty},
    harness::{self, BlockingGame},
    job::{Baseline, Goal, Job},
    method,
};

pub(crate) const JOB: Job = Job {
    baselines: &[Baseline::in_process("empty frame", empty::ours, Goal::TimesFaster(50.0))],
    ..Job::new("spans", 1, ours)
};

static SPANS: AtomicU32 = AtomicU32::new(0);

struct SpanCounter;

impl<S: Subscriber> Layer<S> for SpanCounter {
    fn on_new_span(&self, _: &span::Attributes<'_>, _: &span::Id, _: Context<'_, S>) {
        SPANS.fetch_add(1, Relaxed);
    }
}

fn ours(_: usize) -> f64 {
    let seconds_per_span = method::per_repeat(|repeats| {
        for id in 0..repeats {
            black_box(&tracing::debug_span!("phase", scene = "empty", id).entered());
        }
    });
    tracing_subscriber::registry().with(SpanCounter).init();
    let mut game = BlockingGame::start(harness::game(), Empty);
    SPANS.store(0, Relaxed);
    game.step(100);
    let per_frame = f64::from(SPANS.load(Relaxed)) / 100.0;
    assert!(per_frame >= 1.0, "the counter heard no spans");
    seconds_per_span * per_frame
}
