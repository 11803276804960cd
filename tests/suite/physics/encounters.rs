//! A character among crates, coins and enemies.

use greenroom::prelude::*;

use super::{
    lab::{FLOOR, Heard, InLab, assert_at, cube},
    walker::{SKIN, assert_steady, walkers},
};
use crate::support::{Outcome, assert_near};

#[tokio::test]
async fn it_pushes_a_light_crate_and_not_a_heavy_one() -> Outcome {
    for (mass, reach) in [(1.0, 150.0..200.0), (100.0, 19.0..25.0)] {
        for mut it in walkers().await? {
            it.floor().await?;
            let load = it
                .game
                .spawn(cube(40.0 * it.side, FLOOR - 10.0, Body::dynamic().mass(mass)))
                .await?;
            let end = it.go(100.0, 120).await?;
            assert!(reach.contains(&end.x) && end.y.abs() < 0.03, "{end} behind a mass of {mass}");
            assert_near(it.game.pos(load).await?.x * it.side - end.x, 21.0, 1.5);
            assert_eq!(
                it.game
                    .heard(it.me)
                    .await?
                    .iter()
                    .filter(|it| **it == Heard::Collided(load))
                    .count(),
                1
            );
        }
    }
    Ok(())
}

#[tokio::test]
async fn it_stands_on_a_crate_and_a_crate_rests_on_it() -> Outcome {
    for mut it in walkers().await? {
        it.block([-200.0, 200.0], -20.0).await?;
        let below = it.game.spawn(cube(0.0, FLOOR + 10.0, Body::dynamic())).await?;
        let above = it.game.spawn(cube(0.0, FLOOR - 99.0, Body::dynamic().lock_rotation())).await?;
        assert_at(it.go(0.0, 120).await?, Vec2::ZERO, 0.5);
        assert_eq!(it.game.ground(it.me).await?, Some(below));
        assert_eq!(it.game.ground(above).await?, Some(it.me));
    }
    Ok(())
}

#[tokio::test]
async fn it_collects_a_coin_without_slowing() -> Outcome {
    for mut it in walkers().await? {
        it.floor().await?;
        let coin = (Transform::at(60.0 * it.side, FLOOR - 16.0), Collider::circle(4.0).sensor());
        let coin = it.game.spawn(coin).await?;
        it.go(0.0, 10).await?;
        assert_steady(&it.walk(300.0, 30).await?, 300.0, 0.001);
        assert_eq!(it.game.heard(coin).await?, [Heard::Collided(it.me), Heard::Separated(it.me)]);
    }
    Ok(())
}

#[tokio::test]
async fn it_meets_an_enemy_once_whichever_way_the_enemy_walks() -> Outcome {
    for (enemy, speed) in [Body::character(), Body::kinematic()]
        .into_iter()
        .flat_map(|it| [(it, -90.0), (it, 0.0), (it, 90.0)])
    {
        for mut it in walkers().await? {
            it.floor().await?;
            let body = enemy.moving(it.turned(vec2(speed, 0.0)));
            let enemy = it.game.spawn(cube(60.0 * it.side, FLOOR - 12.0, body)).await?;
            it.go(200.0, 40).await?;
            let mut heard = it.game.heard(it.me).await?;
            heard.retain(|&it| it == Heard::Collided(enemy) || it == Heard::Separated(enemy));
            assert_eq!(heard, [Heard::Collided(enemy)], "{body:?}");
            assert_at(it.game.normal(it.me).await?, it.turned(Vec2::NEG_X), 0.01);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_stomp_has_an_upward_normal() -> Outcome {
    for mut it in walkers().await? {
        it.block([-200.0, 200.0], -100.0).await?;
        let enemy = it.game.spawn(cube(0.0, FLOOR + 89.0, Body::character())).await?;
        it.go(0.0, 60).await?;
        assert_eq!(it.game.heard(it.me).await?, [Heard::Collided(enemy), Heard::Landed(enemy)]);
        assert_at(it.game.normal(it.me).await?, Vec2::NEG_Y, 0.01);
        assert_near(it.game.pos(enemy).await?.y, FLOOR + 90.0 - SKIN, 0.03);
    }
    Ok(())
}
