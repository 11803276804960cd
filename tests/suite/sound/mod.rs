//! Sound and gamepads.

mod files;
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
