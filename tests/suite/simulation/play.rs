//! Playing a plan's moves on one game.

use greenroom::prelude::*;

use super::{
    cast::{DIRECTOR, PARTS},
    journal::journal,
    outside::Disk,
    plan::{Move, Pace, Plan, REMOVE_AFTER},
};

const RELOAD: &str = "reload";

/// What a run showed, to compare with another.
#[derive(Default)]
pub(super) struct Seen {
    /// Each with its frame.
    pub(super) hashes: Vec<(u64, u64)>,
    /// Each with the last frame of the call that it came in.
    pub(super) faults: Vec<(u64, Fault)>,
    /// The first frame that had one, as against the time between two frames.
    pub(super) first_faulty_frame: Option<u64>,
    pub(super) frames: u64,
    pub(super) fingerprint: u64,
}

pub(super) struct Player<'a> {
    pub(super) game: &'a mut Headless,
    pub(super) plan: &'a Plan,
    pub(super) disk: Disk,
    /// If not, it only saves.
    pub(super) reloads: bool,
    pub(super) seen: Seen,
}

impl Player<'_> {
    pub(super) async fn play(mut self) -> Result<Seen, Error> {
        self.look();
        for &next in &self.plan.moves {
            if self.game.has_quit() {
                break;
            }
            journal().trace(format_args!("{next:?} after frame {}", self.game.frames()));
            self.make(next).await?;
        }
        if !self.game.has_quit() {
            self.game.quit().await?;
            self.look();
        }
        Ok(self.seen)
    }

    async fn make(&mut self, next: Move) -> Result<(), Error> {
        match next {
            // One at a time where a fault's frame matters. It is slower.
            Move::Frames(count) if self.plan.mix.reports_crashes || journal().is_traced => {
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
            Move::Storage(trouble) => *self.disk.trouble.lock().unwrap() = trouble,
        }
        Ok(())
    }

    async fn step(&mut self, frames: u32, seconds: Option<f32>) -> Result<(), Error> {
        match seconds {
            _ if self.game.has_quit() => return Ok(()),
            Some(seconds) => self.game.step_by(seconds).await?,
            None => self.game.step(frames).await?,
        }
        if self.look() {
            self.seen.first_faulty_frame.get_or_insert(self.game.frames());
        }
        let mut journal = journal();
        if self.game.scenes().iter().any(|scene| scene.late) {
            let is_live = self.plan.mix.pace == Pace::Live;
            journal
                .count("seen", if is_live { "a scene late by the clock" } else { "a late scene" });
        }
        if self.game.is_in_transition() {
            journal.count("seen", "a transition");
        }
        if self.plan.mix.pace == Pace::Steady && !self.game.has_quit() {
            // Even a paused scene reads its mail in the next frame.
            self.game.scenes().iter().for_each(|scene| journal.post.has_read_all(Some(scene.id)));
            if !self.game.is_in_transition() {
                journal.rest(self.game.scenes());
            }
        }
        Ok(())
    }

    fn stall(&mut self, which: usize, seconds: f32) {
        let running = self.game.scenes().get(which % 8).filter(|_| which < 12);
        let name = running.map_or(PARTS[which % 8].name, |scene| scene.name);
        match running.map(|scene| scene.id) {
            _ if name == PARTS[DIRECTOR].name && seconds > REMOVE_AFTER => {}
            Some(id) => self.game.stall(id, seconds),
            None => self.game.stall(name, seconds),
        }
    }

    async fn hash(&mut self) -> Result<u64, Error> {
        let hash = self.game.state_hash().await?;
        self.seen.hashes.push((self.game.frames(), hash));
        Ok(hash)
    }

    /// Returns whether the slot now holds the whole game.
    async fn save(&mut self, slot: &str) -> Result<bool, Error> {
        self.game.take_warnings();
        let result = self.game.save(slot).await;
        let is_saved = was_done(result, ["saved", "not saved"])?;
        let has_left_out = self.game.take_warnings().iter().any(|it| it.contains("leaves out"));
        self.look();
        if self.game.has_quit() {
            return Ok(false);
        }
        // A save waits for every scene.
        if !self.game.is_in_transition() {
            journal().rest(self.game.scenes());
        }
        let is_left_out = |name| PARTS.iter().any(|part| part.name == name && !part.is_saved);
        Ok(is_saved && !has_left_out && !self.game.scenes().iter().any(|it| is_left_out(it.name)))
    }

    /// Returns whether it caused a fault.
    async fn load(&mut self, slot: &str) -> Result<bool, Error> {
        let result = self.game.load(slot).await;
        was_done(result, ["loaded", "not loaded"])?;
        Ok(self.look())
    }

    /// Whether the load works or fails, the game must be as it was.
    async fn reload(&mut self) -> Result<(), Error> {
        // A load drops the events of the store's jobs, which the run that never loads would hear. Only
        // a steady game has such a run, and only there does no scene count behind the frames' back.
        let before = (journal().store_requests, self.game.is_in_transition());
        self.step(1, None).await?;
        let is_quiet =
            self.plan.mix.pace != Pace::Steady || before == (journal().store_requests, false);
        if self.game.has_quit() || !self.save(RELOAD).await? {
            return Ok(());
        }
        let saved = self.hash().await?;
        if !self.reloads || !is_quiet || self.load(RELOAD).await? || self.game.has_quit() {
            return Ok(());
        }
        let (loaded, frame) = (self.game.state_hash().await?, self.game.frames());
        let mut journal = journal();
        journal.count("compared", "a save and its load");
        if loaded != saved {
            journal.judge(Err(format!("a save and load after frame {frame} changed the hash")));
        }
        Ok(())
    }

    /// After each call that ran scenes. Returns whether there were faults.
    fn look(&mut self) -> bool {
        let (faults, frame, mut journal) = (self.game.take_faults(), self.game.frames(), journal());
        journal.lives.call += 1;
        if journal.is_traced {
            faults.iter().for_each(|fault| println!("  fault: {fault}"));
            let scenes = self.game.scenes().iter().map(|it| (it.name, it.id, it.late));
            let transition = if self.game.is_in_transition() { ", in a transition" } else { "" };
            println!("frame {frame}{transition}: {:?}", Vec::from_iter(scenes));
        }
        let has_faults = !faults.is_empty();
        self.seen.faults.extend(faults.into_iter().map(|fault| (frame, fault)));
        self.seen.frames = frame;
        has_faults
    }
}

/// A save or a load may be refused. Any other error is the simulation's failure.
fn was_done(result: Result<(), Error>, [done, refused]: [&'static str; 2]) -> Result<bool, Error> {
    journal().count("player", if result.is_ok() { done } else { refused });
    match result {
        Err(error) if error.kind() == ErrorKind::Save => {
            journal().trace(format_args!("  refused: {error}"));
            Ok(false)
        }
        result => result.map(|()| true),
    }
}
