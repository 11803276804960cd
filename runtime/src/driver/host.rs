//! Running a session's frames as a task beside the actors, from any thread or runtime.

use std::sync::Arc;

use tokio::sync::{Mutex, OwnedMutexGuard};

use super::{Session, Setup};
use crate::{Error, ErrorKind, actor::Workers};

pub(crate) struct Host {
    session: Arc<Mutex<Session>>,
    workers: Workers,
}

impl Host {
    pub(crate) async fn open(setup: Setup) -> Result<Self, Error> {
        let workers = Workers::start(setup.opening.config.workers)?;
        let session = workers.handle.spawn(Session::open(setup)).await.map_err(crashed)??;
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
        self.workers.handle.spawn(job(self.session().await)).await.map_err(crashed)?
    }

    pub(crate) async fn session(&self) -> OwnedMutexGuard<Session> {
        self.session.clone().lock_owned().await
    }
}

fn crashed(cause: tokio::task::JoinError) -> Error {
    Error::new(
        ErrorKind::Ended,
        format!("greenroom's coordinator failed: {cause}. Please report this."),
    )
}
