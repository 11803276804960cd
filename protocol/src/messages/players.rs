//! Players and their gamepads: what scenes can know of them, and the events about them.

use serde::{Deserialize, Serialize};

use crate::Button;

/// The most players that a game can have.
pub const MOST_PLAYERS: usize = 8;
/// Gamepads are numbered from 0 to one less than this.
pub const MOST_PADS: usize = 16;

/// What scenes know of one player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PlayerStatus {
    /// Whether the player has pressed something since the start, or since leaving.
    pub has_joined: bool,
    /// Whether the player has a gamepad that is plugged in.
    pub has_pad: bool,
}

/// A player has pressed their first button since the game began, or since they left.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayerJoined {
    /// The player, from 0.
    pub player: usize,
}

/// A gamepad was plugged in, or was there when the game began.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PadConnected {
    /// The gamepad's number, from 0. It has the same one if it comes back.
    pub pad: usize,
    /// The player that it has come back to, if any.
    pub player: Option<usize>,
}

/// A gamepad was unplugged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PadDisconnected {
    /// The gamepad's number, from 0.
    pub pad: usize,
    /// The player that it belongs to, if any.
    pub player: Option<usize>,
}

/// The press that `cx.bindings.capture()` was waiting for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ButtonCaptured {
    /// A key, or a mouse or gamepad button.
    pub button: Button,
}

/// A gamepad is to vibrate, in place of any earlier rumble.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rumble {
    /// The gamepad's number, from 0.
    pub pad: usize,
    /// From 0, which stops it, to 1.
    pub strength: f32,
    /// How long it lasts, in real seconds.
    pub seconds: f32,
}

/// Makes a [`PlayerJoined`].
pub fn joined(player: usize) -> PlayerJoined {
    PlayerJoined { player }
}

/// Makes a [`PadConnected`].
pub fn connected(pad: usize, player: Option<usize>) -> PadConnected {
    PadConnected { pad, player }
}

/// Makes a [`PadDisconnected`].
pub fn disconnected(pad: usize, player: Option<usize>) -> PadDisconnected {
    PadDisconnected { pad, player }
}

/// Makes a [`ButtonCaptured`].
pub fn captured(button: Button) -> ButtonCaptured {
    ButtonCaptured { button }
}

/// Makes a [`Rumble`].
pub fn rumble(pad: usize, strength: f32, seconds: f32) -> Rumble {
    Rumble { pad, strength, seconds }
}
