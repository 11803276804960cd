//! A character on moving and one-way platforms.

use greenroom::prelude::*;

use super::{
    lab::{FLOOR, Heard, InLab, assert_at, cube, lab},
    walker::{SKIN, assert_steady, walkers},
};
use crate::support::{Outcome, assert_near};

#[tokio::test]
async fn it_rides_a_platform_there_and_back() -> Outcome {
    for way in [vec2(90.0, 0.0), vec2(0.0, 90.0), vec2(200.0, -400.0)] {
        for (one_way, by_tween) in [(false, false), (false, true), (true, false), (true, true)] {
            for mut it in walkers().await? {
                // In two pieces, with the seam under its feet.
                let pieces = [
                    it.platform([-40.0, 0.0], 0.0, one_way).await?,
                    it.platform([0.0, 40.0], 0.0, one_way).await?,
                ];
                it.go(0.0, 10).await?;
                for (way, end) in [(way, way / 2.0), (-way, Vec2::ZERO)] {
                    for piece in pieces {
                        let (from, by) = (it.game.pos(piece).await?, it.turned(way / 2.0));
                        if by_tween {
                            it.game
                                .act(move |cx| {
                                    cx.timers.tween(0.5).position(piece, from, from + by)
                                })
                                .await?;
                        } else {
                            it.drive(piece, way).await?;
                        }
                    }
                    let path = it.walk(0.0, 30 + u32::from(by_tween)).await?;
                    assert!(path.iter().all(|pace| pace.ground.is_some()), "{path:?}");
                    assert_at(path.last().unwrap().at, end, 0.1);
                }
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn it_walks_and_jumps_on_a_moving_platform() -> Outcome {
    for one_way in [false, true] {
        for mut it in walkers().await? {
            let lift = it.platform([-200.0, 200.0], 0.0, one_way).await?;
            it.go(0.0, 10).await?;
            it.drive(lift, vec2(60.0, 100.0)).await?;
            assert_steady(&it.walk(120.0, 30).await?, 180.0, 0.01);
            it.game.heard(it.me).await?;
            it.jump(400.0).await?;
            assert_near(it.go(0.0, 90).await?.y, 200.0, 0.1);
            let jump = [Heard::Separated(lift), Heard::Collided(lift), Heard::Landed(lift)];
            assert_eq!(it.game.heard(it.me).await?, jump);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_wall_scrapes_it_off_a_platform() -> Outcome {
    for mut it in walkers().await? {
        let lift = it.platform([-40.0, 40.0], 0.0, false).await?;
        it.block([30.0, 32.0], 200.0).await?;
        it.go(0.0, 10).await?;
        it.drive(lift, vec2(60.0, 30.0)).await?;
        assert_at(it.go(0.0, 40).await?, vec2(20.0 - SKIN, 20.0), 0.1);
        assert!(it.go(0.0, 80).await?.y < -50.0);
    }
    Ok(())
}

#[tokio::test]
async fn a_moving_wall_pushes_it_but_never_through_the_level() -> Outcome {
    for mut it in walkers().await? {
        it.floor().await?;
        it.block([60.0, 62.0], 200.0).await?;
        let (at, slab) = it.slab([-220.0, -20.0], 100.0, 100.0);
        let press = it.game.spawn((at, slab, Body::kinematic())).await?;
        it.drive(press, vec2(60.0, 0.0)).await?;
        assert_at(it.go(0.0, 40).await?, vec2(30.0, 0.0), 1.0);
        let path = it.walk(0.0, 120).await?;
        assert!(path.iter().all(|pace| pace.at.x < 50.0 && pace.at.y > -SKIN), "{path:?}");
    }
    Ok(())
}

#[tokio::test]
async fn it_jumps_up_through_a_one_way_platform_and_lands_on_it() -> Outcome {
    for (speed, lands) in [(300.0, false), (340.0, false), (400.0, true), (900.0, true)] {
        for mut it in walkers().await? {
            it.floor().await?;
            let shelf = it.platform([-40.0, 40.0], 60.0, true).await?;
            it.go(0.0, 10).await?;
            it.jump(speed).await?;
            assert_at(it.go(0.0, 130).await?, vec2(0.0, if lands { 60.0 } else { 0.0 }), 0.03);
            assert_eq!(it.game.heard(shelf).await?.len(), usize::from(lands));
        }
    }
    Ok(())
}

#[tokio::test]
async fn it_walks_through_the_side_of_a_one_way_platform() -> Outcome {
    for top in [10.0, 20.0, 36.0] {
        for mut it in walkers().await? {
            it.floor().await?;
            it.platform([30.0, 90.0], top, true).await?;
            it.go(0.0, 10).await?;
            let path = it.walk(120.0, 60).await?;
            assert_steady(&path, 120.0, 0.001);
            assert!(path.iter().all(|pace| pace.at.y.abs() < 0.03));
        }
    }
    Ok(())
}

#[tokio::test]
async fn it_walks_up_a_slope_of_one_way_tiles() -> Outcome {
    for mut it in walkers().await? {
        it.floor().await?;
        for tile in (0..10_u8).map(|at| vec2(30.0, 0.0) + vec2(20.0, 15.0) * f32::from(at)) {
            let (at, form) = it.polygon(&[tile, tile + vec2(20.0, 15.0), tile + vec2(20.0, 0.0)]);
            it.game.spawn((at, form.one_way())).await?;
        }
        it.go(0.0, 10).await?;
        let path = it.walk(300.0, 36).await?;
        assert_steady(&path, 300.0, 0.01);
        assert!(path[35].at.y > 110.0);
    }
    Ok(())
}

#[tokio::test]
async fn a_rising_one_way_platform_picks_it_up_and_a_sinking_one_sets_it_down() -> Outcome {
    for mut it in walkers().await? {
        let floor = it.floor().await?;
        let lift = it.platform([-40.0, 40.0], -30.0, true).await?;
        it.drive(lift, vec2(0.0, 120.0)).await?;
        assert_at(it.go(0.0, 45).await?, vec2(0.0, 60.0), 0.1);
        it.drive(lift, vec2(0.0, -120.0)).await?;
        assert_at(it.go(0.0, 45).await?, Vec2::ZERO, 0.1);
        assert_eq!(it.game.ground(it.me).await?, Some(floor));
    }
    Ok(())
}

#[tokio::test]
async fn a_crate_rides_a_rising_one_way_platform() -> Outcome {
    let mut game = lab().await?;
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
    for way in [Vec2::ZERO, vec2(0.0, 250.0), vec2(250.0, 0.0)] {
        for mut it in walkers().await? {
            let lift = it.platform([-400.0, 40.0], 0.0, true).await?;
            it.go(0.0, 10).await?;
            it.drive(lift, way).await?;
            it.game.edit(it.me, |at: &mut Transform| at.pos.y += 2.0).await?;
            assert!(it.go(0.0, 30).await?.y < -100.0);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_rising_platform_catches_a_jump_that_is_still_going_up() -> Outcome {
    for (one_way, speed) in [false, true].into_iter().flat_map(|it| [(it, 250.0), (it, 2400.0)]) {
        for mut it in walkers().await? {
            let lift = it.platform([-40.0, 40.0], 0.0, one_way).await?;
            it.go(0.0, 10).await?;
            it.game.heard(it.me).await?;
            it.drive(lift, vec2(0.0, speed)).await?;
            it.jump(speed + 200.0).await?;
            let path = it.walk(0.0, 40).await?;
            let tops = (1..=40_u8).map(|frame| speed * f32::from(frame) / 60.0);
            assert!(path.iter().zip(tops).all(|(pace, top)| pace.at.y > top - 0.1), "{path:?}");
            // It gains on the lift for 200 / 980 s, and falls back for as long.
            assert_eq!((path[21].ground, path[24].ground), (None, Some(lift)));
            assert_eq!(it.game.velocity(it.me).await?, Vec2::ZERO);
            let jump = [Heard::Separated(lift), Heard::Collided(lift), Heard::Landed(lift)];
            assert_eq!(it.game.heard(it.me).await?, jump);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_rising_one_way_platform_takes_what_is_over_it_and_nothing_under_it() -> Outcome {
    for speed in [30.0, 400.0, 3000.0] {
        for (top, taken) in [(-5.0, true), (5.0, false)] {
            for mut it in walkers().await? {
                it.floor().await?;
                let lift = it.platform([-40.0, 40.0], top, true).await?;
                it.go(0.0, 10).await?;
                it.drive(lift, vec2(0.0, speed)).await?;
                let height = if taken { top + speed / 2.0 } else { 0.0 };
                assert_at(it.go(0.0, 30).await?, vec2(0.0, height), 0.1);
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_faster_jump_goes_up_through_a_rising_one_way_platform() -> Outcome {
    for mut it in walkers().await? {
        let lift = it.platform([-40.0, 40.0], 40.0, true).await?;
        it.drive(lift, vec2(0.0, 200.0)).await?;
        it.jump(600.0).await?;
        let path = it.walk(0.0, 60).await?;
        assert!(path[..40].iter().all(|pace| pace.ground.is_none()), "{path:?}");
        assert_at(path[59].at, vec2(0.0, 240.0), 0.1);
    }
    Ok(())
}

#[tokio::test]
async fn behind_a_wall_that_moves_away_it_keeps_the_walls_speed() -> Outcome {
    for mut it in walkers().await? {
        it.floor().await?;
        let (at, slab) = it.slab([20.0, 40.0], 100.0, 90.0);
        let wall = it.game.spawn((at, slab, Body::kinematic())).await?;
        it.drive(wall, vec2(60.0, 0.0)).await?;
        it.go(200.0, 1).await?;
        it.game.step(59).await?;
        assert_at(it.game.velocity(it.me).await?, it.turned(vec2(60.0, 0.0)), 0.1);
        assert_near(it.game.pos(it.me).await?.x * it.side, 69.0 - SKIN, 0.1);
    }
    Ok(())
}
