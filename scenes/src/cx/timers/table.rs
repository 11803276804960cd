//! When each timer, tween and script is due.
//!
//! All are ordered by the scene's clocks, so an idle one costs nothing. One whose entity runs at
//! another rate has its start moved by the difference.

use std::{
    collections::{BTreeMap, BTreeSet},
    panic::Location,
};

use greenroom_protocol::{AnyEvent, CallSite, Limit, Ticks};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{TimerId, motion::Motion, script::Running};
use crate::{cx::Cx, outbox::Outbox, time::Clock};

#[derive(Default)]
pub(crate) struct Table {
    pub(super) entries: BTreeMap<TimerId, Entry>,
    queue: BTreeSet<(Clock, Ticks, TimerId)>,
    by_entity: BTreeSet<(Entity, TimerId)>,
    /// Tweens, and scripts that await another entry: each pass looks at all of them.
    pub(super) polled: BTreeSet<TimerId>,
    /// Those that act as soon as the callback that made them returns.
    pub(super) starting: Vec<TimerId>,
    pub(super) now: [Ticks; 2],
    pub(super) last_id: TimerId,
}

pub(super) struct Entry {
    pub(super) schedule: Schedule,
    pub(super) job: Job,
    /// The call that made it, unless a load did.
    pub(super) site: Option<CallSite>,
}

type Callback = Box<dyn FnMut(&mut Cx) + Send>;

/// Closures are taken out while they run, so that they can have the whole `Cx`.
pub(super) enum Job {
    Emit(AnyEvent),
    Call(Option<Callback>),
    Tween(Box<Tween>),
    Script(Option<Running>),
}

pub(super) struct Tween {
    pub(super) motion: Motion,
    /// For a tween with no property. It takes the eased progress, and is None while it runs.
    pub(super) closure: Option<Setter>,
    pub(super) then: Option<AnyEvent>,
}

type Setter = Box<dyn FnMut(&mut Cx, f32) + Send>;

impl Tween {
    pub(super) fn is_data(&self) -> bool {
        self.motion.property.is_some()
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Schedule {
    pub(super) clock: Clock,
    pub(super) entity: Option<Entity>,
    /// The clock's reading when this round began.
    pub(super) start: Ticks,
    pub(super) length: Ticks,
    /// With this one. None is without end.
    pub(super) rounds: Option<u32>,
    /// How far into the round it was paused.
    paused_at: Option<Ticks>,
    /// What scaling by its entity's rate has rounded away.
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

impl Table {
    pub(super) fn now(&self, clock: Clock) -> Ticks {
        self.now[clock as usize]
    }

    pub(super) fn new_id(&mut self) -> TimerId {
        self.last_id.0 = self.last_id.0.wrapping_add(1);
        self.last_id
    }

    /// Its first round begins now. Past the quota, the id is of one that never ran.
    #[track_caller]
    pub(super) fn add(&mut self, schedule: Schedule, job: Job, outbox: &Outbox) -> TimerId {
        let id = self.new_id();
        if !outbox.has_room(Limit::Timers, self.entries.len()) {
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

    /// Changes a schedule, given its clock's reading, and keeps the queue in order.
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

    /// Those that are due on this clock, with when.
    pub(super) fn due(&self, clock: Clock) -> impl Iterator<Item = (Ticks, TimerId)> {
        let first = (clock, Ticks(i64::MIN), TimerId(0));
        let last = (clock, self.now(clock), TimerId(u64::MAX));
        self.queue.range(first..=last).map(|&(_, due, id)| (due, id))
    }

    /// Moves a clock on by `scaled`. The entities in `odd` get `real` × their own scale instead.
    pub(crate) fn advance(
        &mut self,
        clock: Clock,
        real: Ticks,
        scaled: Ticks,
        odd: impl Iterator<Item = (Entity, f32)>,
    ) {
        self.now[clock as usize] += scaled;
        if self.by_entity.is_empty() {
            return;
        }
        for (entity, scale) in odd {
            for id in self.on_entity(entity) {
                self.edit(id, |schedule, _| {
                    if schedule.clock == clock && !schedule.is_paused() {
                        schedule.start += scaled - real.scaled(scale, &mut schedule.carry);
                    }
                });
            }
        }
    }

    /// Takes back time that no pass will use, so that missed rounds do not pile up.
    pub(crate) fn rewind(&mut self, clock: Clock, scaled: Ticks) {
        self.now[clock as usize] -= scaled;
    }

    /// Has it act when the present callback returns.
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

    pub(crate) fn forget(&mut self, entity: Entity) {
        self.on_entity(entity).into_iter().for_each(|id| drop(self.remove(id)));
    }

    fn on_entity(&self, entity: Entity) -> Vec<TimerId> {
        let ids = (entity, TimerId(0))..=(entity, TimerId(u64::MAX));
        self.by_entity.range(ids).map(|&(_, id)| id).collect()
    }
}
