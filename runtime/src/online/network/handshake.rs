//! Gathering the machines of a match. Guests keep asking, and the host only ever answers.

use std::{
    hash::{BuildHasher, RandomState},
    time::Duration,
};

use greenroom_protocol::online::{MatchEnd, MatchEvent, SceneValue, match_waiting};

use super::{
    packet::{Identity, Packet, Start},
    socket::Address,
};
use crate::online::news::{Ending, News};

const MOST_SPECTATORS: usize = 8;
const HELLO_INTERVAL: Duration = Duration::from_millis(100);
/// A guest that is silent for this long loses its place.
const GUEST_TIMEOUT: Duration = Duration::from_secs(3);
/// A match does not start while a player has been silent for longer than this.
const LONGEST_SILENCE_AT_START: Duration = Duration::from_millis(500);
/// A guest gives up after this long with no answer.
const HOST_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) struct Host {
    identity: Identity,
    players: u8,
    own_players: u8,
    /// What each machine is told when the match starts, less the list of machines.
    start: Start,
    guests: Vec<JoinedGuest>,
    has_started: bool,
    /// What cookies are made with.
    secret: RandomState,
    announced_count: u8,
    /// How the last guest that was turned away differs, until `update` has warned of it.
    refusal: Option<String>,
    /// The last of those warnings, which is not repeated although the guest keeps asking.
    last_refusal: String,
}

struct JoinedGuest {
    address: Address,
    players: u8,
    last_heard: Duration,
}

pub(super) struct Guest {
    identity: Identity,
    players: u8,
    /// The host's address, with its cookie, once it has answered.
    host: Option<(Address, u64)>,
    next_hello: Duration,
    last_heard: Duration,
    announced: Option<MatchEvent>,
}

impl Host {
    pub(super) fn new(
        identity: Identity,
        ((name, value), players): (SceneValue, u8),
        own_players: u8,
        seed: u64,
    ) -> Self {
        let secret = RandomState::new();
        let (token, scene) = (secret.hash_one("token"), (name, value.to_string()));
        Self {
            identity,
            players,
            own_players,
            start: Start { token, seed, scene, machines: Vec::new(), machine: 0 },
            guests: Vec::new(),
            has_started: false,
            secret,
            announced_count: 0,
            refusal: None,
            last_refusal: String::new(),
        }
    }

    /// Returns the answer, if the packet deserves one.
    pub(super) fn receive(
        &mut self,
        from: &Address,
        packet: &Packet,
        now: Duration,
    ) -> Option<Packet> {
        let (expected, index) =
            (self.secret.hash_one(from), self.guests.iter().position(|it| it.address == *from));
        let (identity, players) = match *packet {
            Packet::Hello { cookie, .. } if cookie != expected => {
                return Some(Packet::Cookie(expected));
            }
            Packet::Hello { ref identity, players, .. } => (identity, players),
            Packet::Goodbye { cookie } if cookie == expected && !self.has_started => {
                self.guests.remove(index?);
                return None;
            }
            _ => return None,
        };
        if let Some(difference) = self.identity.difference(identity, "a guest") {
            self.refusal = Some(difference);
            return Some(Packet::Differs(self.identity.clone()));
        }
        let has_room = match players {
            0 => self.guests.iter().filter(|it| it.players == 0).count() < MOST_SPECTATORS,
            _ => players <= self.players - self.joined(),
        };
        match index {
            Some(index) if self.has_started => {
                return Some(Packet::Start(self.start_for(index + 1)));
            }
            Some(index) => self.guests[index].last_heard = now,
            None if self.has_started || !has_room => return Some(Packet::NoRoom),
            None => {
                self.guests.push(JoinedGuest { address: from.clone(), players, last_heard: now })
            }
        }
        Some(Packet::Waiting { joined: self.joined(), players: self.players })
    }

    /// Returns the start of the match, once, when every player is there.
    pub(super) fn update(&mut self, now: Duration, news: &mut News) -> Option<Start> {
        if let Some(refusal) = self.refusal.take().filter(|it| *it != self.last_refusal) {
            news.warnings.push(format!("nobody joined, since {refusal}"));
            self.last_refusal = refusal;
        }
        if self.has_started {
            return None;
        }
        self.guests.retain(|it| now < it.last_heard + GUEST_TIMEOUT);
        let joined = self.joined();
        if std::mem::replace(&mut self.announced_count, joined) != joined {
            news.events.push(match_waiting(joined.into(), self.players.into()));
        }
        let are_all_there = self
            .guests
            .iter()
            .all(|it| it.players == 0 || now < it.last_heard + LONGEST_SILENCE_AT_START);
        self.has_started = joined == self.players && are_all_there;
        self.guests.sort_by_key(|it| it.players == 0);
        self.has_started.then(|| self.start_for(0))
    }

    fn joined(&self) -> u8 {
        self.own_players + self.guests.iter().map(|it| it.players).sum::<u8>()
    }

    fn start_for(&self, machine: usize) -> Start {
        let guests = self.guests.iter().map(|it| (it.address.clone(), it.players));
        let machines = [(Address::new(), self.own_players)].into_iter().chain(guests).collect();
        Start {
            machines,
            machine: machine.try_into().expect("there are few"),
            ..self.start.clone()
        }
    }
}

impl Guest {
    pub(super) fn new(identity: Identity, players: u8, now: Duration) -> Self {
        Self { identity, players, host: None, next_hello: now, last_heard: now, announced: None }
    }

    /// `from` must be a machine that may be the host. Returns the start of the match, if this is it.
    pub(super) fn receive(
        &mut self,
        from: Address,
        packet: Packet,
        now: Duration,
        news: &mut News,
    ) -> Option<Start> {
        if let Packet::Cookie(cookie) = packet
            && self.host.as_ref().is_none_or(|it| it.0 == from)
        {
            (self.host, self.next_hello) = (Some((from, cookie)), now);
            return None;
        }
        self.host.as_ref().filter(|it| it.0 == from)?;
        self.last_heard = now;
        match packet {
            Packet::Differs(identity) => {
                let difference = self.identity.difference(&identity, "the host");
                news.ending = Some(Ending::new(MatchEnd::Mismatch, difference?));
            }
            Packet::NoRoom => {
                news.ending = Some(Ending::failed("the match is full, or has started."))
            }
            Packet::Waiting { joined, players } => {
                let event = Some(match_waiting(joined.into(), players.into()));
                if std::mem::replace(&mut self.announced, event.clone()) != event {
                    news.events.extend(event);
                }
            }
            Packet::Start(mut start) => {
                let is_listed = start.machines.get(usize::from(start.machine))?.1 == self.players;
                start.machines[0].0 = from;
                return (is_listed && start.machine > 0).then_some(start);
            }
            _ => {}
        }
        None
    }

    /// Returns the packet to send, if one is due, and the host if it is known.
    pub(super) fn update(
        &mut self,
        now: Duration,
        news: &mut News,
    ) -> Option<(Packet, Option<Address>)> {
        if now > self.last_heard + HOST_TIMEOUT {
            let message = "the host does not answer. Check the address, and that it is hosting.";
            news.ending.get_or_insert(Ending::failed(message));
        }
        (now >= self.next_hello).then_some(())?;
        self.next_hello = now + HELLO_INTERVAL;
        let (host, cookie) = self.host.clone().unzip();
        let (identity, players) = (self.identity.clone(), self.players);
        Some((Packet::Hello { identity, cookie: cookie.unwrap_or(0), players }, host))
    }

    pub(super) fn goodbye(&self) -> Option<(Address, Packet)> {
        self.host.clone().map(|(host, cookie)| (host, Packet::Goodbye { cookie }))
    }
}
