//! A game as a program: its flags, its run, and what it writes at the end.

mod flags;
mod play;
mod report;
mod script;
mod trace;

use std::process::ExitCode;

use greenroom_scenes::api::AnyScene;
#[cfg(feature = "window")]
pub(crate) use play::Plan;
pub(crate) use play::Play;

use self::{flags::Flags, trace::Trace};
use crate::{Error, coordinator::Opening};

/// What a [`Game`](crate::Game) says about being run as a program.
#[derive(Default)]
pub(crate) struct Launch {
    pub(crate) reads_flags: bool,
    pub(crate) seeded: bool,
    pub(crate) shortcuts: Vec<(&'static str, AnyScene)>,
}

/// A bad flag exits with 2, and any other failure with 1.
pub(crate) fn run(launch: Launch, opening: Result<Opening, Error>) -> ExitCode {
    let names = launch.shortcuts.iter().map(|(name, _)| *name).collect();
    let flags =
        if launch.reads_flags { Flags::from_command_line(names) } else { Ok(Flags::default()) };
    let flags = match flags {
        Ok(flags) => flags,
        Err(usage) => {
            usage.print().ok();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    match opening.and_then(|opening| run_with(flags, launch, opening)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run_with(flags: Flags, launch: Launch, mut opening: Opening) -> Result<(), Error> {
    let config = &mut opening.config;
    config.prints_warnings = true;
    config.workers = flags.workers.map(usize::from).or(config.workers);
    let fresh_seed = (!launch.seeded && !flags.headless).then(seed_from_the_clock);
    config.settings.seed = flags.seed.or(fresh_seed).unwrap_or(config.settings.seed);
    let mut shortcuts = launch.shortcuts.into_iter();
    if let Some((_, scene)) = shortcuts.rfind(|(name, _)| Some(*name) == flags.scene.as_deref()) {
        opening.first = scene;
    }

    let play = Play::prepare(&flags, opening)?;
    let trace = flags.trace.as_deref().map(Trace::start).transpose()?;
    let played = if flags.headless { play.without_window() } else { in_window(play) };
    played.and(trace.map_or(Ok(()), Trace::finish))
}

#[cfg(feature = "window")]
use crate::desktop::play_in_window as in_window;

#[cfg(not(feature = "window"))]
fn in_window(_: Play) -> Result<(), Error> {
    let message =
        "this build has no window. Turn on greenroom's `window` feature, or run it headless.";
    Err(Error::new(crate::ErrorKind::Graphics, message))
}

#[expect(clippy::disallowed_methods, reason = "it picks the seed, which is then part of the state")]
fn seed_from_the_clock() -> u64 {
    let now =
        std::time::SystemTime::now().duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
    now.as_secs() ^ u64::from(now.subsec_nanos())
}
