//! A simulated network, for tests.

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use greenroom_protocol::Ticks;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::socket::{Address, Socket};
use crate::sync::lock;

/// The most packets that wait for one game, as when it is not being stepped. More are lost.
const MOST_WAITING: usize = 4_096;

/// A simulated network between [`Headless`](crate::Headless) games. A game that is given it with
/// [`Game::link`](crate::Game::link) opens no socket, and any text is an address.
///
/// Its time passes as the games are stepped, so step them in turn. The same seed and the same steps
/// give the same run. Clones are the same network, and a setting may be changed at any time.
///
/// ```
#[doc = in_a_test!()]
/// # #[derive(Serialize, Deserialize)] struct Lobby;
/// # impl Scene for Lobby { const NAME: &str = "lobby"; }
/// let link = Link::new(7).delay(0.05).jitter(0.02).loss(0.1);
/// let game = || Game::new("duel").scene::<Level>().link(&link).headless(Lobby);
/// let (mut host, mut guest) = (game().await?, game().await?);
/// host.with(|_: &mut Lobby, cx| cx.online.host(Level, "here")).await?;
/// guest.with(|_: &mut Lobby, cx| cx.online.join("here")).await?;
/// for _ in 0..200 {
///     host.step(1).await?;
///     guest.step(1).await?;
/// }
/// assert_eq!(guest.match_progress().unwrap().stack, ["level"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone)]
pub struct Link(Arc<Mutex<Network>>);

#[derive(Default)]
struct Network {
    seed: u64,
    draws: u64,
    delay: Ticks,
    jitter: Ticks,
    loss: f32,
    now: Ticks,
    waiting: BTreeMap<Address, Waiting>,
}

/// One socket's packets with their senders, by when they arrive and then by when they were sent.
type Waiting = BTreeMap<(Ticks, u64), (Address, Vec<u8>)>;

pub(super) struct LinkSocket {
    link: Link,
    address: Address,
    host: Address,
    time: Ticks,
}

impl Link {
    /// A network with no delay and no loss.
    pub fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Network { seed, ..Network::default() })))
    }

    /// How many seconds a packet takes, one way.
    pub fn delay(self, seconds: f32) -> Self {
        self.network().delay = Ticks::from_secs(seconds.max(0.0));
        self
    }

    /// Each packet takes up to this many seconds more, so that packets overtake each other.
    pub fn jitter(self, seconds: f32) -> Self {
        self.network().jitter = Ticks::from_secs(seconds.max(0.0));
        self
    }

    /// The share of packets that are lost, from 0 to 1.
    pub fn loss(self, share: f32) -> Self {
        self.network().loss = share;
        self
    }

    /// The error is whole sentences.
    pub(super) fn open(&self, host: &str, is_host: bool) -> Result<LinkSocket, String> {
        let mut network = self.network();
        network.draws += 1;
        let address = if is_host { host.into() } else { format!("guest {}", network.draws) };
        if network.waiting.contains_key(&address) {
            return Err(format!(
                "cannot listen on \"{host}\", since another game does. Choose another."
            ));
        }
        network.waiting.insert(address.clone(), BTreeMap::new());
        Ok(LinkSocket { link: self.clone(), address, host: host.into(), time: network.now })
    }

    fn network(&self) -> MutexGuard<'_, Network> {
        lock(&self.0)
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Network { seed, delay, jitter, loss, .. } = *self.network();
        f.debug_struct("Link")
            .field("seed", &seed)
            .field("delay", &delay.secs())
            .field("jitter", &jitter.secs())
            .field("loss", &loss)
            .finish()
    }
}

impl Network {
    /// From 0 to just under 1.
    fn draw(&mut self) -> f32 {
        self.draws += 1;
        (xxh3_64_with_seed(&self.draws.to_le_bytes(), self.seed) >> 40) as f32 / (1 << 24) as f32
    }
}

impl Socket for LinkSocket {
    fn send(&mut self, to: &Address, packet: &[u8]) {
        let network = &mut *self.link.network();
        let (is_lost, extra) = (network.draw() < network.loss, network.draw());
        let arrival = network.now + network.delay + network.jitter.scaled(extra, &mut 0.0);
        if let Some(waiting) =
            network.waiting.get_mut(to).filter(|it| !is_lost && it.len() < MOST_WAITING)
        {
            waiting.insert((arrival, network.draws), (self.address.clone(), packet.into()));
        }
    }

    fn receive(&mut self, take: &mut dyn FnMut(Address, &[u8])) -> Result<(), String> {
        let mut network = self.link.network();
        let waiting = network.waiting.entry(self.address.clone()).or_default();
        let later = waiting.split_off(&(self.time, u64::MAX));
        let arrived = std::mem::replace(waiting, later);
        drop(network);
        arrived.into_values().for_each(|(from, packet)| take(from, &packet));
        Ok(())
    }

    fn hosts(&self) -> Vec<Address> {
        vec![self.host.clone()]
    }

    /// A game that has not been stepped for a while finds that the time has passed all the same.
    fn simulated_time(&mut self, dt: Ticks) -> Option<Duration> {
        let mut network = self.link.network();
        self.time = (self.time + dt).max(network.now);
        network.now = self.time;
        Some(Duration::from_secs_f64(self.time.secs()))
    }
}

impl Drop for LinkSocket {
    fn drop(&mut self) {
        self.link.network().waiting.remove(&self.address);
    }
}
