//! The thread that notices a scene that does not return.
//!
//! It is an OS thread because with every worker stuck, tokio's timers never fire.

use std::{io, time::Duration};

use flume::RecvTimeoutError;
use tokio::sync::watch;

use super::{in_flight::Placement, signal::Signal, worker_slot::WorkerSlots};
use crate::{
    config::StallLimits,
    error::{Error, ErrorKind},
    platform::{self, Thread},
    shutdown::Shutdown,
};

/// How many times the watchdog looks at a scene within the time that makes it late.
const CHECKS_UNTIL_LATE: u32 = 10;
/// How long a game may take to end once the player has closed it. The store then gets as long again
/// to finish writing.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(10);

/// The handle to the watchdog's thread, which ends when this is dropped.
pub(super) struct Watchdog {
    stop: Option<(flume::Sender<()>, Thread<()>)>,
    fatal_error: watch::Receiver<Option<Error>>,
}

/// What the watchdog's thread looks at.
pub(super) struct WatchdogThread {
    pub(super) slots: WorkerSlots,
    pub(super) workers: usize,
    pub(super) limits: StallLimits,
    pub(super) shutdown: Shutdown,
}

impl Watchdog {
    pub(super) fn start(watcher: WatchdogThread) -> io::Result<Self> {
        let ((stop, stopped), (publish, fatal_error)) = (flume::bounded(0), watch::channel(None));
        let run = move || drop(publish.send(watcher.run(&stopped)));
        let thread = platform::spawn_thread("greenroom-watchdog", run)?;
        Ok(Self { stop: Some((stop, thread)), fatal_error })
    }

    /// Waits until the game cannot go on and its store has finished writing, and returns the
    /// reason.
    pub(super) async fn fatal_error(&self) -> Error {
        let mut receiver = self.fatal_error.clone();
        let error = receiver.wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        error.unwrap_or_else(|| Error::new(ErrorKind::Ended, "the watchdog has stopped."))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.stop.take() {
            drop(stop);
            thread.join().ok();
        }
    }
}

impl WatchdogThread {
    /// Returns why the game cannot go on, or None if the watchdog is stopped first.
    fn run(&self, stopped: &flume::Receiver<()>) -> Option<Error> {
        let mut since_request = Duration::ZERO;
        let cause = loop {
            let passed = self.sleep(stopped)?;
            if let Some(cause) = self.check(passed) {
                break cause;
            }
            since_request += passed * u32::from(self.shutdown.is_requested());
            if since_request > SHUTDOWN_GRACE.max(self.limits.remove) {
                break "the game did not end when it was asked to, so it was cut off. Look for a \
                       `Storage`, a migration, a preload or a `Deserialize` that does not return."
                    .into();
            }
        };
        let mut waited = Duration::ZERO;
        while !self.shutdown.is_store_idle() && waited < SHUTDOWN_GRACE {
            waited += self.sleep(stopped)?;
        }
        Some(Error::new(ErrorKind::Ended, cause))
    }

    /// Sleeps until the next check, and returns how much time to count, or None if the watchdog is
    /// stopped. A debugger stops this thread along with the scenes, so a sleep that took far longer
    /// than it should counts for little.
    fn sleep(&self, stopped: &flume::Receiver<()>) -> Option<Duration> {
        let interval = self.limits.late / CHECKS_UNTIL_LATE;
        let interval = interval.clamp(Duration::from_millis(1), Duration::from_millis(100));
        let began = platform::now();
        let is_running = stopped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout);
        is_running.then(|| (platform::now() - began).min(interval * 2))
    }

    /// Signals each new stall. If the coordinator has no worker left to run on, returns that as the
    /// reason why the game ends.
    fn check(&self, passed: Duration) -> Option<String> {
        let StallLimits { late, remove } = self.limits;
        let remove = if self.shutdown.has_begun() { late.max(remove / 5) } else { remove };
        let mut stuck = Vec::new();
        self.slots.for_each_running(|message| {
            let age = *message.age.insert(message.age.map_or(Duration::ZERO, |age| age + passed));
            if age >= late && !std::mem::replace(&mut message.is_late, true) {
                message.actor.send(Signal::Late(message.ticket));
            }
            if age >= remove && !std::mem::replace(&mut message.is_overdue, true) {
                message.actor.send(Signal::Overdue(message.ticket));
            }
            if message.is_overdue && message.placement == Placement::Worker {
                stuck.push(message.actor.name);
            }
        });
        stuck.sort_unstable();
        (stuck.len() >= self.workers).then(|| {
            format!(
                "the game has ended, since every worker is held by a scene that does not return: \
                 {stuck:?}. Look for an endless loop or a blocking call there, or give the game \
                 more `workers`."
            )
        })
    }
}
