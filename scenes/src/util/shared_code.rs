//! A closure or a script, which cannot be copied, and so is shared with snapshots.

use std::sync::{
    Arc, Mutex, PoisonError,
    atomic::{AtomicU64, Ordering::Relaxed},
};

/// A clone is the same code, and stands for it as it was when the clone was made. Running the code
/// may change what it has captured, so that makes every other clone out of date.
pub(crate) struct SharedCode<T: ?Sized> {
    shared: Arc<Shared<T>>,
    runs: u64,
}

struct Shared<T: ?Sized> {
    runs: AtomicU64,
    code: Mutex<Box<T>>,
}

impl<T: ?Sized> SharedCode<T> {
    pub(crate) fn new(code: Box<T>) -> Self {
        let shared = Shared { runs: AtomicU64::new(0), code: Mutex::new(code) };
        Self { shared: Arc::new(shared), runs: 0 }
    }

    pub(crate) fn run<R>(&mut self, run: impl FnOnce(&mut T) -> R) -> R {
        self.runs += 1;
        self.shared.runs.store(self.runs, Relaxed);
        run(&mut self.shared.code.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn look<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        look(&self.shared.code.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Whether the code has run through another clone since this one was made.
    pub(crate) fn is_out_of_date(&self) -> bool {
        self.shared.runs.load(Relaxed) != self.runs
    }
}

impl<T: ?Sized> Clone for SharedCode<T> {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), runs: self.runs }
    }
}
