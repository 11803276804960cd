//! Plays the generated games while they go back in time at random, and checks where they arrive.
//!
//! - A rewind arrives at a state that the game had, as long ago as `Rewound` says.
//! - A snapshot that is restored, and given the same moves, goes through the same states.
//! - `verify_rewinds` finds no difference, both executors agree, and a replay matches.
//! - Looking back in the inspector changes no hash, and playing on from there is replayed.

use std::sync::LazyLock;

use greenroom::{Rewound, Snapshot, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    actions::Action,
    checker::checker,
    compare::{FrameCounts, check_same},
    faulty_io::FaultyStorage,
    plan::{Move, Plan, Timing},
    rng::Rng,
    run::{build_game, run},
};
use crate::{inspector::on_timeline, support::Log};

const REWIND_KEY: Key = Key::R;
const TICKS_PER_SECOND: f32 = 72_000.0;
const LONGEST_FRAME: f32 = 0.1;

/// It stands outside the history, rewinds while its key is down, and says how far each rewind went.
#[derive(Serialize, Deserialize)]
struct Referee;

/// The seconds of each rewind that the referee has heard of.
static REWINDS: LazyLock<Log> = LazyLock::new(Log::default);

impl Scene for Referee {
    const NAME: &str = "referee";
    const SAVED: bool = false;
    const REWOUND: bool = false;

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, _, rewound: &Rewound| REWINDS.add(rewound.seconds));
    }

    fn update(&mut self, cx: &mut Cx) {
        if cx.input.is_down(REWIND_KEY) {
            let steps = [0.5, 1.0, 1.0, 2.0, 9.0, 200.0][cx.rng.range(0..6)];
            cx.game.rewind(cx.time.fixed_step() * steps);
        }
    }
}

/// Balls that pile up and are destroyed in batches, so that contacts and the order of free ids matter.
#[derive(Serialize, Deserialize)]
pub(super) struct Heap;

impl Scene for Heap {
    const NAME: &str = "heap";

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(0.0, 20.0), Collider::rect(60.0, 10.0)));
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        let balls = cx.world.ids::<Body>();
        if balls.len() > 5 {
            balls.into_iter().step_by(2).for_each(|ball| cx.world.destroy(ball));
        } else if cx.rng.chance(0.1) {
            let at = Transform::at(cx.rng.range(-8.0..8.0), 0.0);
            cx.world.spawn((at, Body::dynamic(), Collider::circle(5.0)));
        }
    }
}

/// What a seed tries beside rewinding.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Extra {
    /// Nothing is loaded and no scene is late, since a snapshot holds neither files nor stalls.
    Snapshots,
    /// No scene has a closure, since one that has run fails the check.
    Verifying,
    Recording,
    Nothing,
    /// The second run looks back in the inspector. No scene is late, since pausing waits for those.
    Looking,
    /// Both runs play on from the inspector's timeline.
    PlayingOn,
}

pub(super) async fn try_seed(
    seed: u64,
    length: u32,
    frames: &mut FrameCounts,
) -> Result<(), String> {
    let extra = [Extra::Snapshots, Extra::Verifying, Extra::Recording, Extra::Nothing]
        [(seed / 2 % 4) as usize];
    try_with(extra, seed, length, frames).await
}

pub(super) async fn try_inspected_seed(
    seed: u64,
    length: u32,
    frames: &mut FrameCounts,
) -> Result<(), String> {
    try_with([Extra::Looking, Extra::PlayingOn][(seed / 2 % 2) as usize], seed, length, frames)
        .await
}

async fn try_with(
    extra: Extra,
    seed: u64,
    length: u32,
    frames: &mut FrameCounts,
) -> Result<(), String> {
    // One seed in 32 would be played in real time, which does not repeat.
    let mut plan = Plan::generate(if seed % 32 == 31 { seed + 1 } else { seed }, length);
    let settings = &mut plan.settings;
    (settings.rewinds, settings.reports_crashes) = (true, false);
    settings.actions.retain(|action| match action {
        Action::Closure | Action::Script => extra != Extra::Verifying && seed.is_multiple_of(2),
        Action::Load | Action::DeleteSave => extra != Extra::Snapshots,
        _ => true,
    });
    if extra == Extra::Snapshots {
        settings.timing = Timing::Steady;
        plan.moves.retain(|it| !matches!(it, Move::Stall(..) | Move::Load(_) | Move::Storage(_)));
    }
    if extra == Extra::Looking {
        settings.timing = Timing::Steady;
        plan.moves.retain(|it| !matches!(it, Move::Stall(..)));
    }
    checker().trace(format_args!("{extra:?} {:?}", plan.settings));

    let folder = tempfile::tempdir().unwrap();
    let (file, workers) =
        (folder.path().join("replay"), if seed.is_multiple_of(3) { [0, 2] } else { [2, 0] });
    let game = |workers, storage: &FaultyStorage| {
        let game = build_game(&plan, workers, storage).global(Referee).history(plan.step * 700.0);
        let game = if seed % 3 == 1 { game.global(Heap) } else { game };
        // Further snapshots change what the history's share, and so where the cap cuts.
        let is_capped =
            seed.is_multiple_of(5) && matches!(extra, Extra::Recording | Extra::Nothing);
        if is_capped { game.history_memory(400_000) } else { game }
    };
    let records = matches!(extra, Extra::Recording | Extra::Looking | Extra::PlayingOn)
        || seed.is_multiple_of(16);
    // A planned stall waits for its scene's next message, and verifying changes when an idle scene
    // is next redrawn. So a game with stalls is verified in both runs, and any other in only one.
    let has_stalls = plan.moves.iter().any(|it| matches!(it, Move::Stall(..)));
    let mut runs = Vec::new();
    for (workers, is_first) in workers.into_iter().zip([true, false]) {
        let storage = FaultyStorage::default();
        let mut game = game(workers, &storage);
        if extra == Extra::Verifying && (workers == 0 || has_stalls) {
            game = game.verify_rewinds();
        }
        if records {
            game = game.record(&file);
        }
        let play = async |game: &mut Headless| {
            Traveller::new(game, &plan, storage).play(extra, is_first).await
        };
        let (hashes, played) = run(&plan, game, play).await?;
        checker().first_violation.take().map_or(Ok(()), Err)?;
        *(if is_first { &mut frames.generated } else { &mut frames.repeated }) += played;
        runs.push((hashes, played));
    }
    check_same("with the other executor, a frame's hash", &runs[0].0, &runs[1].0)?;
    if records {
        let replay = game(workers[0], &FaultyStorage::default()).replay(&file);
        let play = async |game: &mut Headless| {
            game.finish_replay().await?;
            if game.has_quit() {
                Ok(game.frames())
            } else {
                game.quit().await.map(|()| game.frames())
            }
        };
        let played = run(&plan, replay, play).await.map_err(|why| format!("in a replay, {why}"))?;
        check_same("a replay's length", &[runs[1].1], &[played])?;
        frames.repeated += played;
        checker().count("compared", "a replay with rewinds");
    }
    Ok(())
}

/// A state that the game has been in.
#[derive(Clone, Copy, PartialEq)]
struct Moment {
    ticks: i64,
    hash: u64,
    /// The window is not rewound, and a lack of focus may pause scenes.
    is_focused: bool,
}

/// What the test knows of the game's way to its present.
#[derive(Clone)]
struct Trail {
    moments: Vec<Moment>,
    /// The last frame's length, and the state that it left. Whether it was undone by a rewind is
    /// heard only in the next frame.
    last_frame: Option<Moment>,
    is_focused: bool,
    rng: Rng,
}

impl Trail {
    fn begin_frame(&mut self, ticks: i64, hash: u64, is_focused: bool) {
        self.last_frame = Some(Moment { ticks, hash, is_focused });
    }

    /// `hash_since` is the state just before the frame that followed, which a save may have changed.
    fn end_last_frame(&mut self, rewound_by: Option<i64>, hash_since: u64) {
        let Some(last) = self.last_frame.take() else { return };
        let now = self.moments.last().map_or(0, |it| it.ticks);
        let ticks = rewound_by.map_or(now + last.ticks, |by| now - by);
        self.moments.retain(|it| it.ticks <= ticks);
        let then = || self.moments.iter().rev().take_while(|it| it.ticks == ticks);
        let is_known = self.moments.first().is_some_and(|it| it.ticks < ticks);
        if rewound_by.is_some() && is_known && then().all(|it| it.is_focused && last.is_focused) {
            let verdict = then().any(|it| it.hash == last.hash).then_some(());
            checker()
                .record_verdict(verdict.ok_or(format!("a rewind to tick {ticks} has a new state")));
            checker().count("compared", "a rewind and its past");
        }
        let moment = Moment { ticks, ..last };
        self.moments.extend([moment, Moment { hash: hash_since, ..moment }]);
    }

    fn lose_track(&mut self) {
        (self.moments, self.last_frame) = (Vec::new(), None);
    }
}

struct Traveller<'a> {
    game: &'a mut Headless,
    plan: &'a Plan,
    storage: FaultyStorage,
    trail: Trail,
    hashes: Vec<u64>,
    has_refused_a_rewind: bool,
}

impl<'a> Traveller<'a> {
    fn new(game: &'a mut Headless, plan: &'a Plan, storage: FaultyStorage) -> Self {
        let trail =
            Trail { moments: Vec::new(), last_frame: None, is_focused: true, rng: plan.rng };
        REWINDS.take();
        Self { game, plan, storage, trail, hashes: Vec::new(), has_refused_a_rewind: false }
    }

    /// Returns the hash after each frame, and how many frames there were.
    async fn play(mut self, extra: Extra, is_first: bool) -> Result<(Vec<u64>, u64), Error> {
        let mut kept: Vec<Snapshot> = Vec::new();
        for moves in self.plan.moves.chunks(12) {
            if self.game.has_quit() {
                break;
            }
            if extra != Extra::Snapshots {
                self.apply_all(moves).await?;
                match extra {
                    Extra::Looking => self.inspect(!is_first, false).await?,
                    Extra::PlayingOn => self.inspect(true, true).await?,
                    _ => {}
                }
                continue;
            }
            let (snapshot, trail) = (self.game.snapshot().await?, self.trail.clone());
            if self.game.is_in_transition() {
                checker().count("seen", "a snapshot in a transition");
            }
            let first = self.apply_all(moves).await?;
            if self.game.has_quit() {
                break;
            }
            // A visit to another time stops the tasks, which would refuse the way back.
            let has_tasks = [Action::Task, Action::Flood]
                .iter()
                .any(|it| self.plan.settings.actions.contains(it));
            let elsewhere = kept.get({ trail.rng }.below(2 * kept.len() + 1));
            if let Some(elsewhere) = elsewhere.filter(|_| !has_tasks) {
                let here = self.game.snapshot().await?;
                if self.restore(elsewhere).await? {
                    self.game.restore(&here).await?;
                }
            }
            if self.restore(&snapshot).await? {
                self.trail = trail;
                let second = self.apply_all(moves).await?;
                // In the history, a closure that ran in the first pass may refuse a rewind in the second.
                if !self.has_refused_a_rewind {
                    let verdict = check_same("after a restore, a frame's hash", &first, &second);
                    checker().record_verdict(verdict);
                    checker().count("compared", "a restored snapshot");
                }
            }
            kept.push(snapshot);
        }
        let frames = self.game.frames();
        if !self.game.has_quit() {
            self.game.quit().await?;
        }
        Ok((self.hashes, frames))
    }

    /// Plays three frames. If it `opens` the inspector, it moves through the history before the last.
    async fn inspect(&mut self, opens: bool, plays_on: bool) -> Result<(), Error> {
        let mut rng = self.trail.rng.split();
        let toggle = |game: &mut Headless| {
            game.press(Key::F4);
            game.release(Key::F4);
        };
        // A click that is still queued is for the game.
        self.frame(self.plan.step).await?;
        opens.then(|| toggle(self.game));
        self.frame(self.plan.step).await?;
        if opens && !self.game.has_quit() {
            self.game.click("Pause").await?;
            for _ in 0..3 {
                self.game.click_at(on_timeline(rng.below(101) as f32 / 100.0)).await?;
                self.game
                    .click(rng.pick(&["Step back", "Entities", "Mail", "Timers", "Scene"]))
                    .await?;
            }
            let is_in_the_past = self.game.texts().iter().any(|it| it == "Play from here");
            if is_in_the_past {
                checker().count("seen", "a frame of the past");
            }
            if is_in_the_past && plays_on {
                self.game.click("Play from here").await?;
                checker().count("seen", "playing on from the past");
            }
            self.game.take_faults();
            toggle(self.game);
        }
        if plays_on {
            self.trail.lose_track();
        }
        self.frame(self.plan.step).await
    }

    /// Returns false if a closure or a task stands in the way, and the error names its line.
    async fn restore(&mut self, snapshot: &Snapshot) -> Result<bool, Error> {
        match self.game.restore(snapshot).await {
            Err(error) if error.to_string().contains("simulation/actions.rs:") => {
                checker().count("seen", "a refused restore");
                Ok(false)
            }
            result => result.map(|()| true),
        }
    }

    /// Returns the hash after each frame.
    async fn apply_all(&mut self, moves: &[Move]) -> Result<Vec<u64>, Error> {
        let first = self.hashes.len();
        for &next in moves {
            if self.game.has_quit() {
                break;
            }
            checker().trace(format_args!("{next:?} after frame {}", self.game.frames()));
            match self.trail.rng.below(24) {
                0 => self.game.press(REWIND_KEY),
                1..16 => self.game.release(REWIND_KEY),
                _ => {}
            }
            self.apply(next).await?;
        }
        Ok(self.hashes[first..].into())
    }

    async fn apply(&mut self, next: Move) -> Result<(), Error> {
        let refusable = |result: Result<(), Error>| match result {
            Err(error) if error.kind() == ErrorKind::Save => Ok(()),
            result => result,
        };
        match next {
            Move::Frames(count) => {
                for _ in 0..count {
                    self.frame(self.plan.step).await?;
                }
            }
            Move::UnevenFrame(seconds) => self.frame(seconds).await?,
            Move::Press(key) => self.game.press(key),
            Move::Release(key) => self.game.release(key),
            Move::Click(point) => {
                self.game.point_at(point);
                self.game.press(Mouse::Left);
                self.game.release(Mouse::Left);
            }
            Move::Focus(focused) => {
                self.game.set_focus(focused);
                self.trail.is_focused = focused;
                // The window changes in a frame.
                self.frame(self.plan.step).await?;
            }
            Move::Stall(which, seconds) => {
                let scenes = self.game.scenes().iter().filter(|it| !it.global);
                if let Some(id) = scenes.map(|it| it.id).nth(which % 4) {
                    self.game.stall(id, seconds);
                }
            }
            Move::Save(slot) => refusable(self.game.save(slot).await)?,
            Move::Load(slot) => {
                refusable(self.game.load(slot).await)?;
                self.trail.lose_track();
            }
            Move::Storage(fault) => *self.storage.fault.lock().unwrap() = fault,
            Move::Hash | Move::Reload => {}
        }
        Ok(())
    }

    #[expect(clippy::cast_possible_truncation, reason = "the times are short")]
    async fn frame(&mut self, seconds: f32) -> Result<(), Error> {
        let ticks = |seconds: f32| (seconds * TICKS_PER_SECOND).round() as i64;
        if self.game.has_quit() {
            return Ok(());
        }
        let (before, had_referee) = (self.game.state_hash().await?, self.has_referee());
        self.game.step_by(seconds).await?;
        let faults = self.game.take_faults();
        if let Some(fault) = faults.iter().find(|it| it.message.starts_with("cannot rewind")) {
            self.has_refused_a_rewind = true;
            assert!(fault.message.contains("simulation/actions.rs:"), "{fault}");
            checker().count("seen", "a refused rewind");
        }
        faults.iter().for_each(|fault| checker().trace(format_args!("  fault: {fault}")));
        if self.game.has_quit() {
            return Ok(());
        }

        let heard = REWINDS.take().last().map(|it| ticks(it.parse().unwrap()));
        self.trail.end_last_frame(heard, before);
        let (hash, is_focused) = (self.game.state_hash().await?, self.trail.is_focused);
        let last = self.trail.moments.last().map(|it| it.ticks);
        checker()
            .trace(format_args!("  from tick {last:?}, after {heard:?} back: {before} to {hash}"));
        self.trail.begin_frame(ticks(seconds.min(LONGEST_FRAME)), hash, is_focused);
        if !(had_referee && self.has_referee()) {
            self.trail.lose_track();
        }
        self.hashes.push(hash);
        Ok(())
    }

    /// Scenes can stop the referee, and a load starts it afresh.
    fn has_referee(&self) -> bool {
        self.game.scenes().iter().any(|it| it.name == Referee::NAME && !it.late)
    }
}
