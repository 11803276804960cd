//! How far a game has come with ending, for threads that cannot ask the coordinator.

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
    store_jobs: AtomicUsize,
}

impl Shutdown {
    /// The player has closed the window, or the system has asked the program to end.
    pub(crate) fn request(&self) {
        self.begin();
        self.0.is_requested.store(true, SeqCst);
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.0.is_requested.load(SeqCst)
    }

    /// From now on a stalled scene is given less time.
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

    pub(crate) fn all_is_written(&self) -> bool {
        self.0.store_jobs.load(SeqCst) == 0
    }
}
