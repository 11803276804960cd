//! Threads, and pools of them that run async tasks.

use std::{cell::RefCell, io, num::NonZero, thread};

use tokio::runtime::{Builder, Handle, Runtime};
use tracing::{dispatcher, subscriber::NoSubscriber};

use super::time::Instant;

thread_local! {
    static SUBSCRIBER: RefCell<Option<dispatcher::DefaultGuard>> = const { RefCell::new(None) };
}

pub(crate) type Thread<T> = thread::JoinHandle<T>;
/// A handle to a task, which keeps running if the handle is dropped. Awaiting it gives an error if
/// the task panicked or was aborted.
pub(crate) type Task<T> = tokio::task::JoinHandle<T>;

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

pub(crate) fn spawn_thread<T: Send + 'static>(
    name: &str,
    run: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Thread<T>> {
    thread::Builder::new().name(name.into()).spawn(run)
}

/// Runs work that lasts as long as the game, and that may block, on a thread of its own.
pub(crate) fn spawn_worker(
    name: &str,
    work: impl Future<Output = ()> + Send + 'static,
) -> io::Result<()> {
    spawn_thread(name, || pollster::block_on(work)).map(drop)
}

/// Runs `work` on an extra thread of the [`ThreadPool`] that the caller is a thread of.
pub(crate) fn spawn_on_own_pool(work: Box<dyn FnOnce() + Send>) {
    tokio::task::spawn_blocking(work);
}

/// Keeps the calling thread, and so its thread-local values, until the process ends.
#[cfg(feature = "sound")]
pub(crate) fn park_forever() -> ! {
    loop {
        thread::park();
    }
}

/// A tokio runtime that the game owns, since the caller's runtime may have only one thread, or may
/// not exist.
pub(crate) struct ThreadPool {
    runtime: Option<Runtime>,
    spawner: Spawner,
}

/// Starts work on a [`ThreadPool`], from any thread or executor.
#[derive(Clone)]
pub(crate) struct Spawner(Handle);

impl ThreadPool {
    /// Starts the pool. Each of its threads calls `on_start` before it does any work.
    pub(crate) fn start(
        name: &str,
        threads: usize,
        on_start: impl Fn() + Send + Sync + 'static,
    ) -> io::Result<Self> {
        // The caller's tracing subscriber may be set only for its own thread, as a test's is, so
        // each thread of the pool is given it too.
        let subscriber =
            dispatcher::get_default(|it| (!it.is::<NoSubscriber>()).then(|| it.clone()));
        let runtime = Builder::new_multi_thread()
            .worker_threads(threads)
            .thread_name(name)
            .on_thread_start(move || {
                on_start();
                SUBSCRIBER.set(subscriber.as_ref().map(dispatcher::set_default));
            })
            .on_thread_stop(|| SUBSCRIBER.set(None))
            .enable_all()
            .build()?;
        Ok(Self { spawner: Spawner(runtime.handle().clone()), runtime: Some(runtime) })
    }

    pub(crate) fn spawner(&self) -> &Spawner {
        &self.spawner
    }
}

impl Drop for ThreadPool {
    fn drop(&mut self) {
        // Waiting would hang on a stuck scene, and is not allowed inside the caller's runtime.
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

impl Spawner {
    pub(crate) fn spawn<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Task<T> {
        self.0.spawn(work)
    }

    /// Runs `work` on an extra thread, not one of the pool's workers, so that it may block.
    pub(crate) fn spawn_blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Task<T> {
        self.0.spawn_blocking(work)
    }

    /// For a future that reads a file, which blocks here and waits for a download in a browser.
    pub(crate) fn spawn_io<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Task<T> {
        self.spawn_blocking(|| pollster::block_on(work))
    }

    /// The output of `work`, or None if the deadline comes first.
    pub(crate) async fn timeout_at<T>(
        &self,
        deadline: Instant,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        let timed = {
            // A timer belongs to the runtime that is current when it is made.
            let _entered = self.0.enter();
            tokio::time::timeout_at(deadline.into(), work)
        };
        timed.await.ok()
    }

    pub(crate) async fn sleep_until(&self, deadline: Instant) {
        self.timeout_at(deadline, std::future::pending::<()>()).await;
    }
}
