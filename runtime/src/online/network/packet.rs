//! All that machines send each other.

use greenroom_protocol::value::Tape;
use serde::{Deserialize, Serialize};

use super::socket::{Address, LARGEST_PACKET};
use crate::{config::Config, format::Check};

const MAGIC: &[u8] = b"grnm";

/// The first three kinds must keep their layout, so that any two versions can say that they differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Packet {
    /// A guest asks to join, again and again until the match starts. A spectator has no players.
    Hello {
        identity: Identity,
        cookie: u64,
        players: u8,
    },
    /// The cookie that a guest must send. It shows that the guest really has its address.
    Cookie(u64),
    /// The host's own identity, which is not the guest's.
    Differs(Identity),
    NoRoom,
    Waiting {
        joined: u8,
        players: u8,
    },
    /// A guest stops waiting.
    Goodbye {
        cookie: u64,
    },
    Start(Start),
    /// A message of the rollback library. The token is a secret of the match's machines.
    Rollback {
        token: u64,
        message: Vec<u8>,
    },
    Status {
        token: u64,
        status: Status,
    },
}

/// What two builds must have in common to play together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Identity {
    game: String,
    version: u32,
    engine: String,
    /// A digest of the settings that scenes depend on.
    settings: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Start {
    pub(super) token: u64,
    pub(super) seed: u64,
    /// The first scene's name, and its value as JSON.
    pub(super) scene: (String, String),
    /// Each machine's address, as the host sees it, and its number of players. The host is first, and
    /// spectators are last.
    pub(super) machines: Vec<(Address, u8)>,
    /// The receiver's place in that list.
    pub(super) machine: u8,
}

/// What a machine tells each other one, all through a match. Lists are sent until they have been seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Status {
    pub(super) confirmed: u32,
    pub(super) checks: Vec<Check>,
    /// The last frame of the receiver's checks that the sender has compared.
    pub(super) checks_seen: u32,
    /// Some of the files that the sender has read, from number `first_file` on.
    pub(super) files: Vec<FileDigest>,
    pub(super) first_file: u32,
    pub(super) file_count: u32,
    pub(super) files_seen: u32,
    /// The path of a file that the sender has found to differ.
    pub(super) differing_file: Option<u64>,
    pub(super) is_leaving: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FileDigest {
    pub(super) path: u64,
    pub(super) contents: u32,
}

impl Packet {
    pub(super) fn encode(&self) -> Vec<u8> {
        postcard::to_extend(self, MAGIC.to_vec())
            .expect("a `Vec` has room, and each field is plain")
    }

    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let body = bytes.strip_prefix(MAGIC).filter(|_| bytes.len() <= LARGEST_PACKET)?;
        postcard::take_from_bytes(body).ok().filter(|it| it.1.is_empty()).map(|it| it.0)
    }
}

impl Identity {
    pub(super) fn of(config: &Config) -> Self {
        let settings = &config.settings;
        let shared = (settings.size, settings.step, Vec::from_iter(settings.actions()));
        Self {
            game: config.format.game.clone(),
            version: config.format.version,
            engine: env!("CARGO_PKG_VERSION").into(),
            settings: Tape::of(&shared).map_or(0, |it| it.digest()),
        }
    }

    /// How `other` differs from this machine's, as whole sentences. `who` names its machine.
    pub(super) fn difference(&self, other: &Self, who: &str) -> Option<String> {
        // Another machine's text goes to a terminal, so it is cut short and escaped.
        let shown = |text: &str| format!("{:?}", &text[..text.floor_char_boundary(80)]);
        let (theirs, ours) = match other {
            _ if other == self => return None,
            Self { game, .. } if *game != self.game => {
                (format!("the game {}", shown(game)), shown(&self.game))
            }
            Self { version, .. } if *version != self.version => {
                (format!("version {version} of the game"), format!("version {}", self.version))
            }
            Self { engine, .. } if *engine != self.engine => {
                (format!("greenroom {}", shown(engine)), shown(&self.engine))
            }
            _ => ("another size, fixed step or list of actions".into(), "its own".into()),
        };
        Some(format!(
            "{who} has {theirs}, and this machine has {ours}. Use the same build on both."
        ))
    }
}
