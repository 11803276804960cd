//! Games and listeners that the tests of saves share.

use greenroom::{DataWritten, JobId, SaveDeleted, SaveExported, SaveImported, Storage, prelude::*};
use serde::{Deserialize, Serialize};

use super::yard::{self, Yard};
use crate::support::game;

/// A scene with a score, which shows which save was loaded, and a count of its own updates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Level {
    pub(super) score: u32,
    pub(super) updates: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Points(pub(super) u32);

impl Scene for Level {
    const NAME: &str = "level";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|level, _, points: &Points| level.score += points.0);
    }

    fn update(&mut self, _: &mut Cx) {
        self.updates += 1;
    }
}

/// A global scene that logs the outcome of each save operation. A load starts it afresh.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct OutcomeLog {
    lines: Vec<String>,
    pub(super) ids: Vec<JobId>,
    pub(super) exported: String,
}

impl Scene for OutcomeLog {
    const NAME: &str = "outcome_log";
    const SAVED: bool = false;

    fn wire(wire: &mut Wire<Self>) {
        macro_rules! log_events {
            ($($event:ty, |$it:ident| $($line:expr),+;)*) => {$(
                wire.on(|log, _, $it: &$event| {
                    log.ids.push($it.id);
                    log.lines.push(format!($($line),+));
                });
            )*};
        }
        log_events! {
            Saved, |it| "saved {}{}", it.slot, it.left_out.join("; ");
            Loaded, |it| "loaded {}{}{}", it.slot,
                if it.from_backup { " from backup" } else { "" },
                if it.exact { "" } else { " inexactly" };
            SaveDeleted, |it| "deleted {}", it.slot;
            SaveExported, |it| "exported {}", it.slot;
            SaveImported, |it| "imported {}", it.slot;
            DataWritten, |it| "wrote {}", it.key;
            SaveFailed, |it| "failed {}: {}", it.slot, it.message;
        }
        wire.on(|log, _, exported: &SaveExported| log.exported = exported.json.clone());
    }
}

/// Runs the frames that an outcome needs to arrive, and returns the outcomes since the last call.
pub(super) async fn outcomes(game: &mut Headless) -> Result<Vec<String>, Error> {
    game.step(2).await?;
    game.with(|log: &mut OutcomeLog, _| std::mem::take(&mut log.lines)).await
}

pub(super) fn level_game() -> Game {
    game().scene::<Level>().global(OutcomeLog::default())
}

pub(super) async fn level() -> Result<Headless, Error> {
    level_game().headless(Level::default()).await
}

pub(super) async fn level_with_storage(storage: impl Storage) -> Result<Headless, Error> {
    level_game().storage(storage).headless(Level::default()).await
}

pub(super) fn yard_game() -> Game {
    yard::game().workers(1)
}

/// Starts the yard game, and runs this many frames.
pub(super) async fn yard_after(game: Game, frames: u32) -> Result<Headless, Error> {
    let mut game = game.headless(Yard::default()).await?;
    game.step(frames).await?;
    Ok(game)
}

pub(super) async fn scene_value<S: Scene + Clone>(game: &mut Headless) -> Result<S, Error> {
    game.with(|scene: &mut S, _| scene.clone()).await
}

/// Shortcuts for a game whose scene is [`Level`].
pub(super) trait InLevel {
    async fn cx<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error>;

    async fn score(&mut self) -> Result<u32, Error>;

    async fn set_score(&mut self, score: u32) -> Result<(), Error>;

    async fn save_score(&mut self, slot: &str, score: u32) -> Result<(), Error>;

    async fn score_in(&mut self, slot: &str) -> Result<u32, Error>;
}

impl InLevel for Headless {
    async fn cx<R: Send + 'static>(
        &mut self,
        f: impl FnOnce(&mut Cx) -> R + Send + 'static,
    ) -> Result<R, Error> {
        self.with(|_: &mut Level, cx| f(cx)).await
    }

    async fn score(&mut self) -> Result<u32, Error> {
        Ok(scene_value::<Level>(self).await?.score)
    }

    async fn set_score(&mut self, score: u32) -> Result<(), Error> {
        self.with(move |level: &mut Level, _| level.score = score).await
    }

    async fn save_score(&mut self, slot: &str, score: u32) -> Result<(), Error> {
        self.set_score(score).await?;
        self.save(slot).await
    }

    async fn score_in(&mut self, slot: &str) -> Result<u32, Error> {
        self.load(slot).await?;
        self.score().await
    }
}

/// Checks that there is exactly one line, and that it has each of these parts.
#[track_caller]
pub(super) fn assert_one_line(lines: &[impl ToString], parts: &[&str]) {
    let lines: Vec<_> = lines.iter().map(ToString::to_string).collect();
    let fits = lines.len() == 1 && parts.iter().all(|part| lines[0].contains(part));
    assert!(fits, "expected one line with {parts:?}, and got {lines:#?}");
}
