//! Seeded fuzzing of all that is parsed, from strangers and from the match's own machines.

use std::sync::Arc;

use greenroom_protocol::{Ticks, online::Connect};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Connection, Link,
    link::LinkSocket,
    packet::Packet,
    socket::{Address, LARGEST_PACKET, Socket},
};
use crate::{assets::Sources, config::Config, input::PackedInput};

/// Makes bad packets from real ones.
struct Mangler(u64);

impl Mangler {
    fn below(&mut self, end: usize) -> usize {
        self.0 = xxh3_64_with_seed(&self.0.to_le_bytes(), 1);
        usize::try_from(self.0 % end as u64).unwrap()
    }

    fn mangle(&mut self, packet: &[u8]) -> Vec<u8> {
        let (mut bytes, at) = (packet.to_vec(), self.below(packet.len()));
        let byte = [0, 1, 0x7f, 0x80, 0xff, u8::try_from(self.below(256)).unwrap()][self.below(6)];
        match self.below(6) {
            0 => bytes.truncate(at),
            1 => bytes.resize([LARGEST_PACKET, LARGEST_PACKET + 1][self.below(2)], byte),
            2 => bytes[at..].iter_mut().take(9).for_each(|it| *it = byte),
            3 => bytes.insert(at, byte),
            4 => bytes[at] = byte,
            _ => {}
        }
        bytes
    }
}

/// Sends bad copies of each packet beside it: from its own address, or from a stranger's.
struct Noisy {
    socket: LinkSocket,
    stranger: Option<LinkSocket>,
    mangler: Mangler,
    /// No bad copy is sent until this many packets have been.
    clean: usize,
}

impl Socket for Noisy {
    fn send(&mut self, to: &Address, packet: &[u8]) {
        self.socket.send(to, packet);
        self.clean = self.clean.saturating_sub(1);
        for _ in (0..4).filter(|_| self.clean == 0) {
            self.stranger
                .as_mut()
                .unwrap_or(&mut self.socket)
                .send(to, &self.mangler.mangle(packet));
        }
    }

    fn receive(&mut self, take: &mut dyn FnMut(Address, &[u8])) -> Result<(), String> {
        self.socket.receive(take)
    }

    fn hosts(&self) -> Vec<Address> {
        self.socket.hosts()
    }

    fn simulated_time(&mut self, dt: Ticks) -> Option<std::time::Duration> {
        self.socket.simulated_time(dt)
    }
}

/// Runs a host, a guest and a spectator for 150 frames. Returns each one's last confirmed frame, or
/// None if its match has ended.
fn play(seed: u64, is_from_stranger: bool, clean: usize) -> [Option<u32>; 3] {
    let (link, config, sources) =
        (Link::new(seed).delay(0.02), Config::new("test"), Sources::default());
    let mut all = [(true, 1), (false, 0), (false, 1)].map(|(is_host, local_players)| {
        let hosted = is_host.then(|| (("first".into(), Arc::default()), 2));
        let connect = Connect { hosted, transport: "host".into(), local_players, input_delay: 1 };
        let stranger = is_from_stranger.then(|| link.open("host", false).unwrap());
        let socket = Noisy {
            socket: link.open("host", is_host).unwrap(),
            stranger,
            mangler: Mangler(seed),
            clean,
        };
        Some((Connection::with_socket(Box::new(socket), connect, &config, seed), 0))
    });
    for frame in 0..150 {
        for slot in &mut all {
            let Some((connection, confirmed)) = slot else { continue };
            let input = if frame % 7 == 0 {
                PackedInput::of_player_who_left()
            } else {
                PackedInput::default()
            };
            let news = connection.update(config.settings.step, &sources, &mut || vec![input]);
            *confirmed = news.confirmed.max(*confirmed);
            connection.add_checks(*confirmed, &[]);
            slot.take_if(|_| news.ending.is_some());
        }
    }
    all.map(|it| Some(it?.1))
}

#[test]
fn a_strangers_junk_and_copies_change_nothing() {
    for seed in 0..4 {
        let confirmed = play(seed, true, 0);
        assert!(
            confirmed.iter().all(|it| it.is_some_and(|it| it > 90)),
            "seed {seed}: {confirmed:?}"
        );
    }
}

#[test]
fn junk_from_the_matchs_own_machines_never_panics() {
    let runs = (0..24).map(|seed| play(seed, false, [0, 60][usize::from(seed % 2 == 0)]));
    let played = runs.filter(|it| it.iter().flatten().any(|&frames| frames > 10)).count();
    assert!(played > 0, "no match got far enough for its input to be mangled");
}

#[test]
fn a_cut_or_lengthened_packet_is_no_packet() {
    let whole = Packet::Rollback { token: 7, message: vec![1; 40] }.encode();
    assert!(Packet::decode(&whole).is_some());
    assert!((0..whole.len()).all(|length| Packet::decode(&whole[..length]).is_none()));
    assert!(Packet::decode(&[whole, vec![0]].concat()).is_none());
    assert!(
        Packet::decode(&Packet::Rollback { token: 7, message: vec![1; LARGEST_PACKET] }.encode())
            .is_none()
    );
}
