//! The walls, the markings and the paddles.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    look::{self, CYAN, ROSE, SNOW, VIOLET},
    screen::{CENTER, SCREEN},
};

const TOP: f32 = 46.0;
const BOTTOM: f32 = SCREEN.y - TOP;
const RAIL_SIZE: Vec2 = vec2(SCREEN.x - 48.0, 3.0);
pub(super) const PADDLE_SIZE: Vec2 = vec2(14.0, 92.0);

/// One of the two players. As a component, it marks that player's paddle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Side {
    /// The human player, on the left.
    Player,
    /// The computer, or a second player, on the right.
    Computer,
}

/// A tag for the text that shows this side's points.
#[derive(Serialize, Deserialize)]
pub(super) struct Tally(pub(super) Side);

impl Side {
    /// The x direction in which this side hits the ball: 1 or -1.
    pub(super) fn facing(self) -> f32 {
        if self == Self::Player { 1.0 } else { -1.0 }
    }

    pub(super) fn color(self) -> Color {
        if self == Self::Player { CYAN } else { ROSE }
    }
}

pub(super) fn build(cx: &mut Cx) {
    for (y, outward) in [(TOP, -1.0), (BOTTOM, 1.0)] {
        let rail = Shape::capsule(RAIL_SIZE.x, RAIL_SIZE.y).color(VIOLET);
        let solid = Collider::rect(SCREEN.x * 2.0, 80.0).offset(0.0, 40.0 * outward);
        let wall = cx.world.spawn((Transform::at(CENTER.x, y), rail, Body::fixed(), solid));
        look::glow(cx, wall, RAIL_SIZE, VIOLET, 14.0);
    }
    for side in [Side::Player, Side::Computer] {
        let from_net = |pixels: f32| CENTER.x - side.facing() * pixels;
        let shape =
            Shape::capsule(PADDLE_SIZE.x, PADDLE_SIZE.y).color(side.color().lerp(SNOW, 0.3));
        let (at, solid) = (
            Transform::at(from_net(424.0), CENTER.y),
            Collider::capsule(PADDLE_SIZE.x, PADDLE_SIZE.y),
        );
        let paddle = cx.world.spawn((side, at, shape, Body::kinematic(), solid));
        look::glow(cx, paddle, PADDLE_SIZE, side.color(), 22.0);

        let points = Text::new("0").size(120.0).bold().color(side.color().alpha(0.4));
        cx.world.spawn((Tally(side), Transform::at(from_net(230.0), 140.0).z(-5.0), points));
    }
}

pub(super) fn draw_markings<S: Scene>(view: &mut View<S>) {
    let line_color = VIOLET.alpha(0.25);
    for dash in (-9..=9_i8).filter(|dash| dash.abs() > 2).map(f32::from) {
        let at = Transform::at(CENTER.x, CENTER.y + dash * 23.0).z(-6.0);
        view.shape(at, Shape::capsule(3.0, 12.0).color(line_color));
    }
    for side in [Side::Player, Side::Computer] {
        for strip in (-2..30_i8).map(f32::from) {
            let at = Transform::at(CENTER.x - side.facing() * (CENTER.x - strip * 6.0), CENTER.y);
            let nearness = 1.0 - strip / 30.0;
            let light = side.color().alpha(0.13 * nearness * nearness);
            view.shape(at.z(-7.0), Shape::rect(6.0, BOTTOM - TOP).color(light));
        }
    }
    let circle = Shape::circle(54.0).color(VIOLET.alpha(0.04)).outline(2.0, line_color);
    view.shape(Transform::from(CENTER).z(-6.0), circle);
}

/// Limits a paddle's y coordinate, so that the paddle stays clear of the walls.
pub(super) fn clamp_paddle_y(y: f32) -> f32 {
    y.clamp(TOP + PADDLE_SIZE.y / 2.0 + 4.0, BOTTOM - PADDLE_SIZE.y / 2.0 - 4.0)
}
