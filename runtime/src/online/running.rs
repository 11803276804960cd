//! A match that has started on this machine, whether its input comes from the network or a replay.

use std::{collections::BTreeSet, ops::Range, sync::Arc};

use glam::Vec2;
use greenroom_protocol::{
    Effects, GameRequest, InputState, Rect, Request, Settings, Window,
    draw::Layer,
    online::{Command, OnlineRequest},
};

use super::{assets::MatchAssets, simulation::Simulation};
use crate::{
    config::Config,
    coordinator::online::MatchOutput,
    format::{Check, InputChanges, MatchSetup},
    input::{InputPacker, PackedInput},
};

pub(crate) struct RunningMatch {
    pub(crate) simulation: Simulation,
    pub(crate) setup: MatchSetup,
    /// Every confirmed frame's input, for a desync's replay.
    pub(crate) log: Vec<InputChanges>,
    /// The input of the last of those frames.
    last_inputs: Vec<PackedInput>,
    pub(crate) last_check: Check,
    /// One for each local player.
    packers: Vec<InputPacker>,
    /// How many frames this machine has given input for.
    pub(crate) packed_frames: u32,
    /// The messages of the faults from painting that have been reported.
    painting_faults: BTreeSet<String>,
}

/// The most different faults from painting that one match reports.
const MOST_PAINTING_FAULTS: usize = 64;

/// Playing. Each error is whole sentences, and the match cannot go on after it.
impl RunningMatch {
    pub(crate) async fn open(
        outside: &Config,
        setup: MatchSetup,
        assets: MatchAssets,
    ) -> Result<(Self, MatchOutput), String> {
        let (mut simulation, output) = Box::pin(Simulation::open(outside, &setup, assets)).await?;
        let last_check = Check { frame: 0, hash: simulation.check().await? };
        let running = Self {
            simulation,
            log: Vec::new(),
            last_inputs: vec![PackedInput::default(); setup.machines.len()],
            last_check,
            packers: setup.players_at(setup.machine).map(|_| InputPacker::default()).collect(),
            packed_frames: 0,
            painting_faults: BTreeSet::new(),
            setup,
        };
        let output = running.for_this_machine(output);
        Ok((running, output))
    }

    /// Returns the hashes and the output of the frames that are newly confirmed. Their input is added
    /// to the log.
    pub(crate) async fn advance(
        &mut self,
        inputs: Vec<(u32, Vec<PackedInput>)>,
        confirmed: u32,
    ) -> Result<(Vec<Check>, MatchOutput), String> {
        let confirmed = self.simulation.advance(inputs, confirmed).await?;
        for inputs in confirmed.inputs {
            let changed = inputs
                .iter()
                .copied()
                .enumerate()
                .filter(|(player, it)| *it != self.last_inputs[*player]);
            self.log.push(changed.collect());
            self.last_inputs = inputs;
        }
        self.last_check = confirmed.checks.last().copied().unwrap_or(self.last_check);
        Ok((confirmed.checks, self.for_this_machine(confirmed.output)))
    }

    /// The whole input of these recorded frames, which follow the last confirmed one.
    pub(crate) fn unpack_log(&self, frames: &[InputChanges]) -> Vec<(u32, Vec<PackedInput>)> {
        let mut inputs = self.last_inputs.clone();
        let whole = |changes: &InputChanges| {
            for &(player, input) in changes {
                inputs.get_mut(player).into_iter().for_each(|it| *it = input);
            }
            inputs.clone()
        };
        (self.simulation.confirmed() + 1..).zip(frames.iter().map(whole)).collect()
    }

    /// Drops the requests that are for another machine's players, and numbers the rest as this one does.
    fn for_this_machine(&self, mut output: MatchOutput) -> MatchOutput {
        let local = self.local_players();
        output.requests.retain_mut(|pending| match &mut pending.request {
            Request::Game(GameRequest::Rumble { player, .. }) => {
                let is_local = local.contains(player);
                *player = player.saturating_sub(local.start);
                is_local
            }
            Request::Game(GameRequest::Online(request)) => {
                matches!(**request, OnlineRequest::OpenMenu(player, ..) if local.contains(&player))
            }
            _ => true,
        });
        output
    }
}

/// The local players' input.
impl RunningMatch {
    pub(crate) fn local_players(&self) -> Range<usize> {
        self.setup.players_at(self.setup.machine)
    }

    /// Takes in one frame of the game outside, whose screen has this size. A player who is alone at a
    /// machine has all its devices.
    pub(crate) fn add_input(&mut self, state: Option<&Arc<InputState>>, screen: Vec2) {
        let (settings, is_alone) =
            (&self.simulation.game().config().settings, self.packers.len() == 1);
        for (nth, packer) in self.packers.iter_mut().enumerate() {
            let own = if is_alone { state } else { state.and_then(|it| it.players.get(nth)) };
            packer.add(own, settings, origin(settings, screen));
        }
    }

    /// The error is whole sentences.
    pub(crate) fn add_command(&mut self, command: &Command) -> Result<(), String> {
        let (Command { player, kind, .. }, local) = (command, self.local_players());
        let packer = player.checked_sub(local.start).and_then(|nth| self.packers.get_mut(nth));
        let why = match packer.map(|it| it.add_command(command)) {
            Some(true) => return Ok(()),
            Some(false) => "too many are waiting to be sent. Send fewer, or smaller ones.".into(),
            None => format!("player {player} is not at this machine, whose players are {local:?}."),
        };
        Err(format!("the command `{kind}` is dropped, since {why}"))
    }

    pub(crate) fn take_input(&mut self) -> Vec<PackedInput> {
        self.packed_frames += 1;
        self.packers.iter_mut().map(InputPacker::take).collect()
    }
}

/// Its picture.
impl RunningMatch {
    /// Returns the faults from painting that are new.
    pub(crate) async fn paint(&mut self, window: Window) -> Vec<greenroom_protocol::Fault> {
        let mut faults = self.simulation.paint(window).await;
        faults.retain(|it| {
            self.painting_faults.len() < MOST_PAINTING_FAULTS
                && self.painting_faults.insert(it.message.clone())
        });
        faults
    }

    pub(crate) fn layers(&self, screen: Vec2) -> Vec<Layer> {
        let game = self.simulation.game();
        let (layers, offset) = (game.compose(None).layers, origin(&game.config().settings, screen));
        if offset == Vec2::ZERO {
            return layers;
        }
        let own_screen = Rect { min: Vec2::ZERO, max: game.config().settings.size.as_vec2() };
        let clipped =
            Layer::Group { layers, effects: Effects::NONE.clip(own_screen), offset: Vec2::ZERO };
        vec![Layer::Group { layers: vec![clipped], effects: Effects::NONE, offset }]
    }
}

/// A match has the same size on every machine, so it is centred on a screen that has expanded.
fn origin(settings: &Settings, screen: Vec2) -> Vec2 {
    ((screen - settings.size.as_vec2()) / 2.0).round()
}
