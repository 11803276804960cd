//! The part of a scene's UI that is saved: what the player is doing to which control.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::identity::{ControlId, ControlMapping};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct UiState {
    /// The controls that were last shown, which `focus` and `pressed` are indices into. If a save
    /// has none, those indices refer to the first controls that are shown after the load.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    controls: Vec<ControlId>,
    pub(super) focus: usize,
    /// Whether the player has moved the focus. Until then, `focus_first` decides where it is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) focus_moved: bool,
    pub(super) pressed: Option<usize>,
    pub(super) pointer: Option<Vec2>,
}

impl UiState {
    /// Takes a new list of controls, and keeps the focus and the press on the same controls as
    /// before. Returns false if the focused one has gone, in which case `focus` keeps its index.
    pub(super) fn set_controls(&mut self, controls: Vec<ControlId>) -> bool {
        if controls.is_empty() {
            // The old list stays, so that a menu that comes back has its focus.
            self.pressed = None;
            return false;
        }
        let old = std::mem::replace(&mut self.controls, controls);
        if old.is_empty() || old == self.controls {
            return self.focus < self.controls.len();
        }
        let mapping = ControlMapping::between(&old, &self.controls);
        self.pressed = self.pressed.and_then(|pressed| mapping.new_index(pressed));
        let starts_afresh = mapping.is_all_new && !self.focus_moved;
        let focus = if starts_afresh { Some(0) } else { mapping.new_index(self.focus) };
        self.focus = focus.unwrap_or(self.focus);
        focus.is_some()
    }
}
