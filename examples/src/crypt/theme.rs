//! The look of the crypt's menus.

use greenroom::prelude::*;

use super::assets::{BONE, FLAME, INK};
use crate::look::enlarge_for_touch;

/// Call it at the start of a menu's `view`.
pub(super) fn apply<S: Scene>(cx: &Cx, view: &mut View<S>) {
    let theme = view.theme();
    (theme.text, theme.accent, theme.panel) = (BONE, FLAME, INK.alpha(0.94));
    (theme.panel_edge, theme.control) = (Color::hex(0x6b6790), Color::hex(0x35324f));
    (theme.panel_radius, theme.control_radius, theme.panel_padding) = (6.0, 4.0, 20.0);
    theme.focus_by_direction = true;
    enlarge_for_touch(cx, view);
}

/// Call it as a menu enters.
pub(super) fn dim_the_room(cx: &mut Cx) {
    cx.effects.below = Effects::NONE.blur(3.0).vignette(0.8);
}
