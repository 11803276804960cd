//! What carries packets. Any packet may be lost, late or repeated.

use std::time::Duration;

use greenroom_protocol::Ticks;

/// A machine, as a socket knows it.
pub(super) type Address = String;

/// A longer packet is dropped. Every browser can send one of this length.
pub(super) const LARGEST_PACKET: usize = 16 << 10;
/// The most packets that one frame takes in, so that a flood cannot hold it up.
pub(super) const MOST_PACKETS_PER_FRAME: usize = 1_024;

pub(super) trait Socket: Send {
    fn send(&mut self, to: &Address, packet: &[u8]);

    /// Gives each packet that has arrived to `take`. An error is whole sentences, and is final.
    fn receive(&mut self, take: &mut dyn FnMut(Address, &[u8])) -> Result<(), String>;

    /// The machines that may be the host.
    fn hosts(&self) -> Vec<Address>;

    /// Moves a simulated clock on, and returns its time. A real socket has none.
    fn simulated_time(&mut self, _dt: Ticks) -> Option<Duration> {
        None
    }
}
