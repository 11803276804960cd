//! Timers, tweens and scripts, which share one table and one type of id. `new_timer` and
//! `new_tween` create them, `table` stores them, `run` runs them and `capture` saves them.

mod any_script;
mod capture;
mod ease;
mod inspect;
mod motion;
mod new_timer;
mod new_tween;
mod run;
mod saved_script;
mod script;
mod table;

pub use ease::Ease;
pub(crate) use inspect::EditedTimer;
pub use new_timer::NewTimer;
pub use new_tween::NewTween;
pub(crate) use run::{TimerPass, start};
pub(crate) use saved_script::ScriptType;
pub use saved_script::{SavedScript, Steps};
pub use script::Script;
use serde::{Deserialize, Serialize};

pub(crate) use self::table::TimerTable;
use crate::outbox::Outbox;

/// The id of a timer, a tween or a script. The default id refers to none.
///
/// ```
#[doc = in_a_hook!()]
/// #[derive(Serialize, Deserialize)]
/// struct Explode;
///
/// let fuse: TimerId = cx.timers.after(3.0, Explode);
/// assert_eq!(cx.timers.time_left(fuse), Some(3.0));
///
/// // When the wire is cut:
/// cx.timers.cancel(fuse);
/// assert!(!cx.timers.is_running(fuse));
/// # });
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TimerId(u64);

crate::util::impl_ignored!(TimerId);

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
    pub(crate) table: TimerTable,
    outbox: Outbox,
}

impl Timers {
    /// Ends a timer, a tween or a script where it is. One that has ended is ignored.
    pub fn cancel(&mut self, timer: TimerId) {
        self.table.remove(timer);
    }

    /// Pauses or resumes a timer, a tween or a script.
    pub fn set_paused(&mut self, timer: TimerId, paused: bool) {
        self.table.edit(timer, |schedule, now| schedule.set_paused(paused, now));
    }

    /// Whether it is paused by [`Timers::set_paused`].
    pub fn is_paused(&self, timer: TimerId) -> bool {
        self.table.schedule(timer).is_some_and(|schedule| schedule.is_paused())
    }

    /// Whether a timer, a tween or a script has neither finished nor been cancelled. A paused one
    /// counts as running.
    pub fn is_running(&self, timer: TimerId) -> bool {
        self.table.schedule(timer).is_some()
    }

    /// Seconds until a timer next fires, a tween ends its round or a script ends its wait.
    pub fn time_left(&self, timer: TimerId) -> Option<f32> {
        self.table.time_left(timer).map(|left| left.secs_f32())
    }

    pub(crate) fn new(outbox: Outbox) -> Self {
        Self { table: TimerTable::default(), outbox }
    }
}
