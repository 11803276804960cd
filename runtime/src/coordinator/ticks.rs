//! Giving each scene its share of a frame.

use greenroom_protocol::{Message, Tick};

use super::{Coordinator, input::Played, requests::Pending};
use crate::rules::Beat;

impl Coordinator {
    /// Ticks each scene that has something to do. `beat` is None while the whole game is paused.
    pub(super) async fn tick_scenes(&mut self, beat: Option<Beat>, played: Played) -> Vec<Pending> {
        let (mut ticks, frozen) =
            (Vec::new(), self.awaited_transition().is_some_and(|it| it.freezes));
        let is_gathering = self.is_gathering();
        for (place, scene) in self.scenes.iter_mut().enumerate() {
            let updates = !scene.paused && (beat.is_some() && !frozen || scene.is_global());
            let mut share = beat.filter(|_| updates).unwrap_or_default();
            if scene.away.is_some() || is_gathering && (scene.of.background || scene.was_late) {
                // A late scene loses the time, as in a long frame.
                if scene.of.background && scene.allowed.update && scene.paused_by.is_none() {
                    scene.owed.add(share);
                }
                continue;
            }
            let has_input = scene.gets_input();
            if !(updates || has_input && played.eventful || scene.has_news()) {
                continue;
            }
            if updates && beat.is_some() {
                share = scene.owed.pay(share);
            }
            (scene.was_late, scene.unread) = Default::default();
            let Beat { dt, steps, leftover } = share;
            let ui = played.ui.iter().filter(|(id, _)| has_input && *id == scene.id);
            let tick = Tick {
                updates,
                game_paused: beat.is_none(),
                dt,
                steps,
                leftover,
                input: has_input.then(|| played.state.clone()),
                ui: ui.map(|&(_, event)| event).collect(),
                mail: std::mem::take(&mut scene.inbox),
                tasks: std::mem::take(&mut scene.task_results),
                draw: scene.allowed.draw,
            };
            ticks.push((place, Message::Tick(tick)));
        }
        self.ask_all(ticks).await.requests
    }
}
