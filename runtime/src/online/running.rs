//! A match that has started on this machine, whether its input comes from the network or a replay.

use std::{collections::BTreeSet, sync::Arc};

use glam::Vec2;
use greenroom_protocol::{
    Effects, Fault, GameRequest, InputState, Rect, Request, Settings, Window, draw::Layer,
    online::OnlineRequest,
};

use super::{
    assets::MatchAssets, input_log::InputLog, local_players::LocalPlayers, simulation::Simulation,
};
use crate::{
    config::Config,
    coordinator::online::MatchOutput,
    format::{Check, MatchSetup},
    input::PackedInput,
};

pub(crate) struct RunningMatch {
    pub(crate) simulation: Simulation,
    pub(crate) setup: MatchSetup,
    pub(crate) log: InputLog,
    pub(crate) last_check: Check,
    pub(crate) local_players: LocalPlayers,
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
            log: InputLog::new(setup.machines.len()),
            last_check,
            local_players: LocalPlayers::new(setup.local_players()),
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
        confirmed.inputs.into_iter().for_each(|inputs| self.log.push(inputs));
        self.last_check = confirmed.checks.last().copied().unwrap_or(self.last_check);
        Ok((confirmed.checks, self.for_this_machine(confirmed.output)))
    }

    /// Takes in one frame of the game outside, whose screen has this size.
    pub(crate) fn add_input(&mut self, state: Option<&Arc<InputState>>, screen: Vec2) {
        let settings = &self.simulation.game().config().settings;
        self.local_players.add_input(state, settings, origin(settings, screen));
    }

    /// Drops the requests that are for another machine's players, and numbers the rest as this one does.
    fn for_this_machine(&self, mut output: MatchOutput) -> MatchOutput {
        let local = self.setup.local_players();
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

/// Its picture.
impl RunningMatch {
    /// Returns the faults from painting that are new.
    pub(crate) async fn paint(&mut self, window: Window) -> Vec<Fault> {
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
