//! Timers, tweens and saved scripts in a save. Closures and other scripts are code, and are left out.

use greenroom_protocol::{
    AnyEvent, CallSite,
    value::{self, Json, Tape, ValueError},
};

use super::{
    TimerId,
    any_script::AnyScript,
    motion::Motion,
    saved_script::{SavedRun, ScriptType},
    table::{Entry, Job, Schedule, TimerTable, Tween},
};
use crate::world::{TypesByName, World};

/// What a save holds of an entry, beside its schedule.
#[derive(Default)]
struct SavedJob<'a> {
    motion: Option<&'a Motion>,
    event: Option<&'a AnyEvent>,
    script: Option<&'a SavedRun>,
}

impl Entry {
    /// Returns None for a closure, which cannot be saved.
    fn data(&self) -> Option<SavedJob<'_>> {
        Some(match &self.job {
            Job::Emit(event) => SavedJob { event: Some(event), ..SavedJob::default() },
            Job::Tween(tween) if tween.is_data() => {
                SavedJob { motion: Some(&tween.motion), event: tween.then.as_ref(), script: None }
            }
            Job::Script(Some(AnyScript::Saved(script))) => {
                SavedJob { script: Some(script), ..SavedJob::default() }
            }
            Job::Tween(_) | Job::Call(_) | Job::Script(_) => return None,
        })
    }

    fn read(
        json: &Json,
        types: &TypesByName,
        scripts: &[ScriptType],
    ) -> Result<(TimerId, Self), ValueError> {
        let event = json.get("event").map(|event| types.read_event(event));
        let then = event.transpose().map_err(|error| error.inside("event"))?;
        let job = match (json.get("tween"), then) {
            (None, Some(event)) => Job::Emit(event),
            (None, None) if let Some(script) = json.get("script") => {
                let value = types.read_event(script).map_err(|error| error.inside("script"))?;
                let script_type = scripts.iter().find(|it| it.kind == value.kind());
                let script_type =
                    script_type.ok_or_else(|| ValueError::unknown_type(&value.name()))?;
                let script =
                    SavedRun::restored(value, value::field(json, "progress")?, *script_type);
                Job::Script(Some(AnyScript::Saved(Box::new(script))))
            }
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
                data.try_for_each(|(id, schedule, SavedJob { motion, event, script })| {
                    tape.record(|tape| {
                        tape.field("id", id)?;
                        tape.field("schedule", schedule)?;
                        motion.map_or(Ok(()), |motion| tape.field("tween", motion))?;
                        if let Some(script) = script {
                            script.value.write(tape.key("script"))?;
                            tape.field("progress", &script.progress)?;
                        }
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
        scripts: &[ScriptType],
        world: &World,
    ) -> Result<Self, ValueError> {
        let mut table = Self::default();
        (table.now, table.last_id) = (value::field(json, "now")?, value::field(json, "last_id")?);
        for (id, entry) in
            value::items(json, "entries", |entry| Entry::read(entry, types, scripts))?
        {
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
        self.entries.values().filter_map(|entry| entry.data()?.event)
    }

    /// The values of the saved scripts.
    pub(crate) fn scripts(&self) -> impl Iterator<Item = &AnyEvent> {
        self.entries.values().filter_map(|entry| Some(&entry.data()?.script?.value))
    }

    /// Describes each entry that a save leaves out, with the place in the code that made it, and
    /// whether it has run since this copy of the table was made.
    pub(crate) fn closures(&self) -> impl Iterator<Item = (&'static str, CallSite, bool)> {
        self.entries.values().filter_map(|entry| {
            let (what, has_run) = match &entry.job {
                Job::Script(Some(AnyScript::Closure(it))) => ("a script", it.is_out_of_date()),
                Job::Tween(it) => ("a closure tween", it.closure.as_ref()?.is_out_of_date()),
                Job::Call(it) => ("a closure timer", it.as_ref()?.is_out_of_date()),
                Job::Emit(_) | Job::Script(_) => return None,
            };
            Some((what, entry.site?, has_run))
        })
    }

    /// Roughly how many bytes the table takes.
    pub(crate) fn size(&self) -> usize {
        self.entries.len() * 2 * size_of::<Entry>()
    }
}
