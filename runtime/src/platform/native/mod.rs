//! The platform interface on Linux, macOS and Windows.

pub(super) mod asset_folder;
pub(super) mod console;
pub(super) mod files;
mod interrupt;
pub(super) mod process;
pub(super) mod save_location;
pub(super) mod threads;
pub(super) mod time;
#[cfg(feature = "online")]
pub(super) mod udp;
