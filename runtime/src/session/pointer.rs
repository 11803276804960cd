//! Moving the pointer, clicking and touching for a test or a script, with the same events that a
//! player causes.

use glam::Vec2;
use greenroom_protocol::{InputEvent, Mouse, TouchEvent, TouchPhase, draw::HitRegion};

use super::Session;
use crate::error::{Error, ErrorKind};

/// The finger that taps. Its number is above those that a test can name.
const TAPPING_FINGER: u64 = 1 << 32;

impl Session {
    /// Moves the pointer to the window pixel that shows this logical point.
    pub(crate) fn point_at(&mut self, logical: Vec2) {
        self.events.push(InputEvent::Pointer(self.to_physical(logical)));
    }

    pub(crate) fn click_at(&mut self, logical: Vec2) {
        self.point_at(logical);
        self.events
            .extend([InputEvent::Down, InputEvent::Up].map(|event| event(Mouse::Left.into())));
    }

    pub(crate) fn click(&mut self, label: &str) -> Result<(), Error> {
        self.aim_at(label, false).map(|point| self.click_at(point))
    }

    /// Puts a finger down and lifts it, within one frame.
    pub(crate) fn touch_at(&mut self, logical: Vec2) -> Result<(), Error> {
        let position = self.finger_position(logical)?;
        for phase in [TouchPhase::Began, TouchPhase::Ended] {
            let touch = TouchEvent { finger: TAPPING_FINGER, phase, position };
            self.events.push(InputEvent::Touch(touch));
        }
        Ok(())
    }

    pub(crate) fn touch(&mut self, label: &str) -> Result<(), Error> {
        self.aim_at(label, true).and_then(|point| self.touch_at(point))
    }

    /// Puts a finger down at this logical point, or moves it there if it is down.
    pub(crate) fn put_finger(&mut self, finger: u32, logical: Vec2) -> Result<(), Error> {
        let position = self.finger_position(logical)?;
        let was_down = self.fingers.insert(finger, position).is_some();
        let phase = if was_down { TouchPhase::Moved } else { TouchPhase::Began };
        self.events.push(InputEvent::Touch(TouchEvent { finger: finger.into(), phase, position }));
        Ok(())
    }

    /// Takes a finger off the screen. `phase` is `Ended` or `Cancelled`.
    pub(crate) fn remove_finger(&mut self, finger: u32, phase: TouchPhase) -> Result<(), Error> {
        let position = self.fingers.remove(&finger).ok_or_else(|| {
            Error::invalid(format!("finger {finger} is not on the screen. Put it down first."))
        })?;
        self.events.push(InputEvent::Touch(TouchEvent { finger: finger.into(), phase, position }));
        Ok(())
    }

    fn finger_position(&self, logical: Vec2) -> Result<Vec2, Error> {
        Some(self.to_physical(logical)).filter(|it| it.is_finite()).ok_or_else(|| {
            Error::invalid(format!("a finger cannot be at {logical}. Give a finite point."))
        })
    }

    /// The pixel that shows this logical point, in the window as the queued events leave it.
    fn to_physical(&self, logical: Vec2) -> Vec2 {
        let resized = self.events.iter().rev().find_map(|event| match event {
            InputEvent::Window(window) => Some(*window),
            _ => None,
        });
        let real = self.inspector.input.window.filter(|_| self.inspector.is_open);
        let window = resized.or(real).unwrap_or(self.game.local().facts().window);
        self.game.config().settings.letterbox(window).to_physical(logical)
    }

    /// Returns the middle of the topmost button with this label or, failing that, with it in
    /// another letter case.
    fn aim_at(&mut self, label: &str, is_finger: bool) -> Result<Vec2, Error> {
        let frame = self.compose();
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
        if let Some(why) = self.why_a_press_misses(button, is_finger) {
            let press = if is_finger { "touch" } else { "click" };
            self.game.warn(&format!("the {press} on \"{label}\" does nothing, since {why}."));
        }
        Ok(button.rect.center())
    }

    fn why_a_press_misses(&self, button: &HitRegion, is_finger: bool) -> Option<&'static str> {
        let panel = self.inspector.open_panel();
        if panel
            .is_some_and(|it| it.picture().hit_regions.iter().any(|it| std::ptr::eq(it, button)))
        {
            button.disabled.then_some("it is disabled")
        } else if panel.is_some_and(|it| it.picks() || it.covers(button.rect.center())) {
            Some("the inspector takes it. Close that with F4")
        } else if button.touch_control.is_some() && !is_finger {
            Some("it is a touch button, which the mouse passes through. Use `touch`")
        } else if self.game.press_reaches(button, is_finger)
            || self
                .online
                .running
                .as_ref()
                .is_some_and(|it| it.simulation.game().press_reaches(button, is_finger))
        {
            button.disabled.then_some("it is disabled")
        } else if self.game.timeline().transition().is_some() {
            Some("a transition is under way. Let more frames pass first")
        } else {
            Some("it is covered, or its scene gets no input")
        }
    }
}
