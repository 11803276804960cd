//! Stores the timers, tweens and scripts, and knows when each is due.
//!
//! Entries are sorted by their due time on the scene's clocks, so an idle entry costs nothing. If
//! an entry's entity has a time scale of its own, the entry's start is shifted by the difference.

use std::{
    collections::{BTreeMap, BTreeSet},
    panic::Location,
};

use greenroom_protocol::{AnyEvent, CallSite, Limit, Ticks};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{TimerId, any_script::AnyScript, motion::Motion};
use crate::{cx::Cx, outbox::Outbox, time::Clock, util::SharedCode};

#[derive(Clone, Default)]
pub(crate) struct TimerTable {
    pub(super) entries: BTreeMap<TimerId, Entry>,
    /// The timers and scripts that are not paused, sorted by clock and due time.
    queue: BTreeSet<(Clock, Ticks, TimerId)>,
    by_entity: BTreeSet<(Entity, TimerId)>,
    /// The entries that every pass polls: tweens, and scripts that await another entry.
    pub(super) polled: BTreeSet<TimerId>,
    /// The entries that first run as soon as the callback that made them returns.
    pub(super) starting: Vec<TimerId>,
    /// The time on each clock, indexed by `Clock`.
    pub(super) now: [Ticks; 2],
    pub(super) last_id: TimerId,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) schedule: Schedule,
    pub(super) job: Job,
    /// The call that made the entry, or None if it was loaded from a save.
    pub(super) site: Option<CallSite>,
}

pub(super) type Callback = SharedCode<dyn FnMut(&mut Cx) + Send>;

/// What an entry does. A closure or a script is taken out of its `Option` while it runs, so that it
/// can have the whole `Cx`.
#[derive(Clone)]
pub(super) enum Job {
    Emit(AnyEvent),
    Call(Option<Callback>),
    Tween(Box<Tween>),
    Script(Option<AnyScript>),
}

#[derive(Clone)]
pub(super) struct Tween {
    pub(super) motion: Motion,
    /// The closure of a tween that has no property. It takes the eased progress, and is None while
    /// it runs.
    pub(super) closure: Option<Setter>,
    /// The event to emit when the tween ends.
    pub(super) then: Option<AnyEvent>,
}

pub(super) type Setter = SharedCode<dyn FnMut(&mut Cx, f32) + Send>;

impl Tween {
    pub(super) fn is_data(&self) -> bool {
        self.motion.property.is_some()
    }
}

/// When an entry runs. A round is one interval of a timer, or one play of a tween.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Schedule {
    pub(super) clock: Clock,
    pub(super) entity: Option<Entity>,
    /// The clock's time when the current round began.
    pub(super) start: Ticks,
    pub(super) length: Ticks,
    /// How many rounds are left, counting the current one. None means without end.
    pub(super) rounds: Option<u32>,
    /// If the entry is paused, how far into the round it is.
    paused_at: Option<Ticks>,
    /// The fraction of a tick that was rounded away in applying the entity's time scale.
    carry: f64,
}

impl Schedule {
    pub(super) fn new(clock: Clock, entity: Option<Entity>) -> Self {
        let (start, length) = (Ticks::ZERO, Ticks::ZERO);
        Self { clock, entity, start, length, rounds: None, paused_at: None, carry: 0.0 }
    }

    pub(super) fn lasting(self, length: Ticks) -> Self {
        Self { length, ..self }
    }

    pub(super) fn due(&self) -> Ticks {
        self.start + self.length
    }

    /// How far into the current round the entry is.
    pub(super) fn age(&self, now: Ticks) -> Ticks {
        self.paused_at.unwrap_or(now - self.start)
    }

    pub(super) fn is_paused(&self) -> bool {
        self.paused_at.is_some()
    }

    pub(super) fn set_paused(&mut self, paused: bool, now: Ticks) {
        let age = self.age(now);
        self.start = now - age;
        self.paused_at = paused.then_some(age);
    }
}

impl TimerTable {
    pub(super) fn now(&self, clock: Clock) -> Ticks {
        self.now[clock as usize]
    }

    pub(super) fn new_id(&mut self) -> TimerId {
        self.last_id.0 = self.last_id.0.wrapping_add(1);
        self.last_id
    }

    /// Adds an entry whose first round begins now. Past the limit on timers, nothing is added and
    /// the returned id refers to nothing.
    #[track_caller]
    pub(super) fn add(&mut self, schedule: Schedule, job: Job, outbox: &Outbox) -> TimerId {
        let id = self.new_id();
        let is_closure = match &job {
            Job::Call(_) | Job::Script(Some(AnyScript::Closure(_))) => true,
            Job::Tween(tween) => tween.closure.is_some(),
            Job::Emit(_) | Job::Script(_) => false,
        };
        if is_closure && !outbox.may_keep_closure()
            || !outbox.has_room(Limit::Timers, self.entries.len())
        {
            return id;
        }
        let schedule = Schedule { start: self.now(schedule.clock), ..schedule };
        self.insert(id, Entry { schedule, job, site: Some(Location::caller()) });
        id
    }

    pub(super) fn insert(&mut self, id: TimerId, entry: Entry) {
        let schedule = entry.schedule;
        if matches!(entry.job, Job::Tween(_)) {
            self.polled.insert(id);
        } else if !schedule.is_paused() {
            self.queue.insert((schedule.clock, schedule.due(), id));
        }
        if matches!(&entry.job, Job::Script(Some(script)) if !script.watched().is_empty()) {
            self.polled.insert(id);
        }
        self.by_entity.extend(schedule.entity.map(|entity| (entity, id)));
        self.entries.insert(id, entry);
    }

    pub(super) fn remove(&mut self, id: TimerId) -> Option<Job> {
        let Entry { schedule, job, .. } = self.entries.remove(&id)?;
        self.queue.remove(&(schedule.clock, schedule.due(), id));
        self.polled.remove(&id);
        schedule.entity.map(|entity| self.by_entity.remove(&(entity, id)));
        Some(job)
    }

    pub(super) fn schedule(&self, id: TimerId) -> Option<Schedule> {
        self.entries.get(&id).map(|entry| entry.schedule)
    }

    pub(super) fn job(&mut self, id: TimerId) -> Option<&mut Job> {
        self.entries.get_mut(&id).map(|entry| &mut entry.job)
    }

    /// Changes an entry's schedule, and keeps the queue sorted. `change` also gets the clock's
    /// time.
    pub(super) fn edit(&mut self, id: TimerId, change: impl FnOnce(&mut Schedule, Ticks)) {
        let Some(Entry { schedule, job, .. }) = self.entries.get_mut(&id) else { return };
        self.queue.remove(&(schedule.clock, schedule.due(), id));
        change(schedule, self.now[schedule.clock as usize]);
        if !schedule.is_paused() && !matches!(job, Job::Tween(_)) {
            self.queue.insert((schedule.clock, schedule.due(), id));
        }
    }

    pub(super) fn time_left(&self, id: TimerId) -> Option<Ticks> {
        let schedule = self.schedule(id).filter(|schedule| schedule.length < Ticks::NEVER)?;
        Some((schedule.length - schedule.age(self.now(schedule.clock))).max(Ticks::ZERO))
    }

    /// The entries that are due on this clock, each with its due time.
    pub(super) fn due(&self, clock: Clock) -> impl Iterator<Item = (Ticks, TimerId)> {
        let first = (clock, Ticks(i64::MIN), TimerId(0));
        let last = (clock, self.now(clock), TimerId(u64::MAX));
        self.queue.range(first..=last).map(|&(_, due, id)| (due, id))
    }

    /// Advances a clock by `scaled`. The entries of the entities in `scale_overrides` advance by
    /// `real` × the entity's scale instead.
    pub(crate) fn advance(
        &mut self,
        clock: Clock,
        real: Ticks,
        scaled: Ticks,
        scale_overrides: impl Iterator<Item = (Entity, f32)>,
    ) {
        self.now[clock as usize] += scaled;
        if self.by_entity.is_empty() {
            return;
        }
        for (entity, scale) in scale_overrides {
            for id in self.on_entity(entity) {
                self.edit(id, |schedule, _| {
                    if schedule.clock == clock && !schedule.is_paused() {
                        schedule.start += scaled - real.scaled(scale, &mut schedule.carry);
                    }
                });
            }
        }
    }

    /// Undoes an `advance` for which no pass will run, so that missed rounds do not pile up.
    pub(crate) fn rewind(&mut self, clock: Clock, scaled: Ticks) {
        self.now[clock as usize] -= scaled;
    }

    /// Makes the entry run as soon as the current callback returns.
    pub(super) fn start_soon(&mut self, id: TimerId) {
        self.starting.extend(self.entries.contains_key(&id).then_some(id));
    }

    #[inline]
    pub(crate) fn has_starting(&self) -> bool {
        !self.starting.is_empty()
    }

    pub(crate) fn take_starting(&mut self) -> Vec<TimerId> {
        std::mem::take(&mut self.starting)
    }

    pub(crate) fn remove_entity(&mut self, entity: Entity) {
        self.on_entity(entity).into_iter().for_each(|id| drop(self.remove(id)));
    }

    fn on_entity(&self, entity: Entity) -> Vec<TimerId> {
        let ids = (entity, TimerId(0))..=(entity, TimerId(u64::MAX));
        self.by_entity.range(ids).map(|&(_, id)| id).collect()
    }
}
