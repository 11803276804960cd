use greenroom::prelude::*;

use super::{AMBER, MIST, SLATE};
use crate::controls::with_keys;

/// Draws the line at the bottom of every game: how to play it with `keys` or by `touch`, or PAUSED
/// while it is paused.
pub(crate) fn footer<S: Scene>(cx: &Cx, view: &mut View<S>, game: &str, keys: &str, touch: &str) {
    if cx.stack.is_paused(game) {
        return paused(view);
    }
    view.anchored(Anchor::Bottom, |view| {
        match cx.game.uses_touch() {
            true => view.text(touch).size(16.0).color(MIST),
            false => view.text(with_keys(cx, 0, keys) + "   ·   Esc pause").size(13.0).color(MIST),
        };
    })
    .offset(0.0, 6.0);
}

/// Draws the word PAUSED where the footer would be.
pub(crate) fn paused<S: Scene>(view: &mut View<S>) {
    view.anchored(Anchor::Bottom, |view| {
        view.text("PAUSED").size(22.0).bold().color(AMBER);
    })
    .offset(0.0, 6.0);
}

/// Draws a bar that is filled from the left. `fraction` goes from 0 (empty) to 1 (full).
pub(crate) fn meter<S: Scene>(
    view: &mut View<S>,
    left: Vec2,
    width: f32,
    fraction: f32,
    color: Color,
) {
    for (fraction, color) in [(1.0, SLATE), (fraction, color)] {
        let bar = Shape::line(Vec2::ZERO, vec2(width * fraction, 0.0), 6.0);
        view.screen_shape(left.into(), bar.color(color));
    }
}
