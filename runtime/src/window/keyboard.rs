//! Translating winit's key events into exactly one press and one release for each keystroke.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_protocol::{InputEvent, Key, us_key_name};
use winit::{
    event::KeyEvent,
    keyboard::{self, PhysicalKey},
};

use super::key_table;

const SHIFTS: [Key; 2] = [Key::ShiftLeft, Key::ShiftRight];
const CONTROLS_AND_ALTS: [Key; 4] =
    [Key::ControlLeft, Key::ControlRight, Key::AltLeft, Key::AltRight];

/// The kinds of key event that winit reports.
#[derive(Clone, Copy)]
enum KeyReport {
    Pressed,
    Repeated,
    Released,
    /// The key was already down when the window got the focus.
    AlreadyDown,
}

pub(super) struct Keyboard {
    held: BTreeSet<Key>,
    /// The names that the game has been told.
    names: BTreeMap<Key, String>,
    /// Whether to work around how Windows reports modifier keys. It is a field so that tests can
    /// cover both behaviours on any system.
    is_windows: bool,
}

impl Keyboard {
    pub(super) fn new(is_windows: bool) -> Self {
        Self { held: BTreeSet::new(), names: BTreeMap::new(), is_windows }
    }

    pub(super) fn translate(&mut self, event: &KeyEvent, is_synthetic: bool) -> Vec<InputEvent> {
        let PhysicalKey::Code(code) = event.physical_key else { return Vec::new() };
        let report = match (event.state.is_pressed(), is_synthetic) {
            (true, true) => KeyReport::AlreadyDown,
            // winit makes these up when the focus is lost, and the game releases every key then
            // anyway.
            (false, true) => return Vec::new(),
            (true, false) if event.repeat => KeyReport::Repeated,
            (true, false) => KeyReport::Pressed,
            (false, false) => KeyReport::Released,
        };
        let Some(key) = key_table::key(code) else { return Vec::new() };
        let typed = match &event.logical_key {
            keyboard::Key::Character(text) => text.chars().next(),
            keyboard::Key::Dead(accent) => *accent,
            _ => None,
        };
        let is_plain = matches!(report, KeyReport::Pressed)
            && !SHIFTS.iter().chain(&CONTROLS_AND_ALTS).any(|it| self.held.contains(it));
        let name = typed.filter(|_| is_plain).and_then(|typed| self.learn_name(key, typed));
        name.into_iter().chain(self.edges(key, report)).collect()
    }

    /// The text that a key event types, with the player's layout and any dead key before it. A browser
    /// gives text through an element of its own.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn typed(&self, event: &KeyEvent) -> Option<InputEvent> {
        let is_held = |keys: &[Key]| keys.iter().any(|it| self.held.contains(it));
        // Ctrl with Alt is how Windows reports AltGr.
        let is_shortcut = is_held(&[Key::SuperLeft, Key::SuperRight])
            || is_held(&[Key::ControlLeft, Key::ControlRight])
                && !is_held(&[Key::AltLeft, Key::AltRight]);
        let text = event.text.as_ref().filter(|it| !it.contains(char::is_control))?;
        (event.state.is_pressed() && !is_shortcut).then(|| InputEvent::Typed(text.to_string()))
    }

    /// Notes the character that a key types by itself. Returns an event if that is news.
    pub(super) fn learn_name(&mut self, key: Key, typed: char) -> Option<InputEvent> {
        us_key_name(key).filter(|_| !typed.is_control() && !typed.is_whitespace())?;
        // The capital of some letters, such as ß, is two letters.
        let capital = typed.to_uppercase();
        let name = if capital.len() == 1 { capital.to_string() } else { typed.into() };
        let is_news = self.names.insert(key, name.clone()).as_ref() != Some(&name);
        is_news.then_some(InputEvent::KeyName(key, name))
    }

    /// Call this when the focus is lost, since the keys' releases will go to another window.
    pub(super) fn forget_held(&mut self) {
        self.held.clear();
    }

    fn edges(&mut self, key: Key, report: KeyReport) -> Vec<InputEvent> {
        let is_press = match report {
            KeyReport::Released => return self.release(key),
            KeyReport::Pressed => true,
            // Windows counts the right Shift, Ctrl or Alt as a repeat of the left, and the reverse.
            KeyReport::Repeated => {
                let has_twin = SHIFTS.contains(&key) || CONTROLS_AND_ALTS.contains(&key);
                self.is_windows && has_twin && !self.held.contains(&key)
            }
            KeyReport::AlreadyDown => false,
        };
        self.held.insert(key);
        Vec::from_iter(is_press.then(|| InputEvent::Down(key.into())))
    }

    fn release(&mut self, key: Key) -> Vec<InputEvent> {
        self.held.remove(&key);
        let mut released = vec![key];
        // With both Shifts down, Windows reports only the release of the last.
        if self.is_windows && SHIFTS.contains(&key) {
            released.extend(SHIFTS.into_iter().filter(|shift| self.held.remove(shift)));
        }
        released.into_iter().map(|key| InputEvent::Up(key.into())).collect()
    }
}

#[cfg(test)]
mod tests {
    use Key::{AltLeft, AltRight, ControlLeft, ControlRight, Enter, ShiftLeft, ShiftRight};
    use KeyReport::{AlreadyDown, Pressed, Released, Repeated};

    use super::*;

    fn edges(is_windows: bool, reports: &[(Key, KeyReport)]) -> Vec<InputEvent> {
        let mut keyboard = Keyboard::new(is_windows);
        reports.iter().flat_map(|&(key, report)| keyboard.edges(key, report)).collect()
    }

    fn down(key: Key) -> InputEvent {
        InputEvent::Down(key.into())
    }

    fn up(key: Key) -> InputEvent {
        InputEvent::Up(key.into())
    }

    #[test]
    fn on_windows_the_second_of_a_pair_is_pressed_once_though_it_comes_as_a_repeat() {
        for (left, right) in
            [(ShiftLeft, ShiftRight), (ControlLeft, ControlRight), (AltLeft, AltRight)]
        {
            let reports = [(left, Pressed), (left, Repeated), (right, Repeated), (right, Repeated)];
            assert_eq!(edges(true, &reports), [down(left), down(right)]);
        }
    }

    #[test]
    fn only_on_windows_does_one_release_end_both_shifts() {
        let reports = [(ShiftLeft, Pressed), (ShiftRight, Pressed), (ShiftRight, Released)];
        assert_eq!(edges(true, &reports)[2..], [up(ShiftRight), up(ShiftLeft)]);
        assert_eq!(edges(false, &reports)[2..], [up(ShiftRight)]);
        let reports = [(AltLeft, Pressed), (AltRight, Repeated), (AltRight, Released)];
        assert_eq!(edges(true, &reports)[2..], [up(AltRight)]);
    }

    #[test]
    fn a_key_that_was_down_before_the_focus_came_is_not_pressed() {
        assert_eq!(
            edges(true, &[(AltLeft, AlreadyDown), (AltLeft, Repeated), (Enter, Repeated)]),
            []
        );
    }
}
