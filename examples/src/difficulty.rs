use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

/// How hard the games are. The options scene mails it to the running game, and stores it as a
/// shared value for the games that start later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Difficulty {
    /// Opponents move at 75% of their normal speed.
    Easy,
    /// The default.
    #[default]
    Normal,
    /// Opponents move at 135% of their normal speed.
    Hard,
}

impl Difficulty {
    pub(crate) const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// The difficulty that the player last chose in the options.
    pub(crate) fn chosen(cx: &Cx) -> Self {
        cx.shared.get().copied().unwrap_or_default()
    }

    pub(crate) fn label(self) -> &'static str {
        ["Easy", "Normal", "Hard"][self as usize]
    }

    /// The factor by which the speed of opponents and obstacles is multiplied.
    pub(crate) fn speed_factor(self) -> f32 {
        [0.75, 1.0, 1.35][self as usize]
    }
}
