//! Works out whose time each span is, and tells the trace and the table.

use std::{
    cell::RefCell,
    fmt::Debug,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

use serde_json::Value;
use tracing::{
    Event, Metadata, Subscriber,
    field::{Field, Visit},
    span::{Attributes, Id, Record},
};
use tracing_subscriber::{Layer, layer::Context, registry::LookupSpan};

use super::{
    table::{Table, Under},
    trace::{Fields, Trace},
};

thread_local! {
    /// The spans that this thread is in, the innermost last.
    static ENTERED: RefCell<Vec<(Id, Stay)>> = const { RefCell::new(Vec::new()) };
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

/// What is kept with a span.
struct Notes {
    /// Only those that an output needs.
    fields: Fields,
    is_root: bool,
    /// For a span that lasts through its waits.
    lasting: Option<Stay>,
}

/// One unbroken time in a span. A game's span may outlive the tick that made it, as in a task, so
/// each stay is placed by where it runs and not by the span's parent.
#[derive(Clone, Copy)]
struct Stay {
    began: Instant,
    track: usize,
    took_track: bool,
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
        self.outputs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Outputs {
    fn begin(&mut self, span: &Metadata<'static>, notes: &Notes) -> Stay {
        let text = |key| notes.fields.get(key).and_then(Value::as_str);
        let scene = text("scene").zip(text("id")).filter(|_| notes.is_root);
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
            let under = match outer {
                Some(outer) => Under::Row(outer.row?),
                None => Under::Scene(scene.map(|(name, _)| name)),
            };
            table.row(under, span.name())
        });
        Stay { began: now(), track, took_track: scene.is_none() && outer.is_none(), row }
    }

    fn end(&mut self, stay: Stay, ended: Instant, name: &str, notes: &Notes) {
        if let Some((table, row)) = self.table.as_mut().zip(stay.row) {
            table.add(row, ended - stay.began);
        }
        if let Some(trace) = &mut self.trace {
            trace.slice(stay.track, name, [stay.began, ended], &notes.fields);
            if stay.took_track {
                trace.give_back(stay.track);
            }
        }
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Profiler {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id).filter(|_| self.is_on()) else { return };
        let mut notes =
            Notes { fields: Fields::new(), is_root: attributes.is_root(), lasting: None };
        if notes.is_root || self.outputs().trace.is_some() {
            note(&mut notes.fields, |visitor| attributes.record(visitor));
        }
        span.extensions_mut().insert(notes);
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        if let Some(notes) = span.extensions_mut().get_mut::<Notes>() {
            note(&mut notes.fields, |visitor| values.record(visitor));
        }
    }

    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        let mut extensions = span.extensions_mut();
        let Some(notes) = extensions.get_mut::<Notes>() else { return };
        let stay = notes.lasting.unwrap_or_else(|| self.outputs().begin(span.metadata(), notes));
        notes.lasting = waits_for_scenes(span.metadata()).then_some(stay);
        ENTERED.with_borrow_mut(|entered| entered.push((id.clone(), stay)));
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        let ended = now();
        let left = ENTERED.with_borrow_mut(|entered| {
            entered.iter().rposition(|(it, _)| it == id).map(|place| entered.remove(place).1)
        });
        let Some((stay, span)) = left.zip(context.span(id)) else { return };
        if let Some(notes) = span.extensions().get::<Notes>().filter(|it| it.lasting.is_none()) {
            self.outputs().end(stay, ended, span.name(), notes);
        }
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        let Some(span) = context.span(&id) else { return };
        if let Some(notes @ &Notes { lasting: Some(stay), .. }) = span.extensions().get() {
            self.outputs().end(stay, now(), span.name(), notes);
        }
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if !self.is_on() || self.outputs().trace.is_none() {
            return;
        }
        // Outside the lock, since a game's `Debug` may do anything.
        let mut fields = Fields::new();
        note(&mut fields, |visitor| event.record(visitor));
        let Some(trace) = &mut self.outputs().trace else { return };
        let track = innermost().map_or_else(|| trace.track("events".into()), |stay| stay.track);
        let message = fields.remove("message").unwrap_or_else(|| event.metadata().name().into());
        let postmark = |key| fields.get(key)?.as_str()?.parse().ok();
        match (event.metadata().target(), postmark("sent"), postmark("arrived")) {
            ("greenroom::mail", Some(postmark), _) => trace.sent(track, postmark),
            ("greenroom::mail", _, Some(postmark)) => trace.arrived(track, postmark, &message),
            _ => trace.instant(track, &message, &fields),
        }
    }
}

fn innermost() -> Option<Stay> {
    ENTERED.with_borrow(|entered| entered.last().map(|&(_, stay)| stay))
}

fn waits_for_scenes(span: &Metadata<'_>) -> bool {
    span.target().starts_with("greenroom::coordinator")
}

pub(super) fn is_frame(span: &Metadata<'_>) -> bool {
    span.name() == "frame" && waits_for_scenes(span)
}

fn note(fields: &mut Fields, record: impl FnOnce(&mut dyn Visit)) {
    struct Noting<'a>(&'a mut Fields);

    impl Visit for Noting<'_> {
        fn record_str(&mut self, field: &Field, value: &str) {
            self.0.insert(field.name().into(), value.into());
        }

        fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
            self.0.insert(field.name().into(), format!("{value:?}").into());
        }
    }

    record(&mut Noting(fields));
}

#[expect(clippy::disallowed_methods, reason = "a profile is made of wall-clock times")]
pub(super) fn now() -> Instant {
    Instant::now()
}
