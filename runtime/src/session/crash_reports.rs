//! Writing a replay that leads up to each fault.

use std::{io, path::PathBuf, sync::Arc};

use greenroom_protocol::Ticks;

use super::rolling_replay::RollingReplay;
use crate::{
    coordinator::Coordinator,
    error::Error,
    format::{GameCapture, MachineState, ReplayHeader, SaveFormat, Skip, Step},
    platform,
};

/// The most reports in one run, so that a game that keeps failing does not fill the disk.
const MOST_REPORTS: usize = 10;
/// With this many steps unwritten, the game waits for the disk.
const MOST_UNWRITTEN: usize = 4_096;
/// While a segment cannot begin because its save would be incomplete, it is tried again this many
/// times over the length of the history.
const TRIES_PER_HISTORY: i64 = 10;

pub(super) struct CrashReports {
    commands: flume::Sender<Command>,
    /// How long each segment of the rolling replay lasts.
    history: Ticks,
    until_next_segment: Ticks,
    /// How many reports this run has written.
    written: usize,
}

/// A command to the writer thread, which does all of the encoding and writing.
enum Command {
    Write(Box<Step>),
    BeginSegment(Box<(MachineState, GameCapture)>),
    Report(u64, flume::Sender<Result<PathBuf, String>>),
}

impl CrashReports {
    pub(super) fn start(
        folder: PathBuf,
        history: Ticks,
        header: Result<ReplayHeader, String>,
        format: SaveFormat,
    ) -> Result<Self, Error> {
        let failed = |cause: io::Error| Error::io("keep crash reports in", &folder, cause);
        let header = header.map_err(io::Error::other).map_err(failed)?;
        let replay = RollingReplay::create(&folder, header).map_err(failed)?;
        let (commands, queue) = flume::bounded(MOST_UNWRITTEN);
        platform::spawn_thread("greenroom-crashes", move || {
            run_writer_thread(replay, &format, &queue)
        })
        .map_err(failed)?;
        Ok(Self { commands, history, until_next_segment: history, written: 0 })
    }

    pub(super) async fn write(&mut self, step: &Step) {
        if let Step::Frame(input) = step {
            self.until_next_segment -= input.dt;
        }
        self.commands.send_async(Command::Write(Box::new(step.clone()))).await.ok();
    }

    /// Whether it is time to begin a new segment, with a save that later reports can start from.
    pub(super) fn needs_new_segment(&self) -> bool {
        self.until_next_segment <= Ticks::ZERO && self.written < MOST_REPORTS
    }

    /// Takes a save, and begins a new segment with it. An incomplete save would not lead to the
    /// same fault, so in that case the present segment goes on.
    pub(super) async fn begin_segment(&mut self, game: &mut Coordinator) {
        self.until_next_segment = Ticks(self.history.0 / TRIES_PER_HISTORY);
        if game.timeline().stack().iter().any(|scene| !scene.scene_type().saved) {
            return;
        }
        let capture = game.capture_to_save("crash report").await.ok();
        if let Some(whole) = capture.filter(|it| !it.is_partial && it.left_out().is_empty()) {
            self.until_next_segment = self.history;
            self.commands
                .send_async(Command::BeginSegment(Box::new((game.machine_state(), whole))))
                .await
                .ok();
        }
    }

    /// Writes a crash report, waits for it, and gives its path in a warning.
    pub(super) async fn report(&mut self, game: &mut Coordinator) {
        if self.written == MOST_REPORTS {
            return;
        }
        self.written += 1;
        if !game.has_ended()
            && let Ok(state) = game.state().await
        {
            self.write(&Step::Check(state.hashes())).await;
        }
        let (answer, written) = flume::bounded(1);
        self.commands.send_async(Command::Report(game.frames(), answer)).await.ok();
        game.warn(&match written.recv_async().await.unwrap_or_else(|it| Err(it.to_string())) {
            Ok(path) => format!("a replay that leads up to the fault is in {}", path.display()),
            Err(cause) => format!("cannot write a crash report: {cause}. Check its folder."),
        });
    }
}

fn run_writer_thread(replay: RollingReplay, format: &SaveFormat, queue: &flume::Receiver<Command>) {
    // Once a step has failed to be written, no report could be replayed, so the error is kept.
    let mut replay = Ok(replay);
    for command in queue {
        let step = match (command, &mut replay) {
            (Command::Write(step), Ok(replay)) => replay.write(&step),
            (Command::BeginSegment(start), Ok(replay)) => {
                let (machine, capture) = *start;
                let save = Arc::new(format.document(&capture));
                replay.begin_segment(&Step::Skip(Box::new(Skip { machine, save })))
            }
            (Command::Report(frame, answer), replay) => {
                let replay = replay.as_mut().map_err(|cause: &mut String| cause.clone());
                answer
                    .send(replay.and_then(|it| it.report(frame).map_err(|it| it.to_string())))
                    .ok();
                Ok(())
            }
            (_, Err(_)) => Ok(()),
        };
        if let Err(cause) = step {
            replay = Err(cause.to_string());
        }
    }
}
