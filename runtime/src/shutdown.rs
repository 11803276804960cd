//! The progress of a game's shutdown, shared with threads that cannot ask the coordinator.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
};

/// Clones share their state. It works even while the coordinator is stuck.
#[derive(Clone, Default)]
pub(crate) struct Shutdown(Arc<Flags>);

#[derive(Default)]
struct Flags {
    is_requested: AtomicBool,
    has_begun: AtomicBool,
    /// How many jobs the store has not finished.
    store_jobs: AtomicUsize,
}

impl Shutdown {
    /// Asks the game to end, because the player has closed the window or the system has sent a
    /// signal.
    pub(crate) fn request(&self) {
        self.begin();
        self.0.is_requested.store(true, SeqCst);
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.0.is_requested.load(SeqCst)
    }

    /// Notes that the game is ending, for whatever reason. From now on a stalled scene is given
    /// less time.
    pub(crate) fn begin(&self) {
        self.0.has_begun.store(true, SeqCst);
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.0.has_begun.load(SeqCst)
    }

    pub(crate) fn store_job_began(&self) {
        self.0.store_jobs.fetch_add(1, SeqCst);
    }

    pub(crate) fn store_job_ended(&self) {
        self.0.store_jobs.fetch_sub(1, SeqCst);
    }

    pub(crate) fn is_store_idle(&self) -> bool {
        self.0.store_jobs.load(SeqCst) == 0
    }
}
