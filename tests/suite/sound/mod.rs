//! Sound and gamepads.

mod files;
#[cfg(feature = "sound")]
mod formats;
mod gamepad;
#[cfg(feature = "sound")]
mod hearing;
#[cfg(feature = "sound")]
mod mixing;
mod program;
mod state;
#[cfg(feature = "sound")]
mod timelines;
mod tones;
