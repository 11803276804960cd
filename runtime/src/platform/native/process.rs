//! How the program starts and ends.

use std::{panic::PanicHookInfo, process::ExitCode};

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
