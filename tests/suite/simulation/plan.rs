//! All that one seed decides: the game's settings, what its scenes tend to do, and what the player
//! does.

use greenroom::prelude::*;

use super::{actions::Action, faulty_io::StorageFault, rng::Rng};

pub(super) const KEYS: [Key; 4] = [Key::A, Key::B, Key::Enter, Key::Down];
pub(super) const SLOTS: [&str; 2] = ["one", "two"];
/// How many seconds of simulated time a scene may be late before it is removed. The watchdog
/// applies the same limit to real time, so it is far longer than any delay on a busy machine.
pub(super) const REMOVE_AFTER: f32 = 600.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Timing {
    /// No scene is ever late, so a save and load must change nothing that follows.
    Steady,
    /// Scenes are late and are removed in simulated time, so the run repeats exactly.
    Stalling,
    /// Scenes, assets and tasks really are slow, so only a recording of the run repeats.
    RealTime,
}

/// The part of the plan that scenes read.
#[derive(Clone, Debug)]
pub(super) struct SceneSettings {
    pub(super) timing: Timing,
    /// The actions to choose from. Each seed leaves some out, so that the others meet more often.
    pub(super) actions: Vec<Action>,
    /// A scene acts about once in this many frames. `Hook::weight` raises the chance in rarer
    /// hooks.
    pub(super) action_odds: usize,
    /// A hook of weight 1 panics once in this many calls.
    pub(super) panic_odds: usize,
    /// Until this game time nothing goes wrong on purpose, so that a crash report has a history.
    pub(super) no_faults_until: f64,
    pub(super) has_low_limits: bool,
    /// A crash report begins with a load, so no scene may then fail to be restored.
    pub(super) reports_crashes: bool,
    /// Whether scenes rewind the game. Hooks then run again, so the checker applies no rule to them.
    pub(super) rewinds: bool,
    /// Whether the scenes are those of an online match, whose hooks run again too.
    pub(super) is_online: bool,
}

pub(super) struct Plan {
    pub(super) settings: SceneSettings,
    pub(super) rng: Rng,
    /// The fixed step, in seconds.
    pub(super) step: f32,
    /// Whether the run is recorded, and then checked against its replay.
    pub(super) records: bool,
    pub(super) moves: Vec<Move>,
}

/// One thing that the simulated player does to the game.
#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    Frames(u32),
    UnevenFrame(f32),
    Press(Key),
    Release(Key),
    Click(Vec2),
    Focus(bool),
    /// Makes a scene late for this many seconds. `Player::stall` turns the number into a running
    /// scene or a scene name.
    Stall(usize, f32),
    Hash,
    Save(&'static str),
    Load(&'static str),
    /// Saves, and loads that save at once.
    Reload,
    /// Sets how the storage fails from now on. `None` repairs it.
    Storage(Option<StorageFault>),
}

impl Plan {
    pub(super) fn generate(seed: u64, frames: u32) -> Self {
        let mut rng = Rng(seed).split();
        let timing = match seed % 32 {
            31 => Timing::RealTime,
            it if it % 3 == 0 => Timing::Steady,
            _ => Timing::Stalling,
        };
        let (step, frames) = match timing {
            Timing::RealTime => (0.002, frames / 4),
            _ => (rng.pick(&[1.0 / 60.0, 1.0 / 60.0, 1.0 / 30.0, 0.01]), frames),
        };
        let (records, reports_crashes) =
            (timing == Timing::RealTime || rng.one_in(6), rng.one_in(8));
        let fault_free_frames =
            if reports_crashes { rng.below(frames as usize / 2 + 1) } else { 0 };
        let omit_odds = rng.pick(&[2, 4, 100]);
        let mut actions = Vec::from(Action::ALWAYS);
        actions.extend(Action::SOMETIMES.iter().filter(|_| !rng.one_in(omit_odds)));
        // Only in real time can a task outlast its scene or an asset be slow. Few seeds run in real
        // time, so those get more tasks and assets.
        actions.extend(
            [Action::Task, Action::Asset].repeat(4).iter().filter(|_| timing == Timing::RealTime),
        );
        let settings = SceneSettings {
            timing,
            actions,
            action_odds: rng.pick(&[6, 12, 24]),
            panic_odds: rng.pick(&[100, 400, 2000]),
            no_faults_until: (fault_free_frames as f64 + 0.5) * f64::from(step),
            has_low_limits: rng.one_in(4),
            reports_crashes,
            rewinds: false,
            is_online: false,
        };
        let (mut moves, mut played) = (Vec::new(), 0);
        while played < frames {
            let count = rng.pick(&[1, 1, 2, 3, 5, 8, 13]);
            moves.push(Move::Frames(count));
            played += count;
            let is_fault_free = (played as usize) < fault_free_frames;
            for _ in 0..rng.below(3) {
                moves.push(Move::random(
                    &mut rng,
                    if is_fault_free { Timing::Steady } else { timing },
                    step,
                ));
            }
        }
        moves.extend([Move::Hash, Move::Storage(None)]);
        // A save waits for every scene. Half of the games end without one, so that they may quit
        // with scenes late and requests waiting.
        moves.extend(rng.one_in(2).then_some(Move::Save(SLOTS[0])));
        Self { settings, rng, step, records, moves }
    }
}

impl Move {
    fn random(rng: &mut Rng, timing: Timing, step: f32) -> Self {
        let stalls = timing != Timing::Steady;
        match rng.below(100) {
            0..12 => Self::UnevenFrame(step * rng.pick(&[0.0, 0.3, 0.7, 1.5, 4.0, 9.0])),
            12..22 => Self::Press(rng.pick(&KEYS)),
            22..34 => Self::Release(rng.pick(&KEYS)),
            34..37 => Self::Click(rng.pick(&[vec2(480.0, 270.0), vec2(5.0, 5.0)])),
            37..42 => Self::Focus(!rng.one_in(3)),
            42..45 => Self::Save(rng.pick(&SLOTS)),
            45..46 => Self::Load(rng.pick(&SLOTS)),
            46..48 => Self::Reload,
            48..50 => Self::Storage(Some(rng.pick(&StorageFault::ALL))),
            50..56 => Self::Storage(None),
            56..60 if !stalls => Self::Reload,
            56..86 if stalls => Self::Stall(rng.below(16), step * rng.pick(&[0.5, 3.0, 8.0, 25.0])),
            86..89 if timing == Timing::Stalling => Self::Stall(rng.below(16), REMOVE_AFTER * 2.0),
            89..94 if timing == Timing::Stalling => Self::UnevenFrame(REMOVE_AFTER),
            94..100 => Self::Hash,
            _ => Self::Frames(1),
        }
    }
}
