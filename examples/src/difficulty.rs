use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

/// How hard the games are. The options scene mails it to the game in play, and shares it with the
/// games that start later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Difficulty {
    /// Slow.
    Easy,
    /// As it starts.
    #[default]
    Normal,
    /// Fast.
    Hard,
}

impl Difficulty {
    pub(crate) const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    pub(crate) fn chosen(cx: &Cx) -> Self {
        cx.shared.get().copied().unwrap_or_default()
    }

    pub(crate) fn label(self) -> &'static str {
        ["Easy", "Normal", "Hard"][self as usize]
    }

    /// Multiplies the speed of whatever the player is up against.
    pub(crate) fn pace(self) -> f32 {
        [0.75, 1.0, 1.35][self as usize]
    }
}
