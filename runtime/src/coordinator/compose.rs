//! Keeping pictures up to date, and putting them together.

use greenroom_protocol::{
    Message,
    draw::{Frame, Layer},
};

use super::{Coordinator, entry::Freshness};
use crate::builtin::SceneStatus;

impl Coordinator {
    /// Has each visible scene whose picture is out of date draw again, without an update.
    pub(crate) async fn redraw(&mut self) {
        self.refresh_roster();
        let scenes = self.scenes.iter().enumerate();
        let stale = scenes.filter(|(_, scene)| scene.needs_redraw(self.facts_version));
        let redraws: Vec<_> = stale.map(|(place, _)| (place, Message::Redraw)).collect();
        if !redraws.is_empty() {
            self.ask_all(redraws).await;
        }
        if self.facts.debug_overlay {
            let (scenes, blank) = (self.statuses(), self.envelope(Message::Redraw));
            self.overlay.draw(self.frames, scenes, blank, &self.settings);
        }
    }

    pub(super) fn redraw_everything(&mut self) {
        self.scenes.iter_mut().for_each(|scene| scene.last.freshness = Freshness::Stale);
    }

    /// What is on screen.
    pub(crate) fn compose(&self) -> Frame {
        let visible = self.scenes.iter().filter(|scene| scene.allowed.draw);
        let overlay = self.facts.debug_overlay.then(|| self.overlay.picture());
        let pictures = visible.map(|scene| scene.last.picture.clone()).chain(overlay);
        let layers = pictures.map(Layer::Picture).collect();
        Frame { size: self.settings.size, background: self.config.background, layers }
    }

    /// The stack from bottom to top, then the global scenes.
    pub(crate) fn statuses(&self) -> Vec<SceneStatus> {
        let status = |scene: &super::Entry| SceneStatus {
            info: scene.info(),
            gets_input: scene.gets_input(),
            entities: scene.last.entities,
            elapsed: scene.last.elapsed,
            tick_time: scene.last.tick_time,
        };
        self.scenes.iter().map(status).collect()
    }
}
