//! Running `pause` and `resume`, once the stack has come to rest.

use greenroom_protocol::{Limit, Message};
use tracing::Instrument;

use super::{Coordinator, requests::Pending};

impl Coordinator {
    /// Applies the requests, and only then tells scenes of their pauses, so that a scene that is
    /// uncovered and covered again in one frame hears nothing.
    pub(super) async fn apply_with_pauses(&mut self, mut requests: Vec<Pending>) {
        for round in 0.. {
            if let Some(first) = requests.first() {
                if round > self.settings.limits.of(Limit::StackChain) {
                    self.exceeded(first.sender, Limit::StackChain);
                    self.discard_all(requests, Some(Limit::StackChain));
                    break;
                }
                let span = tracing::info_span!("requests", count = requests.len());
                self.apply(requests).instrument(span).await;
            }
            requests = self.run_pause_hooks().await;
            if requests.is_empty() {
                break;
            }
        }
        let is_empty = self.stack_len() == 0;
        if !std::mem::replace(&mut self.stack_was_empty, is_empty)
            && is_empty
            && !self.wants_to_quit
        {
            self.warn("the stack is empty, and the game goes on. Start a scene, or call `cx.game.quit()`.");
        }
    }

    async fn run_pause_hooks(&mut self) -> Vec<Pending> {
        self.refresh_roster();
        let blurred = self.facts.pause_on_blur && !self.facts.focused;
        let mut hooks = Vec::new();
        for (place, scene) in self.scenes.iter_mut().enumerate() {
            // It is told when it is back.
            if scene.away.is_some() || scene.panic.is_some() {
                continue;
            }
            let paused =
                scene.paused_by.is_some() || !scene.allowed.update || blurred && !scene.is_global();
            if std::mem::replace(&mut scene.paused, paused) != paused {
                hooks.push((place, if paused { Message::Pause } else { Message::Resume }));
            }
        }
        self.roster_changed |= !hooks.is_empty();
        // One at a time, bottom to top, so that whatever they do outside the game has an order too.
        let mut requests = Vec::new();
        for (place, hook) in hooks {
            requests.extend(self.ask(place, hook).await.requests);
        }
        requests
    }
}
