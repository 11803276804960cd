use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Button, Key, Pad, PadAxis, Touch, Window};

/// One thing that the player or the window did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum InputEvent {
    /// A button went down. Repeats are allowed and ignored. A gamepad's button is on pad 0.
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
    /// An axis of pad 0 moved to this value. The dead zone has not been applied.
    Axis(PadAxis, f32),
    /// The window gained or lost the keyboard.
    Focus(bool),
    /// The window changed size or DPI.
    Window(Window),
    /// The player closed the window.
    Close,
    /// A finger went down, moved or left the screen.
    Touch(TouchEvent),
    /// The gamepad with this number did something.
    Pad(usize, PadEvent),
    /// The system, and not the game, put the window into full screen or took it out.
    Fullscreen(bool),
    /// This key has this name on the player's layout.
    KeyName(Key, String),
    /// The player typed or pasted this text.
    Typed(String),
    /// An input method shows this text at the caret, in place of what it showed before. It is not
    /// typed yet.
    Composing(String),
}

/// One thing that one gamepad did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PadEvent {
    /// It was plugged in. Any event but `Disconnected` implies this.
    Connected,
    /// It was unplugged.
    Disconnected,
    /// A button went down.
    Down(Pad),
    /// A button went up.
    Up(Pad),
    /// An axis moved to this value. The dead zone has not been applied.
    Axis(PadAxis, f32),
}

/// One thing that one finger did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TouchEvent {
    /// The system's number for the finger, which may be large. Scenes see a small one instead.
    pub finger: u64,
    /// What the finger did.
    pub phase: TouchPhase,
    /// The physical pixel of the window that the finger is on.
    pub position: Vec2,
}

/// The stages of a touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TouchPhase {
    /// The finger went down.
    Began,
    /// The finger moved.
    Moved,
    /// The finger lifted.
    Ended,
    /// The system took the touch over, as it does for one of its own gestures.
    Cancelled,
}

impl InputEvent {
    /// Whether all of the event's numbers are finite.
    pub fn is_finite(&self) -> bool {
        match self {
            Self::Pointer(vector) | Self::Motion(vector) | Self::Wheel(vector) => {
                vector.is_finite()
            }
            Self::Axis(_, value) | Self::Pad(_, PadEvent::Axis(_, value)) => value.is_finite(),
            Self::Touch(touch) => touch.position.is_finite(),
            Self::Window(window) => window.dpi_scale.is_finite(),
            _ => true,
        }
    }
}

/// The buttons that went down or up, each list in the order that it happened.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edges {
    /// The buttons that went down.
    pub pressed: Vec<Button>,
    /// The buttons that went up.
    pub released: Vec<Button>,
}

/// One frame's input, as it is given to the scenes that receive input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputState {
    /// The buttons and actions that are down after the frame's events.
    pub held: Vec<Button>,
    /// What changed in this frame.
    pub edges: Edges,
    /// The pointer's position in logical pixels, if it has one.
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
    /// The fingers that are down, and those that went down and lifted within this frame.
    pub touches: Vec<Touch>,
    /// How far, from 0 to 1, buttons and actions are pushed, while some axis is off centre. One
    /// that is listed twice counts as the larger, and one that is not is either down or up.
    pub strengths: Vec<(Button, f32)>,
    /// Each player's own input. It is empty in a game of one player.
    pub players: Vec<Arc<InputState>>,
}
