//! The tokio runtime that a game's actors and its coordinator run on.

use std::{cell::RefCell, num::NonZero};

use tokio::runtime::{Builder, Handle, Runtime};
use tracing::{dispatcher, subscriber::NoSubscriber};

use crate::{Error, ErrorKind};

/// So that a scene that is stuck does not take the last worker.
const SPARE_WORKERS: usize = 2;

thread_local! {
    static SUBSCRIBER: RefCell<Option<dispatcher::DefaultGuard>> = const { RefCell::new(None) };
}

/// Never the caller's runtime, which may have one thread, or be the one that a stuck scene blocks.
pub(crate) struct Workers {
    runtime: Option<Runtime>,
    pub(crate) handle: Handle,
}

impl Workers {
    pub(crate) fn start(count: Option<usize>) -> Result<Self, Error> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        // The caller's subscriber may be set for its thread only, as a test's is.
        let subscriber =
            dispatcher::get_default(|it| (!it.is::<NoSubscriber>()).then(|| it.clone()));
        let runtime = Builder::new_multi_thread()
            .worker_threads(count.unwrap_or_else(|| cores() + SPARE_WORKERS))
            .thread_name("greenroom-worker")
            .on_thread_start(move || {
                SUBSCRIBER.set(subscriber.as_ref().map(dispatcher::set_default))
            })
            .on_thread_stop(|| SUBSCRIBER.set(None))
            .enable_all()
            .build()
            .map_err(|cause| {
                Error::new(
                    ErrorKind::Io,
                    format!("cannot start the workers: {cause}. Ask for fewer."),
                )
            })?;
        Ok(Self { handle: runtime.handle().clone(), runtime: Some(runtime) })
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        // Waiting would hang on a stuck scene, and is not allowed inside the caller's runtime.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
