//! The network side of a match: a `socket`, the `handshake` that gathers the machines, and then the
//! `peers`, with whom input goes through `rollback` and hashes through `agreement`.

mod agreement;
mod handshake;
mod link;
mod pace;
mod packet;
mod peers;
mod rollback;
mod socket;
#[cfg(test)]
mod tests;
mod udp;
#[cfg(feature = "webrtc")]
mod webrtc;

use std::time::Duration;

use greenroom_protocol::{
    Ticks,
    online::{Connect, MOST_MATCH_ACTIONS, TransportParts, transport_parts},
};

pub use self::link::Link;
use self::{
    handshake::{Guest, Host},
    pace::Timing,
    packet::{Identity, Packet, Start},
    peers::Peers,
    socket::Socket,
};
use super::news::{Ending, News};
use crate::{
    assets::Sources,
    config::Config,
    format::Check,
    input::PackedInput,
    platform::{self, Instant},
};

#[derive(Default)]
pub(crate) struct NetworkOptions {
    /// It takes the place of every real transport.
    pub(crate) link: Option<Link>,
}

pub(crate) struct Connection {
    socket: Box<dyn Socket>,
    /// When it was opened. None if its time is simulated.
    opened_at: Option<Instant>,
    timing: Timing,
    role: Role,
    /// None until the match starts.
    peers: Option<Peers>,
}

enum Role {
    /// A host goes on answering after the start, since its answers may be lost.
    Host(Box<Host>),
    Guest(Guest),
}

impl Connection {
    /// `seed` is the match's, if this machine hosts it.
    pub(crate) fn open(
        connect: Connect,
        config: &Config,
        seed: u64,
        options: &NetworkOptions,
    ) -> Result<Self, Ending> {
        let actions = config.settings.actions().count();
        if actions > MOST_MATCH_ACTIONS {
            return Err(Ending::failed(format!(
                "the game has {actions} actions, and a match can send {MOST_MATCH_ACTIONS}. Declare fewer."
            )));
        }
        let socket =
            open_socket(transport_parts(&connect.transport), connect.hosted.is_some(), options);
        Ok(Self::with_socket(socket.map_err(Ending::failed)?, connect, config, seed))
    }

    fn with_socket(
        mut socket: Box<dyn Socket>,
        connect: Connect,
        config: &Config,
        seed: u64,
    ) -> Self {
        let (identity, simulated_time) = (Identity::of(config), socket.simulated_time(Ticks::ZERO));
        let role = match connect.hosted {
            Some(hosted) => {
                Role::Host(Box::new(Host::new(identity, hosted, connect.local_players, seed)))
            }
            None => Role::Guest(Guest::new(
                identity,
                connect.local_players,
                simulated_time.unwrap_or_default(),
            )),
        };
        let opened_at = simulated_time.is_none().then(platform::now);
        let timing = Timing { step: config.settings.step, input_delay: connect.input_delay };
        Self { socket, opened_at, timing, role, peers: None }
    }

    /// Sends and receives, for a frame of this length. `local_input` is called once for each new frame
    /// of the match.
    pub(crate) fn update(
        &mut self,
        dt: Ticks,
        sources: &Sources,
        local_input: &mut dyn FnMut() -> Vec<PackedInput>,
    ) -> News {
        let real_time = self.opened_at.map(|it| platform::now() - it);
        let now = self.socket.simulated_time(dt).or(real_time).unwrap_or_default();
        let (mut news, mut packets) = (News::default(), Vec::new());
        let received = self
            .socket
            .receive(&mut |from, bytes| packets.extend(Packet::decode(bytes).map(|it| (from, it))));
        news.ending = received.err().map(Ending::failed);
        let start = self.run_handshake(&mut packets, now, &mut news);
        if let Some(peers) = &mut self.peers {
            packets.into_iter().for_each(|(from, packet)| peers.receive(&from, packet));
            peers.update(now, dt, sources, local_input, &mut news);
            peers.send(&mut *self.socket, now);
        } else if let Some(start) = start {
            match Peers::new(start, self.timing, now) {
                Ok((peers, setup)) => (self.peers, news.setup) = (Some(peers), Some(setup)),
                Err(why) => news.ending = Some(Ending::failed(why)),
            }
        }
        news
    }

    /// Takes the simulation's last confirmed frame, and the hashes of the newly confirmed ones.
    pub(crate) fn add_checks(&mut self, confirmed: u32, checks: &[Check]) {
        self.peers.iter_mut().for_each(|it| it.agreement.add_checks(confirmed, checks));
    }

    pub(crate) fn confirmed_by_all(&self) -> Option<u32> {
        self.peers.as_ref()?.confirmed_by_all()
    }

    pub(crate) fn verified(&self) -> u32 {
        self.peers.as_ref().map_or(0, Peers::verified)
    }

    pub(crate) fn has_desync(&self) -> bool {
        self.peers.as_ref().is_some_and(|it| it.agreement.desync.is_some())
    }

    pub(crate) fn ping(&self) -> Option<Duration> {
        self.peers.as_ref()?.rollback.ping()
    }

    pub(crate) fn is_simulated(&self) -> bool {
        self.opened_at.is_none()
    }

    /// Tells the others, so that they need not wait for this machine.
    pub(crate) fn close(mut self) {
        match (&self.peers, &self.role) {
            (Some(peers), _) => peers.say_goodbye(&mut *self.socket),
            (None, Role::Guest(guest)) => guest
                .goodbye()
                .into_iter()
                .for_each(|(host, packet)| self.socket.send(&host, &packet.encode())),
            (None, Role::Host(_)) => {}
        }
    }

    fn run_handshake(
        &mut self,
        packets: &mut Vec<(socket::Address, Packet)>,
        now: Duration,
        news: &mut News,
    ) -> Option<Start> {
        match &mut self.role {
            Role::Host(host) => {
                for (from, packet) in packets {
                    host.receive(from, packet, now)
                        .inspect(|answer| self.socket.send(from, &answer.encode()));
                }
                host.update(now, news)
            }
            Role::Guest(_) if self.peers.is_some() => None,
            Role::Guest(guest) => {
                let hosts = self.socket.hosts();
                let mut from_hosts = packets.drain(..).filter(|it| hosts.contains(&it.0));
                let start =
                    from_hosts.find_map(|(from, packet)| guest.receive(from, packet, now, news));
                if let Some((hello, host)) = guest.update(now, news) {
                    host.map_or(hosts.clone(), |it| vec![it])
                        .iter()
                        .for_each(|to| self.socket.send(to, &hello.encode()));
                }
                start
            }
        }
    }
}

fn open_socket(
    transport: &TransportParts,
    is_host: bool,
    options: &NetworkOptions,
) -> Result<Box<dyn Socket>, String> {
    Ok(match &options.link {
        Some(link) => Box::new(link.open(&transport.address, is_host)?),
        None if !transport.is_webrtc => Box::new(udp::Udp::open(&transport.address, is_host)?),
        #[cfg(feature = "webrtc")]
        None => Box::new(webrtc::WebRtc::open(transport)?),
        #[cfg(not(feature = "webrtc"))]
        None => {
            return Err("this build has no WebRTC. Turn on greenroom's `webrtc` feature.".into());
        }
    })
}
