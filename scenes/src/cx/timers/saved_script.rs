//! A script whose progress is data.
//!
//! A future cannot be saved. So the script's value is saved, with a list of the steps that it has
//! taken and their results. To go on, it is run from its start, and each of those steps is answered
//! from the list at once, without doing anything.

use std::{
    any::{Any, TypeId},
    future::poll_fn,
    panic::Location,
    pin::Pin,
    sync::{Arc, Mutex},
    task::{Context, Poll, Waker},
};

use greenroom_protocol::{
    AnyEvent, CallSite, Data, FaultKind, Ticks, check_amount, fault,
    value::{self, Json},
};
use serde::{Deserialize, Serialize};

use super::{TimerId, script::WaitCondition};
use crate::{cx::Cx, util::lock};

/// The most steps of one script, since each is kept, and taken again after a load.
const MOST_STEPS: usize = 10_000;

/// A sequence of steps in game time that is saved, hashed and rewound: a cutscene or a wave.
///
/// After a load or a rewind, `run` starts again, and the steps that it has already taken give their
/// old results at once. So it must change things only inside [`Steps::with`], and decide only by its
/// own fields and by those results.
///
/// ```
/// # use greenroom::{SavedScript, Steps, prelude::*};
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Countdown(u32);
///
/// impl SavedScript for Countdown {
///     async fn run(self, mut s: Steps) {
///         for left in (1..=self.0).rev() {
///             let sign = (Transform::at(480.0, 270.0), Text::new(left.to_string()));
///             let sign = s.with(|cx| cx.world.spawn(sign)).await;
///             s.wait(1.0).await;
///             s.with(move |cx| cx.world.destroy(sign)).await;
///         }
///     }
/// }
///
/// #[derive(Serialize, Deserialize)]
/// struct Race;
///
/// impl Scene for Race {
///     const NAME: &str = "race";
///
///     fn wire(wire: &mut Wire<Self>) {
///         wire.saved_script::<Countdown>();
///     }
///
///     fn enter(&mut self, cx: &mut Cx) {
///         cx.timers.saved_script(Countdown(3));
///     }
/// }
///
/// let mut game = Game::new("race").scene::<Race>().headless(Race).await?;
/// game.step(90).await?;
/// game.save("midway").await?;
/// game.load("midway").await?;
/// game.step(60).await?;
/// assert_eq!(game.texts(), ["1"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub trait SavedScript: Data + Clone {
    /// The script itself. Write it as an `async fn`, and await only the methods of `s`.
    fn run(self, s: Steps) -> impl Future<Output = ()> + Send + 'static;
}

/// The steps that a [`SavedScript`] can take, one at a time. It may take 10,000.
///
/// ```
#[doc = in_a_scene!()]
/// # fn wire(wire: &mut Wire<Self>) { wire.saved_script::<Greeting>() }
/// # fn enter(&mut self, cx: &mut Cx) { cx.timers.saved_script(Greeting); }
/// # }
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Greeting;
///
/// impl SavedScript for Greeting {
///     async fn run(self, mut s: Steps) {
///         s.wait(0.5).await;
///         let line = (Transform::at(480.0, 400.0), Text::new("Who goes there?"));
///         let line = s.with(|cx| cx.world.spawn(line)).await;
///         s.until(|cx| cx.input.just_pressed(Key::Space)).await;
///         s.with(move |cx| cx.world.destroy(line)).await;
///     }
/// }
/// # assert_eq!(game.texts(), ["Who goes there?"]);
/// ```
pub struct Steps(Arc<Mutex<Exchange>>);

/// What passes between a script's future and the scene that polls it.
#[derive(Default)]
struct Exchange {
    step: Option<(Step, CallSite)>,
    /// The outcome of that step, once it is over.
    result: Option<Json>,
    /// Why the script cannot use that outcome.
    problem: Option<String>,
}

enum Step {
    Wait(f32),
    Finished(TimerId),
    Until(Box<dyn Fn(&Cx) -> bool + Send>),
    With(Call),
}

type Call = Box<dyn FnOnce(&mut Cx) -> Result<Json, String> + Send>;

impl Steps {
    /// Waits this many seconds of game time. One wait starts exactly where the last ended.
    #[track_caller]
    pub fn wait(&mut self, seconds: f32) -> impl Future<Output = ()> + Send {
        self.take(Step::Wait(seconds), Location::caller())
    }

    /// Waits until a timer, a tween or another script has finished or been cancelled.
    #[track_caller]
    pub fn finished(&mut self, timer: TimerId) -> impl Future<Output = ()> + Send {
        self.take(Step::Finished(timer), Location::caller())
    }

    /// Waits until `is_met` returns true. It is asked at once, and then once a frame.
    #[track_caller]
    pub fn until(
        &mut self,
        is_met: impl Fn(&Cx) -> bool + Send + 'static,
    ) -> impl Future<Output = ()> + Send {
        self.take(Step::Until(Box::new(is_met)), Location::caller())
    }

    /// Runs `f` in the scene, at once, and returns its result, which is saved.
    #[track_caller]
    pub fn with<R: Data>(
        &mut self,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> impl Future<Output = R> + Send {
        let call = |cx: &mut Cx| {
            value::to_json(&f(cx)).map_err(|it| format!("a result that cannot be written: {it}"))
        };
        self.take(Step::With(Box::new(call)), Location::caller())
    }

    fn take<R: Data>(&mut self, step: Step, site: CallSite) -> impl Future<Output = R> + Send {
        let mut step = Some((step, site));
        poll_fn(move |_| {
            let mut exchange = lock(&self.0);
            if step.is_some() {
                (exchange.step, exchange.result) = (step.take(), None);
            }
            match exchange.result.take().map(|json| value::from_json(&json)) {
                Some(Ok(result)) => return Poll::Ready(result),
                Some(Err(error)) => exchange.problem = Some(format!("a result with {error}")),
                None => {}
            }
            Poll::Pending
        })
    }
}

impl Step {
    /// What stands for this kind of step in a save.
    fn letter(&self) -> char {
        match self {
            Self::Wait(_) => 't',
            Self::Finished(_) => 'f',
            Self::Until(_) => 'u',
            Self::With(_) => 'w',
        }
    }
}

type ScriptFuture = Pin<Box<dyn Future<Output = ()> + Send>>;

/// How to start one type of script from its value.
#[derive(Clone, Copy)]
pub(crate) struct ScriptType {
    pub(crate) kind: TypeId,
    start: fn(&dyn Any, Steps) -> ScriptFuture,
}

impl ScriptType {
    pub(crate) fn of<S: SavedScript>() -> Self {
        let start = |value: &dyn Any, steps| -> ScriptFuture {
            Box::pin(value.downcast_ref::<S>().expect("its type is `kind`").clone().run(steps))
        };
        Self { kind: TypeId::of::<S>(), start }
    }
}

/// How far a script has come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// A letter for each step that it has begun. It is waiting in the last one.
    steps: String,
    /// The result of each `with`.
    results: Vec<Json>,
    pub(super) now: Ticks,
    pub(super) watching: Option<TimerId>,
}

/// A saved script that has started.
pub(super) struct SavedRun {
    pub(super) value: AnyEvent,
    pub(super) progress: Progress,
    pub(super) script_type: ScriptType,
    /// None in a copy, and after a load, until the script is next resumed.
    suspended: Option<(Running, Step)>,
}

struct Running {
    future: ScriptFuture,
    exchange: Arc<Mutex<Exchange>>,
    /// Where its latest step is in the code.
    site: Option<CallSite>,
}

impl Clone for SavedRun {
    fn clone(&self) -> Self {
        Self::restored(self.value.clone(), self.progress.clone(), self.script_type)
    }
}

impl SavedRun {
    pub(super) fn new<S: SavedScript>(script: S) -> Self {
        Self::restored(AnyEvent::new(script), Progress::default(), ScriptType::of::<S>())
    }

    pub(super) fn restored(value: AnyEvent, progress: Progress, script_type: ScriptType) -> Self {
        Self { value, progress, script_type, suspended: None }
    }

    pub(super) fn resume(&mut self, cx: &mut Cx, id: TimerId, now: Ticks) -> Option<WaitCondition> {
        (self.progress.now, self.progress.watching) = (now, None);
        let (running, waiting_in) = self.suspended.take().unzip();
        let mut running = running.unwrap_or_else(|| self.start());
        match self.go_on(&mut running, waiting_in, cx, id) {
            Ok(waiting) => waiting.map(|(step, condition)| {
                self.suspended = Some((running, step));
                condition
            }),
            Err(what) => {
                let message = format!("the script `{}` was stopped at {what}.", self.value.name());
                cx.outbox.fault(fault::new(FaultKind::Misuse, message, running.site));
                None
            }
        }
    }

    fn start(&self) -> Running {
        let exchange = Arc::<Mutex<Exchange>>::default();
        let future = (self.script_type.start)(self.value.value(), Steps(exchange.clone()));
        Running { future, exchange, site: None }
    }

    /// Takes steps until one has to wait, and returns that one. Returns None at the script's end. An
    /// error names what stopped it.
    fn go_on(
        &mut self,
        running: &mut Running,
        waiting_in: Option<Step>,
        cx: &mut Cx,
        id: TimerId,
    ) -> Result<Option<(Step, WaitCondition)>, String> {
        let next_frame = WaitCondition { until: Some(self.progress.now), awaits_timers: false };
        match waiting_in.map_or_else(|| running.repeat(&self.progress), |step| Ok(Some(step)))? {
            Some(Step::Until(is_met)) if !is_met(cx) => {
                return Ok(Some((Step::Until(is_met), next_frame)));
            }
            _ => {}
        }
        let mut result = Json::Null;
        while let Some(step) = running.next_step(std::mem::take(&mut result))? {
            if self.progress.steps.len() >= MOST_STEPS {
                return Err(format!(
                    "the limit of {MOST_STEPS} steps. To repeat for ever, end it by starting it again"
                ));
            }
            self.progress.steps.push(step.letter());
            match step {
                Step::Wait(seconds) => {
                    let seconds = check_amount("its length", seconds)
                        .map_err(|why| format!("a wait: {}", why.trim_end_matches('.')))?;
                    let until = Some(self.progress.now + Ticks::from_secs(seconds));
                    return Ok(Some((step, WaitCondition { until, awaits_timers: false })));
                }
                Step::Finished(timer) if cx.timers.is_running(timer) => {
                    self.progress.watching = Some(timer);
                    return Ok(Some((step, WaitCondition { until: None, awaits_timers: true })));
                }
                Step::Until(ref is_met) if !is_met(cx) => return Ok(Some((step, next_frame))),
                Step::Finished(_) | Step::Until(_) => {}
                Step::With(call) => {
                    result = self.progress.results.push_mut(call(cx)?).clone();
                    // The call may have cancelled the script, or destroyed its entity.
                    let schedule = cx.timers.table.schedule(id);
                    if schedule.is_none_or(|it| it.entity.is_some_and(|it| !cx.world.is_alive(it)))
                    {
                        break;
                    }
                }
            }
        }
        Ok(None)
    }
}

impl Running {
    /// Ends the present step with this result, and runs up to the next. Returns None at the end.
    fn next_step(&mut self, result: Json) -> Result<Option<Step>, String> {
        lock(&self.exchange).result = Some(result);
        if self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready() {
            return Ok(None);
        }
        let mut exchange = lock(&self.exchange);
        let no_step = || "something that its scene cannot wake. Await only its `Steps`".into();
        let (step, site) =
            exchange.step.take().ok_or_else(|| exchange.problem.take().unwrap_or_else(no_step))?;
        self.site = Some(site);
        Ok(Some(step))
    }

    /// Goes through the steps that have been taken, with no effect, and returns the last of them.
    fn repeat(&mut self, progress: &Progress) -> Result<Option<Step>, String> {
        let (mut results, mut last) = (progress.results.iter(), None);
        for (number, letter) in (1..).zip(progress.steps.chars()) {
            let result = last.filter(|it| matches!(it, Step::With(_))).and_then(|_| results.next());
            last = self.next_step(result.cloned().unwrap_or_default())?;
            if last.as_ref().map(Step::letter) != Some(letter) {
                return Err(format!(
                    "step {number}, which is not the step that it took there before. It must decide \
                     only by its fields and by the results of `with`. If its code has changed since \
                     a save, keep the old script under its name, and give the new one another"
                ));
            }
        }
        Ok(last)
    }
}
