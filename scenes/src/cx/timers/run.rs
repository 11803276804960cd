//! Firing timers, moving tweens and resuming scripts.

use std::{cmp::Reverse, collections::BinaryHeap};

use greenroom_protocol::Ticks;

use super::{
    TimerId,
    table::{Job, Schedule},
};
use crate::{cx::Cx, time::Clock, util::catch_panic};

/// How often one timer may fire in a pass, so that a tiny interval under a huge time scale cannot
/// stall the frame.
const MAX_ROUNDS_PER_PASS: u32 = 10_000;

/// One run through the timers, tweens and scripts of one clock. Those that are added during a pass
/// wait for the next pass.
pub(crate) struct TimerPass {
    clock: Clock,
    /// The entries that are due, earliest first, each with how often it has fired in this pass.
    due: BinaryHeap<Reverse<(Ticks, TimerId, u32)>>,
    /// The entries to poll, which are popped from the end: first the tweens, then the scripts that
    /// may be waiting for them.
    polled: Vec<TimerId>,
}

impl TimerPass {
    pub(crate) fn begin(cx: &mut Cx, clock: Clock) -> Self {
        let table = &mut cx.timers.table;
        let due = table.due(clock).map(|(due, id)| Reverse((due, id, 0))).collect();
        let mut polled: Vec<_> = table.polled.iter().rev().copied().collect();
        polled.sort_by_key(|&id| matches!(table.job(id), Some(Job::Tween(_))));
        Self { clock, due, polled }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.due.is_empty() && self.polled.is_empty()
    }

    /// Runs the next timer, tween or script. Returns false if the game's code panicked.
    pub(crate) fn run_next(&mut self, cx: &mut Cx) -> bool {
        let Some(Reverse((_, id, rounds))) = self.due.pop() else {
            let next = self.polled.pop().and_then(|id| Some((id, self.runnable(cx, id)?)));
            return next.is_none_or(|(id, schedule)| poll(cx, id, schedule));
        };
        let now = cx.timers.table.now(self.clock);
        let Some(schedule) = self.runnable(cx, id).filter(|it| it.due() <= now) else {
            return true;
        };
        let succeeded = fire(cx, id, schedule);
        let again = cx.timers.table.schedule(id).filter(|next| next.due() <= now);
        match again.filter(|next| next.due() > schedule.due() && !waits_for_next_pass(cx, id)) {
            Some(next) if rounds + 1 < MAX_ROUNDS_PER_PASS => {
                self.due.push(Reverse((next.due(), id, rounds + 1)));
            }
            Some(_) => {
                cx.timers.table.edit(id, |schedule, now| schedule.start = now);
                cx.outbox.limit_fault(format!(
                    "a timer was due more than {MAX_ROUNDS_PER_PASS} times in one frame, and the \
                     rest were dropped. Give it a longer interval or a smaller time scale."
                ));
            }
            None => {}
        }
        succeeded
    }

    fn runnable(&self, cx: &Cx, id: TimerId) -> Option<Schedule> {
        let schedule = cx.timers.table.schedule(id)?;
        let is_entity_paused = schedule.entity.is_some_and(|entity| cx.world.is_paused(entity));
        (schedule.clock == self.clock && !schedule.is_paused() && !is_entity_paused)
            .then_some(schedule)
    }
}

/// Runs a new tween, script or `starting_now` timer for the first time. Returns false if the game's
/// code panicked.
pub(crate) fn start(cx: &mut Cx, id: TimerId) -> bool {
    let schedule = cx.timers.table.schedule(id);
    let Some(schedule) = schedule.filter(|it| it.entity.is_none_or(|e| cx.world.is_alive(e)))
    else {
        return true;
    };
    match cx.timers.table.job(id) {
        Some(Job::Tween(_)) => move_tween(cx, id, schedule),
        Some(Job::Script(_)) => resume_script(cx, id, schedule, Ticks::ZERO),
        _ => fire(cx, id, schedule),
    }
}

/// Whether the entry is a script that is waiting for 0 seconds, which lasts until the next pass.
fn waits_for_next_pass(cx: &mut Cx, id: TimerId) -> bool {
    let length = cx.timers.table.schedule(id).map(|schedule| schedule.length);
    matches!(cx.timers.table.job(id), Some(Job::Script(Some(script))) if Some(script.now()) == length)
}

/// Emits a due timer's event, calls its closure or resumes its script. Returns false if the game's
/// code panicked.
fn fire(cx: &mut Cx, id: TimerId, schedule: Schedule) -> bool {
    let at_once = waits_for_next_pass(cx, id);
    let age = schedule.age(cx.timers.table.now(schedule.clock));
    let call = match cx.timers.table.job(id) {
        Some(Job::Script(_)) => {
            return resume_script(cx, id, schedule, if at_once { age } else { schedule.length });
        }
        Some(Job::Emit(event)) => {
            cx.events.queue.push((schedule.entity, event.clone()));
            None
        }
        Some(Job::Call(call)) => call.take(),
        Some(Job::Tween(_)) | None => None,
    };
    end_rounds(cx, id, schedule, 1);
    let Some(mut call) = call else { return true };
    let succeeded = run_guarded(cx, "a timer", schedule, |cx| call.run(|it| it(cx))).is_some();
    if let Some(Job::Call(slot)) = cx.timers.table.job(id) {
        *slot = Some(call);
    }
    succeeded
}

/// Moves an entry on by `count` rounds. If it has no rounds left, this removes it and returns its
/// job.
fn end_rounds(cx: &mut Cx, id: TimerId, schedule: Schedule, count: u32) -> Option<Job> {
    if schedule.rounds.is_some_and(|rounds| rounds <= count) {
        return cx.timers.table.remove(id);
    }
    cx.timers.table.edit(id, |schedule, _| {
        schedule.start += schedule.length * count;
        schedule.rounds = schedule.rounds.map(|rounds| rounds - count);
    });
    None
}

/// Moves a tween, or resumes a script if a timer that it awaits has ended. Returns false if the
/// game's code panicked.
fn poll(cx: &mut Cx, id: TimerId, schedule: Schedule) -> bool {
    let watched = match cx.timers.table.job(id) {
        Some(Job::Script(Some(script))) => script.watched(),
        _ => return move_tween(cx, id, schedule),
    };
    let age = schedule.age(cx.timers.table.now(schedule.clock));
    watched.iter().all(|&timer| cx.timers.is_running(timer)) || resume_script(cx, id, schedule, age)
}

fn move_tween(cx: &mut Cx, id: TimerId, schedule: Schedule) -> bool {
    let age = schedule.age(cx.timers.table.now(schedule.clock)).max(Ticks::ZERO);
    let done = age.0.checked_div(schedule.length.0).and_then(|done| done.try_into().ok());
    let done = done.unwrap_or(u32::MAX);
    let ends = schedule.rounds.is_some_and(|rounds| rounds <= done);
    let progress =
        if ends { 1.0 } else { (age - schedule.length * done).share_of(schedule.length) };

    let Some(Job::Tween(tween)) = cx.timers.table.job(id) else { return true };
    let (amount, property) = (tween.motion.amount(progress), tween.motion.property.clone());
    let mut closure = tween.closure.take();
    if let Some((property, entity)) = property.as_ref().zip(schedule.entity)
        && let Err(missing) = property.set(&mut cx.world, entity, amount)
    {
        cx.world.report(entity, &format!("has no {missing} for its tween. Give it one first."));
        cx.timers.cancel(id);
    }
    let set = |cx: &mut Cx| closure.iter_mut().for_each(|set| set.run(|it| it(cx, amount)));
    let succeeded = property.is_some() || run_guarded(cx, "a tween", schedule, set).is_some();
    if let Some(Job::Tween(tween)) = cx.timers.table.job(id) {
        tween.closure = closure;
    }
    if done > 0
        && let Some(Job::Tween(tween)) = end_rounds(cx, id, schedule, done)
    {
        cx.events.queue.extend(tween.then.map(|event| (schedule.entity, event)));
    }
    succeeded
}

fn resume_script(cx: &mut Cx, id: TimerId, schedule: Schedule, now: Ticks) -> bool {
    let Some(Job::Script(slot)) = cx.timers.table.job(id) else { return true };
    let Some(mut script) = slot.take() else { return true };
    let outcome = run_guarded(cx, "a script", schedule, |cx| script.resume(cx, id, now));
    let table = &mut cx.timers.table;
    match (&outcome, table.job(id)) {
        (Some(Some(waiting)), Some(Job::Script(slot))) => {
            *slot = Some(script);
            table.edit(id, |schedule, _| schedule.length = waiting.until.unwrap_or(Ticks::NEVER));
            if waiting.awaits_timers {
                table.polled.insert(id)
            } else {
                table.polled.remove(&id)
            };
        }
        _ => drop(table.remove(id)),
    }
    outcome.is_some()
}

/// Runs the game's code with the dt of the schedule's entity. Returns None after a panic, which is
/// reported.
fn run_guarded<R>(
    cx: &mut Cx,
    what: &'static str,
    schedule: Schedule,
    code: impl FnOnce(&mut Cx) -> R,
) -> Option<R> {
    let scene_dt = cx.time.dt();
    cx.time.set_dt(schedule.entity.map_or(scene_dt, |entity| cx.world.delta_times().of(entity)));
    let result = catch_panic(what, || code(cx)).map_err(|fault| cx.outbox.fault(*fault));
    cx.time.set_dt(scene_dt);
    result.ok()
}
