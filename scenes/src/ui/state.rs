//! The part of a scene's UI that is saved: what the player is doing to which control.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    editor::Editor,
    identity::{ControlId, ControlMapping},
};

/// How far each scroll area that is shown has scrolled, by its id.
pub(super) type ScrollOffsets = BTreeMap<String, Vec2>;
/// The vertical offset of an area that stays at its end while its contents grow.
pub(super) const AT_END: f32 = f32::MAX;

/// What decides which rows the lists of a view declare.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scrolling {
    pub(super) offsets: ScrollOffsets,
    /// The row that holds the focus, by the id of each list around it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) focused_rows: BTreeMap<String, usize>,
}

impl Scrolling {
    fn is_unused(&self) -> bool {
        self.offsets.is_empty()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct UiState {
    /// The controls that were last shown, which the indices below refer to. If a save has none,
    /// those indices refer to the first controls that are shown after the load.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    controls: Vec<ControlId>,
    pub(super) focus: usize,
    /// Whether the player has moved the focus. Until then, `focus_first` decides where it is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) focus_moved: bool,
    pub(super) pressed: Option<usize>,
    pub(super) pointer: Option<Vec2>,
    #[serde(default, skip_serializing_if = "Scrolling::is_unused")]
    pub(crate) scrolling: Scrolling,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) gesture: Option<Gesture>,
    /// The slot whose contents have been picked up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) carried: Option<usize>,
    /// The widget that was last told that it is hovered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) hovered: Option<usize>,
    /// Whether the mouse has moved since the keys last did, so that it decides what is hovered.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) mouse_leads: bool,
    /// The caret of the focused text field.
    #[serde(default, skip_serializing_if = "Editor::is_at_rest")]
    pub(super) editor: Editor,
}

/// What a press on a slot or in a scroll area has turned into.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Gesture {
    /// The pointer has hardly moved, so it may still be a click.
    Undecided { origin: Vec2, is_finger: bool },
    /// The contents of this scroll area follow the pointer.
    Scrolling { area: String, last: Vec2 },
    /// The thumb of a scroll bar follows the pointer, which holds it `grip` pixels from its start.
    Thumb { area: String, is_vertical: bool, grip: f32 },
    /// The contents of a slot follow the pointer.
    Carrying { at: Vec2 },
}

impl UiState {
    /// Whether the pointer is dragging a scroll area or its thumb.
    pub(super) fn is_drag_scrolling(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Scrolling { .. } | Gesture::Thumb { .. }))
    }

    pub(super) fn was_shown(&self, control: &ControlId) -> bool {
        self.controls.is_empty() || self.controls.contains(control)
    }

    /// Takes a new list of controls, and keeps the focus and the press on the same controls as
    /// before. Returns false if the focused one has gone, in which case `focus` keeps its index.
    pub(super) fn set_controls(&mut self, controls: &[ControlId]) -> bool {
        if controls.is_empty() {
            // The old list stays, so that a menu that comes back has its focus.
            (self.pressed, self.carried, self.hovered) = (None, None, None);
            return false;
        }
        if self.controls == controls {
            return self.focus < controls.len();
        }
        let old = std::mem::replace(&mut self.controls, controls.into());
        if old.is_empty() {
            return self.focus < controls.len();
        }
        let mapping = ControlMapping::between(&old, controls);
        for index in [&mut self.pressed, &mut self.carried, &mut self.hovered] {
            *index = index.and_then(|old| mapping.new_index(old));
        }
        let starts_afresh = mapping.is_all_new && !self.focus_moved;
        let focus = if starts_afresh { Some(0) } else { mapping.new_index(self.focus) };
        self.focus = focus.unwrap_or(self.focus);
        focus.is_some()
    }
}
