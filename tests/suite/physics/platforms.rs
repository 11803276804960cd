//! A character on moving and one-way platforms.

use greenroom::prelude::*;

use super::{
    character_harness::{SKIN, assert_steady, character_variants},
    harness::{ContactEvent, FLOOR, PhysicsHarness, assert_at, cube, game_with_gravity},
};
use crate::support::{Outcome, assert_near};

#[tokio::test]
async fn a_character_rides_a_platform_there_and_back() -> Outcome {
    for velocity in [vec2(90.0, 0.0), vec2(0.0, 90.0), vec2(200.0, -400.0)] {
        for (one_way, by_tween) in [(false, false), (false, true), (true, false), (true, true)] {
            for mut player in character_variants().await? {
                // The platform is in two pieces, with the seam under the character's feet.
                let pieces = [
                    player.platform([-40.0, 0.0], 0.0, one_way).await?,
                    player.platform([0.0, 40.0], 0.0, one_way).await?,
                ];
                player.walk_to_end(0.0, 10).await?;
                for (velocity, end) in [(velocity, velocity / 2.0), (-velocity, Vec2::ZERO)] {
                    for piece in pieces {
                        let (from, by) =
                            (player.game.pos(piece).await?, player.to_world(velocity / 2.0));
                        if by_tween {
                            player
                                .game
                                .with_cx(move |cx| {
                                    cx.timers.tween(0.5).position(piece, from, from + by)
                                })
                                .await?;
                        } else {
                            player.set_platform_velocity(piece, velocity).await?;
                        }
                    }
                    let path = player.walk(0.0, 30 + u32::from(by_tween)).await?;
                    assert!(path.iter().all(|point| point.ground.is_some()), "{path:?}");
                    assert_at(path.last().unwrap().at, end, 0.1);
                }
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_character_walks_and_jumps_on_a_moving_platform() -> Outcome {
    for one_way in [false, true] {
        for mut player in character_variants().await? {
            let lift = player.platform([-200.0, 200.0], 0.0, one_way).await?;
            player.walk_to_end(0.0, 10).await?;
            player.set_platform_velocity(lift, vec2(60.0, 100.0)).await?;
            assert_steady(&player.walk(120.0, 30).await?, 180.0, 0.01);
            player.game.take_events(player.entity).await?;
            player.jump(400.0).await?;
            assert_near(player.walk_to_end(0.0, 90).await?.y, 200.0, 0.1);
            let jump = [
                ContactEvent::Separated(lift),
                ContactEvent::Collided(lift),
                ContactEvent::Landed(lift),
            ];
            assert_eq!(player.game.take_events(player.entity).await?, jump);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_wall_scrapes_it_off_a_platform() -> Outcome {
    for mut player in character_variants().await? {
        let lift = player.platform([-40.0, 40.0], 0.0, false).await?;
        player.block([30.0, 32.0], 200.0).await?;
        player.walk_to_end(0.0, 10).await?;
        player.set_platform_velocity(lift, vec2(60.0, 30.0)).await?;
        assert_at(player.walk_to_end(0.0, 40).await?, vec2(20.0 - SKIN, 20.0), 0.1);
        assert!(player.walk_to_end(0.0, 80).await?.y < -50.0);
    }
    Ok(())
}

#[tokio::test]
async fn a_moving_wall_pushes_it_but_never_through_the_level() -> Outcome {
    for mut player in character_variants().await? {
        player.floor().await?;
        player.block([60.0, 62.0], 200.0).await?;
        let (at, slab) = player.slab([-220.0, -20.0], 100.0, 100.0);
        let press = player.game.spawn((at, slab, Body::kinematic())).await?;
        player.set_platform_velocity(press, vec2(60.0, 0.0)).await?;
        assert_at(player.walk_to_end(0.0, 40).await?, vec2(30.0, 0.0), 1.0);
        let path = player.walk(0.0, 120).await?;
        assert!(path.iter().all(|point| point.at.x < 50.0 && point.at.y > -SKIN), "{path:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_character_jumps_up_through_a_one_way_platform_and_lands_on_it() -> Outcome {
    for (speed, lands) in [(300.0, false), (340.0, false), (400.0, true), (900.0, true)] {
        for mut player in character_variants().await? {
            player.floor().await?;
            let shelf = player.platform([-40.0, 40.0], 60.0, true).await?;
            player.walk_to_end(0.0, 10).await?;
            player.jump(speed).await?;
            assert_at(
                player.walk_to_end(0.0, 130).await?,
                vec2(0.0, if lands { 60.0 } else { 0.0 }),
                0.03,
            );
            assert_eq!(player.game.take_events(shelf).await?.len(), usize::from(lands));
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_character_walks_through_the_side_of_a_one_way_platform() -> Outcome {
    for top in [10.0, 20.0, 36.0] {
        for mut player in character_variants().await? {
            player.floor().await?;
            player.platform([30.0, 90.0], top, true).await?;
            player.walk_to_end(0.0, 10).await?;
            let path = player.walk(120.0, 60).await?;
            assert_steady(&path, 120.0, 0.001);
            assert!(path.iter().all(|point| point.at.y.abs() < 0.03));
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_character_walks_up_a_slope_of_one_way_tiles() -> Outcome {
    for mut player in character_variants().await? {
        player.floor().await?;
        for tile in (0..10_u8).map(|at| vec2(30.0, 0.0) + vec2(20.0, 15.0) * f32::from(at)) {
            let (at, collider) =
                player.polygon(&[tile, tile + vec2(20.0, 15.0), tile + vec2(20.0, 0.0)]);
            player.game.spawn((at, collider.one_way())).await?;
        }
        player.walk_to_end(0.0, 10).await?;
        let path = player.walk(300.0, 36).await?;
        assert_steady(&path, 300.0, 0.01);
        assert!(path[35].at.y > 110.0);
    }
    Ok(())
}

#[tokio::test]
async fn a_rising_one_way_platform_picks_it_up_and_a_sinking_one_sets_it_down() -> Outcome {
    for mut player in character_variants().await? {
        let floor = player.floor().await?;
        let lift = player.platform([-40.0, 40.0], -30.0, true).await?;
        player.set_platform_velocity(lift, vec2(0.0, 120.0)).await?;
        assert_at(player.walk_to_end(0.0, 45).await?, vec2(0.0, 60.0), 0.1);
        player.set_platform_velocity(lift, vec2(0.0, -120.0)).await?;
        assert_at(player.walk_to_end(0.0, 45).await?, Vec2::ZERO, 0.1);
        assert_eq!(player.game.ground(player.entity).await?, Some(floor));
    }
    Ok(())
}

#[tokio::test]
async fn a_crate_rides_a_rising_one_way_platform() -> Outcome {
    let mut game = game_with_gravity().await?;
    let (at, body, slab) = cube(0.0, FLOOR, Body::kinematic().moving(vec2(0.0, -120.0)));
    let lift = game.spawn((at, body, slab.one_way())).await?;
    let load = game.spawn(cube(0.0, FLOOR - 99.0, Body::dynamic())).await?;
    game.step(120).await?;
    assert_at(game.pos(load).await?, vec2(0.0, FLOOR - 260.0), 0.6);
    assert_eq!(game.ground(load).await?, Some(lift));
    Ok(())
}

#[tokio::test]
async fn a_short_teleport_drops_it_through_a_one_way_platform() -> Outcome {
    for velocity in [Vec2::ZERO, vec2(0.0, 250.0), vec2(250.0, 0.0)] {
        for mut player in character_variants().await? {
            let lift = player.platform([-400.0, 40.0], 0.0, true).await?;
            player.walk_to_end(0.0, 10).await?;
            player.set_platform_velocity(lift, velocity).await?;
            player.game.edit(player.entity, |at: &mut Transform| at.pos.y += 2.0).await?;
            assert!(player.walk_to_end(0.0, 30).await?.y < -100.0);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_rising_platform_catches_a_jump_that_is_still_going_up() -> Outcome {
    for (one_way, speed) in [false, true].into_iter().flat_map(|it| [(it, 250.0), (it, 2400.0)]) {
        for mut player in character_variants().await? {
            let lift = player.platform([-40.0, 40.0], 0.0, one_way).await?;
            player.walk_to_end(0.0, 10).await?;
            player.game.take_events(player.entity).await?;
            player.set_platform_velocity(lift, vec2(0.0, speed)).await?;
            player.jump(speed + 200.0).await?;
            let path = player.walk(0.0, 40).await?;
            let tops = (1..=40_u8).map(|frame| speed * f32::from(frame) / 60.0);
            assert!(path.iter().zip(tops).all(|(point, top)| point.at.y > top - 0.1), "{path:?}");
            // The character gains on the lift for 200 / 980 s, and falls back for as long.
            assert_eq!((path[21].ground, path[24].ground), (None, Some(lift)));
            assert_eq!(player.game.velocity(player.entity).await?, Vec2::ZERO);
            let jump = [
                ContactEvent::Separated(lift),
                ContactEvent::Collided(lift),
                ContactEvent::Landed(lift),
            ];
            assert_eq!(player.game.take_events(player.entity).await?, jump);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_rising_one_way_platform_takes_what_is_over_it_and_nothing_under_it() -> Outcome {
    for speed in [30.0, 400.0, 3000.0] {
        for (top, taken) in [(-5.0, true), (5.0, false)] {
            for mut player in character_variants().await? {
                player.floor().await?;
                let lift = player.platform([-40.0, 40.0], top, true).await?;
                player.walk_to_end(0.0, 10).await?;
                player.set_platform_velocity(lift, vec2(0.0, speed)).await?;
                let height = if taken { top + speed / 2.0 } else { 0.0 };
                assert_at(player.walk_to_end(0.0, 30).await?, vec2(0.0, height), 0.1);
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_faster_jump_goes_up_through_a_rising_one_way_platform() -> Outcome {
    for mut player in character_variants().await? {
        let lift = player.platform([-40.0, 40.0], 40.0, true).await?;
        player.set_platform_velocity(lift, vec2(0.0, 200.0)).await?;
        player.jump(600.0).await?;
        let path = player.walk(0.0, 60).await?;
        assert!(path[..40].iter().all(|point| point.ground.is_none()), "{path:?}");
        assert_at(path[59].at, vec2(0.0, 240.0), 0.1);
    }
    Ok(())
}

#[tokio::test]
async fn behind_a_wall_that_moves_away_it_keeps_the_walls_speed() -> Outcome {
    for mut player in character_variants().await? {
        player.floor().await?;
        let (at, slab) = player.slab([20.0, 40.0], 100.0, 90.0);
        let wall = player.game.spawn((at, slab, Body::kinematic())).await?;
        player.set_platform_velocity(wall, vec2(60.0, 0.0)).await?;
        player.walk_to_end(200.0, 1).await?;
        player.game.step(59).await?;
        assert_at(
            player.game.velocity(player.entity).await?,
            player.to_world(vec2(60.0, 0.0)),
            0.1,
        );
        assert_near(player.game.pos(player.entity).await?.x * player.facing, 69.0 - SKIN, 0.1);
    }
    Ok(())
}
