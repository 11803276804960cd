//! Online matches: how machines reach each other, what a scene can ask for, and what it hears.

use std::{ops::Range, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{CallSite, value::Json};

/// The most players in a match.
pub const MOST_MATCH_PLAYERS: usize = 4;
/// The most actions that a game can have and still be played online.
pub const MOST_MATCH_ACTIONS: usize = 32;
/// The longest input delay, in frames.
pub const LONGEST_INPUT_DELAY: u8 = 15;
/// The most bytes of JSON in one command.
pub const LARGEST_COMMAND: usize = 1_024;
/// The most bytes of JSON in the scene that a match starts with. It has to fit in one packet, and
/// macOS sends none over 9 KiB.
pub const LARGEST_MATCH_SCENE: usize = 7 << 10;

/// How the machines of a match reach each other.
///
/// Text converts to it: a `ws://` or `wss://` address to WebRTC, and any other to UDP.
///
/// ```
#[doc = in_a_scene!()]
/// fn view(&self, _: &Cx, view: &mut View<Self>) {
///     view.button("Join on this network", |_, cx| cx.online.join("192.168.0.7:7000"));
///     view.button("Join over the internet", |_, cx| {
///         let room = Transport::webrtc("wss://example.org/room-7");
///         cx.online.join(room.ice_server("turn:example.org:3478").ice_login("guest", "secret"));
///     });
/// }
/// # }
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transport(TransportParts);

/// What a [`Transport`] holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TransportParts {
    /// Whether it is WebRTC, and not UDP.
    pub is_webrtc: bool,
    /// The host's address, or the URL of a room on a signalling server.
    pub address: String,
    /// The URLs of STUN and TURN servers.
    pub ice_servers: Vec<String>,
    /// The user name and the password for those.
    pub ice_login: Option<(String, String)>,
}

impl Transport {
    /// UDP, between desktops. The host listens on this address, such as `192.168.0.7:7000`, and the
    /// others join it.
    pub fn udp(address: impl Into<String>) -> Self {
        let (address, ice_servers) = (address.into(), Vec::new());
        Self(TransportParts { is_webrtc: false, address, ice_servers, ice_login: None })
    }

    /// WebRTC, between desktops and browsers. Everyone gives the same room of a matchbox signalling
    /// server, such as `wss://example.org/room-7`.
    pub fn webrtc(room: impl Into<String>) -> Self {
        Self(TransportParts { is_webrtc: true, ..Self::udp(room).0 })
    }

    /// Adds a STUN or TURN server for WebRTC, such as `stun:example.org:3478`. There is none by default.
    #[must_use]
    pub fn ice_server(mut self, url: impl Into<String>) -> Self {
        self.0.ice_servers.push(url.into());
        self
    }

    /// The user name and the password that the TURN servers want.
    #[must_use]
    pub fn ice_login(mut self, user: impl Into<String>, password: impl Into<String>) -> Self {
        self.0.ice_login = Some((user.into(), password.into()));
        self
    }
}

impl From<&str> for Transport {
    fn from(address: &str) -> Self {
        let address = address.trim();
        let scheme = address.split_once("://").map(|it| it.0.to_ascii_lowercase());
        match scheme.as_deref() {
            Some("ws" | "wss") => Self::webrtc(address),
            _ => Self::udp(address),
        }
    }
}

impl From<&String> for Transport {
    fn from(address: &String) -> Self {
        address.as_str().into()
    }
}

/// What the transport holds. This is not a method, since games must not see it.
pub fn transport_parts(transport: &Transport) -> &TransportParts {
    &transport.0
}

/// News of an online match, for every scene outside it. Scenes inside it hear only `Left`, and in the
/// same frame on every machine.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|lobby, _, event: &MatchEvent| {
///         lobby.message = match event {
///             MatchEvent::Waiting { joined, players, .. } => format!("{joined} of {players}"),
///             MatchEvent::Left { player, .. } => format!("Player {} has left", player + 1),
///             MatchEvent::Ended { message, .. } => message.clone(),
///             _ => String::new(),
///         };
///     });
/// }
/// # }
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum MatchEvent {
    /// The host has `joined` of its `players`, its own among them.
    #[non_exhaustive]
    Waiting { joined: usize, players: usize },
    /// The match begins. The `local` players are this machine's, and a spectator has none.
    #[non_exhaustive]
    Started { players: usize, local: Range<usize> },
    /// Nothing has come from this player for half a second.
    #[non_exhaustive]
    Interrupted { player: usize },
    /// That player can be heard again.
    #[non_exhaustive]
    Resumed { player: usize },
    /// This player has gone, and the match goes on without their input.
    #[non_exhaustive]
    Left { player: usize },
    /// The match is over on this machine. The message says why, for a person to read.
    #[non_exhaustive]
    Ended { reason: MatchEnd, message: String },
}

/// Makes a [`MatchEvent::Waiting`].
pub fn match_waiting(joined: usize, players: usize) -> MatchEvent {
    MatchEvent::Waiting { joined, players }
}

/// Makes a [`MatchEvent::Started`].
pub fn match_started(players: usize, local: Range<usize>) -> MatchEvent {
    MatchEvent::Started { players, local }
}

/// Makes a [`MatchEvent::Interrupted`].
pub fn player_interrupted(player: usize) -> MatchEvent {
    MatchEvent::Interrupted { player }
}

/// Makes a [`MatchEvent::Resumed`].
pub fn player_resumed(player: usize) -> MatchEvent {
    MatchEvent::Resumed { player }
}

/// Makes a [`MatchEvent::Left`].
pub fn player_left(player: usize) -> MatchEvent {
    MatchEvent::Left { player }
}

/// Makes a [`MatchEvent::Ended`].
pub fn match_ended(reason: MatchEnd, message: String) -> MatchEvent {
    MatchEvent::Ended { reason, message }
}

/// Why a match is over.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|lobby, _, event: &MatchEvent| {
///         let MatchEvent::Ended { reason, message, .. } = event else { return };
///         lobby.message = match reason {
///             MatchEnd::Left | MatchEnd::Finished => "Thanks for playing".into(),
///             _ => message.clone(),
///         };
///     });
/// }
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MatchEnd {
    /// This machine has left it.
    Left,
    /// A scene inside it has called `cx.game.quit()`, or `--frames` have passed.
    Finished,
    /// It could not be hosted or joined, or the connection was lost.
    Failed,
    /// The machines have different games, versions or assets.
    Mismatch,
    /// The game went another way on another machine.
    Desync,
}

/// A registered scene's name, and its value.
pub type SceneValue = (String, Arc<Json>);

/// What a scene can ask about a match.
#[derive(Clone, Debug)]
pub enum OnlineRequest {
    /// Host, join or watch one, in place of any that is running.
    Connect(Connect, CallSite),
    /// Leave it.
    Leave,
    /// Act on the game as a player.
    Command(Command, CallSite),
    /// Push a scene on this player's machine, outside the match.
    OpenMenu(usize, SceneValue, CallSite),
}

/// How this machine is to take part in a match.
#[derive(Clone, Debug)]
pub struct Connect {
    /// The first scene and the number of players, if this machine is the host.
    pub hosted: Option<(SceneValue, u8)>,
    /// How to reach the others.
    pub transport: Transport,
    /// How many players are at this machine. A spectator has none.
    pub local_players: u8,
    /// How many frames their input waits before it counts.
    pub input_delay: u8,
}

/// The mail that carries a player's command.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename = "PlayerCommand")]
pub struct Command {
    /// Who gives it.
    pub player: usize,
    /// The name of its type.
    pub kind: String,
    /// Its value.
    pub value: Json,
}
