//! The named actions, through which a keyboard, a gamepad and a touch screen play every game.

use greenroom::prelude::*;

pub(crate) const LEFT: &str = "left";
pub(crate) const RIGHT: &str = "right";
pub(crate) const UP: &str = "up";
pub(crate) const DOWN: &str = "down";
pub(crate) const FIRE: &str = "fire";
pub(crate) const PAUSE: &str = "pause";
/// The action that closes a menu.
pub(crate) const BACK: &str = "back";

pub(crate) fn bind(game: Game) -> Game {
    let bindings = [
        (LEFT, Key::Left, &[Pad::Left, Pad::LeftStickLeft][..]),
        (RIGHT, Key::Right, &[Pad::Right, Pad::LeftStickRight]),
        (UP, Key::Up, &[Pad::Up, Pad::LeftStickUp]),
        (DOWN, Key::Down, &[Pad::Down, Pad::LeftStickDown]),
        (FIRE, Key::Space, &[Pad::South]),
        (PAUSE, Key::Escape, &[Pad::Start]),
        (BACK, Key::Escape, &[Pad::Start, Pad::East]),
    ];
    bindings.into_iter().fold(game, |game, (action, key, pad)| {
        game.action(action, [key]).action(action, pad.iter().copied())
    })
}

/// Whether fire is held, or was tapped too briefly to be seen held.
pub(crate) fn is_firing(cx: &Cx) -> bool {
    cx.input.is_down(FIRE) || cx.input.just_pressed(FIRE)
}
