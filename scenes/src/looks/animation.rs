use std::sync::Arc;

use greenroom_protocol::Ticks;
use serde::{Deserialize, Serialize};

/// Keeps a mistaken range from filling the memory.
const MOST_CELLS: usize = 65_536;

/// Shows cells of the entity's `Sprite` in turn, on the entity's clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    cells: Arc<[u32]>,
    per_second: f32,
    loops: bool,
    /// An index into `cells`, or their number once it has ended.
    at: usize,
    /// How long that cell has shown.
    shown: Ticks,
    carry: f64,
}

/// Emitted on an entity when an [`Animation`] that plays once has shown its last cell in full.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnimationEnded;

impl Animation {
    /// A loop through a range or a list of cells: `Animation::new(4..8, 12.0)`.
    pub fn new(cells: impl IntoIterator<Item = u32>, per_second: f32) -> Self {
        let cells = cells.into_iter().take(MOST_CELLS + 1).collect();
        Self { cells, per_second, loops: true, at: 0, shown: Ticks::ZERO, carry: 0.0 }
    }

    /// Plays once, emits [`AnimationEnded`], and stays on its last cell.
    pub fn once(self) -> Self {
        Self { loops: false, ..self }
    }

    /// Switches to another clip. If it differs only in its rate, or not at all, this one goes on
    /// from where it is, so it can be called in every frame.
    pub fn play(&mut self, clip: Self) {
        if self.cells == clip.cells && self.loops == clip.loops {
            self.per_second = clip.per_second;
        } else {
            *self = clip;
        }
    }

    /// Goes back to its first cell.
    pub fn restart(&mut self) {
        (self.at, self.shown, self.carry) = (0, Ticks::ZERO, 0.0);
    }

    /// The cell of the sheet that it shows.
    pub fn cell(&self) -> u32 {
        self.cells.get(self.at).or(self.cells.last()).copied().unwrap_or_default()
    }

    /// Whether it played once, and is over.
    pub fn has_ended(&self) -> bool {
        !self.loops && self.at >= self.cells.len()
    }

    /// True if it ends now. An error follows an entity's name.
    pub(crate) fn advance(&mut self, real: Ticks, scale: f32) -> Result<bool, String> {
        let (count, rate) = (self.cells.len(), self.per_second);
        if !(1..=MOST_CELLS).contains(&count) {
            let remedy = format!("Give it from 1 to {MOST_CELLS}.");
            return Err(format!("has an animation with no cells, or too many. {remedy}"));
        } else if !(rate.is_finite() && rate >= 0.0) {
            let remedy = "Give a finite number that is 0 or more.";
            return Err(format!("has an animation of {rate} cells a second. {remedy}"));
        } else if self.has_ended() || rate == 0.0 {
            return Ok(false);
        }
        let each = Ticks::from_secs(1.0 / f64::from(rate)).0.max(1);
        // A faster rate ends the present cell, and skips no others.
        let shown = Ticks(self.shown.0.clamp(0, each)) + real.scaled(scale, &mut self.carry);
        let passed = usize::try_from(shown.0 / each).unwrap_or(usize::MAX);
        let at = self.at.saturating_add(passed);
        self.at = if self.loops { at % count } else { at.min(count) };
        self.shown = Ticks(shown.0 % each);
        Ok(self.has_ended())
    }
}
