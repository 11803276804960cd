//! Sound and gamepads.

mod bad_files;
#[cfg(feature = "sound")]
mod buses;
#[cfg(feature = "sound")]
mod capture;
#[cfg(feature = "sound")]
mod formats;
mod gamepad;
#[cfg(feature = "sound")]
mod mixing;
mod program;
mod state;
mod test_files;
#[cfg(feature = "sound")]
mod timing;
