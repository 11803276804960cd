//! A character under ceilings that are tilted or that move.

use greenroom::prelude::*;

use super::{
    character_harness::{CharacterHarness, SKIN, assert_steady, character_variants},
    harness::{FLOOR, PhysicsHarness},
};
use crate::support::{Outcome, assert_near};

impl CharacterHarness {
    /// Spawns a ceiling whose underside is at `height` where x = 0, and slopes down by `degrees` in
    /// the forward direction.
    async fn ceiling(&mut self, height: f32, degrees: f32) -> Result<Entity, Error> {
        let along = Vec2::from_angle(-degrees.to_radians()) * 900.0;
        let corners = [-along, along, along + vec2(0.0, 99.0), vec2(0.0, 99.0) - along];
        self.game.spawn(self.polygon(&corners.map(|it| it + vec2(0.0, height)))).await
    }

    /// Sets the character's velocity, given in local coordinates.
    async fn set_velocity(&mut self, velocity: Vec2) -> Outcome {
        let velocity = self.to_world(velocity);
        self.game.edit(self.entity, move |body: &mut Body| body.velocity = velocity).await
    }

    async fn touches(&mut self, other: Entity) -> Result<bool, Error> {
        let entity = self.entity;
        self.game.with_cx(move |cx| cx.physics.contacts(entity).any(|it| it == other)).await
    }
}

#[tokio::test]
async fn a_tilted_ceiling_turns_a_jump_down_and_leaves_the_run_alone() -> Outcome {
    for degrees in [-30.0, -10.0, 1.0, 10.0, 30.0, 45.0] {
        for mut player in character_variants().await? {
            let roof = player.ceiling(60.0, degrees).await?;
            player.set_velocity(vec2(200.0, 450.0)).await?;
            let mut touches = 0;
            for _ in 0..30 {
                player.game.step(1).await?;
                touches += u32::from(player.touches(roof).await?);
            }
            assert!((1..=6).contains(&touches), "{touches} frames against {degrees}°");
            assert_near(player.game.velocity(player.entity).await?.x, 200.0 * player.facing, 0.0);
            assert_near(player.game.pos(player.entity).await?.x, 100.0 * player.facing, 0.1);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_steep_overhang_is_a_wall_unless_it_falls_clear_of_it() -> Outcome {
    for (rise, run_left) in [(0.0, 0.0), (-700.0, 300.0)] {
        for mut player in character_variants().await? {
            player.ceiling(if player.is_box { 52.0 } else { 44.0 }, 60.0).await?;
            player.set_velocity(vec2(300.0, rise)).await?;
            player.game.step(10).await?;
            assert_near(
                player.game.velocity(player.entity).await?.x,
                run_left * player.facing,
                0.0,
            );
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_character_stops_where_a_ceiling_comes_down_to_the_floor() -> Outcome {
    for jump in [0.0, 300.0] {
        for mut player in character_variants().await? {
            player.floor().await?;
            player.ceiling(60.0, 20.0).await?;
            player.walk_to_end(0.0, 10).await?;
            player.jump(jump).await?;
            let end = player.walk_to_end(200.0, 60).await?;
            assert_near(end.x, if player.is_box { 65.5 } else { 73.7 }, 0.5);
            assert_near(end.y, 0.0, 0.3);
            assert_steady(&player.walk(200.0, 20).await?, 0.0, 0.0);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_character_leaves_a_moving_ceiling_at_the_ceilings_speed() -> Outcome {
    for (speed, jump) in [(-900.0, 400.0), (-240.0, 400.0), (-240.0, 0.0), (100.0, 600.0)] {
        for mut player in character_variants().await? {
            let roof = player.platform([-99.0, 99.0], 64.0, false).await?;
            player.set_platform_velocity(roof, vec2(0.0, speed)).await?;
            player.jump(jump).await?;
            let mut close = Vec::new();
            for _ in 0..40 {
                player.game.step(1).await?;
                let gap =
                    player.game.pos(player.entity).await?.y - player.game.pos(roof).await?.y - 20.0;
                assert!(gap > SKIN / 2.0, "it is {gap} under a ceiling that rises at {speed}");
                let rise = -player.game.velocity(player.entity).await?.y;
                close.extend((gap < 2.0 * SKIN || (rise - speed).abs() < 0.1).then_some(rise));
            }
            assert!((1..=2).contains(&close.len()), "{close:?} at {speed}");
            assert_near(close[0], speed, 0.1);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_sinking_ceiling_does_not_press_it_through_the_floor() -> Outcome {
    for mut player in character_variants().await? {
        player.game.spawn(player.slab([-900.0, 900.0], 0.0, 2.0)).await?;
        let roof = player.platform([-99.0, 99.0], 64.0, false).await?;
        player.set_platform_velocity(roof, vec2(0.0, -240.0)).await?;
        player.game.step(60).await?;
        assert_near(player.game.pos(player.entity).await?.y, FLOOR - 16.0 - SKIN, 0.1);
    }
    Ok(())
}
