//! WebRTC's data channels, through matchbox. Everyone in a room is connected to everyone else.

use greenroom_protocol::online::TransportParts;
use matchbox_socket::{RtcIceServerConfig, WebRtcSocket};
use tokio::sync::oneshot;

use super::socket::{Address, MOST_PACKETS_PER_FRAME, Socket};
use crate::platform;

pub(super) struct WebRtc {
    socket: WebRtcSocket,
    room: String,
    /// Why matchbox's own task has ended, once it has.
    failure: oneshot::Receiver<String>,
}

impl WebRtc {
    pub(super) fn open(transport: &TransportParts) -> Result<Self, String> {
        let (username, credential) = transport.ice_login.clone().unzip();
        // This also replaces matchbox's default, which is Google's servers.
        let ice = RtcIceServerConfig { urls: transport.ice_servers.clone(), username, credential };
        let builder = WebRtcSocket::builder(&transport.address).ice_server(ice);
        let (socket, work) = builder.add_unreliable_channel().build();
        let (report, failure) = oneshot::channel();
        let run = async { drop(work.await.map_err(|cause| report.send(cause.to_string()))) };
        platform::spawn_worker("greenroom-webrtc", run)
            .map_err(|cause| format!("cannot start WebRTC: {cause}."))?;
        Ok(Self { socket, room: transport.address.clone(), failure })
    }
}

impl Socket for WebRtc {
    fn send(&mut self, to: &Address, packet: &[u8]) {
        let peer = self.socket.connected_peers().find(|it| it.to_string() == *to);
        peer.map(|peer| self.socket.channel_mut(0).try_send(packet.to_vec().into(), peer));
    }

    fn receive(&mut self, take: &mut dyn FnMut(Address, &[u8])) -> Result<(), String> {
        if self.socket.try_update_peers().is_err() {
            let cause = self.failure.try_recv().unwrap_or("it has closed the connection".into());
            return Err(format!(
                "cannot use the room {}: {cause}. Check the address, and that its signalling server runs.",
                self.room
            ));
        }
        // matchbox's queue has no bound, so what is over the limit is dropped and not left in it.
        let arrived = self.socket.channel_mut(0).receive().into_iter();
        arrived
            .take(MOST_PACKETS_PER_FRAME)
            .for_each(|(from, packet)| take(from.to_string(), &packet));
        Ok(())
    }

    fn hosts(&self) -> Vec<Address> {
        self.socket.connected_peers().map(|it| it.to_string()).collect()
    }
}
