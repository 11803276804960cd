//! A UDP socket that never blocks.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs},
};

pub(crate) struct UdpSocket(std::net::UdpSocket);

impl UdpSocket {
    pub(crate) fn listen(address: &str) -> io::Result<Self> {
        Self::bind(resolve(address)?)
    }

    /// Opens any port of the one local address that leads to `host`. Also returns the host's address
    /// as its packets will have it.
    pub(crate) fn toward(host: &str) -> io::Result<(Self, String)> {
        let mut host = resolve(host)?;
        let (any, loopback): (IpAddr, IpAddr) = match host {
            SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED.into(), Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED.into(), Ipv6Addr::LOCALHOST.into()),
        };
        if host.ip() == any {
            host.set_ip(loopback);
        }
        let mut local = loopback;
        if !host.ip().is_loopback() {
            // Connecting sends nothing. It only has the system choose a route.
            let probe = std::net::UdpSocket::bind((any, 0))?;
            probe.connect(host)?;
            local = probe.local_addr()?.ip();
        }
        Ok((Self::bind((local, 0).into())?, host.to_string()))
    }

    /// A packet that cannot be sent is lost, as any may be.
    pub(crate) fn send(&self, to: &str, packet: &[u8]) {
        to.parse::<SocketAddr>().map(|to| self.0.send_to(packet, to)).ok();
    }

    /// The next packet's length and sender. One that is longer than `buffer` is cut, or is an error.
    pub(crate) fn receive(&self, buffer: &mut [u8]) -> io::Result<(usize, String)> {
        self.0.recv_from(buffer).map(|(length, from)| (length, from.to_string()))
    }

    fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = std::net::UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self(socket))
    }
}

/// A name with several addresses gives its IPv4 one, so that the host and the others choose alike.
fn resolve(address: &str) -> io::Result<SocketAddr> {
    address.to_socket_addrs()?.min().ok_or_else(|| io::Error::other("the name has no address"))
}
