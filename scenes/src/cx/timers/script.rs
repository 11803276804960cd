use std::{
    future::poll_fn,
    panic::Location,
    pin::Pin,
    sync::{Arc, Mutex},
    task::{Context, Poll, Waker},
};

use greenroom_protocol::{CallSite, FaultKind, Ticks, fault};

use super::TimerId;
use crate::{
    cx::Cx,
    outbox::{Outbox, lock},
};

/// How often a script may go on without waiting for time to pass.
const MOST_TURNS_AT_ONCE: usize = 100_000;

/// A script's way to its scene. The scene polls the script, on game time.
///
/// A script may await only these methods. If its scene ends first, it is dropped and never resumes.
///
/// ```
#[doc = in_a_hook!()]
/// let sign = cx.world.spawn((Transform::at(480.0, 270.0), Text::new("Get ready")));
/// let intro = cx.timers.script(async move |s| {
///     s.wait(1.5).await;
///     s.with(move |cx| cx.world.destroy(sign)).await;
/// });
/// assert!(cx.timers.is_running(intro));
/// # });
/// ```
pub struct Script {
    wishes: Arc<Mutex<Wishes>>,
    outbox: Outbox,
}

/// What the futures of one script are waiting for.
#[derive(Default)]
struct Wishes {
    /// The script's own clock.
    now: Ticks,
    /// Counts resumptions, so that even a wait of 0 lets a frame pass.
    wakings: u64,
    wake_at: Option<Ticks>,
    watching: Vec<TimerId>,
    ended: Vec<TimerId>,
    calls: Vec<Call>,
}

type Call = Box<dyn FnOnce(&mut Cx) + Send>;

impl Script {
    /// Waits this many seconds of game time. One wait starts exactly where the last ended.
    #[track_caller]
    pub fn wait(&self, seconds: f32) -> impl Future<Output = ()> + Send {
        let length = self.outbox.check_duration("a script's wait", seconds).unwrap_or_default();
        let mut began = None;
        poll_fn(move |_| {
            let mut wishes = lock(&self.wishes);
            let (end, wakings) = *began.get_or_insert((wishes.now + length, wishes.wakings));
            if wishes.now >= end && wishes.wakings > wakings {
                return Poll::Ready(());
            }
            wishes.wake_at = Some(wishes.wake_at.map_or(end, |other| other.min(end)));
            Poll::Pending
        })
    }

    /// Waits until a timer, a tween or another script has finished or been cancelled.
    pub async fn finished(&self, timer: TimerId) {
        poll_fn(|_| {
            let mut wishes = lock(&self.wishes);
            // Used up, so that a loop over an ended timer still yields and meets the limit.
            if let Some(index) = wishes.ended.iter().position(|&ended| ended == timer) {
                wishes.ended.swap_remove(index);
                return Poll::Ready(());
            }
            wishes.watching.push(timer);
            Poll::Pending
        })
        .await;
    }

    /// Runs `f` in the scene, at once, and returns its result.
    pub async fn with<R: Send + 'static>(
        &self,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> R {
        let result = Arc::new(Mutex::new(None));
        let slot = result.clone();
        lock(&self.wishes).calls.push(Box::new(move |cx| *lock(&slot) = Some(f(cx))));
        poll_fn(|_| lock(&result).take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

/// A script that has started.
pub(super) struct Running {
    future: Pin<Box<dyn Future<Output = ()> + Send>>,
    wishes: Arc<Mutex<Wishes>>,
    site: CallSite,
}

/// What a script that stopped is waiting for.
pub(super) struct Waiting {
    /// On the script's own clock.
    pub(super) until: Option<Ticks>,
    pub(super) watches: bool,
}

impl Running {
    #[track_caller]
    pub(super) fn new<F: Future<Output = ()> + Send + 'static>(
        outbox: Outbox,
        f: impl FnOnce(Script) -> F,
    ) -> Self {
        let wishes = Arc::<Mutex<Wishes>>::default();
        let future = Box::pin(f(Script { wishes: wishes.clone(), outbox }));
        Self { future, wishes, site: Location::caller() }
    }

    pub(super) fn now(&self) -> Ticks {
        lock(&self.wishes).now
    }

    pub(super) fn watched(&self) -> Vec<TimerId> {
        lock(&self.wishes).watching.clone()
    }

    /// Runs the script, with its clock at `now`, until it has to wait. None if it has ended.
    pub(super) fn resume(&mut self, cx: &mut Cx, id: TimerId, now: Ticks) -> Option<Waiting> {
        {
            let mut wishes = lock(&self.wishes);
            wishes.now = now;
            wishes.wakings += 1;
        }
        for _ in 0..MOST_TURNS_AT_ONCE {
            {
                let mut wishes = lock(&self.wishes);
                wishes.ended = std::mem::take(&mut wishes.watching);
                wishes.ended.retain(|&timer| !cx.timers.is_running(timer));
                wishes.wake_at = None;
            }
            if self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready() {
                return None;
            }
            let calls = std::mem::take(&mut lock(&self.wishes).calls);
            let called = !calls.is_empty();
            calls.into_iter().for_each(|call| call(cx));
            let its_entity = cx.timers.table.schedule(id)?.entity;
            its_entity.is_none_or(|entity| cx.world.is_alive(entity)).then_some(())?;

            let wishes = lock(&self.wishes);
            if called || wishes.watching.iter().any(|&timer| !cx.timers.is_running(timer)) {
                continue;
            }
            let waiting = Waiting { until: wishes.wake_at, watches: !wishes.watching.is_empty() };
            if waiting.until.is_some() || waiting.watches {
                return Some(waiting);
            }
            let message = "a script awaits something that its scene cannot wake, and was stopped. \
                           Await only `wait`, `finished` and `with`.";
            cx.outbox.fault(fault::new(FaultKind::Misuse, message, Some(self.site)));
            return None;
        }
        let message = format!(
            "a script went on {MOST_TURNS_AT_ONCE} times without waiting, and was stopped. \
             Put a `wait` in its loop."
        );
        cx.outbox.fault(fault::new(FaultKind::Limit, message, Some(self.site)));
        None
    }
}
