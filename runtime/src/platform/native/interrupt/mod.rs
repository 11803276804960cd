//! The ways in which the system asks a program to end: Ctrl-C, a closed terminal, a logout.
//!
//! Each of them ends the game as closing its window does. The system may send several signals for
//! one event, so only a second Ctrl-C, which a person has to press, ends the process without
//! waiting for saves.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

#[cfg(unix)]
use self::unix::listen;
#[cfg(windows)]
use self::windows::listen;

/// The exit code that shells expect of a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// Calls `close` when the system asks the program to end. It may be called more than once, on
/// another thread.
pub(crate) fn on_interrupt(close: impl Fn() + Send + Sync + 'static) {
    let has_had_ctrl_c = AtomicBool::new(false);
    listen(move |is_ctrl_c| {
        if is_ctrl_c && has_had_ctrl_c.swap(true, SeqCst) {
            std::process::exit(INTERRUPTED);
        }
        close();
    });
}
