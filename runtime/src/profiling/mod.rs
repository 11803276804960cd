//! Turning spans into `--trace`'s file, `--profile`'s table and a Tracy session.

mod histogram;
mod layer;
mod table;
mod trace;
#[cfg(feature = "tracy")]
mod tracy;

use std::path::Path;

use tracing::{Level, Metadata, Subscriber, dispatcher, subscriber::NoSubscriber};
use tracing_subscriber::{
    Layer, filter::filter_fn, layer::SubscriberExt, registry, registry::LookupSpan,
};

use self::{
    layer::{Outputs, Profiler},
    table::Table,
    trace::Trace,
};
use crate::Error;

/// The layer that `--trace`, `--profile` and the `tracy` feature need, for a game that sets a
/// `tracing` subscriber of its own. Without one of those, it switches no span on.
///
/// ```
/// use tracing_subscriber::prelude::*;
///
/// tracing_subscriber::registry().with(greenroom::profiling_layer()).init();
/// ```
pub fn profiling_layer<S>() -> impl Layer<S> + Send + Sync
where
    S: Subscriber + for<'a> LookupSpan<'a>,
{
    let profiler = Profiler::default();
    with_tracy(profiler.clone()).with_filter(filter_fn(move |it| is_wanted(&profiler, it)))
}

/// The profiling of one run.
pub(crate) struct Profiling(Option<Profiler>);

impl Profiling {
    pub(crate) fn start(trace: Option<&Path>, prints_table: bool) -> Result<Self, Error> {
        let flag = trace.map(|_| "--trace").or(prints_table.then_some("--profile"));
        let has_subscriber = dispatcher::get_default(|it| !it.is::<NoSubscriber>());
        if !has_subscriber && (flag.is_some() || cfg!(feature = "tracy")) {
            let profiler = Profiler::default();
            let subscriber = registry().with(with_tracy(profiler.clone()));
            let subscriber = subscriber.with(filter_fn(move |it| is_wanted(&profiler, it)));
            // If another thread has just set one, that is reported below.
            tracing::subscriber::set_global_default(subscriber).ok();
        }
        let Some(flag) = flag else { return Ok(Self(None)) };
        let profiler = dispatcher::get_default(|it| it.downcast_ref::<Profiler>().cloned());
        let profiler = profiler.ok_or_else(|| {
            Error::invalid(format!(
                "cannot use {flag}: the game has set a tracing subscriber of its own, and greenroom \
                 never replaces it. Add `greenroom::profiling_layer()` to that subscriber."
            ))
        })?;
        let trace = trace.map(Trace::create).transpose()?;
        profiler.replace_outputs(Outputs { trace, table: prints_table.then(Table::default) });
        Ok(Self(Some(profiler)))
    }

    pub(crate) fn finish(&self) -> Result<(), Error> {
        let Some(profiler) = &self.0 else { return Ok(()) };
        let Outputs { trace, table } = profiler.replace_outputs(Outputs::default());
        table.into_iter().for_each(Table::print);
        trace.map_or(Ok(()), Trace::finish)
    }
}

/// Whether the profiler wants this span or event. The metadata of `tracing::enabled!` is neither,
/// and is refused, so that the game still prints its faults while it is profiled.
fn is_wanted(profiler: &Profiler, metadata: &Metadata<'_>) -> bool {
    (cfg!(feature = "tracy") || profiler.is_on())
        && (metadata.is_span() || metadata.is_event())
        && *metadata.level() <= Level::DEBUG
        && !metadata.target().starts_with("winit")
}

#[cfg(feature = "tracy")]
use tracy::with_tracy;

#[cfg(not(feature = "tracy"))]
fn with_tracy(profiler: Profiler) -> Profiler {
    profiler
}
