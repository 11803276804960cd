//! What the players at this machine do, on its way to the network.

use std::{ops::Range, sync::Arc};

use glam::Vec2;
use greenroom_protocol::{InputState, Settings, online::Command};

use crate::input::{InputPacker, PackedInput};

pub(crate) struct LocalPlayers {
    /// Their numbers in the match.
    numbers: Range<usize>,
    /// One for each of them.
    packers: Vec<InputPacker>,
    /// How many frames of the match they have given input for.
    pub(crate) packed_frames: u32,
}

impl LocalPlayers {
    pub(super) fn new(numbers: Range<usize>) -> Self {
        let packers = numbers.clone().map(|_| InputPacker::default()).collect();
        Self { numbers, packers, packed_frames: 0 }
    }

    /// A player who is alone at a machine has all its devices. `origin` is where the match's screen
    /// begins on this machine's.
    pub(super) fn add_input(
        &mut self,
        state: Option<&Arc<InputState>>,
        settings: &Settings,
        origin: Vec2,
    ) {
        let is_alone = self.packers.len() == 1;
        for (nth, packer) in self.packers.iter_mut().enumerate() {
            let own = if is_alone { state } else { state.and_then(|it| it.players.get(nth)) };
            packer.add(own, settings, origin);
        }
    }

    /// The error is whole sentences.
    pub(crate) fn add_command(&mut self, command: &Command) -> Result<(), String> {
        let (Command { player, kind, .. }, local) = (command, &self.numbers);
        let packer = player.checked_sub(local.start).and_then(|nth| self.packers.get_mut(nth));
        let why = match packer.map(|it| it.add_command(command)) {
            Some(true) => return Ok(()),
            Some(false) => "too many are waiting to be sent. Send fewer, or smaller ones.".into(),
            None => format!("player {player} is not at this machine, whose players are {local:?}."),
        };
        Err(format!("the command `{kind}` is dropped, since {why}"))
    }

    /// Each one's input for the match's next frame.
    pub(crate) fn take_input(&mut self) -> Vec<PackedInput> {
        self.packed_frames += 1;
        self.packers.iter_mut().map(InputPacker::take).collect()
    }
}
