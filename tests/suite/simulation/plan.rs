//! All that one seed decides: the game's settings, what its scenes tend to do, and what the player does.

use greenroom::prelude::*;

use super::{deeds::Deed, dice::Dice, outside::Trouble};

pub(super) const KEYS: [Key; 4] = [Key::A, Key::B, Key::Enter, Key::Down];
pub(super) const SLOTS: [&str; 2] = ["one", "two"];
/// In the frames' time. It is real time too, and no busy machine may come near it.
pub(super) const REMOVE_AFTER: f32 = 600.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pace {
    /// No scene is ever late, so a save and load must change nothing that follows.
    Steady,
    /// Scenes are late and are removed in the frames' time, which repeats exactly.
    Stalling,
    /// Real time: scenes, assets and tasks really are slow, and only the recording repeats.
    Live,
}

/// What scenes read of the plan.
#[derive(Clone, Debug)]
pub(super) struct Mix {
    pub(super) pace: Pace,
    /// Each seed leaves some out, so that the others meet more often.
    pub(super) deeds: Vec<Deed>,
    /// Once in this many updates. The rarer hooks do both more readily.
    pub(super) deed_odds: usize,
    pub(super) panic_odds: usize,
    /// Until this game time nothing goes wrong on purpose, so that a crash report has a history.
    pub(super) calm: f64,
    pub(super) has_low_limits: bool,
    /// A crash report begins with a load, so no scene may then fail to be restored.
    pub(super) reports_crashes: bool,
}

pub(super) struct Plan {
    pub(super) mix: Mix,
    pub(super) dice: Dice,
    pub(super) step: f32,
    pub(super) records: bool,
    pub(super) moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    Frames(u32),
    UnevenFrame(f32),
    Press(Key),
    Release(Key),
    Click(Vec2),
    Focus(bool),
    /// Which running scene, or with none that high which name, and for how long.
    Stall(usize, f32),
    Hash,
    Save(&'static str),
    Load(&'static str),
    /// Saves, and loads that save at once.
    Reload,
    Storage(Option<Trouble>),
}

impl Plan {
    pub(super) fn of(seed: u64, frames: u32) -> Self {
        let mut dice = Dice(seed).split();
        let pace = match seed % 32 {
            31 => Pace::Live,
            it if it % 3 == 0 => Pace::Steady,
            _ => Pace::Stalling,
        };
        let (step, frames) = match pace {
            Pace::Live => (0.002, frames / 4),
            _ => (dice.pick(&[1.0 / 60.0, 1.0 / 60.0, 1.0 / 30.0, 0.01]), frames),
        };
        let (records, reports_crashes) = (pace == Pace::Live || dice.one_in(6), dice.one_in(8));
        let calm = if reports_crashes { dice.below(frames as usize / 2 + 1) } else { 0 };
        let keeps = dice.pick(&[2, 4, 100]);
        let mut deeds = Vec::from(Deed::ALWAYS);
        deeds.extend(Deed::SOMETIMES.iter().filter(|_| !dice.one_in(keeps)));
        // Only in real time can a task outlast its scene or an asset be slow, and few seeds are.
        deeds.extend([Deed::Task, Deed::Asset].repeat(4).iter().filter(|_| pace == Pace::Live));
        let mix = Mix {
            pace,
            deeds,
            deed_odds: dice.pick(&[6, 12, 24]),
            panic_odds: dice.pick(&[100, 400, 2000]),
            calm: (calm as f64 + 0.5) * f64::from(step),
            has_low_limits: dice.one_in(4),
            reports_crashes,
        };
        let (mut moves, mut played) = (Vec::new(), 0);
        while played < frames {
            let count = dice.pick(&[1, 1, 2, 3, 5, 8, 13]);
            moves.push(Move::Frames(count));
            played += count;
            let is_calm = (played as usize) < calm;
            for _ in 0..dice.below(3) {
                moves.push(Move::any(&mut dice, if is_calm { Pace::Steady } else { pace }, step));
            }
        }
        moves.extend([Move::Hash, Move::Storage(None)]);
        // A game also ends with scenes away and requests waiting.
        moves.extend(dice.one_in(2).then_some(Move::Save(SLOTS[0])));
        Self { mix, dice, step, records, moves }
    }
}

impl Move {
    fn any(dice: &mut Dice, pace: Pace, step: f32) -> Self {
        let stalls = pace != Pace::Steady;
        match dice.below(100) {
            0..12 => Self::UnevenFrame(step * dice.pick(&[0.0, 0.3, 0.7, 1.5, 4.0, 9.0])),
            12..22 => Self::Press(dice.pick(&KEYS)),
            22..34 => Self::Release(dice.pick(&KEYS)),
            34..37 => Self::Click(dice.pick(&[vec2(480.0, 270.0), vec2(5.0, 5.0)])),
            37..42 => Self::Focus(!dice.one_in(3)),
            42..45 => Self::Save(dice.pick(&SLOTS)),
            45..46 => Self::Load(dice.pick(&SLOTS)),
            46..48 => Self::Reload,
            48..50 => Self::Storage(Some(dice.pick(&Trouble::ALL))),
            50..56 => Self::Storage(None),
            56..60 if !stalls => Self::Reload,
            56..86 if stalls => {
                Self::Stall(dice.below(16), step * dice.pick(&[0.5, 3.0, 8.0, 25.0]))
            }
            86..89 if pace == Pace::Stalling => Self::Stall(dice.below(16), REMOVE_AFTER * 2.0),
            89..94 if pace == Pace::Stalling => Self::UnevenFrame(REMOVE_AFTER),
            94..100 => Self::Hash,
            _ => Self::Frames(1),
        }
    }
}
