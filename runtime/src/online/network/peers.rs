//! The other machines of a match that has started.

use std::time::Duration;

use fortress_rollback::FortressError;
use greenroom_protocol::{
    Ticks,
    online::{MOST_MATCH_PLAYERS, MatchEnd, player_interrupted, player_left, player_resumed},
};

use super::{
    agreement::{Agreement, Progress},
    pace::{Pace, Timing},
    packet::{Packet, Start, Status},
    rollback::{Change, Rollback},
    socket::{Address, Socket},
};
use crate::{
    assets::Sources,
    format::MatchSetup,
    input::PackedInput,
    online::news::{Ending, News},
};

const MOST_MACHINES: usize = 16;
const STATUS_INTERVAL: Duration = Duration::from_millis(50);
/// A status is also due after this many frames, since a run with no window plays many in that time.
const FRAMES_PER_STATUS: u32 = 4;
/// How long a machine stays after a desync, so that the others find it too.
const LONGEST_WAIT_AFTER_DESYNC: Duration = Duration::from_secs(2);
const LONGEST_WAIT_FOR_SPECTATOR: Duration = Duration::from_secs(2);
const LONGEST_WAIT_TO_BEGIN: Duration = Duration::from_secs(15);
/// The last status gets no answer, so it is sent this many times.
const LAST_STATUS_COPIES: usize = 8;

pub(super) struct Peers {
    pub(super) agreement: Agreement,
    pub(super) rollback: Rollback,
    setup: MatchSetup,
    token: u64,
    /// The machines that this one talks to, and that have not gone.
    others: Vec<Peer>,
    pace: Pace,
    /// Whether every player's machine has compared its files, which the first frame waits for.
    has_begun: bool,
    /// When the last status was sent, and the last confirmed frame then.
    last_status: Option<(Duration, u32)>,
    started_at: Duration,
    desync_found_at: Option<Duration>,
}

struct Peer {
    machine: u8,
    address: Address,
    progress: Progress,
    has_said_goodbye: bool,
}

impl Peers {
    /// The error is whole sentences.
    pub(super) fn new(
        start: Start,
        timing: Timing,
        now: Duration,
    ) -> Result<(Self, MatchSetup), String> {
        let Start { token, seed, scene: (name, value), machines: listed, machine } = start;
        let damaged = || "the host has sent a match that cannot be played.".to_owned();
        let count = u8::try_from(listed.len()).ok().filter(|&it| usize::from(it) <= MOST_MACHINES);
        let numbered = (0..count.ok_or_else(damaged)?).zip(&listed);
        let machines = Vec::from_iter(
            numbered.clone().flat_map(|(it, (_, players))| vec![it; (*players).into()]),
        );
        if !(2..=MOST_MATCH_PLAYERS).contains(&machines.len()) || machines[0] != 0 {
            return Err(damaged());
        }
        let first = (name, serde_json::from_str(&value).map_err(|_| damaged())?);
        let setup = MatchSetup { seed, first, machines, machine };
        let plays = |it: u8| !setup.is_spectator(it);
        // Players all talk to each other, and spectators only to the host.
        let talks_to =
            |it: u8| it != machine && (it == 0 || machine == 0 || plays(it) && plays(machine));
        let others = numbered.filter(|it| talks_to(it.0)).map(|(machine, (address, _))| Peer {
            machine,
            address: address.clone(),
            progress: Progress::default(),
            has_said_goodbye: false,
        });
        let rollback = Rollback::start(&setup, count.unwrap_or(0), timing, now);
        let peers = Self {
            agreement: Agreement::default(),
            rollback: rollback.map_err(|cause| format!("cannot start the match: {cause}."))?,
            others: others.collect(),
            setup: setup.clone(),
            token,
            pace: Pace::new(timing.step),
            has_begun: false,
            last_status: None,
            started_at: now,
            desync_found_at: None,
        };
        Ok((peers, setup))
    }

    pub(super) fn receive(&mut self, from: &Address, packet: Packet) {
        let Some(peer) = self.others.iter_mut().find(|it| it.address == *from) else { return };
        match packet {
            Packet::Rollback { token, message } if token == self.token => {
                self.rollback.receive(peer.machine, &message)
            }
            // A machine that has left may have confirmed input of its own that the others never got.
            Packet::Status { token, status } if token == self.token && !peer.has_said_goodbye => {
                let is_player = !self.setup.is_spectator(peer.machine);
                self.agreement.receive(&status, &mut peer.progress, is_player);
                peer.has_said_goodbye = status.is_leaving;
                if status.is_leaving {
                    self.rollback.remove(peer.machine);
                }
            }
            _ => {}
        }
    }

    pub(super) fn update(
        &mut self,
        now: Duration,
        dt: Ticks,
        sources: &Sources,
        local_input: &mut dyn FnMut() -> Vec<PackedInput>,
        news: &mut News,
    ) {
        self.agreement.add_files(sources);
        for (machine, change) in self.rollback.poll(now) {
            self.note_change(machine, change, news);
        }
        if self.rollback.frame() == 0 {
            self.time_out_start(now - self.started_at, news);
        }
        let has_agreed =
            |it: &Peer| !self.is_player(it) || self.agreement.has_compared_files(&it.progress);
        self.has_begun |= self.others.iter().all(has_agreed);
        if let Some(file) = self.agreement.differing_file() {
            let message = format!(
                "the asset \"{file}\" differs between the machines. Use the same files on each."
            );
            news.ending = Some(Ending::new(MatchEnd::Mismatch, message));
        } else if self.has_begun {
            self.play(dt, local_input, news);
        }
        if let Some(frame) = self.agreement.desync {
            (news.inputs, news.confirmed) = (Vec::new(), 0);
            let since = *self.desync_found_at.get_or_insert(now);
            let knows = |it: &Peer| it.has_said_goodbye || it.progress.checks_delivered >= frame;
            if self.others.iter().all(knows)
                || now > since + LONGEST_WAIT_AFTER_DESYNC
                || news.ending.is_some()
            {
                let message =
                    format!("the match went another way on another machine, by frame {frame}.");
                news.ending =
                    Some(Ending { desync: Some(frame), ..Ending::new(MatchEnd::Desync, message) });
            }
        }
    }

    pub(super) fn send(&mut self, socket: &mut dyn Socket, now: Duration) {
        for (machine, message) in self.rollback.take_messages() {
            if let Some(peer) = self.others.iter().find(|it| it.machine == machine) {
                socket
                    .send(&peer.address, &Packet::Rollback { token: self.token, message }.encode());
            }
        }
        let confirmed = self.agreement.confirmed();
        let is_due =
            |(time, frame)| now >= time + STATUS_INTERVAL || confirmed >= frame + FRAMES_PER_STATUS;
        if self.last_status.is_none_or(is_due) {
            self.last_status = Some((now, confirmed));
            self.send_status(socket, false);
        }
    }

    pub(super) fn say_goodbye(&self, socket: &mut dyn Socket) {
        (0..LAST_STATUS_COPIES).for_each(|_| self.send_status(socket, true));
    }

    /// The last frame that every machine that is still there has confirmed. None until they have all
    /// started.
    pub(super) fn confirmed_by_all(&self) -> Option<u32> {
        let theirs = self.staying().map(|it| it.progress.their_confirmed);
        self.has_begun.then(|| theirs.fold(self.agreement.confirmed(), u32::min))
    }

    /// The last frame up to which the hashes have matched those of every player's machine.
    pub(super) fn verified(&self) -> u32 {
        let compared =
            self.staying().filter(|it| self.is_player(it)).map(|it| it.progress.checks_compared);
        let before_desync = self.agreement.desync.map(|frame| frame.saturating_sub(1));
        compared.chain(before_desync).fold(self.agreement.confirmed(), u32::min)
    }

    fn play(
        &mut self,
        dt: Ticks,
        local_input: &mut dyn FnMut() -> Vec<PackedInput>,
        news: &mut News,
    ) {
        self.pace.add_time(dt, self.rollback.frames_ahead());
        while self.pace.take_frame() {
            match self.rollback.advance(local_input, news) {
                Ok(true) => continue,
                Ok(false)
                    if self.others.is_empty() && self.setup.is_spectator(self.setup.machine) =>
                {
                    news.ending =
                        Some(Ending::failed("the host has left, and spectators watch through it."));
                }
                Ok(false) => {}
                Err(FortressError::NotSynchronized) => {
                    let message =
                        "several machines were lost at once, and the rest cannot agree on when.";
                    news.ending = Some(Ending::failed(message));
                }
                Err(cause) => {
                    news.ending = Some(Ending::failed(format!("the connection was lost: {cause}")))
                }
            }
            self.pace.reset();
        }
    }

    /// The first frame waits for every machine, and some may have gone since they joined.
    fn time_out_start(&mut self, waited: Duration, news: &mut News) {
        let is_silent = |it: &&Peer| !self.is_player(it) && !it.progress.has_been_heard();
        let spectator = self.others.iter().find(is_silent).map(|it| it.machine);
        if let Some(machine) = spectator.filter(|_| waited > LONGEST_WAIT_FOR_SPECTATOR) {
            self.note_change(machine, Change::NeverAnswered, news);
        }
        if waited > LONGEST_WAIT_TO_BEGIN {
            news.ending =
                Some(Ending::failed("the other machines have gone before the first frame."));
        }
    }

    fn note_change(&mut self, machine: u8, change: Change, news: &mut News) {
        let players = self.setup.players_at(machine);
        match change {
            Change::Interrupted => news.events.extend(players.map(player_interrupted)),
            Change::Resumed => news.events.extend(players.map(player_resumed)),
            Change::Dropped => {
                if self.others.extract_if(.., |it| it.machine == machine).count() > 0 {
                    news.events.extend(players.map(player_left));
                }
            }
            Change::NeverAnswered if self.setup.is_spectator(machine) => {
                self.rollback.remove(machine);
                self.others.retain(|it| it.machine != machine);
            }
            Change::NeverAnswered => {
                let message = format!(
                    "player {}'s machine cannot be reached. Every player's must be able to reach every other's.",
                    players.start
                );
                news.ending = Some(Ending::failed(message));
            }
        }
    }

    fn send_status(&self, socket: &mut dyn Socket, is_leaving: bool) {
        for peer in self.staying() {
            let status = Status { is_leaving, ..self.agreement.status_for(&peer.progress) };
            socket.send(&peer.address, &Packet::Status { token: self.token, status }.encode());
        }
    }

    fn staying(&self) -> impl Iterator<Item = &Peer> {
        self.others.iter().filter(|it| !it.has_said_goodbye)
    }

    fn is_player(&self, peer: &Peer) -> bool {
        !self.setup.is_spectator(peer.machine)
    }
}
