//! From winit's key events to one press and one release for each stroke.

use std::collections::BTreeSet;

use greenroom_protocol::{InputEvent, Key};
use winit::{event::KeyEvent, keyboard::PhysicalKey};

use super::key_table;

const SHIFTS: [Key; 2] = [Key::ShiftLeft, Key::ShiftRight];
const CONTROLS_AND_ALTS: [Key; 4] =
    [Key::ControlLeft, Key::ControlRight, Key::AltLeft, Key::AltRight];

/// What winit says of a key.
#[derive(Clone, Copy)]
enum Report {
    Pressed,
    Repeated,
    Released,
    /// It was down already when the focus came.
    FoundDown,
}

pub(super) struct Keyboard {
    held: BTreeSet<Key>,
    is_windows: bool,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self { held: BTreeSet::new(), is_windows: cfg!(windows) }
    }
}

impl Keyboard {
    pub(super) fn translate(&mut self, event: &KeyEvent, is_synthetic: bool) -> Vec<InputEvent> {
        let PhysicalKey::Code(code) = event.physical_key else { return Vec::new() };
        let report = match (event.state.is_pressed(), is_synthetic) {
            (true, true) => Report::FoundDown,
            // The focus is going, which releases everything.
            (false, true) => return Vec::new(),
            (true, false) if event.repeat => Report::Repeated,
            (true, false) => Report::Pressed,
            (false, false) => Report::Released,
        };
        key_table::key(code).map_or_else(Vec::new, |key| self.edges(key, report))
    }

    /// Without the focus, releases go to another window.
    pub(super) fn forget_held(&mut self) {
        self.held.clear();
    }

    fn edges(&mut self, key: Key, report: Report) -> Vec<InputEvent> {
        let is_press = match report {
            Report::Released => return self.release(key),
            Report::Pressed => true,
            // Windows counts the right Shift, Ctrl or Alt as a repeat of the left, and the reverse.
            Report::Repeated => {
                let has_twin = SHIFTS.contains(&key) || CONTROLS_AND_ALTS.contains(&key);
                self.is_windows && has_twin && !self.held.contains(&key)
            }
            Report::FoundDown => false,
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
    use Report::{FoundDown, Pressed, Released, Repeated};

    use super::*;

    fn edges(is_windows: bool, reports: &[(Key, Report)]) -> Vec<InputEvent> {
        let mut keyboard = Keyboard { is_windows, ..Keyboard::default() };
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
            edges(true, &[(AltLeft, FoundDown), (AltLeft, Repeated), (Enter, Repeated)]),
            []
        );
    }
}
