//! Running a session's frames as a task beside the actors, from any thread or runtime.

use std::{future::poll_fn, pin::pin, sync::Arc, task::Poll};

use tokio::sync::{Mutex, OwnedMutexGuard};

use super::{Session, Setup};
use crate::{Error, ErrorKind, actor::Workers};

pub(crate) struct Host {
    session: Arc<Mutex<Session>>,
    workers: Workers,
}

impl Host {
    pub(crate) async fn open(setup: Setup) -> Result<Self, Error> {
        let (config, ending) = (&setup.opening.config, setup.options.ending.clone());
        let workers = Workers::start(config.workers, config.stalls, ending)?;
        let opening = workers.pool.handle.spawn(Session::open(setup));
        let session = watched(&workers, opening).await?.map_err(crashed)??;
        Ok(Self { session: Arc::new(Mutex::new(session)), workers })
    }

    /// If the caller stops waiting, the job still runs to its end before the next begins.
    ///
    /// A message and its reply cost far less between two tasks than from outside the runtime, so
    /// give it many frames at a time where that is possible.
    pub(crate) async fn run<R, Job>(
        &self,
        job: impl FnOnce(OwnedMutexGuard<Session>) -> Job,
    ) -> Result<R, Error>
    where
        R: Send + 'static,
        Job: Future<Output = Result<R, Error>> + Send + 'static,
    {
        let running = self.workers.pool.handle.spawn(job(self.session().await?));
        watched(&self.workers, running).await?.map_err(crashed)?
    }

    pub(crate) async fn session(&self) -> Result<OwnedMutexGuard<Session>, Error> {
        watched(&self.workers, self.session.clone().lock_owned()).await
    }
}

/// Its output, unless the watchdog ends the game first.
async fn watched<T>(workers: &Workers, work: impl Future<Output = T>) -> Result<T, Error> {
    let (mut verdict, mut work) = (pin!(workers.verdict()), pin!(work));
    poll_fn(|context| match verdict.as_mut().poll(context) {
        Poll::Ready(error) => Poll::Ready(Err(error)),
        Poll::Pending => work.as_mut().poll(context).map(Ok),
    })
    .await
}

fn crashed(cause: tokio::task::JoinError) -> Error {
    Error::new(
        ErrorKind::Ended,
        format!("greenroom's coordinator failed: {cause}. Please report this."),
    )
}
