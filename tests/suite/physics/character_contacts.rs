//! A character among crates, coins and enemies.

use greenroom::prelude::*;

use super::{
    character_harness::{SKIN, assert_steady, character_variants},
    harness::{ContactEvent, FLOOR, PhysicsHarness, assert_at, cube},
};
use crate::support::{Outcome, assert_near};

#[tokio::test]
async fn a_character_pushes_a_light_crate_and_not_a_heavy_one() -> Outcome {
    for (mass, reach) in [(1.0, 150.0..200.0), (100.0, 19.0..25.0)] {
        for mut player in character_variants().await? {
            player.floor().await?;
            let load = player
                .game
                .spawn(cube(40.0 * player.facing, FLOOR - 10.0, Body::dynamic().mass(mass)))
                .await?;
            let end = player.walk_to_end(100.0, 120).await?;
            assert!(reach.contains(&end.x) && end.y.abs() < 0.03, "{end} behind a mass of {mass}");
            assert_near(player.game.pos(load).await?.x * player.facing - end.x, 21.0, 1.5);
            assert_eq!(
                player
                    .game
                    .take_events(player.entity)
                    .await?
                    .iter()
                    .filter(|it| **it == ContactEvent::Collided(load))
                    .count(),
                1
            );
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_character_stands_on_a_crate_and_a_crate_rests_on_it() -> Outcome {
    for mut player in character_variants().await? {
        player.block([-200.0, 200.0], -20.0).await?;
        let below = player.game.spawn(cube(0.0, FLOOR + 10.0, Body::dynamic())).await?;
        let above =
            player.game.spawn(cube(0.0, FLOOR - 99.0, Body::dynamic().lock_rotation())).await?;
        assert_at(player.walk_to_end(0.0, 120).await?, Vec2::ZERO, 0.5);
        assert_eq!(player.game.ground(player.entity).await?, Some(below));
        assert_eq!(player.game.ground(above).await?, Some(player.entity));
    }
    Ok(())
}

#[tokio::test]
async fn a_character_collects_a_coin_without_slowing() -> Outcome {
    for mut player in character_variants().await? {
        player.floor().await?;
        let coin =
            (Transform::at(60.0 * player.facing, FLOOR - 16.0), Collider::circle(4.0).sensor());
        let coin = player.game.spawn(coin).await?;
        player.walk_to_end(0.0, 10).await?;
        assert_steady(&player.walk(300.0, 30).await?, 300.0, 0.001);
        assert_eq!(
            player.game.take_events(coin).await?,
            [ContactEvent::Collided(player.entity), ContactEvent::Separated(player.entity)]
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_character_meets_an_enemy_once_whichever_way_the_enemy_walks() -> Outcome {
    for (enemy, speed) in [Body::character(), Body::kinematic()]
        .into_iter()
        .flat_map(|it| [(it, -90.0), (it, 0.0), (it, 90.0)])
    {
        for mut player in character_variants().await? {
            player.floor().await?;
            let body = enemy.moving(player.to_world(vec2(speed, 0.0)));
            let enemy = player.game.spawn(cube(60.0 * player.facing, FLOOR - 12.0, body)).await?;
            player.walk_to_end(200.0, 40).await?;
            let mut heard = player.game.take_events(player.entity).await?;
            heard.retain(|&it| {
                it == ContactEvent::Collided(enemy) || it == ContactEvent::Separated(enemy)
            });
            assert_eq!(heard, [ContactEvent::Collided(enemy)], "{body:?}");
            assert_at(
                player.game.last_normal(player.entity).await?,
                player.to_world(Vec2::NEG_X),
                0.01,
            );
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_stomp_has_an_upward_normal() -> Outcome {
    for mut player in character_variants().await? {
        player.block([-200.0, 200.0], -100.0).await?;
        let enemy = player.game.spawn(cube(0.0, FLOOR + 89.0, Body::character())).await?;
        player.walk_to_end(0.0, 60).await?;
        assert_eq!(
            player.game.take_events(player.entity).await?,
            [ContactEvent::Collided(enemy), ContactEvent::Landed(enemy)]
        );
        assert_at(player.game.last_normal(player.entity).await?, Vec2::NEG_Y, 0.01);
        assert_near(player.game.pos(enemy).await?.y, FLOOR + 90.0 - SKIN, 0.03);
    }
    Ok(())
}
