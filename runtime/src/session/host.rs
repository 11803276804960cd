//! Letting any thread or async runtime drive a session. The work runs as a task beside the scenes'
//! actors or, with no workers, inline.

use std::{
    future::poll_fn,
    pin::{Pin, pin},
    sync::Arc,
    task::Poll,
};

use tokio::sync::{Mutex, MutexGuard, OwnedMutexGuard, oneshot};

use super::{Session, setup::Setup};
use crate::{
    error::{Error, ErrorKind},
    executor::Workers,
    platform::{IS_BROWSER, ThreadPool},
};

/// Owns a [`Session`] and the threads that it runs on.
pub(crate) struct Host {
    session: Arc<Mutex<Session>>,
    threads: Threads,
}

enum Threads {
    Workers(Workers),
    /// Jobs run in the caller's own future.
    Inline {
        /// A job whose caller stopped waiting for it. The next call finishes it first.
        unfinished: Mutex<Option<Pin<Box<dyn Future<Output = ()> + Send>>>>,
        /// The pool for asset loads and timers. No scene runs on it.
        _io: ThreadPool,
    },
}

impl Host {
    pub(crate) async fn open(mut setup: Setup) -> Result<Self, Error> {
        if IS_BROWSER {
            // Both workers and crash reports need threads.
            (setup.start.config.workers, setup.options.crash_dir) = (Some(0), None);
        }
        // Unboxed, this large future would be part of each one that starts a game, and a debug
        // build would copy them all over a test's small stack.
        let open = |setup, pool| Box::pin(Session::open(setup, pool));
        let (config, shutdown) = (&setup.start.config, setup.options.shutdown.clone());
        let (session, threads) = if config.workers == Some(0) {
            let io = ThreadPool::start("greenroom-io", 1, || {}).map_err(|cause| {
                Error::new(ErrorKind::Io, format!("cannot start the thread for files: {cause}."))
            })?;
            let session = open(setup, io.spawner().clone()).await?;
            (session, Threads::Inline { unfinished: Mutex::default(), _io: io })
        } else {
            let workers = Workers::start(config.workers, config.stalls, shutdown)?;
            let opening = open(setup, workers.spawner().clone());
            (run_on(&workers, opening).await?, Threads::Workers(workers))
        };
        Ok(Self { session: Arc::new(Mutex::new(session)), threads })
    }

    /// Runs `job` with the session locked. If the caller drops this future, the job still runs to
    /// its end before the next one begins.
    ///
    /// A message to a scene costs far less from a task than from outside the runtime, so run many
    /// frames in one job where that is possible.
    pub(crate) async fn run<R, Job>(
        &self,
        job: impl FnOnce(OwnedMutexGuard<Session>) -> Job,
    ) -> Result<R, Error>
    where
        R: Send + 'static,
        Job: Future<Output = Result<R, Error>> + Send + 'static,
    {
        // A frame's future is large, and a test that held one for each `await` would overflow its stack.
        let job = Box::pin(job(self.session().await?));
        match &self.threads {
            Threads::Workers(workers) => run_on(workers, job).await,
            Threads::Inline { unfinished, .. } => {
                let (sender, result) = oneshot::channel();
                *unfinished.lock().await = Some(Box::pin(async { drop(sender.send(job.await)) }));
                self.finish_inline_job().await;
                result.await.map_err(crashed)?
            }
        }
    }

    pub(crate) async fn session(&self) -> Result<OwnedMutexGuard<Session>, Error> {
        self.finish_inline_job().await;
        let locking = self.session.clone().lock_owned();
        match &self.threads {
            Threads::Workers(workers) => until_fatal_error(workers, locking).await,
            Threads::Inline { .. } => Ok(locking.await),
        }
    }

    /// Returns None while a job still holds the session: one whose caller stopped waiting, or one
    /// that is stuck.
    pub(crate) fn idle_session(&self) -> Option<MutexGuard<'_, Session>> {
        self.session.try_lock().ok()
    }

    async fn finish_inline_job(&self) {
        let Threads::Inline { unfinished, .. } = &self.threads else { return };
        let mut unfinished = unfinished.lock().await;
        if let Some(job) = unfinished.as_mut() {
            job.await;
        }
        *unfinished = None;
    }
}

async fn run_on<R: Send + 'static>(
    workers: &Workers,
    job: impl Future<Output = Result<R, Error>> + Send + 'static,
) -> Result<R, Error> {
    until_fatal_error(workers, workers.spawner().spawn(job)).await?.map_err(crashed)?
}

/// Returns the output of `work`, or the watchdog's error if the watchdog ends the game first.
async fn until_fatal_error<T>(
    workers: &Workers,
    work: impl Future<Output = T>,
) -> Result<T, Error> {
    let (mut fatal_error, mut work) = (pin!(workers.fatal_error()), pin!(work));
    poll_fn(|context| match fatal_error.as_mut().poll(context) {
        Poll::Ready(error) => Poll::Ready(Err(error)),
        Poll::Pending => work.as_mut().poll(context).map(Ok),
    })
    .await
}

fn crashed(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Ended,
        format!("greenroom's coordinator failed: {cause}. Please report this."),
    )
}
