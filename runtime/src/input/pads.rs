//! The gamepads, and which player each belongs to.

use greenroom_protocol::{
    PadAxis,
    players::{MOST_PADS, MOST_PLAYERS, PlayerStatus},
};
use serde::{Deserialize, Serialize};

use super::axes::Axes;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Pads {
    /// By number. One that is unplugged keeps its place, and its player.
    pads: Vec<Gamepad>,
    has_joined: [bool; MOST_PLAYERS],
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Gamepad {
    is_connected: bool,
    player: Option<usize>,
    axes: Axes,
}

impl Pads {
    pub(crate) fn statuses(&self) -> [PlayerStatus; MOST_PLAYERS] {
        std::array::from_fn(|player| PlayerStatus {
            has_joined: self.has_joined[player],
            has_pad: self.of(player).next().is_some(),
        })
    }

    /// The numbers of the player's gamepads that are plugged in.
    pub(crate) fn of(&self, player: usize) -> impl Iterator<Item = usize> {
        let is_own = move |pad: &Gamepad| pad.is_connected && pad.player == Some(player);
        self.pads.iter().enumerate().filter(move |(_, pad)| is_own(pad)).map(|(number, _)| number)
    }

    pub(crate) fn leave(&mut self, player: usize) {
        self.has_joined[player] = false;
        self.take_pads_from(player);
    }

    pub(super) fn has_joined(&self, player: usize) -> bool {
        self.has_joined[player]
    }

    /// Returns whether the player is new.
    pub(super) fn join(&mut self, player: usize) -> bool {
        self.has_joined.get_mut(player).is_some_and(|it| !std::mem::replace(it, true))
    }

    pub(super) fn player_of(&self, pad: usize) -> Option<usize> {
        self.pads.get(pad)?.player
    }

    /// Returns whether that is a change.
    pub(super) fn set_connected(&mut self, pad: usize, is_connected: bool) -> bool {
        debug_assert!(pad < MOST_PADS);
        self.pads.resize_with(self.pads.len().max(pad + 1), Gamepad::default);
        std::mem::replace(&mut self.pads[pad].is_connected, is_connected) != is_connected
    }

    /// Gives a connected gamepad that has no player to the first who has not joined, or else to the
    /// first who has none plugged in. In a game of one, every gamepad is that player's.
    pub(super) fn assign(&mut self, pad: usize, players: usize) {
        if self.pads[pad].player.is_some() {
            return;
        }
        if players == 1 {
            return self.pads[pad].player = Some(0);
        }
        let newcomer = (0..players).find(|&it| !self.has_joined[it]);
        if let Some(player) =
            newcomer.or_else(|| (0..players).find(|&it| self.of(it).next().is_none()))
        {
            self.take_pads_from(player);
            self.pads[pad].player = Some(player);
        }
    }

    pub(super) fn axes_mut(&mut self, pad: usize) -> &mut Axes {
        &mut self.pads[pad].axes
    }

    /// Each axis that is off centre, with its gamepad's number.
    pub(super) fn pushed_axes(&self) -> impl Iterator<Item = (usize, PadAxis)> {
        self.pads
            .iter()
            .enumerate()
            .flat_map(|(number, pad)| pad.axes.pushed().map(move |it| (number, it)))
    }

    pub(super) fn centre_axes(&mut self) {
        self.pads.iter_mut().for_each(|pad| pad.axes = Axes::default());
    }

    /// The axes of the gamepads whose player passes `is_wanted`, as one.
    pub(super) fn axes(&self, is_wanted: impl Fn(Option<usize>) -> bool) -> Axes {
        let wanted = self.pads.iter().filter(|pad| is_wanted(pad.player));
        wanted.map(|pad| pad.axes).fold(Axes::default(), Axes::strongest)
    }

    fn take_pads_from(&mut self, player: usize) {
        self.pads.iter_mut().for_each(|pad| _ = pad.player.take_if(|it| *it == player));
    }
}
