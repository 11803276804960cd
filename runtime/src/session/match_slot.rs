//! The online match that a session has, if any, and what it needs in order to start one.

use std::path::PathBuf;

use greenroom_protocol::{
    AnyEvent, Facts, SceneId, Ticks,
    online::{Connect, MatchEnd, MatchEvent, match_ended, match_started, player_left},
    sound::SoundRequest,
};

use crate::{
    assets::Sources,
    config::Config,
    coordinator::{
        Coordinator, Underlay,
        online::{self, MatchOutput},
    },
    format::{Check, MatchSetup, MatchStep},
    online::{
        Connection, Ending, MatchAssets, MatchProgress, NetworkOptions, RunningMatch,
        desync::Desync,
    },
};

/// A replay that claims more frames of a match in one step is damaged. It is refused, since each
/// frame may hold a snapshot until the step ends.
const MOST_FRAMES_IN_A_STEP: usize = 256;

#[derive(Default)]
pub(crate) struct MatchOptions {
    pub(crate) network: NetworkOptions,
    /// A match ends once every machine has confirmed this frame.
    pub(crate) last_frame: Option<u32>,
    /// Where a desync's replay goes.
    pub(crate) desync_folder: PathBuf,
}

pub(crate) struct MatchSlot {
    options: MatchOptions,
    assets: MatchAssets,
    /// The scene that has started the match. None while there is none.
    owner: Option<SceneId>,
    /// Whether that scene got input as the frame began, before any menu opened or closed.
    owner_gets_input: bool,
    /// None in a replay.
    connection: Option<Connection>,
    /// None until everyone has joined.
    pub(crate) running: Option<Box<RunningMatch>>,
    /// What has happened since the last frame, and has not been recorded or delivered.
    step: MatchStep,
    output: MatchOutput,
    sounds: Vec<SoundRequest>,
    /// How far the match has come, and its last hash. It is kept after the match has ended.
    pub(crate) progress: Option<(MatchProgress, Check)>,
    /// Why the last match ended.
    pub(crate) ending: Option<(MatchEnd, String)>,
}

impl MatchSlot {
    pub(super) fn new(options: MatchOptions, assets: MatchAssets) -> Self {
        Self {
            options,
            assets,
            owner: None,
            owner_gets_input: false,
            connection: None,
            running: None,
            step: MatchStep::default(),
            output: MatchOutput::default(),
            sounds: Vec::new(),
            progress: None,
            ending: None,
        }
    }

    /// Whether a frame has anything to do for it.
    pub(crate) fn is_in_use(&self) -> bool {
        cfg!(feature = "online") && self.owner.is_some() || !self.step.events.is_empty()
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.connection.is_some()
    }

    pub(crate) fn has_real_socket(&self) -> bool {
        self.connection.as_ref().is_some_and(|it| !it.is_simulated())
    }

    pub(super) fn underlay(&self, game: &Coordinator) -> Option<Underlay> {
        Some(Underlay { scene: self.owner?, layers: self.running.as_ref()?.layers(screen(game)) })
    }

    /// The facts inside the match, if one is running.
    pub(super) fn facts(&mut self) -> Option<&Facts> {
        Some(self.running.as_mut()?.simulation.facts())
    }

    pub(super) fn take_sounds(&mut self) -> Vec<SoundRequest> {
        std::mem::take(&mut self.sounds)
    }
}

/// A match over the network.
impl MatchSlot {
    pub(super) fn connect(&mut self, owner: SceneId, connect: Connect, game: &Coordinator) {
        self.leave();
        // A rematch must not repeat the last one, so the seed depends on who starts it, and when.
        let settings = game.timeline().settings();
        let seed = greenroom_protocol::ids::salted_hash(
            owner,
            settings.seed ^ game.frames().rotate_left(32),
        );
        (self.progress, self.ending) = (None, None);
        match Connection::open(connect, game.config(), seed, &self.options.network) {
            Ok(connection) => (self.owner, self.connection) = (Some(owner), Some(connection)),
            Err(ending) => self.end(ending),
        }
    }

    pub(super) fn begin_frame(&mut self, game: &Coordinator) {
        let owner = self.owner.and_then(|it| game.timeline().scene(it));
        self.owner_gets_input = owner.is_some_and(|it| it.status().gets_input);
    }

    pub(super) fn leave(&mut self) {
        if self.owner.is_some() {
            self.end(Ending::left());
        }
    }

    /// Plays the match's part of a frame of this length. Returns what a replay must hold of it.
    pub(super) async fn update(
        &mut self,
        game: &mut Coordinator,
        dt: Ticks,
        sources: &Sources,
    ) -> MatchStep {
        // A match with no connection is that of a replay which the player has left.
        if self.connection.is_none()
            || self.owner.is_some_and(|it| game.timeline().scene(it).is_none())
        {
            self.leave();
        }
        if let Err(mut ending) = self.exchange(game, dt, sources).await {
            if let Some(frame) = ending.desync {
                ending.message += &self.write_desync(frame, game.config()).await;
            }
            if ending.reason != MatchEnd::Finished {
                game.warn(&format!("the match has ended: {}", ending.message));
            }
            self.end(ending);
        }
        self.step.clone()
    }

    async fn exchange(
        &mut self,
        game: &mut Coordinator,
        dt: Ticks,
        sources: &Sources,
    ) -> Result<(), Ending> {
        let (Some(connection), Some(owner)) = (&mut self.connection, self.owner) else {
            return Ok(());
        };
        if let Some(running) = &mut self.running {
            let input = game.local().last_input.as_ref().filter(|_| self.owner_gets_input);
            running.add_input(input, screen(game));
        }
        let mut local_input =
            || self.running.as_mut().map(|it| it.local_players.take_input()).unwrap_or_default();
        let news = connection.update(dt, sources, &mut local_input);
        self.step.events.extend(news.events);
        news.warnings.iter().for_each(|warning| game.warn(warning));
        if let Some(setup) = news.setup {
            let (players, local) = (setup.machines.len(), setup.local_players());
            self.start(game.config(), owner, setup.clone()).await.map_err(Ending::failed)?;
            self.step.start = Some((owner, setup));
            self.step.events.push(match_started(players, local));
        }
        if let (Some(running), Some(connection)) = (&mut self.running, &mut self.connection) {
            let logged = running.log.frames().len();
            let (checks, output) =
                running.advance(news.inputs, news.confirmed).await.map_err(Ending::failed)?;
            (self.step.frames, self.step.check) =
                (running.log.frames()[logged..].into(), checks.last().copied());
            self.output.append(output);
            if running.setup.is_spectator(running.setup.machine) {
                // A spectator is connected only to the host, and sees the others leave in their input.
                let left = self.step.frames.iter().flatten().filter(|it| it.1.has_left);
                self.step.events.extend(left.map(|&(player, _)| player_left(player)));
            }
            connection.add_checks(running.simulation.confirmed(), &checks);
            running.simulation.forget_past(connection.verified());
            let simulation = &running.simulation;
            let have_all_finished = connection
                .confirmed_by_all()
                .zip(simulation.last_frame)
                .is_some_and(|(all, last)| all >= last);
            // The machines then leave together, which may look like a lost connection.
            let is_cut_off = news.ending.as_ref().is_some_and(|it| it.reason == MatchEnd::Failed);
            let is_finished = have_all_finished
                || is_cut_off && simulation.confirmed() > 0 && simulation.has_finished();
            let has_differed = connection.has_desync();
            self.note_progress(game);
            if is_finished && !has_differed {
                return Err(Ending::new(MatchEnd::Finished, "the match is over."));
            }
        }
        news.ending.map_or(Ok(()), Err)
    }

    /// Returns the sentences that say where the replay is, or why there is none.
    async fn write_desync(&mut self, frame: u32, config: &Config) -> String {
        let Some(running) = &mut self.running else { return String::new() };
        let Some((state, hash)) = running.simulation.state_after(frame).await else {
            return " That frame is no longer kept, so there is no replay.".into();
        };
        let (setup, check) = (&running.setup, Check { frame, hash });
        let name =
            format!("desync-{:016x}-frame-{frame}-machine-{}.replay", setup.seed, setup.machine);
        let path = self.options.desync_folder.join(name);
        match (Desync { setup, frames: running.log.frames(), check, state }).write(&path, config) {
            Ok(()) => format!(
                " Its replay is {}. Give that and the other side's to `--compare`.",
                path.display()
            ),
            Err(cause) => format!(" Its replay cannot be written to {}: {cause}.", path.display()),
        }
    }

    pub(super) fn end(&mut self, Ending { reason, message, .. }: Ending) {
        self.connection.take().into_iter().for_each(Connection::close);
        self.stop();
        self.step.events.push(match_ended(reason, message.clone()));
        self.ending = Some((reason, message));
    }
}

/// A match in a replay.
impl MatchSlot {
    /// The error is a clause about the replay.
    pub(super) async fn replay(
        &mut self,
        game: &mut Coordinator,
        step: MatchStep,
        is_checked: bool,
    ) -> Result<(), String> {
        let MatchStep { start, frames, check, events } = step;
        if frames.len() > MOST_FRAMES_IN_A_STEP {
            return Err(format!(
                "one line has {} frames of a match, which is too many",
                frames.len()
            ));
        }
        if let Some((owner, setup)) = start {
            self.start(game.config(), owner, setup).await?;
        }
        if let Some(running) = &mut self.running {
            let inputs = running.log.unpack(&frames);
            let confirmed = inputs.last().map_or(0, |it| it.0);
            running.simulation.also_checked = check.map(|it| it.frame);
            let (checks, output) = running.advance(inputs, confirmed).await?;
            running.simulation.forget_past(confirmed);
            self.output.append(output);
            if let Some(recorded) = check.filter(|it| is_checked && !checks.contains(it)) {
                return Err(format!("its match differs at frame {}", recorded.frame));
            }
            self.note_progress(game);
        }
        let owner = self.owner;
        let is_start_or_end =
            |it: &&MatchEvent| matches!(it, MatchEvent::Started { .. } | MatchEvent::Ended { .. });
        if let Some(MatchEvent::Ended { .. }) = events.iter().rfind(is_start_or_end) {
            self.stop();
        }
        self.step.events = events;
        self.deliver_to(owner, game).await;
        Ok(())
    }
}

/// What a live match and a replayed one have in common.
impl MatchSlot {
    pub(super) fn owner(&self) -> Option<SceneId> {
        self.owner
    }

    /// Paints the match, and gives the game what has come out of it. `owner` is the one from before
    /// this step, since the match may have ended in it.
    pub(super) async fn deliver_to(&mut self, owner: Option<SceneId>, game: &mut Coordinator) {
        let mut output = std::mem::take(&mut self.output);
        output.events.extend(std::mem::take(&mut self.step).events.into_iter().map(AnyEvent::new));
        if let Some(running) = &mut self.running {
            self.sounds.extend(running.simulation.take_sounds());
            for fault in running.paint(game.local().facts().window).await {
                online::report_unrecorded(game, fault);
            }
        } else {
            game.outputs_mut().show_connection(None);
        }
        online::deliver(game, owner.unwrap_or(greenroom_protocol::ids::ROOT), output).await;
    }

    async fn start(
        &mut self,
        config: &Config,
        owner: SceneId,
        setup: MatchSetup,
    ) -> Result<(), String> {
        let opened = RunningMatch::open(config, setup, self.assets.clone()).await;
        let (mut running, output) =
            opened.map_err(|why| format!("the match cannot start: {why}"))?;
        let last_frame = &mut running.simulation.last_frame;
        *last_frame = last_frame.or(self.options.last_frame);
        (self.owner, self.running, self.output) = (Some(owner), Some(Box::new(running)), output);
        Ok(())
    }

    fn stop(&mut self) {
        self.owner = None;
        self.sounds
            .extend(self.running.take().into_iter().flat_map(|mut it| it.simulation.silence()));
    }

    fn note_progress(&mut self, game: &mut Coordinator) {
        let Some(running) = &self.running else { return };
        let (simulation, stack) =
            (&running.simulation, running.simulation.game().timeline().stack());
        let progress = MatchProgress {
            frame: simulation.present(),
            confirmed: simulation.confirmed(),
            verified: self.connection.as_ref().map_or(0, Connection::verified),
            rollbacks: simulation.rollbacks,
            stack: stack.range(0..stack.stacked_len()).map(|it| it.name()).collect(),
        };
        if game.local().facts().shows_debug_overlay {
            let MatchProgress { frame, confirmed, rollbacks, .. } = progress;
            let ping = self.connection.as_ref().and_then(Connection::ping);
            let ping = ping.map_or("unknown".into(), |it| format!("{} ms", it.as_millis()));
            let line = format!(
                "match frame {frame}   ping {ping}   predicted {}   rollbacks {rollbacks}",
                frame - confirmed
            );
            game.outputs_mut().show_connection(Some(line));
        }
        self.progress = Some((progress, running.last_check));
    }
}

fn screen(game: &Coordinator) -> glam::Vec2 {
    game.config().settings.screen(game.local().facts().window).as_vec2()
}
