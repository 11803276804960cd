//! The slow scene example, under a scene that uses mail and spans in every other way.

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
            let errand = async { tokio::time::sleep(std::time::Duration::from_millis(5)).await };
            cx.tasks.spawn(errand.instrument(tracing::info_span!("errand")));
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

struct Printer;

impl<S: Subscriber> Layer<S> for Printer {
    fn on_new_span(&self, span: &Attributes<'_>, _: &Id, _: Context<'_, S>) {
        println!("own {}", span.metadata().name());
    }
}

/// `subscriber` is `none`, `own`, or `layered` for the game's own with greenroom's layer.
pub(crate) fn run(subscriber: &str) -> ExitCode {
    match subscriber {
        "own" => registry().with(Printer).init(),
        "layered" => registry().with(Printer).with(greenroom::profiling_layer()).init(),
        _ => {}
    }
    Game::new("profiled").standard_flags().global(Crier).plugin(Listener).run(slow_scene::Pond)
}
