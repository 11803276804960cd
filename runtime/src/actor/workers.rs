//! The tokio runtimes that a game runs on.

use std::{cell::RefCell, io, num::NonZero};

use tokio::runtime::{Builder, Handle, Runtime};
use tracing::{dispatcher, subscriber::NoSubscriber};

use super::{
    StallLimits,
    desk::Desks,
    watchdog::{Watch, Watchdog},
};
use crate::{Error, ErrorKind, ending::Ending};

thread_local! {
    static SUBSCRIBER: RefCell<Option<dispatcher::DefaultGuard>> = const { RefCell::new(None) };
}

/// The threads of the actors and the coordinator, and their watchdog.
pub(crate) struct Workers {
    pub(crate) pool: Pool,
    watchdog: Watchdog,
}

/// Never the caller's runtime, which may have one thread, or be the one that a stuck scene blocks.
pub(crate) struct Pool {
    runtime: Option<Runtime>,
    pub(crate) handle: Handle,
}

impl Workers {
    /// Beside one for each core, so that a scene that is stuck does not take the last.
    pub(crate) const SPARE: usize = 2;

    pub(crate) fn start(
        count: Option<usize>,
        limits: StallLimits,
        ending: Ending,
    ) -> Result<Self, Error> {
        let (workers, desks) = (count.unwrap_or_else(|| cores() + Self::SPARE), Desks::default());
        let watch = Watch { desks: desks.clone(), workers, limits, ending };
        let started = Pool::start("greenroom-worker", workers, move || desks.take_one())
            .and_then(|pool| Ok(Self { pool, watchdog: Watchdog::start(watch)? }));
        started.map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot start the workers: {cause}. Ask for fewer."))
        })
    }

    /// It comes only if the game cannot go on.
    pub(crate) async fn verdict(&self) -> Error {
        self.watchdog.verdict().await
    }
}

impl Pool {
    /// Apart from the workers, so that tasks that never yield cannot hold up a frame.
    pub(crate) fn for_tasks() -> io::Result<Self> {
        Self::start("greenroom-task", cores(), || {})
    }

    fn start(
        name: &str,
        count: usize,
        on_start: impl Fn() + Send + Sync + 'static,
    ) -> io::Result<Self> {
        // The caller's subscriber may be set for its thread only, as a test's is.
        let subscriber =
            dispatcher::get_default(|it| (!it.is::<NoSubscriber>()).then(|| it.clone()));
        let runtime = Builder::new_multi_thread()
            .worker_threads(count)
            .thread_name(name)
            .on_thread_start(move || {
                on_start();
                SUBSCRIBER.set(subscriber.as_ref().map(dispatcher::set_default));
            })
            .on_thread_stop(|| SUBSCRIBER.set(None))
            .enable_all()
            .build()?;
        Ok(Self { handle: runtime.handle().clone(), runtime: Some(runtime) })
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // Waiting would hang on a stuck scene, and is not allowed inside the caller's runtime.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}
