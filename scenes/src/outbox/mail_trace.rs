//! Emits `tracing` events when mail is sent and when it arrives, so that a trace viewer can draw an
//! arrow between the two.

use std::{
    num::NonZero,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use greenroom_protocol::{AnyEvent, Data};
use tracing::Level;

const TARGET: &str = "greenroom::mail";

/// Wraps an event that is being sent to another scene.
pub(crate) fn new_mail(event: impl Data) -> AnyEvent {
    record_send(AnyEvent::new(event))
}

fn record_send(mail: AnyEvent) -> AnyEvent {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    if !tracing::event_enabled!(target: TARGET, Level::DEBUG) {
        return mail;
    }
    let sent = NEXT.fetch_add(1, Relaxed);
    tracing::debug!(target: TARGET, sent, "{}", mail.name());
    mail.with_trace_id(NonZero::new(sent))
}

pub(crate) fn record_arrival(mail: &AnyEvent) {
    if let Some(arrived) = mail.trace_id() {
        tracing::debug!(target: TARGET, arrived, "{}", mail.name());
    }
}
