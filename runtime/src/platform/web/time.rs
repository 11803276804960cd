//! The browser's clocks. They reach a scene only through a frame's input, which replays record.

use std::time::Duration;

use tokio::sync::oneshot;
use web_time::{SystemTime, UNIX_EPOCH};

use super::page;

pub(crate) type Instant = web_time::Instant;

pub(crate) fn now() -> Instant {
    Instant::now()
}

/// The time since 1970.
pub(crate) fn unix_time() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

pub(crate) async fn sleep(length: Duration) {
    let (sender, ended) = oneshot::channel();
    wasm_bindgen_futures::spawn_local(async move {
        page::sleep((length.as_secs_f64() * 1e3).ceil()).await;
        sender.send(()).ok();
    });
    ended.await.ok();
}
