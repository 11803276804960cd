//! The harness of the character tests. Each test runs with a box and a capsule, facing right and
//! facing left.

use greenroom::prelude::*;

use super::harness::{FLOOR, PhysicsHarness, block, game_with_gravity};
use crate::support::Outcome;

/// The gap that a character keeps between itself and other colliders.
pub(super) const SKIN: f32 = 0.25;

/// A game with one character, which is 20 wide and 32 high.
///
/// The methods use local coordinates, so that one test serves both directions: x is forward, and y
/// is the height above [`FLOOR`]. The character's position is that of its feet.
pub(super) struct CharacterHarness {
    pub(super) game: Headless,
    pub(super) entity: Entity,
    /// 1 if forward is to the right, and -1 if it is to the left.
    pub(super) facing: f32,
    pub(super) is_box: bool,
}

/// The character's position, in local coordinates, and its ground after one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct PathPoint {
    pub(super) at: Vec2,
    pub(super) ground: Option<Entity>,
}

/// Returns four games: a box and a capsule, each facing right and left. The character starts a
/// little above the local origin of an empty level.
pub(super) async fn character_variants() -> Result<Vec<CharacterHarness>, Error> {
    let mut all = Vec::new();
    for (is_box, facing) in [(true, 1.0), (true, -1.0), (false, 1.0), (false, -1.0)] {
        let mut game = game_with_gravity().await?;
        let collider = if is_box { Collider::rect } else { Collider::capsule };
        let start = Transform::at(0.0, FLOOR - 17.0);
        let entity = game.spawn((start, Body::character(), collider(20.0, 32.0))).await?;
        all.push(CharacterHarness { game, entity, facing, is_box });
    }
    Ok(all)
}

impl CharacterHarness {
    /// Converts a direction or a velocity from local to world coordinates.
    pub(super) fn to_world(&self, local: Vec2) -> Vec2 {
        local * vec2(self.facing, -1.0)
    }

    /// Returns a rectangle that spans from one x to another, with its top at the height `top`.
    pub(super) fn slab(
        &self,
        [from, to]: [f32; 2],
        top: f32,
        thickness: f32,
    ) -> (Transform, Collider) {
        block((from * self.facing).min(to * self.facing), FLOOR - top, to - from, thickness)
    }

    pub(super) async fn block(&mut self, span: [f32; 2], top: f32) -> Result<Entity, Error> {
        self.game.spawn(self.slab(span, top, top.max(0.0) + 32.0)).await
    }

    pub(super) async fn floor(&mut self) -> Result<Entity, Error> {
        self.block([-2000.0, 2000.0], 0.0).await
    }

    pub(super) fn polygon(&self, points: &[Vec2]) -> (Transform, Collider) {
        (Transform::at(0.0, FLOOR), Collider::polygon(points.iter().map(|&it| self.to_world(it))))
    }

    /// Spawns a ramp that rises from x = 50 to `height`, and returns the x at which it ends.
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

    pub(super) async fn set_platform_velocity(
        &mut self,
        platform: Entity,
        velocity: Vec2,
    ) -> Outcome {
        let velocity = self.to_world(velocity);
        self.game.edit(platform, move |body: &mut Body| body.velocity = velocity).await
    }

    pub(super) async fn jump(&mut self, speed: f32) -> Result<(), Error> {
        self.game.edit(self.entity, move |body: &mut Body| body.velocity.y = -speed).await
    }

    /// Holds this forward speed for some frames, and returns the character's path.
    pub(super) async fn walk(&mut self, speed: f32, frames: u32) -> Result<Vec<PathPoint>, Error> {
        let (entity, facing, mut path) = (self.entity, self.facing, Vec::new());
        for _ in 0..frames {
            self.game.edit(entity, move |body: &mut Body| body.velocity.x = speed * facing).await?;
            self.game.step(1).await?;
            let feet = self.game.pos(entity).await? + vec2(0.0, 16.0 + SKIN - FLOOR);
            path.push(PathPoint {
                at: self.to_world(feet),
                ground: self.game.ground(entity).await?,
            });
        }
        Ok(path)
    }

    /// Does the same as [`Self::walk`], but returns only the last position.
    pub(super) async fn walk_to_end(&mut self, speed: f32, frames: u32) -> Result<Vec2, Error> {
        Ok(self.walk(speed, frames).await?.pop().unwrap().at)
    }
}

/// Asserts that the character never left the ground, and moved forward at `speed` in every frame.
#[track_caller]
pub(super) fn assert_steady(path: &[PathPoint], speed: f32, within: f32) {
    for pair in path.windows(2) {
        let stride = pair[1].at.x - pair[0].at.x;
        assert!((stride - speed / 60.0).abs() <= within, "the speed is not {speed}: {pair:?}");
        assert!(pair[1].ground.is_some(), "in the air: {pair:?}");
    }
}
