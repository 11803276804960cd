use std::f32::consts::TAU;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Difficulty,
    look::{self, AMBER, NIGHT, ROSE, VIOLET},
    screen::wrapped,
};

const CORNERS: u8 = 10;

/// An asteroid. A hit splits it in two, until it is small.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Rock {
    splits_left: usize,
}

impl Rock {
    pub(super) const LARGE: Self = Self { splits_left: 2 };

    pub(super) fn radius(self) -> f32 {
        [15.0, 28.0, 48.0][self.splits_left]
    }

    pub(super) fn color(self) -> Color {
        [AMBER, ROSE, VIOLET][self.splits_left]
    }

    pub(super) fn reward(self) -> u32 {
        [100, 50, 20][self.splits_left]
    }

    pub(super) fn spawn(self, cx: &mut Cx, at: Vec2, heading: Vec2) {
        let corner = |index| Vec2::from_angle(TAU * f32::from(index) / f32::from(CORNERS));
        let corners = (0..CORNERS).map(|it| corner(it) * self.radius() * cx.rng.range(0.8..1.15));
        let fill = self.color().lerp(NIGHT, 0.8);
        let shape = Shape::polygon(corners).color(fill).outline(2.0, self.color());
        let body = Body::dynamic().moving(heading).spinning(cx.rng.range(-1.0..1.0));
        let solid = Collider::circle(self.radius() * 0.95).bounce(1.0).friction(0.0);
        let rock = cx.world.spawn((self, Transform::from(at), shape.clone(), body, solid));
        look::glow_edge(cx, rock, &shape, self.color());
        let side = cx.rng.direction() * self.radius();
        for (at, share) in [(side * 0.4, 0.22), (side.perp() * 0.3 - side * 0.3, 0.13)] {
            let crater = Shape::circle(self.radius() * share).color(self.color().alpha(0.22));
            let crater = cx.world.spawn((Transform::from(at), crater));
            cx.world.set_parent(crater, rock);
        }
    }

    pub(super) fn split(self, cx: &mut Cx, at: Vec2) {
        let Some(splits_left) = self.splits_left.checked_sub(1) else { return };
        let (half, apart) = (Self { splits_left }, cx.rng.direction());
        for heading in [apart, -apart] {
            half.spawn(cx, at + heading * half.radius(), heading);
        }
    }
}

/// Keeps each rock at the speed for its size, and wraps it around the screen's edges.
pub(super) fn drift(cx: &mut Cx, difficulty: Difficulty) {
    for (_, (rock, at, body)) in cx.world.each::<(&Rock, &mut Transform, &mut Body)>() {
        let speed = [125.0, 90.0, 55.0][rock.splits_left] * difficulty.speed_factor();
        body.velocity = body.velocity.normalize_or(Vec2::X) * speed;
        at.pos = wrapped(at.pos, rock.radius());
    }
}
