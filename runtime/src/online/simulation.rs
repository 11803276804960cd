//! Playing a match's frames, and playing them again when a prediction of their input was wrong.

use std::{
    any::{Any, TypeId},
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use greenroom_protocol::{
    Fault, GameRequest, Request, Scaling, Visit, Window, online::MOST_MATCH_PLAYERS,
    sound::SoundRequest, store::Stored, value::Json,
};

use super::{assets::MatchAssets, sounds::MatchSounds};
use crate::{
    config::Config,
    coordinator::{
        Coordinator, GameStart, Job, MatchPainter,
        online::{self, MatchOutput},
        restore::{self, WholeSnapshot},
    },
    error::{Error, ErrorKind},
    executor::Executor,
    format::{Check, FrameInput, MatchSetup},
    input::PackedInput,
    timeline::PendingRequest,
};

/// A small match is hashed after every frame, and a larger one as often as this budget allows.
const BYTES_HASHED_PER_FRAME: usize = 8 << 10;
/// A power of two, as every interval is, so that all machines have these frames' hashes in common.
const LONGEST_CHECK_INTERVAL: usize = 16;
/// How far back snapshots are kept for a desync that another machine may yet report.
const FRAMES_KEPT_FOR_DESYNC: u32 = 128;

/// Frames count from 1. A frame's snapshot and hash are of the state after it.
pub(crate) struct Simulation {
    game: Coordinator,
    assets: MatchAssets,
    sounds: MatchSounds,
    /// The frames that a rollback may play again, up to the present one.
    frames: VecDeque<PlayedFrame>,
    present: u32,
    /// The last frame whose output has been given out.
    confirmed: u32,
    snapshots: BTreeMap<u32, KeptState>,
    check_interval: usize,
    /// No frame after this one is played. It is set from outside, or by a scene that quits.
    pub(crate) last_frame: Option<u32>,
    /// A frame to hash whatever the interval is, since a replay has its hash.
    pub(crate) also_checked: Option<u32>,
    pub(crate) rollbacks: u64,
}

struct KeptState {
    snapshot: WholeSnapshot,
    /// Whether its frame has a hash, and so may be the one that a desync names.
    is_checked: bool,
}

#[derive(Default)]
struct PlayedFrame {
    inputs: Vec<PackedInput>,
    output: MatchOutput,
    hash: Option<u64>,
}

/// What frames give once they are confirmed.
#[derive(Default)]
pub(crate) struct Confirmed {
    pub(crate) inputs: Vec<Vec<PackedInput>>,
    pub(crate) checks: Vec<Check>,
    pub(crate) output: MatchOutput,
}

/// Playing. Each error is whole sentences, and the match cannot go on after it.
impl Simulation {
    /// Also returns the output of the first scene's `enter`.
    pub(crate) async fn open(
        outside: &Config,
        setup: &MatchSetup,
        mut assets: MatchAssets,
    ) -> Result<(Self, MatchOutput), String> {
        if !(2..=MOST_MATCH_PLAYERS).contains(&setup.machines.len()) || !setup.machines.is_sorted()
        {
            return Err("its list of players is damaged.".into());
        }
        let (config, (name, value)) = (match_config(outside, setup), &setup.first);
        let first = config.scene_types.get(name)?.read(value);
        let first = first.map_err(|why| format!("scene \"{name}\" does not fit: {why}."))?;
        let executor = Executor::new(&config, None, false);
        let start = GameStart { config, globals: Vec::new(), first };
        let opening =
            Coordinator::open(start, executor, Stored::default(), assets.load_first().await);
        let mut game = opening.await.map_err(|error| error.to_string())?;
        // A spectator sees what the host does.
        let watched = if setup.is_spectator(setup.machine) { 0 } else { setup.machine };
        let viewers = setup.players_at(watched);
        game.outputs_mut().painter =
            Some(Box::new(MatchPainter { viewers, ..MatchPainter::default() }));
        let mut simulation = Self {
            game,
            assets,
            sounds: MatchSounds::default(),
            frames: VecDeque::new(),
            present: 0,
            confirmed: 0,
            snapshots: BTreeMap::new(),
            check_interval: 1,
            last_frame: None,
            also_checked: None,
            rollbacks: 0,
        };
        let mut output = simulation.take_output(true);
        simulation.note_quit(&mut output);
        // The machines compare their files before the first frame, so these must have been read.
        simulation.load_assets().await;
        simulation.take_snapshot(false).await?;
        Ok((simulation, output))
    }

    /// Plays up to the last frame that has input, after going back to before the first whose input has
    /// changed.
    pub(crate) async fn advance(
        &mut self,
        inputs: Vec<(u32, Vec<PackedInput>)>,
        confirmed: u32,
    ) -> Result<Confirmed, String> {
        let (played, mut end, mut first_changed) = (self.present, self.present, self.present + 1);
        let first = played + 1 - self.len();
        for (frame, inputs) in inputs {
            if frame <= self.confirmed || self.last_frame.is_some_and(|last| frame > last) {
                continue;
            }
            if frame == end + 1 {
                self.frames.push_back(PlayedFrame::default());
                end = frame;
            }
            if let Some(known) =
                self.frames.get_mut((frame - first) as usize).filter(|it| it.inputs != inputs)
            {
                (known.inputs, first_changed) = (inputs, first_changed.min(frame));
            }
        }
        if first_changed <= played {
            self.rollbacks += 1;
            self.sounds.undo_from(first_changed);
            self.snapshots.split_off(&first_changed);
            self.go_back_to(first_changed).await?;
        }
        while self.present < end {
            let (frame, index) = (self.present + 1, (self.present + 1 - first) as usize);
            self.play(self.frames[index].inputs.clone()).await;
            let (is_new, mut is_checked) = (frame >= first_changed, false);
            let output = self.take_output(is_new);
            if is_new {
                is_checked = (frame as usize).is_multiple_of(self.check_interval)
                    || output.requests.iter().any(is_quit)
                    || [self.last_frame, self.also_checked].contains(&Some(frame));
                let hash = if is_checked { Some(self.check().await?) } else { None };
                (self.frames[index].output, self.frames[index].hash) = (output, hash);
            }
            // The next rollback need go back no further than the last confirmed frame.
            if is_checked || frame == confirmed && frame <= played {
                self.take_snapshot(is_checked).await?;
            }
        }
        Ok(self.confirm(confirmed.min(end)))
    }

    /// Forgets what no rollback can reach. The hashes up to `verified` have matched everyone's.
    pub(crate) fn forget_past(&mut self, verified: u32) {
        let Some((&base, _)) = self.snapshots.range(..=self.confirmed).next_back() else { return };
        self.frames.drain(..(self.len() - (self.present - base)) as usize);
        let verified = verified.max(self.confirmed.saturating_sub(FRAMES_KEPT_FOR_DESYNC));
        self.snapshots.retain(|&frame, it| frame >= base || it.is_checked && frame > verified);
    }

    async fn play(&mut self, players: Vec<PackedInput>) {
        let (dt, assets) = (self.game.config().settings.step, self.load_assets().await);
        self.game.run_frame(&FrameInput { dt, assets, players, ..FrameInput::default() }).await;
        // A snapshot would do this, and which frames have one differs between machines.
        self.game.redraw().await;
        self.present += 1;
    }

    async fn load_assets(&mut self) -> Vec<greenroom_protocol::asset::LoadedAsset> {
        let catalog = self.game.timeline().state().assets().clone();
        self.assets.load(&catalog).await
    }

    /// Restores the newest snapshot that is from before this frame.
    async fn go_back_to(&mut self, frame: u32) -> Result<(), String> {
        let (&start, KeptState { snapshot, .. }) =
            self.snapshots.range(..frame).next_back().ok_or("its past is gone.")?;
        restore::restore(&mut self.game, snapshot).await?;
        self.present = start;
        self.take_output(false);
        Ok(())
    }

    async fn take_snapshot(&mut self, is_checked: bool) -> Result<(), String> {
        let snapshot = restore::snapshot(&mut self.game).await?;
        self.snapshots.insert(self.present, KeptState { snapshot, is_checked });
        Ok(())
    }

    pub(super) async fn check(&mut self) -> Result<u64, String> {
        let state = self.game.state().await.map_err(|error| error.to_string())?;
        let interval = state.size().div_ceil(BYTES_HASHED_PER_FRAME).next_power_of_two();
        self.check_interval = interval.min(LONGEST_CHECK_INTERVAL);
        Ok(state.hashes().whole())
    }

    /// `is_heard` is false for a frame whose sounds have been played already.
    fn take_output(&mut self, is_heard: bool) -> MatchOutput {
        let outputs = self.game.outputs_mut();
        let (faults, warnings) = (outputs.take_faults_from(0), outputs.take_warnings());
        let mut output = MatchOutput { faults, warnings, ..MatchOutput::default() };
        for job in outputs.take_jobs() {
            match job {
                Job::Sound(request) if is_heard => self.sounds.add(self.present, request),
                Job::Outside(request) => output.requests.push(request),
                _ => {}
            }
        }
        output
    }

    fn confirm(&mut self, up_to: u32) -> Confirmed {
        let (first, mut all) = (self.present + 1 - self.len(), Confirmed::default());
        while self.confirmed < up_to && !self.has_finished() {
            self.confirmed += 1;
            let frame = &mut self.frames[(self.confirmed - first) as usize];
            all.inputs.push(frame.inputs.clone());
            all.checks.extend(frame.hash.map(|hash| Check { frame: self.confirmed, hash }));
            let mut output = std::mem::take(&mut frame.output);
            self.note_quit(&mut output);
            all.output.append(output);
        }
        all
    }

    fn note_quit(&mut self, confirmed: &mut MatchOutput) {
        let quits = confirmed.requests.extract_if(.., |it| is_quit(it));
        if quits.count() > 0 {
            self.last_frame = Some(self.confirmed);
        }
    }

    fn len(&self) -> u32 {
        self.frames.len().try_into().unwrap_or(u32::MAX)
    }
}

/// What the match shows and plays, and its state.
impl Simulation {
    pub(crate) fn game(&self) -> &Coordinator {
        &self.game
    }

    pub(crate) fn facts(&mut self) -> &Arc<greenroom_protocol::Facts> {
        self.game.facts()
    }

    pub(crate) fn present(&self) -> u32 {
        self.present
    }

    pub(crate) fn confirmed(&self) -> u32 {
        self.confirmed
    }

    pub(crate) fn has_finished(&self) -> bool {
        self.last_frame.is_some_and(|last| self.confirmed >= last)
    }

    /// Paints the present frame for this window. Returns what could not be painted.
    pub(crate) async fn paint(&mut self, window: Window) -> Vec<Fault> {
        let Some(painter) = &mut self.game.outputs_mut().painter else { return Vec::new() };
        painter.window = Some(window);
        for asset in self.assets.load(&painter.assets).await {
            painter.assets.insert(asset.key, asset.result);
        }
        online::paint(&mut self.game).await;
        self.game
            .outputs_mut()
            .painter
            .as_mut()
            .map(|it| std::mem::take(&mut it.faults))
            .unwrap_or_default()
    }

    pub(crate) fn take_sounds(&mut self) -> Vec<SoundRequest> {
        let state = self.game.facts().sound.clone();
        self.sounds.take_requests(self.present, &state.loops)
    }

    /// The requests that stop the match's loops.
    pub(crate) fn silence(&mut self) -> Vec<SoundRequest> {
        self.sounds.take_requests(self.present, &BTreeMap::new())
    }

    /// The state after a checked frame, and its hash, for a desync's replay. The match cannot go on afterwards.
    pub(crate) async fn state_after(&mut self, frame: u32) -> Option<(Json, u64)> {
        self.snapshots.contains_key(&frame).then_some(())?;
        self.go_back_to(frame + 1).await.ok()?;
        let state = self.game.state_to_compare().await.ok()?;
        Some((state.to_json(), state.hashes().whole()))
    }

    /// Runs a test's closure in a scene of the present frame, and undoes whatever it has changed.
    pub(crate) async fn visit(
        &mut self,
        (kind, name): (TypeId, &str),
        visit: Visit,
    ) -> Result<(Box<dyn Any + Send>, bool), Error> {
        let failed = |why| Error::new(ErrorKind::Save, why);
        let before = self.game.state().await?.hashes();
        let snapshot = restore::snapshot(&mut self.game).await.map_err(failed)?;
        let result = self.game.visit(kind, name, visit).await;
        let has_changed = self.game.state().await?.hashes() != before;
        restore::restore(&mut self.game, &snapshot).await.map_err(failed)?;
        self.take_output(false);
        Ok((result?, has_changed))
    }
}

fn is_quit(pending: &PendingRequest) -> bool {
    matches!(pending.request, Request::Game(GameRequest::Quit))
}

/// The game's own settings, less all that could differ between machines.
fn match_config(outside: &Config, setup: &MatchSetup) -> Config {
    let mut config = outside.clone();
    (config.workers, config.history.length, config.globals) = (Some(0), None, Vec::new());
    (config.pause_on_blur, config.debug_overlay, config.prints_warnings) = (false, false, false);
    config.frame_limits.max_dt = config.settings.step;
    let settings = &mut config.settings;
    (settings.seed, settings.machines) = (setup.seed, setup.machines.clone());
    if settings.scaling == Scaling::Expand {
        settings.scaling = Scaling::default();
    }
    // Hints then name the keys that each player has at their own machine, unless they have rebound them.
    let declared = &outside.settings.defaults.bindings;
    let of_player = |(player, &machine): (usize, &u8)| {
        declared.get(player - setup.players_at(machine).start).unwrap_or(&declared[0]).clone()
    };
    Arc::make_mut(&mut settings.defaults).bindings =
        setup.machines.iter().enumerate().map(of_player).collect();
    config
}
