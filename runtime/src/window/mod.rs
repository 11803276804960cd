//! The window or the canvas that a game is played in, and the devices that it is played with.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod events;
#[cfg_attr(not(feature = "gamepad"), path = "no_gamepad.rs")]
#[cfg_attr(
    target_family = "wasm",
    expect(dead_code, reason = "a browser lists no pad until it is pressed")
)]
mod gamepad;
mod key_table;
mod keyboard;
mod mode;
#[cfg(feature = "gamepad")]
#[cfg_attr(target_family = "wasm", path = "browser/rumble.rs")]
mod rumble;

#[cfg(target_family = "wasm")]
pub(crate) use browser::play_in_window;
#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::play_in_window;
