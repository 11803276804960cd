//! Locking a mutex.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poisoning, since a game goes on after a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
