use greenroom::prelude::*;

use super::{DUSK, NIGHT, SNOW};
use crate::screen::{CENTER, SCREEN};

const BANDS: i8 = 45;
const STARS: u8 = 70;
/// The offset from one star to the next, as a fraction of the screen. These numbers scatter the
/// stars evenly, with no RNG and nothing to store.
const SCATTER: Vec2 = vec2(0.754_877_7, 0.569_840_3);

/// Draws a gradient with drifting stars, behind everything else.
#[expect(clippy::cast_possible_truncation, reason = "it only moves the stars")]
pub(crate) fn sky<S: Scene>(cx: &Cx, view: &mut View<S>) {
    let height = SCREEN.y / f32::from(BANDS);
    // The bands overlap and pass the screen's edges, so that a camera shake shows no gaps.
    for band in (-1..=BANDS + 1).map(f32::from) {
        let shape = Shape::rect(SCREEN.x + 64.0, height + 3.0);
        let color = NIGHT.lerp(DUSK, band / f32::from(BANDS));
        view.shape(Transform::at(CENTER.x, band * height).z(-100.0), shape.color(color));
    }
    let time = cx.time.elapsed() as f32;
    for star in (1..=STARS).map(f32::from) {
        let nearness = (star * star * 0.137).fract();
        let drift = vec2(time * (1.0 + 6.0 * nearness) + star * star, 0.0);
        let at = (SCATTER * star * SCREEN - drift).rem_euclid(SCREEN);
        let twinkle = 0.75 + 0.25 * Vec2::from_angle(time * 2.0 + star).x;
        let color = SNOW.alpha((0.15 + 0.4 * nearness) * twinkle);
        view.shape(Transform::from(at).z(-99.0), Shape::circle(0.6 + nearness).color(color));
    }
}
