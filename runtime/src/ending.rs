//! What any thread may know of a game's end.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
};

/// It works even when the coordinator does not.
#[derive(Clone, Default)]
pub(crate) struct Ending(Arc<Flags>);

#[derive(Default)]
struct Flags {
    is_demanded: AtomicBool,
    has_begun: AtomicBool,
    store_jobs: AtomicUsize,
}

impl Ending {
    /// The player has closed the window or pressed Ctrl-C.
    pub(crate) fn demand(&self) -> bool {
        self.begin();
        self.0.is_demanded.swap(true, SeqCst)
    }

    pub(crate) fn is_demanded(&self) -> bool {
        self.0.is_demanded.load(SeqCst)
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
