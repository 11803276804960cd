//! The part of a scene's UI that is saved: what the player is doing to which control.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::identity::{ControlId, ControlMoves};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct UiState {
    /// The last controls that were shown, which `focus` and `pressed` are indices into. Where a save
    /// has none, those go by the first list that is shown after the load.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    controls: Vec<ControlId>,
    pub(super) focus: usize,
    /// Whether the player has put the focus there. Until then, `focus_first` decides.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) focus_moved: bool,
    pub(super) pressed: Option<usize>,
    pub(super) pointer: Option<Vec2>,
}

impl UiState {
    /// Keeps the focus and the press on their controls. False if the focused one has gone, which
    /// leaves the focus on its place.
    pub(super) fn follow(&mut self, controls: Vec<ControlId>) -> bool {
        if controls.is_empty() {
            // The old list stays, so that a menu that comes back has its focus.
            self.pressed = None;
            return false;
        }
        let old = std::mem::replace(&mut self.controls, controls);
        if old.is_empty() || old == self.controls {
            return self.focus < self.controls.len();
        }
        let moves = ControlMoves::between(&old, &self.controls);
        self.pressed = self.pressed.and_then(|pressed| moves.new_index(pressed));
        let starts_afresh = moves.all_new && !self.focus_moved;
        let focus = if starts_afresh { Some(0) } else { moves.new_index(self.focus) };
        self.focus = focus.unwrap_or(self.focus);
        focus.is_some()
    }
}
