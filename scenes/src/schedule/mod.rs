//! Timers, tweens and scripts: one table, and one kind of id.

mod capture;
mod ease;
mod run;
mod script;
mod table;
mod timer;
mod tween;

pub use ease::Ease;
use greenroom_protocol::Data;
pub(crate) use run::{Pass, start};
pub use script::Script;
use serde::{Deserialize, Serialize};
pub use timer::NewTimer;
pub use tween::NewTween;

pub(crate) use self::table::Table;
use crate::{cx::Cx, ignored::Ignored, outbox::Outbox};

/// A timer, a tween or a script. The default is one that never ran.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TimerId(u64);

crate::ignored::ignored!(TimerId);

/// Timers, tweens and scripts. They run on the scene's time, and end with the scene.
///
/// ```
#[doc = in_a_hook!()]
/// #[derive(Serialize, Deserialize)]
/// struct Wave;
///
/// let waves = cx.timers.every(2.0, Wave); // For `wire.on`.
/// assert_eq!(cx.timers.time_left(waves), Some(2.0));
///
/// let door = cx.world.spawn((Transform::default(),));
/// cx.timers.tween(0.5).ease(Ease::OutQuad).position(door, Vec2::ZERO, vec2(0.0, -64.0));
/// # });
/// ```
pub struct Timers {
    pub(crate) table: Table,
    outbox: Outbox,
}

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
    /// It starts when the present callback returns. It is code, so it is not saved.
    #[track_caller]
    pub fn script<F: Future<Output = ()> + Send + 'static>(
        &mut self,
        f: impl FnOnce(Script) -> F,
    ) -> TimerId {
        self.timer().script(f)
    }

    /// A timer with options: `cx.timers.timer().on(enemy).times(3).every(0.5, Shoot)`.
    pub fn timer(&mut self) -> NewTimer<'_> {
        NewTimer::new(self)
    }

    /// A tween that lasts this long: `cx.timers.tween(0.3).ease(Ease::OutBack).scale(coin, from, to)`.
    pub fn tween(&mut self, seconds: f32) -> NewTween<'_> {
        NewTween::new(self, seconds)
    }

    /// Ends it where it is. One that has ended is ignored.
    pub fn cancel(&mut self, timer: TimerId) {
        self.table.remove(timer);
    }

    /// Holds it, or lets it go on.
    pub fn set_paused(&mut self, timer: TimerId, paused: bool) {
        self.table.edit(timer, |schedule, now| schedule.set_paused(paused, now));
    }

    /// Whether [`Timers::set_paused`] holds it.
    pub fn is_paused(&self, timer: TimerId) -> bool {
        self.table.schedule(timer).is_some_and(|schedule| schedule.is_paused())
    }

    /// Whether it has neither finished nor been cancelled. A paused one has not.
    pub fn is_running(&self, timer: TimerId) -> bool {
        self.table.schedule(timer).is_some()
    }

    /// Seconds until a timer next fires, a tween ends its round or a script ends its wait.
    pub fn time_left(&self, timer: TimerId) -> Option<f32> {
        self.table.time_left(timer).map(|left| left.secs_f32())
    }

    pub(crate) fn new(outbox: Outbox) -> Self {
        Self { table: Table::default(), outbox }
    }
}
