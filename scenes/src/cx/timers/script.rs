use std::{
    future::poll_fn,
    panic::Location,
    pin::Pin,
    sync::{Arc, Mutex},
    task::{Context, Poll, Waker},
};

use greenroom_protocol::{CallSite, FaultKind, Ticks, fault};

use super::TimerId;
use crate::{cx::Cx, outbox::Outbox, util::lock};

/// How often a script may be polled without waiting for time to pass, before it is stopped as an
/// endless loop.
const MAX_POLLS_WITHOUT_WAITING: usize = 100_000;

/// The handle through which a script waits and reaches its scene. The scene polls the script, on
/// game time.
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
    state: Arc<Mutex<ScriptState>>,
    outbox: Outbox,
}

/// What a script's futures share with the scene that polls them.
#[derive(Default)]
struct ScriptState {
    /// The script's own clock.
    now: Ticks,
    /// How often the script has been resumed. A wait ends only in a later resumption, so that even
    /// a wait of 0 lets a frame pass.
    resume_count: u64,
    /// When the earliest `wait` ends, on the script's own clock.
    wake_at: Option<Ticks>,
    /// The timers that `finished` is waiting for.
    watching: Vec<TimerId>,
    /// The watched timers that have ended since the last poll.
    ended: Vec<TimerId>,
    /// The closures from `with`, which the scene has yet to run.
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
            let mut state = lock(&self.state);
            let (end, resume_count) =
                *began.get_or_insert((state.now + length, state.resume_count));
            if state.now >= end && state.resume_count > resume_count {
                return Poll::Ready(());
            }
            state.wake_at = Some(state.wake_at.map_or(end, |other| other.min(end)));
            Poll::Pending
        })
    }

    /// Waits until a timer, a tween or another script has finished or been cancelled.
    pub async fn finished(&self, timer: TimerId) {
        poll_fn(|_| {
            let mut state = lock(&self.state);
            // The entry is removed, so that a loop over an ended timer still yields, and is stopped
            // by `MAX_POLLS_WITHOUT_WAITING`.
            if let Some(index) = state.ended.iter().position(|&ended| ended == timer) {
                state.ended.swap_remove(index);
                return Poll::Ready(());
            }
            state.watching.push(timer);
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
        lock(&self.state).calls.push(Box::new(move |cx| *lock(&slot) = Some(f(cx))));
        poll_fn(|_| lock(&result).take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

/// A script that has started.
pub(super) struct RunningScript {
    future: Pin<Box<dyn Future<Output = ()> + Send>>,
    state: Arc<Mutex<ScriptState>>,
    site: CallSite,
}

/// What a suspended script is waiting for.
pub(super) struct WaitCondition {
    /// When its wait ends, on the script's own clock.
    pub(super) until: Option<Ticks>,
    pub(super) awaits_timers: bool,
}

impl RunningScript {
    #[track_caller]
    pub(super) fn new<F: Future<Output = ()> + Send + 'static>(
        outbox: Outbox,
        f: impl FnOnce(Script) -> F,
    ) -> Self {
        let state = Arc::<Mutex<ScriptState>>::default();
        let future = Box::pin(f(Script { state: state.clone(), outbox }));
        Self { future, state, site: Location::caller() }
    }

    pub(super) fn now(&self) -> Ticks {
        lock(&self.state).now
    }

    pub(super) fn watched(&self) -> Vec<TimerId> {
        lock(&self.state).watching.clone()
    }

    /// Runs the script, with its clock at `now`, until it has to wait. Returns None if it has
    /// ended.
    pub(super) fn resume(&mut self, cx: &mut Cx, id: TimerId, now: Ticks) -> Option<WaitCondition> {
        {
            let mut state = lock(&self.state);
            state.now = now;
            state.resume_count += 1;
        }
        for _ in 0..MAX_POLLS_WITHOUT_WAITING {
            {
                let mut state = lock(&self.state);
                state.ended = std::mem::take(&mut state.watching);
                state.ended.retain(|&timer| !cx.timers.is_running(timer));
                state.wake_at = None;
            }
            if self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready() {
                return None;
            }
            let calls = std::mem::take(&mut lock(&self.state).calls);
            let called = !calls.is_empty();
            calls.into_iter().for_each(|call| call(cx));
            let entity = cx.timers.table.schedule(id)?.entity;
            entity.is_none_or(|entity| cx.world.is_alive(entity)).then_some(())?;

            let state = lock(&self.state);
            if called || state.watching.iter().any(|&timer| !cx.timers.is_running(timer)) {
                continue;
            }
            let waiting =
                WaitCondition { until: state.wake_at, awaits_timers: !state.watching.is_empty() };
            if waiting.until.is_some() || waiting.awaits_timers {
                return Some(waiting);
            }
            let message = "a script awaits something that its scene cannot wake, and was stopped. \
                           Await only `wait`, `finished` and `with`.";
            cx.outbox.fault(fault::new(FaultKind::Misuse, message, Some(self.site)));
            return None;
        }
        let message = format!(
            "a script went on {MAX_POLLS_WITHOUT_WAITING} times without waiting, and was stopped. \
             Put a `wait` in its loop."
        );
        cx.outbox.fault(fault::new(FaultKind::Limit, message, Some(self.site)));
        None
    }
}
