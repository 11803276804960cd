//! Deciding which scene's UI gets a click or a key, from the regions that the scenes last drew.

use glam::Vec2;
use greenroom_protocol::{Mouse, Rect, SceneId, TouchControl, UiEvent, draw::HitRegion};
use serde::{Deserialize, Serialize};

/// A scene that is drawn and gets input.
pub(crate) struct UiTarget<'a> {
    pub(crate) id: SceneId,
    pub(crate) regions: &'a [HitRegion],
}

/// Which scene's UI has the pointer. It lasts from frame to frame, and is saved.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct UiCapture {
    /// The scene whose UI the pointer is on, and where.
    hover: Option<(SceneId, Vec2)>,
    /// The scene whose UI the main button went down on, which also gets its drag and release.
    press: Option<SceneId>,
}

pub(crate) struct UiRouter<'a> {
    capture: &'a mut UiCapture,
    screen: Rect,
    top_down: Vec<UiTarget<'a>>,
    events: Vec<(SceneId, UiEvent)>,
}

impl<'a> UiRouter<'a> {
    pub(crate) fn new(
        capture: &'a mut UiCapture,
        screen: Vec2,
        top_down: Vec<UiTarget<'a>>,
    ) -> Self {
        Self {
            capture,
            screen: Rect { min: Vec2::ZERO, max: screen },
            top_down,
            events: Vec::new(),
        }
    }

    pub(crate) fn into_events(self) -> Vec<(SceneId, UiEvent)> {
        self.events
    }

    /// Returns whether the pointer is on some UI.
    pub(super) fn hover(&mut self, pointer: Option<Vec2>, moved: bool) -> bool {
        let now = self.under(pointer);
        let before = std::mem::replace(&mut self.capture.hover, now);
        if before != now {
            self.events.extend(before.map(|(id, _)| (id, UiEvent::Hover(None))));
            self.events.extend(now.map(|(id, at)| (id, UiEvent::Hover(Some(at)))));
        }
        self.events.extend(now.filter(|_| moved).map(|(id, _)| (id, UiEvent::Moved)));
        let dragged = self.capture.press.zip(pointer).filter(|_| moved);
        self.events.extend(dragged.map(|(id, at)| (id, UiEvent::Drag(at))));
        now.is_some()
    }

    /// Returns whether UI takes this press, so that nothing else may see it.
    pub(super) fn press(&mut self, button: Mouse, pointer: Option<Vec2>) -> bool {
        // The UI has this press already: it is a repeat, or the button was held through a load.
        if button == Mouse::Left && self.capture.press.is_some() {
            return true;
        }
        let under = self.under(pointer);
        if let Some((id, at)) = under.filter(|_| button == Mouse::Left) {
            self.capture.press = Some(id);
            self.events.push((id, UiEvent::Press(at)));
        }
        under.is_some()
    }

    pub(super) fn release(&mut self, pointer: Option<Vec2>) {
        if let Some(id) = self.capture.press.take() {
            let still_on_it = self.under(pointer).filter(|(under, _)| *under == id);
            self.events.push((id, UiEvent::Release(still_on_it.map(|(_, at)| at))));
        }
    }

    /// Sends a navigation key to the topmost scene that has a control which takes keys.
    pub(super) fn key(&mut self, event: UiEvent) {
        let has_buttons = |target: &&UiTarget<'_>| target.regions.iter().any(|it| it.takes_keys);
        self.events.extend(self.top_down.iter().find(has_buttons).map(|target| (target.id, event)));
    }

    /// The topmost region that a finger at this point would land on.
    pub(super) fn region_under_finger(&self, at: Vec2) -> Option<&'a HitRegion> {
        self.regions().find(|it| it.rect.contains(at)).filter(|_| self.screen.contains(at))
    }

    /// Finds an on-screen control again, wherever it has moved to: it is the nearest enabled one
    /// that holds the same buttons. Returns None if it has gone, or its scene gets no input.
    pub(super) fn find_touch_control(&self, old: &TouchControl) -> Option<&'a TouchControl> {
        let enabled = self.regions().filter(|it| !it.disabled);
        let controls = enabled.filter_map(|it| it.touch_control.as_deref());
        let distance = |it: &TouchControl| it.bounds.center().distance_squared(old.bounds.center());
        controls
            .filter(|it| it.binding == old.binding)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Every region, from the top down.
    fn regions(&self) -> impl Iterator<Item = &'a HitRegion> {
        self.top_down.iter().flat_map(|target| target.regions.iter().rev())
    }

    fn under(&self, pointer: Option<Vec2>) -> Option<(SceneId, Vec2)> {
        let at = pointer.filter(|&pointer| self.screen.contains(pointer))?;
        let stops_pointer = |it: &HitRegion| it.touch_control.is_none() && it.rect.contains(at);
        let is_hit = |target: &&UiTarget<'_>| target.regions.iter().any(stops_pointer);
        Some((self.top_down.iter().find(is_hit)?.id, at))
    }
}
