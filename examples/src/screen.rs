//! The size and the centre of the arcade's screen, in logical pixels.

use greenroom::prelude::*;

pub(crate) const SCREEN: Vec2 = vec2(960.0, 540.0);
pub(crate) const CENTER: Vec2 = vec2(SCREEN.x / 2.0, SCREEN.y / 2.0);

/// Wraps a position that is more than `margin` off the screen around to the opposite side.
pub(crate) fn wrapped(at: Vec2, margin: f32) -> Vec2 {
    let space = Rect::around(CENTER, SCREEN + 2.0 * margin);
    if space.contains(at) { at } else { (at - space.min).rem_euclid(space.size()) + space.min }
}
