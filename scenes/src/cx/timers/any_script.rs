//! The two kinds of script, which the timers run in the same way.

use greenroom_protocol::Ticks;

use super::{
    TimerId,
    saved_script::SavedRun,
    script::{RunningScript, WaitCondition},
};
use crate::{cx::Cx, util::SharedCode};

#[derive(Clone)]
pub(super) enum AnyScript {
    Closure(SharedCode<RunningScript>),
    Saved(Box<SavedRun>),
}

impl AnyScript {
    /// The script's own clock, as of when it last ran.
    pub(super) fn now(&self) -> Ticks {
        match self {
            Self::Closure(script) => script.look(RunningScript::now),
            Self::Saved(script) => script.progress.now,
        }
    }

    /// The timers whose end it is waiting for.
    pub(super) fn watched(&self) -> Vec<TimerId> {
        match self {
            Self::Closure(script) => script.look(RunningScript::watched),
            Self::Saved(script) => Vec::from_iter(script.progress.watching),
        }
    }

    /// Runs the script, with its clock at `now`, until it has to wait. Returns None if it has ended.
    pub(super) fn resume(&mut self, cx: &mut Cx, id: TimerId, now: Ticks) -> Option<WaitCondition> {
        match self {
            Self::Closure(script) => script.run(|it| it.resume(cx, id, now)),
            Self::Saved(script) => script.resume(cx, id, now),
        }
    }
}
