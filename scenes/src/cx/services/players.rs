use std::{panic::Location, sync::Arc};

use greenroom_protocol::{
    Data, GameRequest, Request, Settings,
    online::{Command, LARGEST_COMMAND, OnlineRequest},
    players::PlayerStatus,
    value,
};

use crate::outbox::{AnyScene, RuntimeAccess};

/// A browser refuses a longer rumble.
const LONGEST_RUMBLE_SECONDS: f32 = 5.0;

/// Who is playing, and with what. Reads see the start of the frame, and changes apply at its end.
///
/// Players count from 0. One that the game lacks is a fault, and the call does nothing.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Lobby;
/// # impl Scene for Lobby { const NAME: &str = "lobby"; }
/// let mut game = Game::new("duel").players(2).headless(Lobby).await?;
/// game.press_pad(3, Pad::South);
/// game.step(1).await?;
/// let joined = game.with(|_: &mut Lobby, cx| [0, 1].map(|it| cx.players.has_joined(it))).await?;
/// assert_eq!(joined, [true, false]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub struct Players {
    settings: Arc<Settings>,
    pub(crate) runtime: RuntimeAccess,
}

impl Players {
    /// How many players the game has room for, as `Game::players` set it.
    pub fn count(&self) -> usize {
        self.settings.players()
    }

    /// Whether the player has pressed one of their keys, or has taken a gamepad by pressing on it.
    /// Inside an online match, whether they have not left it.
    #[track_caller]
    pub fn has_joined(&self, player: usize) -> bool {
        self.status(player).has_joined
    }

    /// Whether the player has a gamepad that is plugged in.
    #[track_caller]
    pub fn has_pad(&self, player: usize) -> bool {
        self.status(player).has_pad
    }

    /// Frees the player's place and gamepad, for whoever presses next.
    #[track_caller]
    pub fn leave(&mut self, player: usize) {
        if self.exists(player) && self.runtime.outbox.may_use_machine("take a gamepad away") {
            self.runtime.outbox.request(Request::Game(GameRequest::Leave(player)));
        }
    }

    /// Vibrates the player's gamepad, if it can, in place of any earlier rumble. The strength goes
    /// from 0 to 1, and it lasts for at most 5 real seconds.
    #[track_caller]
    pub fn rumble(&mut self, player: usize, strength: f32, seconds: f32) {
        let outbox = &self.runtime.outbox;
        let strength = outbox.check_amount("a rumble's strength", strength);
        let seconds = outbox.check_amount("a rumble's duration", seconds);
        if let (true, Some(strength), Some(seconds)) = (self.exists(player), strength, seconds) {
            let (strength, seconds) = (strength.min(1.0), seconds.min(LONGEST_RUMBLE_SECONDS));
            outbox.request(Request::Game(GameRequest::Rumble { player, strength, seconds }));
        }
    }

    /// Acts on the game as this player, from a menu. Every scene that has a
    /// [`Wire::on_command`](crate::api::Wire::on_command) for the type hears it: in the next frame, or
    /// inside an online match, as part of the player's input. Its JSON may have up to 1,024 bytes.
    #[track_caller]
    pub fn command<T: Data>(&mut self, player: usize, command: T) {
        let (kind, outbox) = (value::name_of::<T>(), &self.runtime.outbox);
        let value = value::to_readable_json(&command).and_then(|json| {
            let size = json.to_string().len() + kind.len();
            let too_large = || format!("it has {size} bytes. Keep it within {LARGEST_COMMAND}.");
            (size <= LARGEST_COMMAND).then_some(json).ok_or_else(too_large)
        });
        match value {
            Ok(value) => {
                let command = Command { player, kind, value };
                self.runtime.request_online(OnlineRequest::Command(command, Location::caller()));
            }
            Err(why) => outbox.misuse(format!("cannot send the command `{kind}`: {why}")),
        }
    }

    /// Pushes a registered scene for this player. From inside an online match, it opens only on their
    /// machine and outside the match, so the others play on. It answers with [`Self::command`].
    #[track_caller]
    pub fn open_menu(&mut self, player: usize, menu: impl Into<AnyScene>) {
        if self.exists(player)
            && let Some(menu) = self.runtime.scene_value(menu)
        {
            self.runtime.request_online(OnlineRequest::OpenMenu(player, menu, Location::caller()));
        }
    }

    #[track_caller]
    fn status(&self, player: usize) -> PlayerStatus {
        if self.exists(player) {
            self.runtime.facts().players[player]
        } else {
            PlayerStatus::default()
        }
    }

    #[track_caller]
    fn exists(&self, player: usize) -> bool {
        self.runtime.outbox.is_fine(self.settings.unknown_player(player))
    }

    pub(crate) fn new(settings: Arc<Settings>, runtime: RuntimeAccess) -> Self {
        Self { settings, runtime }
    }
}
