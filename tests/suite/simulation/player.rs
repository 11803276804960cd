//! Playing a plan's moves on one game.

use greenroom::prelude::*;

use super::{
    checker::checker,
    faulty_io::FaultyStorage,
    plan::{Move, Plan, REMOVE_AFTER, Timing},
    scenes::{DIRECTOR, SCENE_KINDS},
};

const RELOAD: &str = "reload";

/// What a run showed, to compare with another.
#[derive(Default)]
pub(super) struct RunResult {
    /// The frame number and the state hash of each time that the hash was taken.
    pub(super) hashes: Vec<(u64, u64)>,
    /// Each fault, with the last frame of the call to the game that produced it.
    pub(super) faults: Vec<(u64, Fault)>,
    /// The first frame that had a fault. Faults between two frames do not count.
    pub(super) first_faulty_frame: Option<u64>,
    pub(super) frames: u64,
    pub(super) exit_hash: u64,
    pub(super) quit_hash: u64,
}

pub(super) struct Player<'a> {
    pub(super) game: &'a mut Headless,
    pub(super) plan: &'a Plan,
    pub(super) storage: FaultyStorage,
    /// Whether `Move::Reload` loads its save. If not, the move only saves.
    pub(super) reloads: bool,
    pub(super) result: RunResult,
}

impl Player<'_> {
    pub(super) async fn play(mut self) -> Result<RunResult, Error> {
        self.collect_faults();
        for &next in &self.plan.moves {
            if self.game.has_quit() {
                break;
            }
            checker().trace(format_args!("{next:?} after frame {}", self.game.frames()));
            self.apply(next).await?;
        }
        if !self.game.has_quit() {
            self.game.quit().await?;
            self.collect_faults();
        }
        Ok(self.result)
    }

    async fn apply(&mut self, next: Move) -> Result<(), Error> {
        match next {
            // Frames are played one at a time only where a fault's exact frame matters, since that
            // is slower.
            Move::Frames(count) if self.plan.settings.reports_crashes || checker().is_traced => {
                for _ in 0..count {
                    self.step(1, None).await?;
                }
            }
            Move::Frames(count) => self.step(count, None).await?,
            Move::UnevenFrame(seconds) => self.step(1, Some(seconds)).await?,
            Move::Press(key) => self.game.press(key),
            Move::Release(key) => self.game.release(key),
            Move::Click(point) => {
                self.game.point_at(point);
                self.game.press(Mouse::Left);
                self.game.release(Mouse::Left);
            }
            Move::Focus(focused) => self.game.set_focus(focused),
            Move::Stall(which, seconds) => self.stall(which, seconds),
            Move::Hash => drop(self.hash().await?),
            Move::Save(slot) => drop(self.save(slot).await?),
            Move::Load(slot) => drop(self.load(slot).await?),
            Move::Reload => self.reload().await?,
            Move::Storage(fault) => *self.storage.fault.lock().unwrap() = fault,
        }
        Ok(())
    }

    async fn step(&mut self, frames: u32, seconds: Option<f32>) -> Result<(), Error> {
        match seconds {
            _ if self.game.has_quit() => return Ok(()),
            Some(seconds) => self.game.step_by(seconds).await?,
            None => self.game.step(frames).await?,
        }
        if self.collect_faults() {
            self.result.first_faulty_frame.get_or_insert(self.game.frames());
        }
        let mut checker = checker();
        if self.game.scenes().iter().any(|scene| scene.late) {
            let is_real_time = self.plan.settings.timing == Timing::RealTime;
            checker.count(
                "seen",
                if is_real_time { "a scene late by the clock" } else { "a late scene" },
            );
        }
        if self.game.is_in_transition() {
            checker.count("seen", "a transition");
        }
        if self.plan.settings.timing == Timing::Steady && !self.game.has_quit() {
            // Even a paused scene reads its mail in the next frame.
            self.game
                .scenes()
                .iter()
                .for_each(|scene| checker.mail.mark_unread_as_lost(Some(scene.id)));
            if !self.game.is_in_transition() {
                checker.on_idle(self.game.scenes());
            }
        }
        Ok(())
    }

    fn stall(&mut self, which: usize, seconds: f32) {
        let running = self.game.scenes().get(which % 8).filter(|_| which < 12);
        let name = running.map_or(SCENE_KINDS[which % 8].name, |scene| scene.name);
        match running.map(|scene| scene.id) {
            _ if name == SCENE_KINDS[DIRECTOR].name && seconds > REMOVE_AFTER => {}
            Some(id) => self.game.stall(id, seconds),
            None => self.game.stall(name, seconds),
        }
    }

    async fn hash(&mut self) -> Result<u64, Error> {
        let hash = self.game.state_hash().await?;
        self.result.hashes.push((self.game.frames(), hash));
        Ok(hash)
    }

    /// Returns whether the slot now holds the whole game.
    async fn save(&mut self, slot: &str) -> Result<bool, Error> {
        self.game.take_warnings();
        let result = self.game.save(slot).await;
        let is_saved = succeeded(result, ["saved", "not saved"])?;
        let has_left_out = self.game.take_warnings().iter().any(|it| it.contains("leaves out"));
        self.collect_faults();
        if self.game.has_quit() {
            return Ok(false);
        }
        // A save waits for every scene.
        if !self.game.is_in_transition() {
            checker().on_idle(self.game.scenes());
        }
        let is_left_out = |name| SCENE_KINDS.iter().any(|kind| kind.name == name && !kind.is_saved);
        Ok(is_saved && !has_left_out && !self.game.scenes().iter().any(|it| is_left_out(it.name)))
    }

    /// Returns whether the load caused a fault.
    async fn load(&mut self, slot: &str) -> Result<bool, Error> {
        let result = self.game.load(slot).await;
        succeeded(result, ["loaded", "not loaded"])?;
        Ok(self.collect_faults())
    }

    /// Saves and loads at once. Whether the load works or fails, the game must be as it was.
    async fn reload(&mut self) -> Result<(), Error> {
        // A load drops the events of pending storage jobs, which the run that never loads would
        // hear, so the load is skipped if there may be any. Only a steady game has such a run, and
        // only there can no late scene change `store_requests` between frames.
        let before = (checker().store_requests, self.game.is_in_transition());
        self.step(1, None).await?;
        let is_quiet = self.plan.settings.timing != Timing::Steady
            || before == (checker().store_requests, false);
        if self.game.has_quit() || !self.save(RELOAD).await? {
            return Ok(());
        }
        let saved = self.hash().await?;
        if !self.reloads || !is_quiet || self.load(RELOAD).await? || self.game.has_quit() {
            return Ok(());
        }
        let (loaded, frame) = (self.game.state_hash().await?, self.game.frames());
        let mut checker = checker();
        checker.count("compared", "a save and its load");
        if loaded != saved {
            checker.record_verdict(Err(format!(
                "a save and load after frame {frame} changed the hash"
            )));
        }
        Ok(())
    }

    /// Call after each call to the game that ran scenes. Returns whether there were faults.
    fn collect_faults(&mut self) -> bool {
        let (faults, frame, mut checker) = (self.game.take_faults(), self.game.frames(), checker());
        checker.lifecycles.call_count += 1;
        if checker.is_traced {
            faults.iter().for_each(|fault| println!("  fault: {fault}"));
            let scenes = self.game.scenes().iter().map(|it| (it.name, it.id, it.late));
            let transition = if self.game.is_in_transition() { ", in a transition" } else { "" };
            println!("frame {frame}{transition}: {:?}", Vec::from_iter(scenes));
        }
        let has_faults = !faults.is_empty();
        self.result.faults.extend(faults.into_iter().map(|fault| (frame, fault)));
        self.result.frames = frame;
        has_faults
    }
}

/// Counts a save or a load, and returns whether it was done. The game may refuse one, but any other
/// error fails the simulation.
fn succeeded(result: Result<(), Error>, [done, refused]: [&'static str; 2]) -> Result<bool, Error> {
    checker().count("player", if result.is_ok() { done } else { refused });
    match result {
        Err(error) if error.kind() == ErrorKind::Save => {
            checker().trace(format_args!("  refused: {error}"));
            Ok(false)
        }
        result => result.map(|()| true),
    }
}
