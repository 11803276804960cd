//! Timers and tweens in a save. Closures and scripts are code, and are left out.

use greenroom_protocol::{
    AnyEvent, CallSite,
    value::{self, Json, Tape, ValueError},
};

use super::{
    TimerId,
    motion::Motion,
    table::{Entry, Job, Schedule, TimerTable, Tween},
};
use crate::world::{TypesByName, World};

impl Entry {
    /// The entry's motion and event, which are what a save holds. Returns None for a closure or a
    /// script, which cannot be saved.
    fn data(&self) -> Option<(Option<&Motion>, Option<&AnyEvent>)> {
        match &self.job {
            Job::Emit(event) => Some((None, Some(event))),
            Job::Tween(tween) if tween.is_data() => {
                Some((Some(&tween.motion), tween.then.as_ref()))
            }
            Job::Tween(_) | Job::Call(_) | Job::Script(_) => None,
        }
    }

    fn read(json: &Json, types: &TypesByName) -> Result<(TimerId, Self), ValueError> {
        let event = json.get("event").map(|event| types.read_event(event));
        let then = event.transpose().map_err(|error| error.inside("event"))?;
        let job = match (json.get("tween"), then) {
            (None, Some(event)) => Job::Emit(event),
            (_, then) => {
                let motion = value::field(json, "tween")?;
                Job::Tween(Box::new(Tween { motion, closure: None, then }))
            }
        };
        let schedule: Schedule = value::field(json, "schedule")?;
        Ok((value::field(json, "id")?, Self { schedule, job, site: None }))
    }
}

impl TimerTable {
    pub(crate) fn write(&self, tape: &mut Tape) -> Result<(), ValueError> {
        let mut data =
            self.entries.iter().filter_map(|(id, it)| Some((id, &it.schedule, it.data()?)));
        tape.record(|tape| {
            tape.field("now", &self.now)?;
            tape.field("last_id", &self.last_id)?;
            tape.key("entries").list(|tape| {
                data.try_for_each(|(id, schedule, (motion, event))| {
                    tape.record(|tape| {
                        tape.field("id", id)?;
                        tape.field("schedule", schedule)?;
                        motion.map_or(Ok(()), |motion| tape.field("tween", motion))?;
                        event.map_or(Ok(()), |event| event.write(tape.key("event")))
                    })
                })
            })
        })
    }

    /// Reads what `write` wrote, but for the timers of entities that a migration has removed.
    pub(crate) fn read(
        json: &Json,
        types: &TypesByName,
        world: &World,
    ) -> Result<Self, ValueError> {
        let mut table = Self::default();
        (table.now, table.last_id) = (value::field(json, "now")?, value::field(json, "last_id")?);
        for (id, entry) in value::items(json, "entries", |entry| Entry::read(entry, types))? {
            if table.entries.contains_key(&id) || id > table.last_id {
                return Err(ValueError::new(format!("{id:?} is used twice, or is past `last_id`")));
            }
            if entry.schedule.entity.is_none_or(|entity| world.is_alive(entity)) {
                table.insert(id, entry);
            }
        }
        Ok(table)
    }

    /// The events that timers and tweens will emit, and that a save therefore holds.
    pub(crate) fn events(&self) -> impl Iterator<Item = &AnyEvent> {
        self.entries.values().filter_map(|entry| entry.data()?.1)
    }

    /// Describes each entry that a save leaves out, with the place in the code that made it.
    pub(crate) fn left_out(&self) -> impl Iterator<Item = (&'static str, CallSite)> {
        self.entries.values().filter(|entry| entry.data().is_none()).filter_map(|entry| {
            let what = match entry.job {
                Job::Script(_) => "a script",
                Job::Tween(_) => "a closure tween",
                Job::Call(_) | Job::Emit(_) => "a closure timer",
            };
            Some((what, entry.site?))
        })
    }
}
