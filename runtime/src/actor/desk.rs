//! What each thread is busy with, where the watchdog can see it.
//!
//! It is kept by thread and not by scene, so that a look costs the same with any number of scenes,
//! and a scene that only waits for a free thread is never blamed.

use std::{
    cell::OnceCell,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::Duration,
};

use super::{Thread, Ticket, signal::Badge};

thread_local! {
    static DESK: OnceCell<Arc<Desk>> = const { OnceCell::new() };
}

type Desk = Mutex<Option<Busy>>;

/// One message that is being handled.
pub(super) struct Busy {
    pub(super) badge: Arc<Badge>,
    pub(super) ticket: Ticket,
    pub(super) thread: Thread,
    /// Since the watchdog first saw it.
    pub(super) age: Option<Duration>,
    pub(super) is_late: bool,
    pub(super) is_overdue: bool,
}

/// The desks of one game's threads.
#[derive(Clone, Default)]
pub(super) struct Desks(Arc<Mutex<Vec<Weak<Desk>>>>);

impl Desks {
    /// For the calling thread, until it ends.
    pub(super) fn take_one(&self) {
        DESK.with(|desk| lock(&self.0).push(Arc::downgrade(desk.get_or_init(Arc::default))));
    }

    pub(super) fn look(&self, mut at: impl FnMut(&mut Busy)) {
        lock(&self.0).retain(|desk| {
            desk.upgrade().map(|desk| lock(&desk).iter_mut().for_each(&mut at)).is_some()
        });
    }
}

pub(super) fn occupy<R>(
    badge: &Arc<Badge>,
    ticket: Ticket,
    thread: Thread,
    code: impl FnOnce() -> R,
) -> R {
    let put = |busy| DESK.with(|desk| desk.get().map(|desk| *lock(desk) = busy));
    let badge = badge.clone();
    put(Some(Busy { badge, ticket, thread, age: None, is_late: false, is_overdue: false }));
    let result = code();
    put(None);
    result
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
