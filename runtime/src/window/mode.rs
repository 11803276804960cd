//! What the game wants of its window at one moment.

use greenroom_protocol::Rect;

use crate::session::{CursorImage, Session};

#[derive(Clone, PartialEq)]
pub(super) struct WindowMode {
    pub(super) is_fullscreen: bool,
    pub(super) is_pointer_locked: bool,
    pub(super) cursor: CursorImage,
    /// Where the caret is in the window's pixels, while a text field has the keyboard.
    pub(super) caret: Option<Rect>,
}

impl WindowMode {
    pub(super) const PLAIN: Self = Self {
        is_fullscreen: false,
        is_pointer_locked: false,
        cursor: CursorImage::System,
        caret: None,
    };

    /// A replay takes neither the screen nor the pointer from whoever is watching it.
    pub(super) fn of(session: &Session) -> Self {
        if session.replayed_dt().is_some() {
            return Self { caret: session.caret(), ..Self::PLAIN };
        }
        let has_own_pointer = !session.inspector.is_open;
        Self {
            is_fullscreen: session.game.local().facts().preferences.fullscreen,
            is_pointer_locked: has_own_pointer
                && session.game.timeline().state().is_pointer_locked(),
            cursor: if has_own_pointer {
                session.appearance.cursor.clone()
            } else {
                CursorImage::System
            },
            caret: session.caret(),
        }
    }
}
