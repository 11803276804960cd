//! The methods of [`Game`] for its window, and for how the picture fills it.

use std::sync::Arc;

use greenroom_protocol::{Cursor, Scaling, draw::Filter};

use super::Game;

/// The window.
impl Game {
    /// The title of the window or the page. Unlike the game's name, it may change between releases.
    pub fn title(mut self, title: &str) -> Self {
        self.config.window.title = title.into();
        let fits = !title.contains('\0');
        self.check(fits, || "the title has a NUL character. Remove it.".into())
    }

    /// The icon of the window or the page: an image in the asset folder, of at most 512 × 512 pixels.
    /// A bad one is a warning.
    pub fn icon(mut self, path: &str) -> Self {
        self.config.window.icon = Some(path.into());
        self
    }

    /// What the pointer looks like, until `cx.game.set_cursor` changes it.
    pub fn cursor(mut self, cursor: Cursor) -> Self {
        self.config.window.cursor = cursor;
        self
    }

    /// Whether the window fills the screen, until the player has chosen. The default is no.
    pub fn fullscreen(mut self, fullscreen: bool) -> Self {
        Arc::make_mut(&mut self.config.settings.defaults).fullscreen = fullscreen;
        self
    }

    /// Whether a frame waits for the display before it is shown, until the player has chosen. The
    /// default is yes.
    pub fn vsync(mut self, vsync: bool) -> Self {
        Arc::make_mut(&mut self.config.settings.defaults).vsync = vsync;
        self
    }

    /// How the logical size is fitted into the window. The default is [`Scaling::Letterbox`].
    pub fn scaling(mut self, scaling: Scaling) -> Self {
        self.config.settings.scaling = scaling;
        self
    }

    /// The filter of every sprite, tile and image that has not been given one. With
    /// [`Filter::Nearest`], cameras are also drawn at whole pixels of the window, so that pixel art
    /// does not shimmer.
    pub fn filter(mut self, filter: Filter) -> Self {
        self.config.settings.filter = filter;
        self
    }
}
