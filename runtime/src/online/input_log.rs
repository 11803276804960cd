//! The confirmed input of a match, in the form that a replay holds: only what changes in each frame.

use crate::{format::InputChanges, input::PackedInput};

pub(crate) struct InputLog {
    frames: Vec<InputChanges>,
    /// Each player's input in the last of those frames.
    last: Vec<PackedInput>,
}

impl InputLog {
    pub(super) fn new(players: usize) -> Self {
        Self { frames: Vec::new(), last: vec![PackedInput::default(); players] }
    }

    pub(crate) fn frames(&self) -> &[InputChanges] {
        &self.frames
    }

    pub(super) fn push(&mut self, inputs: Vec<PackedInput>) {
        let all = inputs.iter().copied().enumerate();
        self.frames.push(all.filter(|&(player, it)| it != self.last[player]).collect());
        self.last = inputs;
    }

    /// The number and the whole input of each of these recorded frames, which follow the log's last.
    pub(crate) fn unpack(&self, recorded: &[InputChanges]) -> Vec<(u32, Vec<PackedInput>)> {
        let mut inputs = self.last.clone();
        let whole = |changes: &InputChanges| {
            for &(player, input) in changes {
                inputs.get_mut(player).into_iter().for_each(|it| *it = input);
            }
            inputs.clone()
        };
        let first = u32::try_from(self.frames.len()).expect("frames are numbered in a u32") + 1;
        (first..).zip(recorded.iter().map(whole)).collect()
    }
}
