//! Timers, tweens and scripts as the inspector shows and edits them, with their times in seconds.

use greenroom_protocol::{
    AnyEvent, Ticks, fault,
    value::{self, Json, ValueError, path, short_name},
};
use serde::{Deserialize, Serialize};

use super::{
    TimerId,
    any_script::AnyScript,
    motion::Motion,
    saved_script::SavedRun,
    table::{Entry, Job, TimerTable},
};

#[derive(Serialize, Deserialize)]
struct Fields {
    /// Until the end of the present round. None for a script that waits for something else.
    seconds_left: Option<f64>,
    seconds_a_round: Option<f64>,
    /// None means without end.
    rounds_left: Option<u32>,
    paused: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    entity: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tween: Option<Json>,
    /// The event that it emits, or a saved script's own fields.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    value: Option<Json>,
    /// Where it was started, if it is a closure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    code: Option<String>,
}

/// An entry with one field changed, which is not in the table yet.
pub(crate) struct EditedTimer(TimerId, Entry);

impl TimerTable {
    /// Each entry under its number and what it does, as in `3 Wave`.
    pub(crate) fn to_json(&self) -> Result<Json, ValueError> {
        let member = |(&id, entry)| Ok((key(id, entry), self.entry_to_json(id, entry)?));
        self.entries.iter().map(member).collect::<Result<_, _>>().map(Json::Object)
    }

    /// The path starts with the entry's key in [`Self::to_json`]. The error is a sentence.
    pub(crate) fn edited(&self, path: &[String], value: &Json) -> Result<EditedTimer, String> {
        let [wanted, field, ..] = path else {
            return Err("Edit one field of it at a time.".into());
        };
        let found = self.entries.iter().find(|(id, entry)| key(**id, entry) == *wanted);
        let (&id, entry) = found.ok_or(path::NO_SUCH_FIELD)?;
        let fields = self.entry_to_json(id, entry).map_err(|error| error.to_string())?;
        let mut entry = entry.clone();
        let changed = value::from_json(&path::replaced(fields, &path[1..], value)?)
            .and_then(|fields| entry.set(field, fields, self.now(entry.schedule.clock)));
        changed.map(|()| EditedTimer(id, entry)).map_err(|error| error.to_string())
    }

    pub(crate) fn replace(&mut self, EditedTimer(id, entry): EditedTimer) {
        self.remove(id);
        self.insert(id, entry);
    }

    fn entry_to_json(&self, id: TimerId, entry: &Entry) -> Result<Json, ValueError> {
        let Entry { schedule, job, site } = entry;
        let (left, tween) =
            (self.time_left(id), if let Job::Tween(it) = job { Some(it) } else { None });
        let is_data = entry.event().is_some() || tween.is_some_and(|it| it.is_data());
        value::to_json(&Fields {
            seconds_left: left.map(to_seconds),
            seconds_a_round: left.map(|_| to_seconds(schedule.length)),
            rounds_left: schedule.rounds,
            paused: schedule.is_paused(),
            entity: schedule.entity.map(|entity| format!("#{}", entity.id())),
            tween: tween.map(|it| value::to_json(&it.motion)).transpose()?,
            value: entry.event().map(AnyEvent::to_json).transpose()?.filter(|it| !it.is_null()),
            code: site.filter(|_| !is_data).map(fault::format_location),
        })
    }
}

impl Entry {
    fn event(&self) -> Option<&AnyEvent> {
        match &self.job {
            Job::Emit(event) => Some(event),
            Job::Tween(tween) => tween.then.as_ref(),
            Job::Script(Some(AnyScript::Saved(script))) => Some(&script.value),
            Job::Call(_) | Job::Script(_) => None,
        }
    }

    /// Takes over one of the fields.
    fn set(&mut self, field: &str, fields: Fields, now: Ticks) -> Result<(), ValueError> {
        let (schedule, refused) = (&mut self.schedule, |why: &str| Err(ValueError::new(why)));
        let ticks = |seconds: Option<f64>| seconds.filter(|it| *it >= 0.0).map(Ticks::from_secs);
        match (field, &mut self.job) {
            ("paused", _) => schedule.set_paused(fields.paused, now),
            ("seconds_left" | "seconds_a_round", _) if schedule.length >= Ticks::NEVER => {
                return refused("It waits for something other than time");
            }
            ("seconds_left", _) => {
                let Some(left) = ticks(fields.seconds_left) else {
                    return refused("Give 0 or more");
                };
                let was_paused = schedule.is_paused();
                schedule.set_paused(false, now);
                schedule.start = now + left - schedule.length;
                schedule.set_paused(was_paused, now);
            }
            ("seconds_a_round", _) => match ticks(fields.seconds_a_round) {
                Some(length) if length > Ticks::ZERO => schedule.length = length,
                _ => return refused("Give more than 0"),
            },
            ("rounds_left", _) if fields.rounds_left == Some(0) => {
                return refused("Give 1 or more, or null for no end");
            }
            ("rounds_left", _) => schedule.rounds = fields.rounds_left,
            ("tween", Job::Tween(tween)) => {
                let motion: Motion = value::from_json(&fields.tween.unwrap_or_default())?;
                if motion.property.is_some() != tween.is_data() {
                    return refused("A tween moves either a property or a closure, and stays so");
                }
                tween.motion = motion;
            }
            ("value", Job::Emit(event)) => {
                *event = event.with_json(&fields.value.unwrap_or_default())?
            }
            ("value", Job::Tween(tween)) => {
                let json = fields.value.unwrap_or_default();
                tween.then = tween.then.as_ref().map(|event| event.with_json(&json)).transpose()?;
            }
            ("value", Job::Script(Some(AnyScript::Saved(script)))) => {
                let value = script.value.with_json(&fields.value.unwrap_or_default())?;
                **script = SavedRun::restored(value, script.progress.clone(), script.script_type);
            }
            _ => return refused("This is fixed when the timer starts"),
        }
        Ok(())
    }
}

fn key(id: TimerId, entry: &Entry) -> String {
    let what = match (&entry.job, entry.event()) {
        (Job::Tween(_), _) => "tween".into(),
        (_, Some(event)) => event.name(),
        (Job::Script(_), None) => "script".into(),
        _ => "closure".into(),
    };
    format!("{} {}", id.0, short_name(&what))
}

/// Rounded to a tenth of a millisecond, which is easier to read.
fn to_seconds(ticks: Ticks) -> f64 {
    (ticks.secs() * 1e4).round() / 1e4
}
