//! `Game::run`: applying the flags to a game, and playing it in a window or without one.

use std::{path::Path, process::ExitCode, sync::Arc};

use greenroom_scenes::ReadyScene;

use crate::{
    cli::{Flags, Run},
    error::Error,
    platform::{self, FolderStorage, Storage},
    profiling::Profiling,
    session::Setup,
    sound::Speaker,
    store::escape_file_name,
};

/// The settings of a [`Game`](crate::Game) that only `Game::run` uses.
#[derive(Default)]
pub(crate) struct Launch {
    pub(crate) reads_flags: bool,
    pub(crate) has_seed: bool,
    pub(crate) entry_points: Vec<ReadyScene>,
}

/// Plays the game, and returns its exit code: 2 for a bad flag, and 1 for any other failure.
pub(crate) fn run(launch: Launch, setup: Result<Setup, Error>) -> ExitCode {
    let names = launch.entry_points.iter().map(|scene| scene.scene_type.name).collect();
    let flags =
        if launch.reads_flags { Flags::from_command_line(names) } else { Ok(Flags::default()) };
    let flags = match flags {
        Ok(flags) => flags,
        Err(usage) => {
            usage.print().ok();
            return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
        }
    };
    exit_code(setup.and_then(|setup| run_with(flags, launch, setup)))
}

fn exit_code(result: Result<(), Error>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            platform::print_error(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn run_with(flags: Flags, launch: Launch, mut setup: Setup) -> Result<(), Error> {
    let Setup { start, options } = &mut setup;
    let config = &mut start.config;
    config.prints_warnings = true;
    config.workers = flags.workers.map(usize::from).or(config.workers);
    let fresh_seed = (!launch.has_seed && !flags.headless).then(seed_from_the_clock);
    config.settings.seed = flags.seed.or(fresh_seed).unwrap_or(config.settings.seed);
    let mut entry_points = launch.entry_points.into_iter();
    if let Some(scene) =
        entry_points.rfind(|scene| Some(scene.scene_type.name) == flags.scene.as_deref())
    {
        start.first = scene;
    }

    options.real_time = !flags.headless;
    if !flags.headless {
        options.speaker = Speaker::Unopened;
    }
    options.crash_dir = flags.crash_dir.clone().or(options.crash_dir.take());
    options.verifies_saves |= flags.verify_saves;
    options.record = flags.record.clone().or(options.record.take());
    options.replay = flags.replay.clone().or(options.replay.take());
    let game = &start.config.format.game;
    options.protects_players_saves =
        flags.save_dir.is_none() && (flags.headless || flags.script.is_some());
    options.storage = Some(storage(flags.save_dir.as_deref(), options.storage.take(), game));

    let shutdown = options.shutdown.clone();
    platform::on_interrupt(move || shutdown.request());
    let run = Run::prepare(&flags, setup)?;
    let profiling = Profiling::start(flags.trace.as_deref(), flags.profile)?;
    let on_forced_exit = |result: Result<(), Error>| {
        exit_code(result.and(profiling.finish()));
    };
    let result =
        if flags.headless { run.without_window() } else { in_window(run, &on_forced_exit) };
    result.and(profiling.finish())
}

/// Chooses where saves go: the `--save-dir` folder, else the game's own storage, else the
/// platform's data folder.
fn storage(flag: Option<&Path>, chosen: Option<Arc<dyn Storage>>, game: &str) -> Arc<dyn Storage> {
    match (flag, chosen) {
        (Some(folder), _) => Arc::new(FolderStorage::new(folder)),
        (None, Some(chosen)) => chosen,
        (None, None) => {
            let default =
                escape_file_name(game).ok().and_then(|it| FolderStorage::in_data_folder(&it));
            Arc::new(default.unwrap_or_else(|| FolderStorage::new("saves")))
        }
    }
}

#[cfg(feature = "window")]
use crate::window::play_in_window as in_window;

#[cfg(not(feature = "window"))]
fn in_window(_: Run, _: &dyn Fn(Result<(), Error>)) -> Result<(), Error> {
    let message =
        "this build has no window. Turn on greenroom's `window` feature, or run it headless.";
    Err(Error::new(crate::ErrorKind::Graphics, message))
}

fn seed_from_the_clock() -> u64 {
    let now = platform::unix_time();
    now.as_secs() ^ u64::from(now.subsec_nanos())
}
