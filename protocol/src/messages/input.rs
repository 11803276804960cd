use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Button, PadAxis, Window};

/// One thing that the player or the window did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum InputEvent {
    /// A button went down. Repeats are allowed and ignored.
    Down(Button),
    /// A button went up.
    Up(Button),
    /// The pointer is over this physical pixel of the window.
    Pointer(Vec2),
    /// The pointer left the window.
    PointerLeft,
    /// The mouse moved by this much, whether or not the pointer could follow.
    Motion(Vec2),
    /// The wheel turned by this many notches.
    Wheel(Vec2),
    /// A gamepad's axis is here, before the dead zone.
    Axis(PadAxis, f32),
    /// The window gained or lost the keyboard.
    Focus(bool),
    /// The window changed size or DPI.
    Window(Window),
    /// The player closed the window.
    Close,
}

impl InputEvent {
    /// Whether all of its numbers are.
    pub fn is_finite(&self) -> bool {
        match self {
            Self::Pointer(vector) | Self::Motion(vector) | Self::Wheel(vector) => {
                vector.is_finite()
            }
            Self::Axis(_, value) => value.is_finite(),
            Self::Window(window) => window.dpi_scale.is_finite(),
            _ => true,
        }
    }
}

/// Buttons that changed, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edges {
    /// Went down.
    pub pressed: Vec<Button>,
    /// Went up.
    pub released: Vec<Button>,
}

/// One frame's input as the scenes that get it see it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputState {
    /// Down at the end of the frame's events, actions too.
    pub held: Vec<Button>,
    /// What changed in this frame.
    pub edges: Edges,
    /// In logical pixels.
    pub pointer: Option<Vec2>,
    /// Whether some scene's UI is under the pointer.
    pub pointer_on_ui: bool,
    /// Where the main button went down in this frame, away from any UI.
    pub clicks: Vec<Vec2>,
    /// The sum of this frame's mouse motion.
    pub motion: Vec2,
    /// The sum of this frame's wheel notches.
    pub wheel: Vec2,
    /// Each [`PadAxis`], after the dead zone.
    pub axes: [f32; PadAxis::ALL.len()],
}

/// Input that the coordinator found to be for one scene's UI.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UiEvent {
    /// The pointer is at this point on the scene's UI, or off it.
    Hover(Option<Vec2>),
    /// It moved there, so the focus follows. A menu that opens under it keeps its first button.
    Moved,
    /// The main mouse button went down here.
    Press(Vec2),
    /// The pointer moved here, on the UI or off it, while that button was down.
    Drag(Vec2),
    /// It came up again: here, or nowhere if the window lost it.
    Release(Option<Vec2>),
    /// Move the focus forward.
    Next,
    /// Move the focus back.
    Previous,
    /// Left: lower the focused slider, or else move the focus back.
    Less,
    /// Right: raise the focused slider, or else move the focus forward.
    More,
    /// Press the focused button, or switch the focused toggle.
    Activate,
}
