use std::sync::Arc;

use greenroom_protocol::Ticks;
use serde::{Deserialize, Serialize};

/// The most cells in one animation. The limit keeps a mistaken range from filling the memory.
const MAX_CELLS: usize = 65_536;

/// Shows cells of the entity's `Sprite` in turn, on the entity's clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    cells: Arc<[u32]>,
    per_second: f32,
    loops: bool,
    /// An index into `cells`. It equals their length once the animation has ended.
    #[serde(rename = "at")]
    index: usize,
    #[serde(rename = "shown")]
    time_in_cell: Ticks,
    /// The fraction of a tick that rounding lost, which the next advance adds back.
    carry: f64,
}

/// Emitted on an entity when an [`Animation`] that plays once has shown its last cell in full.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnimationEnded;

impl Animation {
    /// A loop through a range or a list of cells: `Animation::new(4..8, 12.0)`.
    pub fn new(cells: impl IntoIterator<Item = u32>, per_second: f32) -> Self {
        let cells = cells.into_iter().take(MAX_CELLS + 1).collect();
        Self { cells, per_second, loops: true, index: 0, time_in_cell: Ticks::ZERO, carry: 0.0 }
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
        (self.index, self.time_in_cell, self.carry) = (0, Ticks::ZERO, 0.0);
    }

    /// The cell of the sheet that it shows.
    pub fn cell(&self) -> u32 {
        self.cells.get(self.index).or(self.cells.last()).copied().unwrap_or_default()
    }

    /// Whether it played once, and is over.
    pub fn has_ended(&self) -> bool {
        !self.loops && self.index >= self.cells.len()
    }

    /// Lets time pass, and returns whether the animation has just ended. An error continues a
    /// sentence that starts with the entity's name.
    pub(crate) fn advance(&mut self, real: Ticks, scale: f32) -> Result<bool, String> {
        let (count, rate) = (self.cells.len(), self.per_second);
        if !(1..=MAX_CELLS).contains(&count) {
            let remedy = format!("Give it from 1 to {MAX_CELLS}.");
            return Err(format!("has an animation with no cells, or too many. {remedy}"));
        } else if !(rate.is_finite() && rate >= 0.0) {
            let remedy = "Give a finite number that is 0 or more.";
            return Err(format!("has an animation of {rate} cells a second. {remedy}"));
        } else if self.has_ended() || rate == 0.0 {
            return Ok(false);
        }
        let ticks_per_cell = Ticks::from_secs(1.0 / f64::from(rate)).0.max(1);
        // The clamp makes a change to a faster rate end the present cell without skipping any
        // others.
        let time_in_cell = Ticks(self.time_in_cell.0.clamp(0, ticks_per_cell))
            + real.scaled(scale, &mut self.carry);
        let cells_passed = usize::try_from(time_in_cell.0 / ticks_per_cell).unwrap_or(usize::MAX);
        let index = self.index.saturating_add(cells_passed);
        self.index = if self.loops { index % count } else { index.min(count) };
        self.time_in_cell = Ticks(time_in_cell.0 % ticks_per_cell);
        Ok(self.has_ended())
    }
}
