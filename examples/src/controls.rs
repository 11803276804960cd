//! The named actions, through which a keyboard, a gamepad and a touch screen play every game.

use greenroom::prelude::*;

pub(crate) const LEFT: &str = "left";
pub(crate) const RIGHT: &str = "right";
pub(crate) const UP: &str = "up";
pub(crate) const DOWN: &str = "down";
pub(crate) const FIRE: &str = "fire";
pub(crate) const BAG: &str = "bag";
pub(crate) const REWIND: &str = "rewind";
pub(crate) const PAUSE: &str = "pause";
/// The action that closes a menu.
pub(crate) const BACK: &str = "back";

pub(crate) fn bind(game: Game) -> Game {
    game.players(2)
        .action(LEFT, Key::Left | Pad::Left | Pad::LeftStickLeft)
        .action(RIGHT, Key::Right | Pad::Right | Pad::LeftStickRight)
        .action(UP, Key::Up | Pad::Up | Pad::LeftStickUp)
        .action(DOWN, Key::Down | Pad::Down | Pad::LeftStickDown)
        .action(FIRE, Key::Space | Pad::South)
        .action(BAG, Key::I | Pad::North)
        .action(REWIND, Key::R | Pad::West)
        .action(PAUSE, Key::Escape | Pad::Start)
        .action(BACK, Key::Escape | Pad::Start | Pad::East)
        .player_action(1, UP, [Key::W])
        .player_action(1, DOWN, [Key::S])
        .player_action(1, LEFT, [Key::A])
        .player_action(1, RIGHT, [Key::D])
        .player_action(1, FIRE, [Key::F])
}

pub(crate) fn is_on_pad(button: &Button) -> bool {
    matches!(button, Button::Pad(_))
}

/// The name of the player's first button for this action, on the gamepad or off it.
pub(crate) fn button_name(cx: &Cx, player: usize, action: &str, on_pad: bool) -> String {
    match cx.bindings.buttons(player, action).iter().find(|it| is_on_pad(it) == on_pad) {
        None => "none".into(),
        Some(Button::Key(Key::Left)) => "←".into(),
        Some(Button::Key(Key::Right)) => "→".into(),
        Some(Button::Key(Key::Up)) => "↑".into(),
        Some(Button::Key(Key::Down)) => "↓".into(),
        Some(button) => cx.bindings.name(button.clone()),
    }
}

/// Replaces each word of a hint that is an action in braces, such as `{fire}`, with the player's key.
pub(crate) fn with_keys(cx: &Cx, player: usize, hint: &str) -> String {
    let word = |word: &str| match word.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
        Some(action) => button_name(cx, player, action, false),
        None => word.into(),
    };
    Vec::from_iter(hint.split(' ').map(word)).join(" ")
}

/// Whether fire is held, or was tapped too briefly to be seen held.
pub(crate) fn is_firing(cx: &Cx) -> bool {
    cx.input.is_down(FIRE) || cx.input.just_pressed(FIRE)
}
