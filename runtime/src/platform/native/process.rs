//! How the program starts and ends.

use std::{env, io, panic::PanicHookInfo, path::PathBuf, process::ExitCode, thread};

pub(crate) use super::interrupt::on_interrupt;

/// Runs the whole game, and returns its exit code.
pub(crate) fn run_main(game: impl Future<Output = u8> + 'static) -> ExitCode {
    pollster::block_on(game).into()
}

/// Only a web page has one. Here the flags are on the command line.
pub(crate) fn query_string() -> Option<String> {
    None
}

/// Here a scene's panic is caught, and Rust prints any other by itself.
pub(crate) fn on_fatal_panic(_describe: fn(&PanicHookInfo<'_>) -> String) {}

/// The folder that `greenroom-watch` has given the game, if that has started it.
pub(crate) fn watch_folder() -> Option<PathBuf> {
    env::var_os("GREENROOM_WATCH").map(PathBuf::from)
}

/// Calls `then` when standard input is closed. That works as a signal on every system.
pub(crate) fn on_end_of_input(then: impl FnOnce() + Send + 'static) {
    thread::spawn(|| {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        then();
    });
}
