//! The `slow_scene` example, plus a global scene that broadcasts on B and spawns a traced task on
//! T.

#[path = "../../../../examples/examples/slow_scene.rs"]
#[expect(dead_code, reason = "its `main`")]
mod slow_scene;

use std::process::ExitCode;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};
use tracing::{Id, Instrument, Subscriber, span::Attributes};
use tracing_subscriber::{Layer, layer::Context, prelude::*, registry};

#[derive(Serialize, Deserialize)]
struct News;

#[derive(Serialize, Deserialize)]
struct Crier;

impl Scene for Crier {
    const NAME: &str = "crier";

    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::B, |_, cx| cx.stack.broadcast(News));
        wire.on_press(Key::T, |_, cx| {
            let task = async { tokio::time::sleep(std::time::Duration::from_millis(5)).await };
            cx.tasks.spawn(task.instrument(tracing::info_span!("errand")));
        });
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Listener;

impl Plugin for Listener {
    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, _, _: &News| {});
    }
}

struct SpanPrinter;

impl<S: Subscriber> Layer<S> for SpanPrinter {
    fn on_new_span(&self, span: &Attributes<'_>, _: &Id, _: Context<'_, S>) {
        println!("own {}", span.metadata().name());
    }
}

/// `subscriber` is `none` for no tracing subscriber, `own` for the game's own, or `layered` for the
/// game's own with greenroom's layer added.
pub(crate) fn run(subscriber: &str) -> ExitCode {
    match subscriber {
        "own" => registry().with(SpanPrinter).init(),
        "layered" => registry().with(SpanPrinter).with(greenroom::profiling_layer()).init(),
        _ => {}
    }
    Game::new("profiled").standard_flags().global(Crier).plugin(Listener).run(slow_scene::Pond)
}
