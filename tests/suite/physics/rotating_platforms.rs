//! A character and platforms that rotate.

use greenroom::prelude::*;

use super::{
    character_harness::{CharacterHarness, SKIN, character_variants},
    harness::{ContactEvent, FLOOR, PhysicsHarness, assert_at},
};
use crate::support::{Outcome, assert_near};

impl CharacterHarness {
    /// Spawns a level platform of 400 by 8, with its centre at x = `middle` and its top at the
    /// height `top`.
    async fn plank(&mut self, middle: f32, top: f32, one_way: bool) -> Result<Entity, Error> {
        self.platform([middle - 200.0, middle + 200.0], top, one_way).await
    }

    /// Sets the plank's spin. A positive one raises its forward end.
    async fn set_spin(&mut self, plank: Entity, spin: f32) -> Outcome {
        let spin = -spin * self.facing;
        self.game.edit(plank, move |body: &mut Body| body.spin = spin).await
    }

    /// Returns the gap between the character and the nearer long side of the plank.
    async fn gap_to(&mut self, plank: Entity) -> Result<f32, Error> {
        let plank = self.game.get::<Transform>(plank).await?;
        let across = plank.forward().perp();
        let (corner, radius) =
            if self.is_box { (vec2(10.0, 16.0), 0.0) } else { (Vec2::Y * 6.0, 10.0) };
        let own = corner.dot(across.abs()) + radius;
        Ok((self.game.pos(self.entity).await? - plank.pos).dot(across).abs() - own - 4.0)
    }
}

#[tokio::test]
async fn a_character_rides_a_seesaw_up_and_down_and_ends_where_it_began() -> Outcome {
    for (one_way, spin, frames) in [(false, 0.5, 60), (true, 0.5, 60), (true, 4.0, 9)] {
        for mut player in character_variants().await? {
            let plank = player.plank(-150.0, 0.0, one_way).await?;
            player.walk_to_end(0.0, 10).await?;
            for spin in [spin, -spin, -spin, spin] {
                player.set_spin(plank, spin).await?;
                for _ in 0..frames {
                    assert_eq!(player.walk(0.0, 1).await?[0].ground, Some(plank));
                    assert_near(player.gap_to(plank).await?, SKIN, 0.2);
                }
            }
            player.set_spin(plank, 0.0).await?;
            assert_at(player.walk_to_end(0.0, 2).await?, Vec2::ZERO, 1.0);
            assert_eq!(
                player.game.take_events(player.entity).await?,
                [ContactEvent::Collided(plank), ContactEvent::Landed(plank)]
            );
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_wheel_carries_it_at_the_speed_of_its_rim_until_it_slides_off() -> Outcome {
    for mut player in character_variants().await? {
        let at = Transform::at(0.0, FLOOR + 60.0);
        let wheel = player.game.spawn((at, Body::kinematic(), Collider::circle(60.0))).await?;
        player.walk_to_end(0.0, 10).await?;
        player.set_spin(wheel, -1.0).await?;
        assert_near(player.walk_to_end(0.0, 6).await?.x, 6.0, 0.1);
        let path = player.walk(0.0, 120).await?;
        assert!(path[..40].iter().all(|point| point.ground == Some(wheel)), "{path:?}");
        assert!(path[119].ground.is_none() && path[119].at.y < -120.0, "{path:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_swinging_door_pushes_it_and_never_passes_through_it() -> Outcome {
    for (spin, frames) in [(1.0, 24), (8.0, 3)] {
        for mut player in character_variants().await? {
            player.floor().await?;
            let hinge = Transform::at(-40.0 * player.facing, FLOOR - 200.0).rotated(1.57);
            // The door is long enough that its tip stays under the floor, since a capsule would
            // roll over a low edge.
            let door =
                player.game.spawn((hinge, Body::kinematic(), Collider::rect(480.0, 8.0))).await?;
            player.walk_to_end(0.0, 10).await?;
            player.set_spin(door, spin).await?;
            for _ in 0..frames {
                assert_near(player.walk_to_end(0.0, 1).await?.y, 0.0, 0.1);
                let (at, own) =
                    (player.game.pos(player.entity).await?, player.game.get(player.entity).await?);
                let there =
                    player.game.with_cx(move |cx| cx.physics.probe().overlapping(&own, at)).await?;
                assert_eq!(there, [player.entity], "at a spin of {spin}");
            }
            assert!(player.walk_to_end(0.0, 1).await?.x > 40.0);
            assert!(
                player
                    .game
                    .take_events(player.entity)
                    .await?
                    .contains(&ContactEvent::Collided(door))
            );
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_rising_end_of_a_plank_catches_a_jump() -> Outcome {
    for one_way in [false, true] {
        for mut player in character_variants().await? {
            let plank = player.plank(-150.0, 0.0, one_way).await?;
            player.walk_to_end(0.0, 10).await?;
            player.game.take_events(player.entity).await?;
            player.set_spin(plank, 1.5).await?;
            player.jump(350.0).await?;
            let path = player.walk(0.0, 24).await?;
            assert_eq!((path[3].ground, path[23].ground), (None, Some(plank)));
            assert_near(player.gap_to(plank).await?, SKIN, 0.1);
            assert!(
                player
                    .game
                    .take_events(player.entity)
                    .await?
                    .ends_with(&[ContactEvent::Landed(plank)])
            );
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_one_way_plank_swings_down_through_it_and_picks_it_up_on_the_way_back() -> Outcome {
    for mut player in character_variants().await? {
        player.floor().await?;
        let plank = player.plank(-150.0, 40.0, true).await?;
        player.walk_to_end(0.0, 10).await?;
        player.set_spin(plank, -1.0).await?;
        let path = player.walk(0.0, 30).await?;
        assert!(path.iter().all(|point| point.at.length() < 0.03), "{path:?}");
        player.set_spin(plank, 1.0).await?;
        assert_near(player.walk_to_end(0.0, 30).await?.y, 40.0, 0.2);
        assert_eq!(player.game.ground(player.entity).await?, Some(plank));
    }
    Ok(())
}

#[tokio::test]
async fn a_character_is_drawn_standing_on_a_plank_that_a_tween_turns() -> Outcome {
    // Use the box that faces left, because the plank carries that one onto the screen.
    let mut player = character_variants().await?.swap_remove(1);
    let (plank, entity) = (player.plank(-150.0, 0.0, false).await?, player.entity);
    player.walk_to_end(0.0, 10).await?;
    player
        .game
        .with_cx(move |cx| {
            cx.world.insert(entity, Shape::rect(20.0, 32.0));
            cx.timers.tween(0.5).rotation(plank, 0.0, 0.5)
        })
        .await?;
    for _ in 0..60 {
        player.game.step_by(1.0 / 144.0).await?;
        let corner = player.game.drawn()[0].bounds.center() + vec2(-10.0, 16.0);
        let plank = player.game.get::<Transform>(plank).await?;
        assert_near((plank.pos - corner).dot(plank.forward().perp()), 4.0 + SKIN, 0.5);
    }
    Ok(())
}
