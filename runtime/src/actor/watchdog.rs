//! The thread that notices a scene that does not return.
//!
//! It is an OS thread because with every worker stuck, tokio's timers never fire.

use std::{
    io,
    thread::JoinHandle,
    time::{Duration, Instant},
};

use flume::RecvTimeoutError;
use tokio::sync::watch;

use super::{Signal, Thread, desk::Desks};
use crate::{Error, ErrorKind, ending::Ending};

const LOOKS_UNTIL_LATE: u32 = 10;
/// How long a game may take to end once the player has demanded it, and then its store to write.
const LAST_GRACE: Duration = Duration::from_secs(10);

/// How long one message may take.
#[derive(Clone, Copy)]
pub(crate) struct StallLimits {
    pub(crate) late: Duration,
    pub(crate) remove: Duration,
}

impl Default for StallLimits {
    fn default() -> Self {
        Self { late: Duration::from_millis(250), remove: Duration::from_secs(10) }
    }
}

/// The thread ends when this is dropped.
pub(super) struct Watchdog {
    stop: Option<(flume::Sender<()>, JoinHandle<()>)>,
    verdict: watch::Receiver<Option<Error>>,
}

/// The thread's own side.
pub(super) struct Watch {
    pub(super) desks: Desks,
    pub(super) workers: usize,
    pub(super) limits: StallLimits,
    pub(super) ending: Ending,
}

impl Watchdog {
    pub(super) fn start(watch: Watch) -> io::Result<Self> {
        let ((stop, stopped), (announce, verdict)) = (flume::bounded(0), watch::channel(None));
        let run = move || drop(announce.send(watch.run(&stopped)));
        let thread = std::thread::Builder::new().name("greenroom-watchdog".into()).spawn(run)?;
        Ok(Self { stop: Some((stop, thread)), verdict })
    }

    /// Why the game cannot go on, once that is so and its store has written what it had.
    pub(super) async fn verdict(&self) -> Error {
        let verdict =
            self.verdict.clone().wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        verdict.unwrap_or_else(|| Error::new(ErrorKind::Ended, "the watchdog has stopped."))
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

impl Watch {
    /// None if it is stopped first.
    fn run(&self, stopped: &flume::Receiver<()>) -> Option<Error> {
        let mut since_demand = Duration::ZERO;
        let verdict = loop {
            let passed = self.rest(stopped)?;
            if let Some(verdict) = self.look(passed) {
                break verdict;
            }
            since_demand += passed * u32::from(self.ending.is_demanded());
            if since_demand > LAST_GRACE.max(self.limits.remove) {
                break "the game did not end when it was asked to, so it was cut off. Look for a \
                       `Storage`, a migration, a preload or a `Deserialize` that does not return."
                    .into();
            }
        };
        let mut waited = Duration::ZERO;
        while !self.ending.all_is_written() && waited < LAST_GRACE {
            waited += self.rest(stopped)?;
        }
        Some(Error::new(ErrorKind::Ended, verdict))
    }

    /// Returns how long that counts for. A debugger stops this thread along with the scenes, so a
    /// sleep that took far longer than it should counts for little.
    #[expect(clippy::disallowed_methods, reason = "what it finds is recorded for replays")]
    fn rest(&self, stopped: &flume::Receiver<()>) -> Option<Duration> {
        let interval = self.limits.late / LOOKS_UNTIL_LATE;
        let interval = interval.clamp(Duration::from_millis(1), Duration::from_millis(100));
        let began = Instant::now();
        let goes_on = stopped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout);
        goes_on.then(|| began.elapsed().min(interval * 2))
    }

    /// Tells the coordinator of stalls. If it has no worker left to run on, says why the game ends.
    fn look(&self, passed: Duration) -> Option<String> {
        let StallLimits { late, remove } = self.limits;
        let remove = if self.ending.has_begun() { late.max(remove / 5) } else { remove };
        let mut on_workers = Vec::new();
        self.desks.look(|busy| {
            let age = *busy.age.insert(busy.age.map_or(Duration::ZERO, |age| age + passed));
            if age >= late && !std::mem::replace(&mut busy.is_late, true) {
                busy.badge.signal(Signal::Late(busy.ticket));
            }
            if age >= remove && !std::mem::replace(&mut busy.is_overdue, true) {
                busy.badge.signal(Signal::Overdue(busy.ticket));
            }
            if busy.is_overdue && busy.thread == Thread::Worker {
                on_workers.push(busy.badge.name);
            }
        });
        on_workers.sort_unstable();
        (on_workers.len() >= self.workers).then(|| {
            format!(
                "the game has ended, since every worker is held by a scene that does not return: \
                 {on_workers:?}. Look for an endless loop or a blocking call there, or give the \
                 game more `workers`."
            )
        })
    }
}
