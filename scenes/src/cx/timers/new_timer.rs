//! The methods that start timers and scripts, on `Timers` and on its builder, `NewTimer`.

use greenroom_protocol::{AnyEvent, Data, Ticks};
use hecs::Entity;

use super::{
    TimerId, Timers,
    any_script::AnyScript,
    saved_script::{SavedRun, SavedScript},
    script::{RunningScript, Script},
    table::{Callback, Job, Schedule},
};
use crate::{
    cx::Cx,
    time::Clock,
    util::{Ignored, SharedCode},
};

impl Timers {
    /// Emits the event once, after this many seconds. With `()` as the event it is a plain cooldown.
    #[track_caller]
    pub fn after<E: Data>(&mut self, seconds: f32, event: E) -> TimerId {
        self.timer().after(seconds, event)
    }

    /// Emits the event at this interval, first after one interval.
    #[track_caller]
    pub fn every<E: Data>(&mut self, seconds: f32, event: E) -> TimerId {
        self.timer().every(seconds, event)
    }

    /// Calls `f` once, after this many seconds. It is a closure, so it is not saved.
    #[track_caller]
    pub fn call_after<R: Ignored>(
        &mut self,
        seconds: f32,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> TimerId {
        self.timer().call_after(seconds, f)
    }

    /// Calls `f` at this interval. It is a closure, so it is not saved.
    #[track_caller]
    pub fn call_every<R: Ignored>(
        &mut self,
        seconds: f32,
        f: impl FnMut(&mut Cx) -> R + Send + 'static,
    ) -> TimerId {
        self.timer().call_every(seconds, f)
    }

    /// Calls `f` once a frame, after the updates. It is a closure, so it is not saved.
    #[track_caller]
    pub fn call_every_frame<R: Ignored>(
        &mut self,
        f: impl FnMut(&mut Cx) -> R + Send + 'static,
    ) -> TimerId {
        self.timer().call_every_frame(f)
    }

    /// Runs a sequence that awaits game time: `cx.timers.script(async |s| { s.wait(1.0).await; .. })`.
    ///
    /// It starts when the present callback returns. It is code, so it is not saved, as a
    /// [`Timers::saved_script`] is.
    #[track_caller]
    pub fn script<F: Future<Output = ()> + Send + 'static>(
        &mut self,
        f: impl FnOnce(Script) -> F,
    ) -> TimerId {
        self.timer().script(f)
    }

    /// Runs a sequence that is saved and rewound, such as a cutscene. It starts when the present
    /// callback returns.
    #[track_caller]
    pub fn saved_script<S: SavedScript>(&mut self, script: S) -> TimerId {
        self.timer().saved_script(script)
    }

    /// A timer with options: `cx.timers.timer().on(enemy).times(3).every(0.5, Shoot)`.
    pub fn timer(&mut self) -> NewTimer<'_> {
        NewTimer::new(self)
    }
}

/// A timer with options, from [`Timers::timer`].
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on_entity(|level, _, _turret, _: &Fire| level.score += 1);
/// }
///
/// fn enter(&mut self, cx: &mut Cx) {
///     // A burst of three, which stops if the turret is destroyed.
///     let turret = cx.world.spawn((Transform::at(80.0, 40.0),));
///     cx.timers.timer().on(turret).starting_now().times(3).every(0.2, Fire);
/// }
/// # }
/// # #[derive(Serialize, Deserialize)] struct Fire;
/// # assert_eq!(level(&mut game).score, 3);
/// ```
#[must_use = "end it with a verb such as `after` or `every`"]
pub struct NewTimer<'a> {
    timers: &'a mut Timers,
    schedule: Schedule,
    starting_now: bool,
}

impl<'a> NewTimer<'a> {
    fn new(timers: &'a mut Timers) -> Self {
        Self { timers, schedule: Schedule::new(Clock::Frame, None), starting_now: false }
    }

    /// Runs on this entity's clock, emits on it and dies with it.
    #[track_caller]
    pub fn on(mut self, entity: Entity) -> Self {
        self.timers.outbox.require_alive(entity, "start a timer on");
        self.schedule.entity = Some(entity);
        self
    }

    /// Counts fixed steps, and fires inside them.
    pub fn fixed_clock(mut self) -> Self {
        self.schedule.clock = Clock::Fixed;
        self
    }

    /// A repeating timer also fires at once, which counts as one of its `times`.
    pub fn starting_now(self) -> Self {
        Self { starting_now: true, ..self }
    }

    /// A repeating timer ends after firing this often.
    pub fn times(mut self, count: u32) -> Self {
        self.schedule.rounds = Some(count);
        self
    }

    /// As [`Timers::after`].
    #[track_caller]
    pub fn after<E: Data>(self, seconds: f32, event: E) -> TimerId {
        self.once(seconds, Job::Emit(AnyEvent::new(event)))
    }

    /// As [`Timers::every`].
    #[track_caller]
    pub fn every<E: Data>(self, seconds: f32, event: E) -> TimerId {
        self.repeat(seconds, Job::Emit(AnyEvent::new(event)))
    }

    /// As [`Timers::call_after`].
    #[track_caller]
    pub fn call_after<R: Ignored>(
        self,
        seconds: f32,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> TimerId {
        let mut f = Some(f);
        self.once(seconds, call(move |cx| drop(f.take().map(|f| f(cx)))))
    }

    /// As [`Timers::call_every`].
    #[track_caller]
    pub fn call_every<R: Ignored>(
        self,
        seconds: f32,
        mut f: impl FnMut(&mut Cx) -> R + Send + 'static,
    ) -> TimerId {
        self.repeat(seconds, call(move |cx| drop(f(cx))))
    }

    /// As [`Timers::call_every_frame`]. On the fixed clock it is every step.
    #[track_caller]
    pub fn call_every_frame<R: Ignored>(
        self,
        mut f: impl FnMut(&mut Cx) -> R + Send + 'static,
    ) -> TimerId {
        if self.schedule.rounds == Some(0) {
            return self.timers.table.new_id();
        }
        let job = call(move |cx| drop(f(cx)));
        self.timers.table.add(self.schedule, job, &self.timers.outbox)
    }

    /// As [`Timers::script`].
    #[track_caller]
    pub fn script<F: Future<Output = ()> + Send + 'static>(
        self,
        f: impl FnOnce(Script) -> F,
    ) -> TimerId {
        let script = RunningScript::new(self.timers.outbox.clone(), f);
        self.start_script(AnyScript::Closure(SharedCode::new(Box::new(script))))
    }

    /// As [`Timers::saved_script`].
    #[track_caller]
    pub fn saved_script<S: SavedScript>(self, script: S) -> TimerId {
        self.start_script(AnyScript::Saved(Box::new(SavedRun::new(script))))
    }

    #[track_caller]
    fn start_script(self, script: AnyScript) -> TimerId {
        let (Timers { table, outbox }, script) = (self.timers, Job::Script(Some(script)));
        let id = table.add(self.schedule.lasting(Ticks::NEVER), script, outbox);
        table.start_soon(id);
        id
    }

    #[track_caller]
    fn once(mut self, seconds: f32, job: Job) -> TimerId {
        self.schedule.rounds = Some(1);
        let Timers { table, outbox } = self.timers;
        match outbox.check_duration("a timer's delay", seconds) {
            Some(length) => table.add(self.schedule.lasting(length), job, outbox),
            None => table.new_id(),
        }
    }

    #[track_caller]
    fn repeat(self, seconds: f32, job: Job) -> TimerId {
        let Timers { table, outbox } = self.timers;
        let Some(length) = outbox.check_duration("a timer's interval", seconds) else {
            return table.new_id();
        };
        if length == Ticks::ZERO {
            outbox.misuse("a repeating timer's interval is 0. For every frame, use `update`.");
        }
        if length == Ticks::ZERO || self.schedule.rounds == Some(0) {
            return table.new_id();
        }
        let id = table.add(self.schedule.lasting(length), job, outbox);
        if self.starting_now {
            table.edit(id, |schedule, _| schedule.start -= length);
            table.start_soon(id);
        }
        id
    }
}

fn call(f: impl FnMut(&mut Cx) + Send + 'static) -> Job {
    Job::Call(Some(Callback::new(Box::new(f))))
}
