//! What the game wants of its window at one moment.

use crate::session::{CursorImage, Session};

#[derive(Clone, PartialEq)]
pub(super) struct WindowMode {
    pub(super) is_fullscreen: bool,
    pub(super) is_pointer_locked: bool,
    pub(super) cursor: CursorImage,
}

impl WindowMode {
    pub(super) const PLAIN: Self =
        Self { is_fullscreen: false, is_pointer_locked: false, cursor: CursorImage::System };

    /// A replay takes neither the screen nor the pointer from whoever is watching it.
    pub(super) fn of(session: &Session) -> Self {
        if session.replayed_dt().is_some() {
            return Self::PLAIN;
        }
        Self {
            is_fullscreen: session.game.local().facts().preferences.fullscreen,
            is_pointer_locked: session.game.timeline().state().is_pointer_locked(),
            cursor: session.appearance.cursor.clone(),
        }
    }
}
