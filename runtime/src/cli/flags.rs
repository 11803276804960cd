//! The standard flags.

use std::path::PathBuf;

use clap::{
    CommandFactory, FromArgMatches, Parser,
    builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser},
    value_parser,
};

use super::query;
use crate::platform;

#[derive(Default, Parser)]
#[command(about = None, long_about = None)]
pub(crate) struct Flags {
    /// Start in this scene
    #[arg(ignore_case = true)]
    pub(crate) scene: Option<String>,

    /// No window: frames of one fixed step each, as fast as possible
    #[arg(long)]
    pub(crate) headless: bool,

    /// Quit after N frames [headless default: the script's last frame]
    #[arg(long, value_name = "N")]
    pub(crate) frames: Option<u64>,

    /// Seed the random numbers
    #[arg(long, value_name = "N")]
    pub(crate) seed: Option<u64>,

    /// Run scenes on N threads, or with 0, on the one that runs the frames
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(0..=1024))]
    pub(crate) workers: Option<u16>,

    /// Play input from a file, a line each: FRAME press|release|tap KEY, FRAME click|touch LABEL,
    /// FRAME click|touch X Y, FRAME finger N X Y, FRAME finger N lift|cancel,
    /// FRAME point|scroll X Y, FRAME type TEXT, FRAME axis AXIS VALUE, FRAME pad N ACTION,
    /// FRAME blur, FRAME focus
    #[arg(long, value_name = "FILE")]
    pub(crate) script: Option<PathBuf>,

    /// Write the last frame
    #[arg(long, value_name = "FILE.png", value_parser = PathBufValueParser::new().try_map(png))]
    pub(crate) screenshot: Option<PathBuf>,

    /// Write the frame count, state hash, faults and stack at the end
    #[arg(long, value_name = "FILE.json")]
    pub(crate) report: Option<PathBuf>,

    /// Keep saves in this folder [default: the platform's data folder, under the game's name]
    #[arg(long, value_name = "DIR")]
    pub(crate) save_dir: Option<PathBuf>,

    /// Load this slot before the first frame
    #[arg(long, value_name = "SLOT")]
    pub(crate) load: Option<String>,

    /// Save to this slot after the last frame
    #[arg(long, value_name = "SLOT")]
    pub(crate) save: Option<String>,

    /// Write a replay as the game runs
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,

    /// Play a replay to its end, and fail at the first checked frame that differs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["script", "load", "record"])]
    pub(crate) replay: Option<PathBuf>,

    /// On a fault, write a replay that leads up to it into this folder
    #[arg(long, value_name = "DIR")]
    pub(crate) crash_dir: Option<PathBuf>,

    /// Save and load on every frame beside an untouched run, and name the first difference
    #[arg(long)]
    pub(crate) verify_saves: bool,

    /// Go back some frames on every frame, play them again, and name the first difference
    #[arg(long)]
    pub(crate) verify_rewinds: bool,

    /// Host an online match on this address, or in this `ws://` room. --frames and --script then
    /// count the match's frames
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["join", "replay", "load", "inspect"])]
    pub(crate) host: Option<String>,

    /// Join the online match that is hosted there
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["replay", "load", "inspect"])]
    pub(crate) join: Option<String>,

    /// Name the first value that differs between the two replays of a desync
    #[arg(long, value_name = "FILE", num_args = 2, action = clap::ArgAction::Set, hide = !cfg!(feature = "online"))]
    pub(crate) compare: Vec<PathBuf>,

    /// Start paused in the inspector. A replay or a crash report is first played to its end
    #[arg(long, hide = !crate::inspector::IS_BUILT)]
    pub(crate) inspect: bool,

    /// Load each asset again when its file changes [default in a debug build]
    #[arg(long)]
    pub(crate) live_assets: bool,

    /// Write a Chrome trace for Perfetto, with a track for each scene and arrows for mail
    #[arg(long, value_name = "FILE.json")]
    pub(crate) trace: Option<PathBuf>,

    /// Print each scene's and phase's median, 99th percentile and worst frame at the end
    #[arg(long)]
    pub(crate) profile: bool,

    #[arg(skip)]
    pub(crate) is_from_query: bool,
}

impl Flags {
    /// Reads the command line or, in a browser, the query string.
    pub(crate) fn read(
        entry_points: Vec<&'static str>,
        has_lobby: bool,
    ) -> Result<Self, clap::Error> {
        let command = Self::command().mut_arg("scene", |scene| {
            let refuse = |_: &str| {
                Err::<String, _>("this game has no entry points. Add one with `Game::entry_point`")
            };
            match entry_points.is_empty() {
                true => scene.hide(true).value_parser(refuse),
                false => scene.value_parser(PossibleValuesParser::new(entry_points.clone())),
            }
        });
        let command = command
            .mut_arg("host", |it| it.hide(!has_lobby))
            .mut_arg("join", |it| it.hide(!has_lobby));
        let query = platform::query_string();
        let matches = match &query {
            Some(query) => query::matches(command, query)?,
            None => command.try_get_matches()?,
        };
        let mut flags =
            Self { is_from_query: query.is_some(), ..Self::from_arg_matches(&matches)? };
        let as_declared =
            |given: String| entry_points.iter().find(|it| it.eq_ignore_ascii_case(&given));
        flags.scene = flags.scene.and_then(as_declared).map(|name| name.to_string());
        Ok(flags)
    }
}

fn png(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_png = path.extension().is_none_or(|it| it.eq_ignore_ascii_case("png"));
    is_png.then_some(path).ok_or("a screenshot is a PNG. End its name with `.png`")
}
