//! A character in a level that is built for either direction.

use greenroom::prelude::*;

use super::lab::{FLOOR, InLab, block, lab};
use crate::support::Outcome;

/// The gap that a character keeps.
pub(super) const SKIN: f32 = 0.25;

/// It is 20 wide and 32 high. In its own terms, x is forward and y is its feet's height over `FLOOR`.
pub(super) struct Walker {
    pub(super) game: Headless,
    pub(super) me: Entity,
    pub(super) side: f32,
    pub(super) is_box: bool,
}

/// One frame of a walk, in the walker's terms.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    pub(super) at: Vec2,
    pub(super) ground: Option<Entity>,
}

/// A box and a capsule, each facing right and left, a little above the origin of an empty level.
pub(super) async fn walkers() -> Result<Vec<Walker>, Error> {
    let mut all = Vec::new();
    for (is_box, side) in [(true, 1.0), (true, -1.0), (false, 1.0), (false, -1.0)] {
        let mut game = lab().await?;
        let form = if is_box { Collider::rect } else { Collider::capsule };
        let start = Transform::at(0.0, FLOOR - 17.0);
        let me = game.spawn((start, Body::character(), form(20.0, 32.0))).await?;
        all.push(Walker { game, me, side, is_box });
    }
    Ok(all)
}

impl Walker {
    /// A direction or a velocity, in the world.
    pub(super) fn turned(&self, own: Vec2) -> Vec2 {
        own * vec2(self.side, -1.0)
    }

    /// A rectangle from one x to another, with its top at this height.
    pub(super) fn slab(&self, [from, to]: [f32; 2], top: f32, thick: f32) -> (Transform, Collider) {
        block((from * self.side).min(to * self.side), FLOOR - top, to - from, thick)
    }

    pub(super) async fn block(&mut self, span: [f32; 2], top: f32) -> Result<Entity, Error> {
        self.game.spawn(self.slab(span, top, top.max(0.0) + 32.0)).await
    }

    pub(super) async fn floor(&mut self) -> Result<Entity, Error> {
        self.block([-2000.0, 2000.0], 0.0).await
    }

    pub(super) fn polygon(&self, points: &[Vec2]) -> (Transform, Collider) {
        (Transform::at(0.0, FLOOR), Collider::polygon(points.iter().map(|&it| self.turned(it))))
    }

    /// Rises from x = 50 to this height, and returns where it ends.
    pub(super) async fn ramp(&mut self, degrees: f32, height: f32) -> Result<f32, Error> {
        let along = Vec2::from_angle(degrees.to_radians());
        let end = 50.0 + height * along.x / along.y;
        self.game
            .spawn(self.polygon(&[vec2(50.0, 0.0), vec2(end, height), vec2(end, 0.0)]))
            .await?;
        Ok(end)
    }

    pub(super) async fn platform(
        &mut self,
        span: [f32; 2],
        top: f32,
        one_way: bool,
    ) -> Result<Entity, Error> {
        let (at, slab) = self.slab(span, top, 8.0);
        self.game.spawn((at, Body::kinematic(), if one_way { slab.one_way() } else { slab })).await
    }

    pub(super) async fn drive(&mut self, platform: Entity, velocity: Vec2) -> Outcome {
        let velocity = self.turned(velocity);
        self.game.edit(platform, move |body: &mut Body| body.velocity = velocity).await
    }

    pub(super) async fn jump(&mut self, speed: f32) -> Result<(), Error> {
        self.game.edit(self.me, move |body: &mut Body| body.velocity.y = -speed).await
    }

    /// Holds this speed for some frames.
    pub(super) async fn walk(&mut self, speed: f32, frames: u32) -> Result<Vec<Pace>, Error> {
        let (me, side, mut path) = (self.me, self.side, Vec::new());
        for _ in 0..frames {
            self.game.edit(me, move |body: &mut Body| body.velocity.x = speed * side).await?;
            self.game.step(1).await?;
            let feet = self.game.pos(me).await? + vec2(0.0, 16.0 + SKIN - FLOOR);
            path.push(Pace { at: self.turned(feet), ground: self.game.ground(me).await? });
        }
        Ok(path)
    }

    /// Walks, and returns where that ends.
    pub(super) async fn go(&mut self, speed: f32, frames: u32) -> Result<Vec2, Error> {
        Ok(self.walk(speed, frames).await?.pop().unwrap().at)
    }
}

/// It never left the ground, and crossed the screen at this speed in every frame.
#[track_caller]
pub(super) fn assert_steady(path: &[Pace], speed: f32, within: f32) {
    for pair in path.windows(2) {
        let stride = pair[1].at.x - pair[0].at.x;
        assert!((stride - speed / 60.0).abs() <= within, "the speed is not {speed}: {pair:?}");
        assert!(pair[1].ground.is_some(), "in the air: {pair:?}");
    }
}
