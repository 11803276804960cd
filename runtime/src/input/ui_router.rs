//! Deciding which scene's UI gets a click or a key, from the regions that the scenes last drew.

use glam::Vec2;
use greenroom_protocol::{
    Mouse, Rect, SceneId, TouchControl, UiEvent,
    draw::{HitRegion, KeyboardUse},
};
use serde::{Deserialize, Serialize};

/// A scene that is drawn and gets input.
pub(crate) struct UiTarget<'a> {
    pub(crate) id: SceneId,
    pub(crate) regions: &'a [HitRegion],
    pub(crate) keyboard: KeyboardUse,
}

impl UiTarget<'_> {
    fn takes_keys(&self) -> bool {
        self.regions.iter().any(|it| it.takes_keys)
    }
}

/// Which scene's UI has the pointer. It lasts from frame to frame, and is saved.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct UiCapture {
    /// The scene whose UI the pointer is on, and where.
    hover: Option<(SceneId, Vec2)>,
    /// The scene whose UI the main button went down on, which also gets its drag and release.
    press: Option<SceneId>,
    /// The scene that was last clicked, if one above it takes keys too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    clicked_below: Option<SceneId>,
}

impl UiCapture {
    pub(crate) fn pressed_scene(&self) -> Option<SceneId> {
        self.press
    }

    /// The topmost scene that takes keys gets them, unless the player has clicked into a text field
    /// below it.
    pub(crate) fn key_target(&self, top_down: &[UiTarget<'_>]) -> Option<(SceneId, KeyboardUse)> {
        let is_typed_in =
            |it: &&UiTarget<'_>| Some(it.id) == self.clicked_below && it.keyboard.caret.is_some();
        let topmost = || top_down.iter().find(|it| it.takes_keys());
        top_down.iter().find(is_typed_in).or_else(topmost).map(|it| (it.id, it.keyboard))
    }
}

pub(crate) struct UiRouter<'a> {
    capture: &'a mut UiCapture,
    screen: Rect,
    top_down: Vec<UiTarget<'a>>,
    events: Vec<(SceneId, UiEvent)>,
    /// Whether the pointer's latest event came from a finger.
    pub(super) is_finger: bool,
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
            is_finger: false,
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
        let is_finger = self.is_finger;
        self.events.extend(now.filter(|_| moved).map(|(id, _)| (id, UiEvent::Moved { is_finger })));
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
            let mut above = self.top_down.iter().take_while(|it| it.id != id);
            self.capture.clicked_below = above.any(UiTarget::takes_keys).then_some(id);
            self.events.push((id, UiEvent::Press { at, is_finger: self.is_finger }));
        }
        under.is_some()
    }

    pub(super) fn release(&mut self, pointer: Option<Vec2>) {
        if let Some(id) = self.capture.press.take() {
            let still_on_it = self.under(pointer).filter(|(under, _)| *under == id);
            self.events.push((id, UiEvent::Release(still_on_it.map(|(_, at)| at))));
        }
    }

    /// Returns whether a scroll area takes the turn, so that nothing else may see it.
    pub(super) fn turn_wheel(&mut self, notches: Vec2, pointer: Option<Vec2>) -> bool {
        let Some((id, at)) = self.under(pointer) else { return false };
        let mut regions = self.top_down.iter().filter(|it| it.id == id).flat_map(|it| it.regions);
        let scrolls = regions.any(|it| it.scrolls && it.rect.contains(at));
        if scrolls {
            self.hover(pointer, false);
            self.events.push((id, UiEvent::Wheel(notches)));
        }
        scrolls
    }

    /// The scene that gets keys, and what it does with them.
    pub(super) fn key_target(&self) -> Option<(SceneId, KeyboardUse)> {
        self.capture.key_target(&self.top_down)
    }

    pub(super) fn key(&mut self, event: UiEvent) {
        self.events.extend(self.key_target().map(|(id, _)| (id, event)));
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
