//! The start of a frame: the window's news, the player's input and the clock.

use std::sync::Arc;

use greenroom_protocol::{
    InputEvent, InputState, Key, SceneId, Ticks, UiEvent, announcement, draw::Region,
};

use super::{Coordinator, entry::Entry};
use crate::rules::{Beat, UiRouter};

/// What the player did in one frame.
#[derive(Default)]
pub(super) struct Played {
    pub(super) state: Arc<InputState>,
    pub(super) ui: Vec<(SceneId, UiEvent)>,
    /// Whether anything happened at all. If not, a paused game has no scene to tell.
    pub(super) eventful: bool,
    /// Whether the debug overlay's key lets a paused game run for this frame.
    single_step: bool,
}

impl Coordinator {
    pub(super) fn read_input(&mut self, events: &[InputEvent]) -> Played {
        events.iter().for_each(|event| self.note_window(event));
        self.post_announcements();

        let targets = self.scenes.iter().rev().filter_map(Entry::ui_target).collect();
        let mut router = UiRouter::new(&mut self.ui, self.settings.size.as_vec2(), targets);
        let state = self.devices.read(events, &self.settings, &self.facts, &mut router);
        let ui = router.events;

        let single_step = self.config.debug_overlay && self.read_debug_keys(&state);
        let eventful = !events.is_empty() || !ui.is_empty();
        Played { state: Arc::new(state), ui, eventful, single_step }
    }

    /// Whether a click on the middle of this region, which is on screen, would get to it.
    pub(crate) fn click_reaches(&self, region: &Region) -> bool {
        let targets = self.scenes.iter().rev().filter_map(Entry::ui_target);
        let mut top_down = targets.flat_map(|target| target.regions.iter().rev());
        let hit = top_down.find(|it| it.rect.contains(region.rect.center()));
        hit.is_some_and(|it| std::ptr::eq(it, region))
    }

    /// None while the whole game is paused.
    pub(super) fn beat(&mut self, real: Ticks, played: &Played) -> Option<Beat> {
        let step = self.settings.step;
        let real = if played.single_step { step } else { real };
        let runs = played.single_step || !self.facts.paused;
        runs.then(|| self.clock.advance(real, step, self.config.pace, self.facts.time_scale))
    }

    fn note_window(&mut self, event: &InputEvent) {
        match *event {
            InputEvent::Focus(focused) if focused != self.facts.focused => {
                self.set_fact(|facts| &mut facts.focused, focused);
                self.announce(announcement::focus_changed(focused));
            }
            InputEvent::Window(window) => self.set_fact(|facts| &mut facts.window, window),
            InputEvent::Close => self.wants_to_quit = true,
            _ => {}
        }
    }

    pub(super) fn show_overlay(&mut self, shown: bool) {
        if !self.config.debug_overlay || shown == self.facts.debug_overlay {
            return;
        }
        self.set_fact(|facts| &mut facts.debug_overlay, shown);
        self.redraw_everything();
        // Once it is closed, nothing on screen would say why the game stands still.
        if self.paused_by.is_none() {
            self.set_fact(|facts| &mut facts.paused, false);
        }
    }

    /// Whether to step one frame.
    fn read_debug_keys(&mut self, input: &InputState) -> bool {
        let pressed = |key: Key| input.edges.pressed.contains(&key.into());
        if pressed(Key::F1) {
            self.show_overlay(!self.facts.debug_overlay);
        }
        let (toggles, steps) = (pressed(Key::F2), pressed(Key::F3));
        if self.facts.debug_overlay && (toggles || steps) {
            self.set_fact(|facts| &mut facts.paused, steps || !self.facts.paused);
            self.paused_by = None;
        }
        self.facts.debug_overlay && steps
    }
}
