//! The two events that a trace draws an arrow for mail between.

use std::{
    num::NonZero,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use greenroom_protocol::{AnyEvent, Data};
use tracing::Level;

const MAIL: &str = "greenroom::mail";

/// Wraps an event that is being sent to another scene.
pub(crate) fn letter(event: impl Data) -> AnyEvent {
    stamp(AnyEvent::new(event))
}

fn stamp(letter: AnyEvent) -> AnyEvent {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    if !tracing::event_enabled!(target: MAIL, Level::DEBUG) {
        return letter;
    }
    let sent = NEXT.fetch_add(1, Relaxed);
    tracing::debug!(target: MAIL, sent, "{}", letter.name());
    letter.with_trace_id(NonZero::new(sent))
}

pub(crate) fn note_arrival(letter: &AnyEvent) {
    if let Some(arrived) = letter.trace_id() {
        tracing::debug!(target: MAIL, arrived, "{}", letter.name());
    }
}
