//! The keys and gamepad buttons that work menus. Players cannot rebind them.

use greenroom_protocol::{Button, Key, Pad, UiEvent};

pub(super) fn navigation(button: &Button, is_down: impl Fn(&Button) -> bool) -> Option<UiEvent> {
    let has_shift = || [Key::ShiftLeft, Key::ShiftRight].iter().any(|&it| is_down(&it.into()));
    Some(match button {
        Button::Key(Key::Tab) if has_shift() => UiEvent::Previous,
        Button::Key(Key::Left) | Button::Pad(Pad::Left | Pad::LeftStickLeft) => UiEvent::Less,
        Button::Key(Key::Right) | Button::Pad(Pad::Right | Pad::LeftStickRight) => UiEvent::More,
        Button::Key(Key::Up) | Button::Pad(Pad::Up | Pad::LeftStickUp) => UiEvent::Previous,
        Button::Key(Key::Down | Key::Tab) | Button::Pad(Pad::Down | Pad::LeftStickDown) => {
            UiEvent::Next
        }
        Button::Key(Key::Enter | Key::NumpadEnter | Key::Space) | Button::Pad(Pad::South) => {
            UiEvent::Activate
        }
        _ => return None,
    })
}
