use greenroom::prelude::*;

use super::{AMBER, MIST, SLATE};

/// The line at the bottom of every game: its controls, or PAUSED while the game is.
pub(crate) fn footer<S: Scene>(cx: &Cx, view: &mut View<S>, game: &str, controls: &str) {
    if cx.stack.is_paused(game) {
        return paused(view);
    }
    view.anchored(Anchor::Bottom, |view| {
        view.text(format!("{controls}   ·   Esc pause")).size(13.0).color(MIST);
    })
    .offset(0.0, 6.0);
}

/// The word PAUSED, in the footer's place.
pub(crate) fn paused<S: Scene>(view: &mut View<S>) {
    view.anchored(Anchor::Bottom, |view| {
        view.text("PAUSED").size(22.0).bold().color(AMBER);
    })
    .offset(0.0, 6.0);
}

/// A bar that is filled from the left by `share`, from 0 to 1.
pub(crate) fn meter<S: Scene>(
    view: &mut View<S>,
    left: Vec2,
    width: f32,
    share: f32,
    color: Color,
) {
    for (share, color) in [(1.0, SLATE), (share, color)] {
        let bar = Shape::line(Vec2::ZERO, vec2(width * share, 0.0), 6.0);
        view.screen_shape(left.into(), bar.color(color));
    }
}
