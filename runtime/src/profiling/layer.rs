//! The tracing layer. It works out which scene each span's time belongs to, and tells the trace and
//! the table.

use std::{
    cell::RefCell,
    fmt::Debug,
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use serde_json::Value;
use tracing::{
    Event, Metadata, Subscriber,
    field::{Field, Visit},
    span::{Attributes, Id, Record},
};
use tracing_subscriber::{Layer, layer::Context, registry::LookupSpan};

use super::{
    table::{Parent, Table},
    trace::{Fields, Trace},
};
use crate::{
    platform::{Instant, now},
    sync::lock,
};

thread_local! {
    /// The spans that this thread is in, the innermost last.
    static ENTERED: RefCell<Vec<(Id, SpanEntry)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Default)]
pub(super) struct Profiler {
    outputs: Arc<Mutex<Outputs>>,
    is_on: Arc<AtomicBool>,
}

#[derive(Default)]
pub(super) struct Outputs {
    pub(super) trace: Option<Trace>,
    pub(super) table: Option<Table>,
}

/// The data that the profiler keeps with each span.
struct SpanData {
    /// The span's fields, recorded only if the trace or the table needs them.
    fields: Fields,
    is_root: bool,
    /// Set for a span of the coordinator's, which counts as one entry although it is left at each
    /// `await`.
    open_entry: Option<SpanEntry>,
}

/// The time from entering a span until leaving it. A game's span may outlive the tick that made it,
/// as in a task, so each entry is placed by where it runs and not by the span's parent.
#[derive(Clone, Copy)]
struct SpanEntry {
    began: Instant,
    track: usize,
    owns_track: bool,
    row: Option<usize>,
}

impl Profiler {
    pub(super) fn is_on(&self) -> bool {
        self.is_on.load(Relaxed)
    }

    pub(super) fn replace_outputs(&self, new: Outputs) -> Outputs {
        self.is_on.store(new.trace.is_some() || new.table.is_some(), Relaxed);
        let old = std::mem::replace(&mut *self.outputs(), new);
        tracing::callsite::rebuild_interest_cache();
        old
    }

    fn outputs(&self) -> MutexGuard<'_, Outputs> {
        lock(&self.outputs)
    }
}

impl Outputs {
    fn begin(&mut self, span: &Metadata<'static>, data: &SpanData) -> SpanEntry {
        let text = |key| data.fields.get(key).and_then(Value::as_str);
        let scene = text("scene").zip(text("id")).filter(|_| data.is_root);
        let outer = innermost().filter(|_| scene.is_none());
        let track = self.trace.as_mut().map_or(0, |trace| match (scene, outer) {
            (Some((scene, id)), _) => trace.track(format!("{scene} {id}")),
            (_, Some(outer)) => outer.track,
            _ => trace.take_track(span.name()),
        });
        let row = self.table.as_mut().and_then(|table| {
            if is_frame(span) {
                table.frame = text("number").and_then(|it| it.parse().ok()).unwrap_or(table.frame);
            }
            let parent = match outer {
                Some(outer) => Parent::Row(outer.row?),
                None => Parent::Scene(scene.map(|(name, _)| name)),
            };
            table.row(parent, span.name())
        });
        SpanEntry { began: now(), track, owns_track: scene.is_none() && outer.is_none(), row }
    }

    fn end(&mut self, entry: SpanEntry, ended: Instant, name: &str, data: &SpanData) {
        if let Some((table, row)) = self.table.as_mut().zip(entry.row) {
            table.add(row, ended - entry.began);
        }
        if let Some(trace) = &mut self.trace {
            trace.slice(entry.track, name, [entry.began, ended], &data.fields);
            if entry.owns_track {
                trace.release_track(entry.track);
            }
        }
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Profiler {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id).filter(|_| self.is_on()) else { return };
        let mut data =
            SpanData { fields: Fields::new(), is_root: attributes.is_root(), open_entry: None };
        if data.is_root || self.outputs().trace.is_some() {
            record_fields(&mut data.fields, |visitor| attributes.record(visitor));
        }
        span.extensions_mut().insert(data);
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        if let Some(data) = span.extensions_mut().get_mut::<SpanData>() {
            record_fields(&mut data.fields, |visitor| values.record(visitor));
        }
    }

    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        let mut extensions = span.extensions_mut();
        let Some(data) = extensions.get_mut::<SpanData>() else { return };
        let entry = data.open_entry.unwrap_or_else(|| self.outputs().begin(span.metadata(), data));
        data.open_entry = waits_for_scenes(span.metadata()).then_some(entry);
        ENTERED.with_borrow_mut(|entered| entered.push((id.clone(), entry)));
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        let ended = now();
        let left = ENTERED.with_borrow_mut(|entered| {
            entered.iter().rposition(|(it, _)| it == id).map(|index| entered.remove(index).1)
        });
        let Some((entry, span)) = left.zip(context.span(id)) else { return };
        if let Some(data) = span.extensions().get::<SpanData>().filter(|it| it.open_entry.is_none())
        {
            self.outputs().end(entry, ended, span.name(), data);
        }
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        let Some(span) = context.span(&id) else { return };
        if let Some(data @ &SpanData { open_entry: Some(entry), .. }) = span.extensions().get() {
            self.outputs().end(entry, now(), span.name(), data);
        }
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if !self.is_on() || self.outputs().trace.is_none() {
            return;
        }
        // The fields are recorded outside the lock, since a game's `Debug` may do anything.
        let mut fields = Fields::new();
        record_fields(&mut fields, |visitor| event.record(visitor));
        let Some(trace) = &mut self.outputs().trace else { return };
        let track = innermost().map_or_else(|| trace.track("events".into()), |entry| entry.track);
        let message = fields.remove("message").unwrap_or_else(|| event.metadata().name().into());
        let trace_id = |key| fields.get(key)?.as_str()?.parse().ok();
        match (event.metadata().target(), trace_id("sent"), trace_id("arrived")) {
            ("greenroom::mail", Some(trace_id), _) => trace.sent(track, trace_id),
            ("greenroom::mail", _, Some(trace_id)) => trace.arrived(track, trace_id, &message),
            _ => trace.instant(track, &message, &fields),
        }
    }
}

fn innermost() -> Option<SpanEntry> {
    ENTERED.with_borrow(|entered| entered.last().map(|&(_, entry)| entry))
}

fn waits_for_scenes(span: &Metadata<'_>) -> bool {
    span.target().starts_with("greenroom::coordinator")
}

pub(super) fn is_frame(span: &Metadata<'_>) -> bool {
    span.name() == "frame" && waits_for_scenes(span)
}

fn record_fields(fields: &mut Fields, record: impl FnOnce(&mut dyn Visit)) {
    struct FieldVisitor<'a>(&'a mut Fields);

    impl Visit for FieldVisitor<'_> {
        fn record_str(&mut self, field: &Field, value: &str) {
            self.0.insert(field.name().into(), value.into());
        }

        fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
            self.0.insert(field.name().into(), format!("{value:?}").into());
        }
    }

    record(&mut FieldVisitor(fields));
}
