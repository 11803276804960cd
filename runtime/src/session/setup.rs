//! Everything that a session needs in order to start.

use std::{path::PathBuf, time::Duration};

use greenroom_protocol::Ticks;

use super::match_slot::MatchOptions;
use crate::{
    assets::{Preloads, Sources},
    coordinator::GameStart,
    platform::SaveLocation,
    shutdown::Shutdown,
    sound::Speaker,
};

pub(crate) struct Setup {
    pub(crate) start: GameStart,
    pub(crate) options: Options,
}

/// How the game is connected to the world outside it.
#[derive(Default)]
pub(crate) struct Options {
    /// Where saves are kept. None stands for a private store in memory.
    pub(crate) saves: Option<SaveLocation>,
    /// Whether a script plays on the saves of a real player, which it must not destroy.
    pub(crate) protects_players_saves: bool,
    pub(crate) record: Option<PathBuf>,
    pub(crate) replay: Option<PathBuf>,
    /// Where to write all input, so that a later build of the game can play it again.
    pub(crate) input_log: Option<PathBuf>,
    /// Whether `replay` is the input log of an earlier build.
    pub(crate) is_rebuilt: bool,
    pub(crate) crash_dir: Option<PathBuf>,
    pub(crate) crash_history: Option<Ticks>,
    pub(crate) verifies_saves: bool,
    pub(crate) verifies_rewinds: bool,
    /// Whether frames go on without waiting for the store, assets, tasks, background scenes and
    /// late scenes. If false, frames wait for all of them, so that runs repeat exactly.
    pub(crate) real_time: bool,
    pub(crate) patience: Option<Duration>,
    pub(crate) sources: Sources,
    pub(crate) preloads: Preloads,
    pub(crate) speaker: Speaker,
    pub(crate) shutdown: Shutdown,
    pub(crate) online: MatchOptions,
}
