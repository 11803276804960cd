//! Passing each step of the game to all that may record it: the replay file, the input log of a
//! watched game, and the crash reports.

use std::path::PathBuf;

use greenroom_protocol::{SharedValues, Ticks, store::Stored};

use super::{crash_reports::CrashReports, replay_writer::ReplayWriter};
use crate::{
    coordinator::{Coordinator, GameStart},
    error::Error,
    format::{FrameInput, ReplayHeader, Step},
};

/// The default for `Game::crash_history`.
const DEFAULT_CRASH_HISTORY: Ticks = Ticks(Ticks::SECOND.0 * 300);

pub(super) struct Recording {
    replay_writer: Option<ReplayWriter>,
    input_log: Option<ReplayWriter>,
    crash_reports: Option<CrashReports>,
    /// Whether crash reports begin with the game, since it may go back to before any later start.
    keeps_whole_run: bool,
    /// A crash report cannot begin in the middle of an online match, which no save holds.
    pub(super) is_in_match: bool,
}

impl Recording {
    /// `crash_reports` has their folder, and how far back they go if that is not the default.
    pub(super) fn start(
        replay: Option<PathBuf>,
        input_log: Option<PathBuf>,
        crash_reports: Option<(PathBuf, Option<Ticks>)>,
        start: &GameStart,
        stored: &Stored,
        preloaded: &SharedValues,
    ) -> Result<Self, Error> {
        let header = || header_of(start, stored, preloaded);
        let replay_writer = replay.map(|path| ReplayWriter::create(path, header())).transpose()?;
        let input_log = input_log.map(|path| ReplayWriter::create(path, header())).transpose()?;
        let crash_reports = crash_reports.map(|(folder, history)| {
            let format = start.config.format.clone();
            CrashReports::start(folder, history.unwrap_or(DEFAULT_CRASH_HISTORY), header(), format)
        });
        let keeps_whole_run = start.config.history.length.is_some();
        Ok(Self {
            replay_writer,
            input_log,
            crash_reports: crash_reports.transpose()?,
            keeps_whole_run,
            is_in_match: false,
        })
    }

    /// Goes on with the input log that an earlier build has begun.
    pub(super) fn continue_input_log(&mut self, path: PathBuf) {
        self.input_log = Some(ReplayWriter::append_to(path));
    }

    /// `step` is called only if something records.
    pub(super) async fn write(&mut self, step: impl FnOnce() -> Step) {
        if self.replay_writer.is_none() && self.input_log.is_none() && self.crash_reports.is_none()
        {
            return;
        }
        let step = step();
        self.replay_writer.iter_mut().chain(&mut self.input_log).for_each(|it| it.write(&step));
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

    /// Whether the state will be hashed or saved after the frame that follows `frame`. Background
    /// scenes must then skip that frame, since a busy scene cannot be read.
    pub(super) fn needs_all_scenes(&mut self, frame: u64, input: &FrameInput) -> bool {
        self.needs_new_segment()
            || self.replay_writer.as_mut().is_some_and(|it| it.needs_all_scenes(frame, input))
    }

    /// Writes a hash if one is due, and a crash report if there are more faults than `earlier_faults`.
    pub(super) async fn check_and_report(&mut self, game: &mut Coordinator, earlier_faults: u64) {
        if let Some(replay_writer) = &mut self.replay_writer {
            replay_writer.check_if_due(game).await;
        }
        if let Some(reports) = &mut self.crash_reports
            && game.outputs().fault_count() > earlier_faults
        {
            reports.report(game).await;
        }
    }

    pub(super) fn keep_whole_run(&mut self) {
        self.keeps_whole_run = true;
    }

    pub(super) fn needs_new_segment(&self) -> bool {
        !(self.keeps_whole_run || self.is_in_match)
            && self.crash_reports.as_ref().is_some_and(CrashReports::needs_new_segment)
    }

    pub(super) async fn begin_crash_segment(&mut self, game: &mut Coordinator) {
        if let Some(reports) = &mut self.crash_reports {
            reports.begin_segment(game).await;
        }
    }

    /// Ends the replay. The crash reports go on, since an `exit` hook may still have a fault.
    pub(super) async fn finish(&mut self, game: &mut Coordinator) -> Result<(), Error> {
        let Some(replay_writer) = self.replay_writer.take() else { return Ok(()) };
        replay_writer.finish(game).await
    }
}

/// Builds the first line of a replay of this game. Fails if the first scene or a preloaded value
/// cannot be serialised.
fn header_of(
    GameStart { config, first, .. }: &GameStart,
    stored: &Stored,
    preloaded: &SharedValues,
) -> Result<ReplayHeader, String> {
    let first = (first.scene_type.name.into(), first.serialize()?.value);
    ReplayHeader::new(&config.format, config.settings.seed, first, stored.clone())
        .with_preloaded(preloaded)
}
