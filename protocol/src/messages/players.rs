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
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|_, cx, joined: &PlayerJoined| {
///         let at = Transform::at(200.0 + 100.0 * joined.player as f32, 270.0);
///         cx.world.spawn((Hero, at, Text::new(format!("P{}", joined.player + 1))));
///     });
/// }
/// # }
/// # block_on(game.tap(Pad::South)).unwrap();
/// # level(&mut game);
/// # assert_eq!(game.texts(), ["P1"]);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlayerJoined {
    /// The player, from 0.
    pub player: usize,
}

/// A gamepad was plugged in, or was there when the game began.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|level, _, connected: &PadConnected| {
///         level.message = match connected.player {
///             Some(player) => format!("Player {} is back", player + 1),
///             None => "Press a button to join".into(),
///         };
///     });
/// }
/// # }
/// # game.set_pad_connected(0, true);
/// # assert!(!level(&mut game).message.is_empty());
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PadConnected {
    /// The gamepad's number, from 0. It has the same one if it comes back.
    pub pad: usize,
    /// The player that it has come back to, if any.
    pub player: Option<usize>,
}

/// A gamepad was unplugged.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|_, cx, lost: &PadDisconnected| {
///         if lost.player.is_some() {
///             cx.stack.push(Pause);
///         }
///     });
/// }
/// # }
/// # block_on(game.tap(Pad::South)).unwrap();
/// # level(&mut game);
/// # game.set_pad_connected(0, false);
/// # level(&mut game);
/// # assert_eq!(game.stack(), ["level", "pause"]);
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PadDisconnected {
    /// The gamepad's number, from 0.
    pub pad: usize,
    /// The player that it belongs to, if any.
    pub player: Option<usize>,
}

/// The press that `cx.bindings.capture()` was waiting for.
///
/// ```
#[doc = in_a_scene!()]
/// fn wire(wire: &mut Wire<Self>) {
///     wire.on(|_, cx, it: &ButtonCaptured| cx.bindings.set(0, "jump", [it.button.clone()]));
/// }
///
/// fn view(&self, _: &Cx, view: &mut View<Self>) {
///     view.button("Change the jump key", |_, cx| cx.bindings.capture());
/// }
/// # }
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ButtonCaptured {
    /// A key, or a mouse or gamepad button.
    pub button: Button,
}

/// A gamepad is to vibrate, in place of any earlier rumble.
///
/// ```
#[doc = in_a_test!()]
/// let mut game = Game::new("race").headless(Level).await?;
/// game.tap(Pad::South).await?;
/// game.with(|_: &mut Level, cx| cx.players.rumble(0, 0.8, 0.25)).await?;
/// let rumble: Rumble = game.take_rumbles().await?[0];
/// assert_eq!((rumble.pad, rumble.strength), (0, 0.8));
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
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
