//! Writing a replay that leads up to each fault.

use std::{io, path::PathBuf, sync::Arc};

use greenroom_protocol::{Ticks, store::SlotInfo};

use crate::{
    Error,
    coordinator::Coordinator,
    format::{ReplayHeader, SaveFormat, Skip, Snapshot, Step},
    outside::Spool,
    rules::Surroundings,
};

/// A game with one broken scene after another must not fill the disk.
const MOST_REPORTS: usize = 10;
/// With this many steps unwritten, the game waits for the disk.
const MOST_UNWRITTEN: usize = 4_096;
/// After a save that would not be whole, it tries again in this share of the history.
const TRIES_PER_HISTORY: i64 = 10;

pub(super) struct CrashReports {
    orders: flume::Sender<Order>,
    history: Ticks,
    until_turn: Ticks,
    written: usize,
}

/// For the thread, which does all of the encoding and writing.
enum Order {
    Write(Step),
    Turn(Box<(Surroundings, Snapshot)>),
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
        let spool = Spool::create(&folder, header).map_err(failed)?;
        let (orders, queue) = flume::bounded(MOST_UNWRITTEN);
        let thread = std::thread::Builder::new().name("greenroom-crashes".into());
        thread.spawn(move || serve(spool, &format, &queue)).map_err(failed)?;
        Ok(Self { orders, history, until_turn: history, written: 0 })
    }

    pub(super) async fn write(&mut self, step: &Step) {
        if let Step::Frame(input) = step {
            self.until_turn -= input.dt;
        }
        self.orders.send_async(Order::Write(step.clone())).await.ok();
    }

    /// Whether it is time for a save that later reports can start from.
    pub(super) fn is_due(&self) -> bool {
        self.until_turn <= Ticks::ZERO && self.written < MOST_REPORTS
    }

    /// A save that leaves something out would not lead to the same fault, so then the history grows.
    pub(super) async fn turn(&mut self, game: &mut Coordinator) {
        self.until_turn = Ticks(self.history.0 / TRIES_PER_HISTORY);
        if game.has_unsaved_scenes() {
            return;
        }
        let snapshot = game.snapshot_to_save("crash report").await.ok();
        if let Some(whole) = snapshot.filter(|it| !it.is_partial && it.left_out().is_empty()) {
            self.until_turn = self.history;
            self.orders.send_async(Order::Turn(Box::new((game.surroundings(), whole)))).await.ok();
        }
    }

    pub(super) async fn report(&mut self, game: &mut Coordinator) {
        if self.written == MOST_REPORTS {
            return;
        }
        self.written += 1;
        if !game.has_ended
            && let Ok(state) = game.state().await
        {
            self.write(&Step::Check(state.hashes())).await;
        }
        let (answer, written) = flume::bounded(1);
        self.orders.send_async(Order::Report(game.frames, answer)).await.ok();
        game.warn(&match written.recv_async().await.unwrap_or_else(|it| Err(it.to_string())) {
            Ok(path) => format!("a replay that leads up to the fault is in {}", path.display()),
            Err(cause) => format!("cannot write a crash report: {cause}. Check its folder."),
        });
    }
}

fn serve(spool: Spool, format: &SaveFormat, queue: &flume::Receiver<Order>) {
    // After one lost step, no report would be true.
    let mut spool = Ok(spool);
    for order in queue {
        let step = match (order, &mut spool) {
            (Order::Write(step), Ok(spool)) => spool.write(&step),
            (Order::Turn(turn), Ok(spool)) => {
                let (surroundings, snapshot) = *turn;
                let save = Arc::new(format.body(&snapshot, &SlotInfo::default()));
                spool.turn(&Step::Skip(Box::new(Skip { surroundings, save })))
            }
            (Order::Report(frame, answer), spool) => {
                let spool = spool.as_mut().map_err(|cause: &mut String| cause.clone());
                answer
                    .send(spool.and_then(|it| it.report(frame).map_err(|it| it.to_string())))
                    .ok();
                Ok(())
            }
            (_, Err(_)) => Ok(()),
        };
        if let Err(cause) = step {
            spool = Err(cause.to_string());
        }
    }
}
