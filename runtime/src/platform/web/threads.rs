//! Tasks on the page's only thread.

use std::{
    io,
    pin::{Pin, pin},
    task::{Context, Poll},
};

use futures_util::future::{AbortHandle, Either, abortable, select};
use tokio::sync::oneshot;
use wasm_bindgen_futures::spawn_local;

use super::time::{Instant, now, sleep};

pub(crate) type Thread<T> = std::thread::JoinHandle<T>;

/// The task runs on if this is dropped. Awaiting it gives an error if it was aborted.
pub(crate) struct Task<T> {
    result: oneshot::Receiver<T>,
    abort: AbortHandle,
}

pub(crate) fn cores() -> usize {
    1
}

pub(crate) fn spawn_thread<T>(_name: &str, _run: impl FnOnce() -> T) -> io::Result<Thread<T>> {
    Err(io::Error::other("a browser has no threads"))
}

/// Runs work that lasts as long as the game, between frames.
pub(crate) fn spawn_worker(
    _name: &str,
    work: impl Future<Output = ()> + 'static,
) -> io::Result<()> {
    spawn_local(work);
    Ok(())
}

pub(crate) fn spawn_on_own_pool(work: Box<dyn FnOnce() + Send>) {
    Spawner.spawn_blocking(work);
}

/// Every pool is the browser's event loop.
pub(crate) struct ThreadPool(Spawner);

#[derive(Clone)]
pub(crate) struct Spawner;

impl ThreadPool {
    pub(crate) fn start(_name: &str, _threads: usize, _on_start: impl Fn()) -> io::Result<Self> {
        Ok(Self(Spawner))
    }

    pub(crate) fn spawner(&self) -> &Spawner {
        &self.0
    }
}

impl Spawner {
    pub(crate) fn spawn<T: 'static>(&self, work: impl Future<Output = T> + 'static) -> Task<T> {
        let ((work, abort), (sender, result)) = (abortable(work), oneshot::channel());
        spawn_local(async { drop(work.await.map(|output| sender.send(output))) });
        Task { result, abort }
    }

    /// The page waits while it works, as for any other task.
    pub(crate) fn spawn_blocking<T: 'static>(&self, work: impl FnOnce() -> T + 'static) -> Task<T> {
        self.spawn(async { work() })
    }

    pub(crate) fn spawn_io<T: 'static>(&self, work: impl Future<Output = T> + 'static) -> Task<T> {
        self.spawn(work)
    }

    /// Returns the output of `work`, or None if the deadline comes first.
    pub(crate) async fn timeout_at<T>(
        &self,
        deadline: Instant,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        match select(pin!(work), pin!(self.sleep_until(deadline))).await {
            Either::Left((output, _)) => Some(output),
            Either::Right(_) => None,
        }
    }

    pub(crate) async fn sleep_until(&self, deadline: Instant) {
        sleep(deadline.saturating_duration_since(now())).await;
    }
}

impl<T> Task<T> {
    pub(crate) fn abort(&self) {
        self.abort.abort();
    }

    pub(crate) fn is_finished(&self) -> bool {
        !self.result.is_empty()
    }
}

impl<T> Future for Task<T> {
    type Output = Result<T, oneshot::error::RecvError>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.result).poll(context)
    }
}
