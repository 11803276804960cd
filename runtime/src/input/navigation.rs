//! What keys and gamepad buttons mean to menus and text fields. Players cannot rebind them.

use greenroom_protocol::{Button, Direction, Key, Pad, TextEdit, UiEvent};

#[derive(Clone, Copy)]
pub(super) struct Modifiers {
    shift: bool,
    alt: bool,
    /// Ctrl or Command. Ctrl with Alt does not count, since that is how Windows reports AltGr.
    command: bool,
}

impl Modifiers {
    pub(super) fn new(is_down: impl Fn(Key) -> bool) -> Self {
        let alt = is_down(Key::AltLeft) || is_down(Key::AltRight);
        let control = is_down(Key::ControlLeft) || is_down(Key::ControlRight);
        let command = control && !alt || is_down(Key::SuperLeft) || is_down(Key::SuperRight);
        Self { shift: is_down(Key::ShiftLeft) || is_down(Key::ShiftRight), alt, command }
    }
}

pub(super) fn in_menu(button: &Button, modifiers: Modifiers) -> Option<UiEvent> {
    use Button::{Key as K, Pad as P};
    Some(match button {
        K(Key::Tab) if modifiers.shift => UiEvent::Previous,
        K(Key::Tab) => UiEvent::Next,
        K(Key::Left) | P(Pad::Left | Pad::LeftStickLeft) => UiEvent::Arrow(Direction::Left),
        K(Key::Right) | P(Pad::Right | Pad::LeftStickRight) => UiEvent::Arrow(Direction::Right),
        K(Key::Up) | P(Pad::Up | Pad::LeftStickUp) => UiEvent::Arrow(Direction::Up),
        K(Key::Down) | P(Pad::Down | Pad::LeftStickDown) => UiEvent::Arrow(Direction::Down),
        K(Key::Enter | Key::NumpadEnter | Key::Space) | P(Pad::South) => UiEvent::Activate,
        _ => return None,
    })
}

/// Whether a text field hides this key from the game.
pub(super) fn is_for_typing(key: Key) -> bool {
    !(matches!(key, Key::Escape | Key::Pause) || (Key::F1..=Key::F12).contains(&key))
}

/// `letter` is the Latin letter that the key has on the player's layout, in capitals. Characters
/// arrive as text, and not through here.
pub(super) fn in_text_field(
    key: Key,
    letter: Option<char>,
    modifiers: Modifiers,
) -> Option<UiEvent> {
    let (selects, by_word) = (modifiers.shift, modifiers.command || modifiers.alt);
    let moving = |toward| TextEdit::Move { toward, by_word, selects };
    Some(UiEvent::Text(match (key, letter.filter(|_| modifiers.command)) {
        (Key::Tab | Key::Up | Key::Down, _) => return in_menu(&key.into(), modifiers),
        (Key::Left, _) => moving(Direction::Left),
        (Key::Right, _) => moving(Direction::Right),
        (Key::Home, _) => moving(Direction::Up),
        (Key::End, _) => moving(Direction::Down),
        (Key::Backspace | Key::Delete, _) => {
            TextEdit::Delete { forward: key == Key::Delete, by_word }
        }
        (Key::Enter | Key::NumpadEnter, _) => TextEdit::Submit,
        (_, Some('A')) => TextEdit::SelectAll,
        (_, Some('C')) => TextEdit::Copy,
        (_, Some('X')) => TextEdit::Cut,
        (_, Some('V')) => TextEdit::Paste,
        _ => return None,
    }))
}

/// Whether the event is sent again and again while its key is held.
pub(super) fn repeats(event: &UiEvent) -> bool {
    matches!(
        event,
        UiEvent::Arrow(_) | UiEvent::Text(TextEdit::Move { .. } | TextEdit::Delete { .. })
    )
}
