//! Sending spans to Tracy as zones, and marking its frames.

use tracing::{Id, Subscriber};
use tracing_subscriber::{Layer, fmt::format::DefaultFields, layer::Context, registry::LookupSpan};
use tracing_tracy::{Config, TracyLayer, client::frame_mark};

use super::layer::{Profiler, is_frame};

pub(super) fn with_tracy<S>(profiler: Profiler) -> impl Layer<S> + Send + Sync
where
    S: Subscriber + for<'a> LookupSpan<'a>,
{
    profiler.and_then(TracyLayer::new(PlainNames::default())).and_then(FrameMarks)
}

/// Keeps fields out of zone names. Tracy has room for only so many names, and each frame's number
/// would make a new one.
#[derive(Default)]
struct PlainNames(DefaultFields);

impl Config for PlainNames {
    type Formatter = DefaultFields;

    fn formatter(&self) -> &DefaultFields {
        &self.0
    }

    fn format_fields_in_zone_name(&self) -> bool {
        false
    }
}

struct FrameMarks;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for FrameMarks {
    fn on_close(&self, id: Id, context: Context<'_, S>) {
        if context.metadata(&id).is_some_and(is_frame) {
            frame_mark();
        }
    }
}
