//! Moving and clicking the pointer for a test or a script, with the same events that a player
//! causes.

use glam::Vec2;
use greenroom_protocol::{InputEvent, Letterbox, Mouse, draw::HitRegion};

use super::Session;
use crate::error::{Error, ErrorKind};

impl Session {
    /// Moves the pointer to the window pixel that shows this logical point.
    pub(crate) fn point_at(&mut self, logical: Vec2) {
        let resized = self.events.iter().rev().find_map(|event| match event {
            InputEvent::Window(window) => Some(*window),
            _ => None,
        });
        let window = resized.unwrap_or(self.game.local().facts().window);
        let letterbox = Letterbox::fit(self.game.config().settings.size, window.size);
        self.events.push(InputEvent::Pointer(letterbox.to_physical(logical)));
    }

    pub(crate) fn click_at(&mut self, logical: Vec2) {
        self.point_at(logical);
        self.events
            .extend([InputEvent::Down, InputEvent::Up].map(|event| event(Mouse::Left.into())));
    }

    /// Clicks the topmost button with this label or, failing that, with it in another letter case.
    pub(crate) fn click(&mut self, label: &str) -> Result<(), Error> {
        let frame = self.game.compose();
        let regions = frame.pictures().into_iter().flat_map(|picture| &picture.hit_regions);
        let buttons: Vec<_> = regions.filter_map(|it| Some((it.label.as_deref()?, it))).collect();
        let normalized =
            |text: &str| text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let exact = buttons.iter().rfind(|(its, _)| *its == label);
        let found =
            exact.or_else(|| buttons.iter().rfind(|(its, _)| normalized(its) == normalized(label)));
        let Some((_, button)) = found else {
            let labels: Vec<_> = buttons.iter().map(|(label, _)| label).collect();
            let message =
                format!("no button on screen is labelled \"{label}\". These are: {labels:?}.");
            return Err(Error::new(ErrorKind::NotFound, message));
        };
        // This is only a warning, since a test may mean to show that the click does nothing.
        if let Some(why) = self.why_a_click_misses(button) {
            self.game.warn(&format!("the click on \"{label}\" does nothing, since {why}."));
        }
        self.click_at(button.rect.center());
        Ok(())
    }

    fn why_a_click_misses(&self, button: &HitRegion) -> Option<&'static str> {
        if self.game.click_reaches(button) {
            button.disabled.then_some("it is disabled")
        } else if self.game.timeline().transition().is_some() {
            Some("a transition is under way. Let more frames pass first")
        } else {
            Some("it is covered, or its scene gets no input")
        }
    }
}
