//! Exchanging and predicting input, with the rollback library.
//!
//! The library is given no state. Its requests to load and to advance are read as changes to the list
//! of inputs, and the simulation decides for itself when to take a snapshot.

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use fortress_rollback::{
    DesyncDetection, DisconnectBehavior, FortressError, FortressEvent, FortressRequest,
    InputStatus, Message, NonBlockingSocket, P2PSession, PlayerHandle, PlayerType, ProtocolConfig,
    SessionBuilder, SpectatorConfig, SpectatorSession, SyncConfig,
    network::codec,
    telemetry::{SpecViolation, ViolationObserver},
};
use greenroom_protocol::Ticks;

use super::pace::Timing;
use crate::{format::MatchSetup, input::PackedInput, online::news::News, platform, sync::lock};

/// How many frames a machine plays past the last confirmed one, before it waits.
const MOST_PREDICTED: usize = 30;
const INTERRUPTED_AFTER: Duration = Duration::from_millis(500);
const DROPPED_AFTER: Duration = Duration::from_secs(3);
const LONGEST_START: Duration = Duration::from_secs(10);
const RETRY_INTERVAL: Duration = Duration::from_millis(40);
/// A spectator that is further behind than this plays several frames at a time.
const SPECTATOR_LAG: usize = 12;

struct LibraryConfig;

impl fortress_rollback::Config for LibraryConfig {
    type Input = PackedInput;
    type State = ();
    /// A machine's number.
    type Address = u8;
}

pub(super) struct Rollback {
    session: Session,
    adapter: Adapter,
    setup: MatchSetup,
    /// How many frames have input.
    frame: u32,
    /// The local players' input for the next frame, while that has to wait.
    pending: Option<Vec<PackedInput>>,
}

enum Session {
    Player(Box<P2PSession<LibraryConfig>>),
    Spectator(Box<SpectatorSession<LibraryConfig>>),
}

/// What has happened to the connection with one machine.
pub(super) enum Change {
    Interrupted,
    Resumed,
    Dropped,
    NeverAnswered,
}

/// The library's socket and clock. The real socket and the real time are passed through it.
#[derive(Clone, Default)]
struct Adapter(Arc<Mutex<Queues>>);

#[derive(Default)]
struct Queues {
    now: Duration,
    received: Vec<(u8, Message)>,
    to_send: Vec<(u8, Vec<u8>)>,
}

/// The library would log each odd packet as an error.
struct DebugLogger;

impl ViolationObserver for DebugLogger {
    fn on_violation(&self, violation: &SpecViolation) {
        tracing::debug!("{violation}");
    }
}

impl Adapter {
    fn queues(&self) -> MutexGuard<'_, Queues> {
        lock(&self.0)
    }
}

impl NonBlockingSocket<u8> for Adapter {
    fn send_to(&mut self, message: &Message, to: &u8) {
        self.queues().to_send.extend(codec::encode(message).map(|bytes| (*to, bytes)));
    }

    fn receive_all_messages(&mut self) -> Vec<(u8, Message)> {
        std::mem::take(&mut self.queues().received)
    }
}

impl Rollback {
    /// `machines` counts the spectators too.
    pub(super) fn start(
        setup: &MatchSetup,
        machines: u8,
        Timing { step, input_delay }: Timing,
        now: Duration,
    ) -> Result<Self, FortressError> {
        let (adapter, origin) = (Adapter::default(), platform::now());
        adapter.queues().now = now;
        let clock = adapter.clone();
        let mut builder = SessionBuilder::<LibraryConfig>::new()
            .with_num_players(setup.machines.len())?
            .with_fps(usize::try_from(Ticks::SECOND.0 / step.0).unwrap_or(1).max(1))?
            .with_max_prediction_window(MOST_PREDICTED)
            .with_input_delay(input_delay.into())?
            .with_desync_detection_mode(DesyncDetection::Off)
            .with_disconnect_behavior(DisconnectBehavior::ContinueWithout)
            .with_disconnect_notify_delay(INTERRUPTED_AFTER)
            .with_disconnect_timeout(DROPPED_AFTER)
            .with_violation_observer(Arc::new(DebugLogger))
            .with_sync_config(SyncConfig {
                num_sync_packets: 2,
                sync_retry_interval: 2 * RETRY_INTERVAL,
                sync_timeout: Some(LONGEST_START),
                running_retry_interval: RETRY_INTERVAL,
                keepalive_interval: 2 * RETRY_INTERVAL,
            })
            .with_protocol_config(ProtocolConfig {
                clock: Some(Arc::new(move || origin + clock.queues().now)),
                protocol_rng_seed: Some(setup.seed ^ u64::from(setup.machine)),
                pending_output_limit: 256,
                ..ProtocolConfig::default()
            });
        let session = if setup.is_spectator(setup.machine) {
            let catching_up = SpectatorConfig {
                buffer_size: 1_024,
                catchup_speed: 4,
                max_frames_behind: SPECTATOR_LAG,
                ..SpectatorConfig::default()
            };
            let session = builder
                .with_spectator_config(catching_up)
                .start_spectator_session(0, adapter.clone());
            Session::Spectator(Box::new(session.ok_or(FortressError::NotSynchronized)?))
        } else {
            let kind = |&it: &u8| {
                if it == setup.machine { PlayerType::Local } else { PlayerType::Remote(it) }
            };
            let spectators =
                (0..machines).filter(|&it| setup.machine == 0 && setup.is_spectator(it));
            let all = setup.machines.iter().map(kind).chain(spectators.map(PlayerType::Spectator));
            for (handle, kind) in all.enumerate() {
                builder = builder.add_player(kind, PlayerHandle::new(handle))?;
            }
            Session::Player(Box::new(builder.start_p2p_session(adapter.clone())?))
        };
        Ok(Self { session, adapter, setup: setup.clone(), frame: 0, pending: None })
    }

    pub(super) fn receive(&mut self, from: u8, bytes: &[u8]) {
        self.adapter.queues().received.extend(codec::decode_message(bytes).map(|it| (from, it.0)));
    }

    pub(super) fn take_messages(&mut self) -> Vec<(u8, Vec<u8>)> {
        std::mem::take(&mut self.adapter.queues().to_send)
    }

    /// Handles what has been received, and returns what has changed for each machine.
    pub(super) fn poll(&mut self, now: Duration) -> Vec<(u8, Change)> {
        self.adapter.queues().now = now;
        let change = |event| match event {
            FortressEvent::NetworkInterrupted { addr, .. } => Some((addr, Change::Interrupted)),
            FortressEvent::NetworkResumed { addr } => Some((addr, Change::Resumed)),
            FortressEvent::Disconnected { addr } => Some((addr, Change::Dropped)),
            FortressEvent::SyncTimeout { addr, .. }
            | FortressEvent::IncompatibleSession { addr, .. } => {
                Some((addr, Change::NeverAnswered))
            }
            _ => None,
        };
        match &mut self.session {
            Session::Player(session) => {
                session.poll_remote_clients();
                session.events().filter_map(change).collect()
            }
            Session::Spectator(session) => {
                session.poll_remote_clients();
                session.events().filter_map(change).collect()
            }
        }
    }

    /// Goes on without this machine.
    pub(super) fn remove(&mut self, machine: u8) {
        let Session::Player(session) = &mut self.session else { return };
        let Some(handle) = session.handles_by_address_iter(&machine).next() else { return };
        // Either fails only if the machine has gone already.
        match session.is_spectator_handle(handle) {
            true => session.disconnect_player(handle).ok(),
            false => session.remove_player(handle).ok(),
        };
    }

    /// Adds the next frame's input to the news, with any corrections. Returns false if it has to wait
    /// for the other machines.
    pub(super) fn advance(
        &mut self,
        local_input: &mut dyn FnMut() -> Vec<PackedInput>,
        news: &mut News,
    ) -> Result<bool, FortressError> {
        let advanced = match &mut self.session {
            Session::Player(session) => {
                let inputs = self.pending.get_or_insert_with(local_input);
                for (player, input) in self.setup.local_players().zip(inputs) {
                    session.add_local_input(PlayerHandle::new(player), *input)?;
                }
                session.advance_frame()
            }
            Session::Spectator(session) => session.advance_frame(),
        };
        let requests = match advanced {
            Err(FortressError::NotSynchronized) if self.frame == 0 => return Ok(false),
            Err(FortressError::PredictionThreshold) => return Ok(false),
            other => other?,
        };
        let before = self.frame;
        for request in requests {
            match request {
                FortressRequest::SaveGameState { cell, frame } => {
                    _ = cell.save(frame, Some(()), None)
                }
                FortressRequest::LoadGameState { frame, .. } => {
                    self.frame = frame.as_i32().cast_unsigned()
                }
                FortressRequest::AdvanceFrame { inputs } => {
                    self.frame += 1;
                    let known = inputs.into_iter().map(|(input, status)| match status {
                        InputStatus::Disconnected => PackedInput::of_player_who_left(),
                        InputStatus::Confirmed | InputStatus::Predicted => input,
                    });
                    news.inputs.push((self.frame, known.collect()));
                }
            }
        }
        news.confirmed = match &self.session {
            // The library counts frames from 0, and has -1 for none.
            Session::Player(it) => {
                it.confirmed_frame().as_i32().saturating_add(1).cast_unsigned().min(self.frame)
            }
            Session::Spectator(_) => self.frame,
        };
        self.pending.take_if(|_| self.frame > before);
        Ok(self.frame > before)
    }

    pub(super) fn frame(&self) -> u32 {
        self.frame
    }

    /// How many frames this machine is ahead of the slowest other one.
    pub(super) fn frames_ahead(&self) -> i32 {
        if let Session::Player(session) = &self.session { session.frames_ahead() } else { 0 }
    }

    /// The longest round trip to another player's machine, once that is known.
    pub(super) fn ping(&self) -> Option<Duration> {
        let milliseconds = match &self.session {
            Session::Player(session) => {
                let all = session
                    .remote_player_handles_iter()
                    .filter_map(|it| session.network_stats(it).ok());
                all.map(|it| it.ping).max()?
            }
            Session::Spectator(session) => session.network_stats().ok()?.ping,
        };
        Some(Duration::from_millis(milliseconds.try_into().ok()?))
    }
}
