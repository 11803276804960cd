//! The input that goes to one scene's widgets.

use glam::Vec2;

use crate::Direction;

/// The most bytes in a text field, and in one event of typed text.
pub const LONGEST_TYPED_TEXT: usize = 16 * 1024;

/// Input that the coordinator found to be for one scene's UI.
#[derive(Clone, Debug, PartialEq)]
pub enum UiEvent {
    /// The pointer is at this point on the scene's UI, or off it.
    Hover(Option<Vec2>),
    /// The pointer moved to the hovered point, so the focus follows it. This is separate from
    /// `Hover` so that a menu which opens under a still pointer keeps the focus on its first
    /// button.
    Moved {
        /// Whether the pointer is a finger.
        is_finger: bool,
    },
    /// The main mouse button or a finger went down.
    Press {
        /// Where it went down.
        at: Vec2,
        /// Whether it was a finger.
        is_finger: bool,
    },
    /// The pointer moved here, on the UI or off it, while that button was down.
    Drag(Vec2),
    /// The main mouse button came up at this point, which is `None` if it is off the scene's UI.
    Release(Option<Vec2>),
    /// The wheel turned by this many notches over a scroll area.
    Wheel(Vec2),
    /// Tab: move the focus forward.
    Next,
    /// Shift and Tab: move the focus back.
    Previous,
    /// An arrow or a gamepad's direction: move the focus, or change the focused control.
    Arrow(Direction),
    /// Press the focused control.
    Activate,
    /// Something for the focused text field.
    Text(TextEdit),
}

/// One thing that the player does in a text field.
#[derive(Clone, Debug, PartialEq)]
pub enum TextEdit {
    /// Replace the selection with this text.
    Insert(String),
    /// Show this text from an input method at the caret.
    Compose(String),
    /// Move the caret. `Up` is to the start of the text, and `Down` to its end.
    Move {
        /// The way to go.
        toward: Direction,
        /// Whether to go by a word, and not by a character.
        by_word: bool,
        /// Whether the selection grows or shrinks with it.
        selects: bool,
    },
    /// Delete the selection, or else what is beside the caret.
    Delete {
        /// Whether that is what follows the caret, and not what precedes it.
        forward: bool,
        /// Whether that is a word, and not a character.
        by_word: bool,
    },
    /// Select the whole text.
    SelectAll,
    /// Put the selection on the clipboard.
    Copy,
    /// Put the selection on the clipboard, and delete it.
    Cut,
    /// Ask for the clipboard's text, which arrives as `Insert`.
    Paste,
    /// Enter: the text is finished.
    Submit,
}
