//! The wall clock. It reaches a scene only through a frame's input, which replays record.
#![expect(clippy::disallowed_methods, reason = "this is the one place that reads the clock")]

use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub(crate) type Instant = std::time::Instant;

pub(crate) fn now() -> Instant {
    Instant::now()
}

/// The time since 1970.
pub(crate) fn unix_time() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// Blocks the calling thread.
#[cfg(any(feature = "window", feature = "sound"))]
pub(crate) fn block_for(length: Duration) {
    std::thread::sleep(length);
}

/// It must be awaited in a task that a `Spawner` has started.
pub(crate) async fn sleep(length: Duration) {
    tokio::time::sleep(length).await;
}
