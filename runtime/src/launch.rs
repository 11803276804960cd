//! `Game::run`: applying the flags to a game, and playing it in a window or without one.

use std::process::ExitCode;

use greenroom_scenes::ReadyScene;

use crate::{
    cli::{Flags, Run},
    error::Error,
    online::desync,
    platform::{self, IS_BROWSER, SaveLocation},
    profiling::Profiling,
    session::{Options, Setup},
    sound::Speaker,
    store::escape_file_name,
    watch::Watch,
};

/// The settings of a [`Game`](crate::Game) that only `Game::run` uses.
#[derive(Default)]
pub(crate) struct Launch {
    pub(crate) reads_flags: bool,
    pub(crate) has_seed: bool,
    pub(crate) entry_points: Vec<ReadyScene>,
    pub(crate) lobby: Option<Box<dyn Fn(Invitation) -> ReadyScene + Send>>,
}

/// What `--host` or `--join` asks of a [`Game::lobby`](crate::Game::lobby).
///
/// ```
#[doc = in_a_test!()]
/// #[derive(Serialize, Deserialize)]
/// struct Lobby {
///     hosting: bool,
///     address: String,
/// }
///
/// impl Scene for Lobby {
///     const NAME: &str = "lobby";
///
///     fn enter(&mut self, cx: &mut Cx) {
///         match self.hosting {
///             true => cx.online.host(Level, &self.address),
///             false => cx.online.join(&self.address),
///         }
///     }
/// }
///
/// let game = Game::new("duel").scene::<Level>().standard_flags();
/// let game = game.lobby(|Invitation { hosting, address, .. }| Lobby { hosting, address });
/// # game.headless(Level).await?;
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Invitation {
    /// Whether the flag is `--host`.
    pub hosting: bool,
    /// The flag's value, which converts to a [`Transport`](crate::Transport).
    pub address: String,
    /// The entry point that the command line names, if any.
    pub scene: Option<String>,
}

/// Plays the game, and returns its exit code: 2 for a bad flag, and 1 for any other failure.
pub(crate) fn run(launch: Launch, setup: Result<Setup, Error>) -> ExitCode {
    let names = launch.entry_points.iter().map(|scene| scene.scene_type.name).collect();
    let flags = if launch.reads_flags {
        Flags::read(names, launch.lobby.is_some())
    } else {
        Ok(Flags::default())
    };
    platform::run_main(async {
        match (flags, setup) {
            (Err(usage), _) => {
                let print =
                    if usage.use_stderr() { platform::print_failure } else { platform::print };
                print(format_args!("{}", usage.to_string().trim_end()));
                if usage.use_stderr() { 2 } else { 0 }
            }
            (_, Err(error)) => exit_code(Err(error)),
            (Ok(flags), Ok(setup)) => exit_code(run_with(flags, launch, setup).await),
        }
    })
}

fn exit_code(result: Result<(), Error>) -> u8 {
    let failure =
        result.inspect_err(|error| platform::print_failure(format_args!("error: {error}")));
    failure.is_err().into()
}

async fn run_with(flags: Flags, launch: Launch, mut setup: Setup) -> Result<(), Error> {
    if let [a, b] = &flags.compare[..] {
        platform::print(format_args!("{}", desync::compare([a, b]).await?));
        return Ok(());
    }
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
    if let Some(address) = flags.host.clone().or(flags.join.clone()) {
        let lobby = launch.lobby.ok_or_else(|| {
            Error::invalid("this game has no `Game::lobby`, so it cannot host or join.")
        })?;
        start.first = lobby(Invitation {
            hosting: flags.host.is_some(),
            address,
            scene: flags.scene.clone(),
        });
    }

    options.real_time = !flags.headless;
    if !flags.headless {
        options.speaker = Speaker::Unopened;
    }
    options.crash_dir = flags.crash_dir.clone().or(options.crash_dir.take());
    options.sources.is_live |= flags.live_assets;
    options.verifies_saves |= flags.verify_saves;
    options.verifies_rewinds |= flags.verify_rewinds;
    options.record = flags.record.clone().or(options.record.take());
    options.replay = flags.replay.clone().or(options.replay.take());
    // Anyone can send a player a link, so in a browser `save` is not the player's own doing either.
    let is_scripted =
        flags.headless || flags.script.is_some() || IS_BROWSER && flags.save.is_some();
    options.protects_players_saves = is_scripted && flags.save_dir.is_none();
    if options.replay.is_some() && flags.save.is_none() && flags.load.is_none() {
        // The inspector can play on from a replay, which must not reach the player's saves.
        options.saves = None;
    } else if flags.save_dir.is_some() || options.saves.is_none() {
        let game = escape_file_name(&start.config.format.game).ok();
        options.saves = Some(SaveLocation::of_game(game.as_deref(), flags.save_dir.as_deref()));
    }

    let watch = Watch::find();
    if let Some(watch) = &watch {
        connect(watch, options).await?;
    }

    let shutdown = options.shutdown.clone();
    platform::on_interrupt(move || shutdown.request());
    let run = Run::prepare(&flags, setup, watch).await?;
    let profiling = Profiling::start(flags.trace.as_deref(), flags.profile)?;
    let on_forced_exit = |result: Result<(), Error>| {
        exit_code(result.and(profiling.finish()));
    };
    let result = if flags.headless {
        run.without_window().await
    } else {
        in_window(run, &on_forced_exit).await
    };
    result.and(profiling.finish())
}

/// Has the game use the watch's own saves, and log its input or go on from that log.
async fn connect(watch: &Watch, options: &mut Options) -> Result<(), Error> {
    if options.record.is_some() || options.replay.is_some() {
        return Err(Error::invalid(
            "a watched game cannot record or replay, since its code changes on the way. Run it without the watch.",
        ));
    }
    options.is_rebuilt = watch.is_rebuilt().await;
    options.saves = watch.saves(options.saves.as_ref().filter(|_| !options.is_rebuilt))?;
    options.protects_players_saves = false;
    let log = if options.is_rebuilt { &mut options.replay } else { &mut options.input_log };
    *log = Some(watch.input_log());
    Ok(())
}

#[cfg(feature = "window")]
use crate::window::play_in_window as in_window;

#[cfg(not(feature = "window"))]
async fn in_window(_: Run, _: &dyn Fn(Result<(), Error>)) -> Result<(), Error> {
    let message =
        "this build has no window. Turn on greenroom's `window` feature, or run it headless.";
    Err(Error::new(crate::ErrorKind::Graphics, message))
}

fn seed_from_the_clock() -> u64 {
    let now = platform::unix_time();
    now.as_secs() ^ u64::from(now.subsec_nanos())
}
