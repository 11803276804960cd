//! Opening the window of a rebuilt game where the last one was.

use pollster::block_on;
use serde::{Deserialize, Serialize};
use winit::{
    dpi::{PhysicalPosition, PhysicalSize},
    window::{Window, WindowAttributes},
};

use crate::watch::Watch;

const FILE: &str = "window.json";

#[derive(Serialize, Deserialize)]
struct Placement {
    /// None on Wayland, which neither tells a window its place nor lets it choose one.
    position: Option<(i32, i32)>,
    size: (u32, u32),
    is_maximized: bool,
}

/// A window in full screen leaves nothing, since the game's preferences bring that back.
pub(super) fn leave(watch: &Watch, window: &Window) {
    let (position, size) =
        (window.outer_position().ok().map(Into::into), window.inner_size().into());
    if window.fullscreen().is_none() && window.is_minimized() != Some(true) {
        watch.leave(FILE, &Placement { position, size, is_maximized: window.is_maximized() }).ok();
    }
}

pub(super) fn restore(watch: &Watch, mut attributes: WindowAttributes) -> WindowAttributes {
    if let Some(Placement { position, size, is_maximized }) = block_on(watch.read(FILE)) {
        attributes.position = position.map(|it| PhysicalPosition::<i32>::from(it).into());
        attributes.inner_size = Some(PhysicalSize::<u32>::from(size).into());
        // The editor should keep the keyboard, where the system lets a window say so.
        (attributes.maximized, attributes.active) = (is_maximized, false);
    }
    attributes
}
