//! The threads that the actors and the coordinator run on, and their watchdog.

use super::{
    watchdog::{Watchdog, WatchdogThread},
    worker_slot::WorkerSlots,
};
use crate::{
    config::StallLimits,
    error::{Error, ErrorKind},
    platform::{self, Spawner, ThreadPool},
    shutdown::Shutdown,
};

pub(crate) struct Workers {
    pool: ThreadPool,
    watchdog: Watchdog,
}

impl Workers {
    /// How many workers there are by default beyond one for each core, so that a stuck scene does
    /// not take the last one.
    pub(super) const SPARE: usize = 2;

    pub(crate) fn start(
        count: Option<usize>,
        limits: StallLimits,
        shutdown: Shutdown,
    ) -> Result<Self, Error> {
        let workers = count.unwrap_or_else(|| platform::cores() + Self::SPARE);
        let slots = WorkerSlots::default();
        let watcher = WatchdogThread { slots: slots.clone(), workers, limits, shutdown };
        let helpers = workers.min(platform::cores()).saturating_sub(1);
        let on_start = move || {
            slots.register_thread();
            greenroom_scenes::set_helpers(helpers, platform::spawn_on_own_pool);
        };
        let started = ThreadPool::start("greenroom-worker", workers, on_start)
            .and_then(|pool| Ok(Self { pool, watchdog: Watchdog::start(watcher)? }));
        started.map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot start the workers: {cause}. Ask for fewer."))
        })
    }

    pub(crate) fn spawner(&self) -> &Spawner {
        self.pool.spawner()
    }

    /// Completes only if the watchdog finds that the game cannot go on.
    pub(crate) async fn fatal_error(&self) -> Error {
        self.watchdog.fatal_error().await
    }
}
