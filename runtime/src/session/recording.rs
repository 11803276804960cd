//! Telling the replay that is being recorded, and the crash reports, of each step.

use std::path::PathBuf;

use greenroom_protocol::{SharedValues, Ticks, store::Stored, value::Tape};

use super::{crash_reports::CrashReports, recorder::Recorder};
use crate::{
    coordinator::{Coordinator, GameStart},
    error::Error,
    format::FrameInput,
    format::{ReplayHeader, Step},
};

const CRASH_HISTORY: Ticks = Ticks(Ticks::SECOND.0 * 300);

pub(super) struct Recording {
    recorder: Option<Recorder>,
    crash_reports: Option<CrashReports>,
}

impl Recording {
    /// `crash_reports` has their folder, and how far back they go if that is not the default.
    pub(super) fn start(
        replay: Option<PathBuf>,
        crash_reports: Option<(PathBuf, Option<Ticks>)>,
        start: &GameStart,
        stored: &Stored,
        preloaded: &SharedValues,
    ) -> Result<Self, Error> {
        let header = || header_of(start, stored, preloaded);
        let recorder = replay.map(|path| Recorder::create(path, header())).transpose()?;
        let crash_reports = crash_reports.map(|(folder, history)| {
            let format = start.config.format.clone();
            CrashReports::start(folder, history.unwrap_or(CRASH_HISTORY), header(), format)
        });
        Ok(Self { recorder, crash_reports: crash_reports.transpose()? })
    }

    /// `step` is called only if something records.
    pub(super) async fn write(&mut self, step: impl FnOnce() -> Step) {
        if self.recorder.is_none() && self.crash_reports.is_none() {
            return;
        }
        let step = step();
        self.recorder.iter_mut().for_each(|recorder| recorder.write(&step));
        if let Some(reports) = &mut self.crash_reports {
            reports.write(&step).await;
        }
    }

    /// Writes the stalls of the step that has just run. Returns whether there were any.
    pub(super) async fn end_step(&mut self, game: &mut Coordinator) -> bool {
        let stalls = game.executor_mut().tracker_mut().end_step();
        let has_stalls = !stalls.is_empty();
        if has_stalls {
            self.write(|| Step::Late(stalls)).await;
        }
        has_stalls
    }

    /// Whether the state is to be read after the frame that follows `frame`, which no stalled scene
    /// would allow.
    pub(super) fn needs_all_scenes(&mut self, frame: u64, input: &FrameInput) -> bool {
        self.wants_a_save()
            || self.recorder.as_mut().is_some_and(|it| it.needs_all_scenes(frame, input))
    }

    /// Writes a hash if one is due, and a crash report if there are more faults than `earlier_faults`.
    pub(super) async fn check_and_report(&mut self, game: &mut Coordinator, earlier_faults: u64) {
        if let Some(recorder) = &mut self.recorder {
            recorder.check_if_due(game).await;
        }
        if let Some(reports) = &mut self.crash_reports
            && game.outputs().fault_count() > earlier_faults
        {
            reports.report(game).await;
        }
    }

    pub(super) fn wants_a_save(&self) -> bool {
        self.crash_reports.as_ref().is_some_and(CrashReports::wants_a_save)
    }

    pub(super) async fn save_for_crash_reports(&mut self, game: &mut Coordinator) {
        if let Some(reports) = &mut self.crash_reports {
            reports.begin_segment(game).await;
        }
    }

    /// Ends the replay. The crash reports go on, since an `exit` hook may still have a fault.
    pub(super) async fn finish(&mut self, game: &mut Coordinator) -> Result<(), Error> {
        let Some(recorder) = self.recorder.take() else { return Ok(()) };
        recorder.finish(game).await
    }
}

/// The first line of a replay of this game, or why there can be none.
fn header_of(
    GameStart { config, first, .. }: &GameStart,
    stored: &Stored,
    preloaded: &SharedValues,
) -> Result<ReplayHeader, String> {
    let first = (first.scene_type.name.into(), first.serialize()?.value);
    let mut header = ReplayHeader::new(&config.format, config.settings.seed, first, stored.clone());
    for value in preloaded.values() {
        let mut tape = Tape::default();
        value.write(&mut tape).map_err(|cause| cause.to_string())?;
        header.preloaded.insert(value.name(), tape.to_json());
    }
    Ok(header)
}
