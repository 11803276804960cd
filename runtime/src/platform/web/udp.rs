//! A browser has no UDP.

use std::io;

pub(crate) enum UdpSocket {}

impl UdpSocket {
    pub(crate) fn listen(_address: &str) -> io::Result<Self> {
        Err(io::Error::other("a browser has no UDP, and needs the `ws://` address of a room"))
    }

    pub(crate) fn toward(host: &str) -> io::Result<(Self, String)> {
        Self::listen(host).map(|socket| (socket, String::new()))
    }

    pub(crate) fn send(&self, _to: &str, _packet: &[u8]) {
        match *self {}
    }

    pub(crate) fn receive(&self, _buffer: &mut [u8]) -> io::Result<(usize, String)> {
        match *self {}
    }
}
