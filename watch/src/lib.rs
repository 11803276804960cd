//! The program `greenroom-watch`. It is a library only so that greenroom's tests can start a copy.

mod cargo;
mod game;
mod sources;

use std::{env, ffi::OsString, process::ExitCode, time::Duration};

use anyhow::{Context, Result};

use self::{game::Game, sources::Sources};

const USAGE: &str = "\
Runs the game in this folder. When its source changes, rebuilds it and carries on at the same frame.

Usage: greenroom-watch [CARGO FLAGS] [-- GAME FLAGS]

The cargo flags are those of `cargo build`, such as --bin, --example and --features.
The game plays on a copy of its saves. Close its window to stop.";

/// How often it looks whether the game has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[doc(hidden)]
pub fn main() -> ExitCode {
    let arguments = Vec::from_iter(env::args_os().skip(1));
    let mut parts = arguments.splitn(2, |it| it == "--");
    let [cargo_flags, game_flags] = [(); 2].map(|()| parts.next().unwrap_or_default());
    if cargo_flags.iter().any(|it| it == "--help" || it == "-h") {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    match watch(cargo_flags, game_flags) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn watch(cargo_flags: &[OsString], game_flags: &[OsString]) -> Result<()> {
    let first =
        cargo::build(cargo_flags)?.context("cargo could not build the game, as it says above.")?;
    let mut sources = Sources::new()?;
    sources.add(&first)?;
    let mut game = Game::new(&first, game_flags)?;
    game.start(&first)?;
    // Nothing was watched during the first build.
    let mut may_have_missed_a_change = true;
    while !game.has_quit()? {
        if !(std::mem::take(&mut may_have_missed_a_change)
            || sources.wait_for_change(POLL_INTERVAL))
        {
            continue;
        }
        let Some(build) = cargo::build(cargo_flags)? else {
            eprintln!("The build has failed, and the last one goes on.");
            continue;
        };
        sources.add(&build)?;
        if !game.has_quit()? && !game.has_started(&build) {
            game.start(&build)?;
        }
    }
    Ok(())
}
