use std::io::ErrorKind;

use super::socket::{Address, LARGEST_PACKET, MOST_PACKETS_PER_FRAME, Socket};
use crate::platform::UdpSocket;

pub(super) struct Udp {
    socket: UdpSocket,
    /// None on the host itself.
    host: Option<Address>,
    buffer: Vec<u8>,
}

impl Udp {
    /// The error is whole sentences.
    pub(super) fn open(address: &str, is_host: bool) -> Result<Self, String> {
        let (verb, opened) = match is_host {
            true => ("listen on", UdpSocket::listen(address).map(|socket| (socket, None))),
            false => {
                ("reach", UdpSocket::toward(address).map(|(socket, host)| (socket, Some(host))))
            }
        };
        let (socket, host) = opened.map_err(|cause| {
            let remedy = match cause.kind() {
                ErrorKind::AddrInUse => "Choose another port",
                ErrorKind::AddrNotAvailable => "Give one of this machine's own addresses",
                _ => "Give an address and a port, such as 192.168.0.7:7000",
            };
            format!("cannot {verb} \"{address}\": {cause}. {remedy}.")
        })?;
        Ok(Self { socket, host, buffer: vec![0; LARGEST_PACKET + 1] })
    }
}

impl Socket for Udp {
    fn send(&mut self, to: &Address, packet: &[u8]) {
        self.socket.send(to, packet);
    }

    fn receive(&mut self, take: &mut dyn FnMut(Address, &[u8])) -> Result<(), String> {
        for _ in 0..MOST_PACKETS_PER_FRAME {
            match self.socket.receive(&mut self.buffer) {
                Ok((length, from)) => take(from, &self.buffer[..length]),
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => break,
                // Windows reports here that an earlier packet found nobody, or that one was too long.
                Err(_) => {}
            }
        }
        Ok(())
    }

    fn hosts(&self) -> Vec<Address> {
        Vec::from_iter(self.host.clone())
    }
}
