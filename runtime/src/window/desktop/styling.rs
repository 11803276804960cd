//! Giving the window the mode and the icon that the game wants.

use std::time::Duration;

use greenroom_protocol::{InputEvent, draw::Bitmap};
use winit::{
    dpi::{PhysicalPosition, PhysicalSize},
    event_loop::ActiveEventLoop,
    window::{Cursor, CursorGrabMode, CustomCursor, Fullscreen, Icon, Window},
};

use crate::{
    platform::{self, Instant},
    session::CursorImage,
    window::mode::WindowMode,
};

/// The system has this long to enter or leave full screen, before the window is asked what it did.
const FULLSCREEN_DELAY: Duration = Duration::from_secs(2);

pub(super) struct Styling {
    mode: WindowMode,
    /// Whether the window was in full screen when it was last looked at, or was asked to be.
    was_fullscreen: bool,
    asked_at: Instant,
}

impl Styling {
    pub(super) fn new() -> Self {
        Self { mode: WindowMode::PLAIN, was_fullscreen: false, asked_at: platform::now() }
    }

    pub(super) fn set_mode(
        &mut self,
        mode: WindowMode,
        window: &Window,
        event_loop: &ActiveEventLoop,
    ) {
        if mode.is_fullscreen != self.mode.is_fullscreen {
            window.set_fullscreen(mode.is_fullscreen.then_some(Fullscreen::Borderless(None)));
            (self.was_fullscreen, self.asked_at) = (mode.is_fullscreen, platform::now());
        }
        if mode.cursor != self.mode.cursor {
            window.set_cursor(cursor(&mode.cursor, event_loop).unwrap_or_default());
        }
        // An input method would swallow the keys that play the game, so it is on only in a text field.
        if mode.caret.is_some() != self.mode.caret.is_some() {
            window.set_ime_allowed(mode.caret.is_some());
        }
        if let Some(caret) = mode.caret {
            let size = PhysicalSize::new(caret.size().x, caret.size().y);
            window.set_ime_cursor_area(PhysicalPosition::new(caret.min.x, caret.min.y), size);
        }
        self.mode = mode;
    }

    /// The system releases the pointer when the window loses focus, so call this again on each
    /// change of focus. Returns whether the pointer is grabbed.
    pub(super) fn apply_pointer_lock(&self, window: &Window, is_focused: bool) -> bool {
        let is_locked = self.mode.is_pointer_locked && is_focused;
        let grab = |mode| window.set_cursor_grab(mode);
        let grabbed = match is_locked {
            // X11 can only confine the pointer, and macOS can only lock it.
            true => grab(CursorGrabMode::Locked).or_else(|_| grab(CursorGrabMode::Confined)),
            false => grab(CursorGrabMode::None),
        };
        if let Err(cause) = &grabbed {
            tracing::warn!("cannot change the pointer lock: {cause}");
        }
        window.set_cursor_visible(!is_locked && self.mode.cursor != CursorImage::Hidden);
        is_locked && grabbed.is_ok()
    }

    /// Returns an event if the player has changed full screen through the system, as with the green
    /// button on macOS.
    pub(super) fn poll_fullscreen(&mut self, window: &Window) -> Option<InputEvent> {
        if platform::now() < self.asked_at + FULLSCREEN_DELAY {
            return None;
        }
        let is_fullscreen = window.fullscreen().is_some();
        let has_changed =
            std::mem::replace(&mut self.was_fullscreen, is_fullscreen) != is_fullscreen;
        has_changed.then_some(InputEvent::Fullscreen(is_fullscreen))
    }
}

pub(super) fn set_icon(window: &Window, Bitmap { rgba, size, .. }: &Bitmap) {
    let icon = Icon::from_rgba(rgba.clone(), size.x, size.y).ok();
    #[cfg(windows)]
    winit::platform::windows::WindowExtWindows::set_taskbar_icon(window, icon.clone());
    window.set_window_icon(icon);
}

fn cursor(image: &CursorImage, event_loop: &ActiveEventLoop) -> Option<Cursor> {
    let CursorImage::Picture(bitmap, [x, y]) = image else { return None };
    let (width, height) = (bitmap.size.x.try_into().ok()?, bitmap.size.y.try_into().ok()?);
    let source = CustomCursor::from_rgba(bitmap.rgba.clone(), width, height, *x, *y).ok()?;
    Some(event_loop.create_custom_cursor(source).into())
}
