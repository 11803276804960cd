//! The file that `--trace` writes, in Chrome's trace format.
//!
//! tracing-chrome gives each thread a track, and a scene moves between threads, so this layer
//! gives each scene one.

use std::{
    collections::BTreeMap,
    fmt::Debug,
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use serde_json::{Map, Value, json};
use tracing::{
    Event, Level, Metadata, Subscriber,
    field::Field,
    span::{Attributes, Id},
};
use tracing_subscriber::{
    Layer,
    layer::{Context, SubscriberExt},
    registry::LookupSpan,
};

use crate::Error;

/// A trace that is being written.
pub(super) struct Trace {
    path: PathBuf,
    layer: ChromeLayer,
}

impl Trace {
    pub(super) fn start(path: &Path) -> Result<Self, Error> {
        if tracing::dispatcher::has_been_set() {
            return Err(Error::invalid(
                "cannot use --trace: the game has set a tracing subscriber of its own, and \
                 greenroom never replaces it. Add a trace layer to that subscriber.",
            ));
        }
        let file = File::create(path).map_err(|cause| Error::io("write the trace", path, cause))?;
        let output = Output {
            file: BufWriter::new(file),
            tracks: BTreeMap::new(),
            failure: None,
            is_open: true,
        };
        let layer = ChromeLayer { began: now(), output: Arc::new(Mutex::new(output)) };
        let process =
            json!({"ph": "M", "pid": 1, "name": "process_name", "args": {"name": "game"}});
        layer.output().write("[", &process);
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer.clone()))
            .map_err(|cause| Error::invalid(format!("cannot use --trace: {cause}")))?;
        Ok(Self { path: path.into(), layer })
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        let mut output = self.layer.output();
        output.is_open = false;
        let closed = output.file.write_all(b"\n]\n").and_then(|()| output.file.flush());
        output
            .failure
            .take()
            .map_or(closed, Err)
            .map_err(|it| Error::io("write the trace", &self.path, it))
    }
}

#[derive(Clone)]
struct ChromeLayer {
    began: Instant,
    output: Arc<Mutex<Output>>,
}

struct Output {
    file: BufWriter<File>,
    tracks: BTreeMap<String, usize>,
    failure: Option<io::Error>,
    is_open: bool,
}

/// A span that has not closed.
struct Open {
    began: Instant,
    track: usize,
    fields: Map<String, Value>,
}

impl Output {
    fn write(&mut self, separator: &str, event: &Value) {
        if self.is_open && self.failure.is_none() {
            self.failure = write!(self.file, "{separator}\n{event}").err();
        }
    }

    fn track(&mut self, name: String) -> usize {
        if let Some(&known) = self.tracks.get(&name) {
            return known;
        }
        let track = self.tracks.len() + 1;
        let naming = json!({"ph": "M", "pid": 1, "tid": track, "name": "thread_name", "args": {"name": name}});
        self.write(",", &naming);
        self.tracks.insert(name, track);
        track
    }
}

impl ChromeLayer {
    fn output(&self) -> MutexGuard<'_, Output> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn microseconds(&self, time: Instant) -> f64 {
        time.duration_since(self.began).as_nanos() as f64 / 1000.0
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for ChromeLayer {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        *metadata.level() <= Level::DEBUG && !metadata.target().starts_with("winit")
    }

    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        let fields = fields(|visitor| attributes.record(visitor));
        let inherited = span.parent().and_then(|it| Some(it.extensions().get::<Open>()?.track));
        let track = inherited.unwrap_or_else(|| {
            let text = |key| fields.get(key).and_then(Value::as_str);
            self.output().track(match text("scene").zip(text("id")) {
                Some((scene, id)) => format!("{scene} {id}"),
                None => span.name().into(),
            })
        });
        span.extensions_mut().insert(Open { began: now(), track, fields });
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        let Some(span) = context.span(&id) else { return };
        let Some(Open { began, track, fields }) = span.extensions_mut().remove() else { return };
        let (start, end) = (self.microseconds(began), self.microseconds(now()));
        let slice = json!({
            "ph": "X", "pid": 1, "tid": track, "name": span.name(),
            "ts": start, "dur": end - start, "args": fields,
        });
        self.output().write(",", &slice);
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let mut fields = fields(|visitor| event.record(visitor));
        let message = fields.remove("message").unwrap_or_else(|| event.metadata().name().into());
        // With a subscriber set, nothing else prints these.
        if *event.metadata().level() <= Level::WARN {
            eprintln!("{}: {}", event.metadata().level(), message.as_str().unwrap_or_default());
        }
        let track =
            context.event_span(event).and_then(|it| Some(it.extensions().get::<Open>()?.track));
        let mut output = self.output();
        let track = track.unwrap_or_else(|| output.track("events".into()));
        let time = self.microseconds(now());
        output.write(",", &json!({"ph": "i", "pid": 1, "tid": track, "name": message, "ts": time, "args": fields}));
    }
}

fn fields(record: impl FnOnce(&mut dyn tracing::field::Visit)) -> Map<String, Value> {
    let mut fields = Map::new();
    record(&mut |field: &Field, value: &dyn Debug| {
        let text = format!("{value:?}");
        let bare = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(&text);
        fields.insert(field.name().into(), bare.into());
    });
    fields
}

#[expect(clippy::disallowed_methods, reason = "a trace is made of wall-clock times")]
fn now() -> Instant {
    Instant::now()
}
