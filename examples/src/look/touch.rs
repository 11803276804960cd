//! The on-screen controls that the games share, and the size of menus on a touch screen.

use greenroom::prelude::*;

use crate::{controls::PAUSE, language::translate};

/// With this padding a menu's buttons are 60 pixels high, which is about 44 CSS pixels on a phone.
const CONTROL_PADDING: f32 = 18.0;

/// Shows a game's on-screen controls in the two bottom corners, `raised` pixels above their usual
/// place, and a button that pauses. A game that is paused, or played with keys, shows none.
pub(crate) fn touch_controls<S: Scene>(
    cx: &Cx,
    view: &mut View<S>,
    raised: f32,
    left: impl FnOnce(&mut View<S>),
    right: impl FnOnce(&mut View<S>),
) {
    if !cx.game.uses_touch() || cx.stack.is_paused(S::NAME) {
        return;
    }
    view.anchored(Anchor::BottomLeft, left).offset(0.0, -raised);
    view.anchored(Anchor::BottomRight, right).offset(0.0, -raised);
    view.anchored(Anchor::TopRight, |view| {
        view.touch_button(translate(cx, "Pause"), PAUSE).size(15.0);
    })
    .offset(0.0, 60.0);
}

/// Makes the menu that follows large enough for a thumb, if the player plays by touch. Returns how
/// much wider a button of a fixed width must then be.
pub(crate) fn enlarge_for_touch<S: Scene>(cx: &Cx, view: &mut View<S>) -> f32 {
    if !cx.game.uses_touch() {
        return 0.0;
    }
    let usual = std::mem::replace(&mut view.theme().control_padding, CONTROL_PADDING);
    4.0 * (CONTROL_PADDING - usual)
}
