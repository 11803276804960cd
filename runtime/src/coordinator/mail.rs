//! Putting events in inboxes.

use greenroom_protocol::{Data, Limit, Packet};

use super::{Coordinator, entry::Sender};

impl Coordinator {
    pub(super) fn post(&mut self, sender: Sender, place: usize, event: Packet) {
        if !self.scenes[place].post(sender.id, event, &self.settings.limits) {
            self.exceeded(sender, Limit::Mail);
        }
    }

    pub(super) fn broadcast(&mut self, sender: Sender, event: &Packet) {
        let (limits, mut is_dropped) = (self.settings.limits, false);
        for scene in self.scenes.iter_mut().filter(|it| it.id != sender.id && it.listens_for(event))
        {
            is_dropped |= !scene.post(sender.id, event.clone(), &limits);
        }
        if is_dropped {
            self.exceeded(sender, Limit::Mail);
        }
        if self.held().is_some_and(|it| it.listens_for(event)) {
            self.post_to_held(sender, event);
        }
    }

    /// It reads nothing until its swap, which may be long.
    pub(super) fn post_to_held(&mut self, sender: Sender, event: &Packet) {
        let limits = self.settings.limits;
        let Some(held) = self.held() else { return };
        match held.unread.admits(sender.id, Limit::Mail, &limits) {
            true => held.inbox.push(event.clone()),
            false => self.exceeded(sender, Limit::Mail),
        }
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
        let mut kinds: Vec<_> = self.announcements.iter().map(Packet::kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        for scene in &mut self.scenes {
            if scene.is_entering() || kinds.iter().any(|kind| scene.last.listens.contains(kind)) {
                let heard = self.announcements.iter().filter(|event| scene.listens_for(event));
                let mut heard = heard.cloned().collect();
                scene.inbox.append(&mut heard);
            }
        }
        self.announcements.clear();
    }
}
