//! What each worker thread is busy with, where the watchdog can see it.
//!
//! This is tracked for each thread and not for each scene, so that a check costs the same with any
//! number of scenes, and a scene that only waits for a free thread is never blamed.

use std::{
    cell::OnceCell,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use super::{
    in_flight::Placement,
    signal::{ActorIdentity, Ticket},
};
use crate::sync::lock;

thread_local! {
    static SLOT: OnceCell<Arc<WorkerSlot>> = const { OnceCell::new() };
}

type WorkerSlot = Mutex<Option<RunningMessage>>;

pub(super) struct RunningMessage {
    pub(super) actor: Arc<ActorIdentity>,
    pub(super) ticket: Ticket,
    pub(super) placement: Placement,
    /// The time since the watchdog first saw this message.
    pub(super) age: Option<Duration>,
    pub(super) is_late: bool,
    pub(super) is_overdue: bool,
}

/// The slots of one game's threads.
#[derive(Clone, Default)]
pub(super) struct WorkerSlots(Arc<Mutex<Vec<Weak<WorkerSlot>>>>);

impl WorkerSlots {
    /// Gives the calling thread a slot, which lasts until the thread ends.
    pub(super) fn register_thread(&self) {
        SLOT.with(|slot| lock(&self.0).push(Arc::downgrade(slot.get_or_init(Arc::default))));
    }

    pub(super) fn for_each_running(&self, mut visit: impl FnMut(&mut RunningMessage)) {
        lock(&self.0).retain(|slot| {
            slot.upgrade().map(|slot| lock(&slot).iter_mut().for_each(&mut visit)).is_some()
        });
    }
}

pub(crate) fn is_worker_thread() -> bool {
    SLOT.with(|slot| slot.get().is_some())
}

/// Runs `code` with this message in the calling thread's slot.
pub(super) fn while_watched<R>(
    actor: &Arc<ActorIdentity>,
    ticket: Ticket,
    placement: Placement,
    code: impl FnOnce() -> R,
) -> R {
    let set = |running| SLOT.with(|slot| slot.get().map(|slot| *lock(slot) = running));
    let (actor, is_late, is_overdue) = (actor.clone(), false, false);
    set(Some(RunningMessage { actor, ticket, placement, age: None, is_late, is_overdue }));
    let result = code();
    set(None);
    result
}
