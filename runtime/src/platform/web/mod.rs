//! The platform interface in a browser.
//!
//! A JavaScript value cannot be sent between threads, and the session's futures must be `Send`. So
//! whatever waits for the browser is a task of its own, and gives its result over a channel.

pub(super) mod asset_folder;
pub(super) mod console;
mod fetch;
pub(super) mod files;
pub(crate) mod page;
pub(super) mod process;
pub(super) mod save_location;
pub(super) mod threads;
pub(super) mod time;
#[cfg(feature = "online")]
pub(super) mod udp;
