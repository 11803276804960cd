//! Events for many scenes at once.

use greenroom_protocol::{Data, Packet};

use super::{Coordinator, entry::Sender};

impl Coordinator {
    pub(super) fn broadcast(&mut self, sender: Sender, event: &Packet) {
        self.scenes.iter_mut().filter(|scene| scene.id != sender.id).for_each(|it| it.offer(event));
        self.held().into_iter().for_each(|scene| scene.offer(event));
    }

    /// Queues one of the engine's events.
    pub(super) fn announce(&mut self, event: impl Data) {
        self.announcements.push(Packet::new(event));
    }

    /// All at once, so that starting many scenes does not visit each of them for each of the others.
    pub(super) fn post_announcements(&mut self) {
        if self.announcements.is_empty() {
            return;
        }
        for scene in self.scenes.iter_mut().filter(|scene| !scene.last.listens.is_empty()) {
            self.announcements.iter().for_each(|event| scene.offer(event));
        }
        self.announcements.clear();
    }
}
