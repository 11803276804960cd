//! A character on ground that stands still.

use greenroom::prelude::*;

use super::{
    lab::{Heard, InLab, assert_at},
    walker::{SKIN, assert_steady, walkers},
};
use crate::support::{Outcome, assert_near};

#[tokio::test]
async fn it_lands_once_and_then_stands_perfectly_still() -> Outcome {
    for mut it in walkers().await? {
        let floor = it.floor().await?;
        let rest = it.go(0.0, 10).await?;
        assert_at(rest, Vec2::ZERO, 0.03);
        assert!(it.walk(0.0, 90).await?.iter().all(|pace| pace.at == rest));
        assert_eq!(it.game.velocity(it.me).await?, Vec2::ZERO);
        assert_eq!(it.game.heard(it.me).await?, [Heard::Collided(floor), Heard::Landed(floor)]);
    }
    Ok(())
}

#[tokio::test]
async fn it_catches_on_no_seam_of_a_floor_or_a_wall() -> Outcome {
    for mut it in walkers().await? {
        for tile in (-1..40_i8).map(|at| f32::from(at) * 16.0) {
            it.game.spawn(it.slab([tile, tile + 16.0], 0.0, 16.0)).await?;
            it.game.spawn(it.slab([600.0, 616.0], tile, 16.0)).await?;
        }
        it.go(0.0, 10).await?;
        for speed in [7.0, 133.0, 400.0] {
            let path = it.walk(speed, 60).await?;
            assert_steady(&path, speed, 0.001);
            assert!(path.iter().all(|pace| pace.at.y.abs() < 0.03), "{path:?}");
        }
        it.go(200.0, 30).await?;
        it.jump(490.0).await?;
        assert_at(it.go(200.0, 30).await?, vec2(590.0 - SKIN, 118.4), 0.2);
        assert_at(it.go(200.0, 31).await?, vec2(590.0 - SKIN, 0.0), 0.05);
        let heard = it.game.heard(it.me).await?;
        assert_eq!(heard.iter().filter(|it| matches!(it, Heard::Landed(_))).count(), 2);
    }
    Ok(())
}

#[tokio::test]
async fn it_walks_up_and_down_slopes_without_slowing_skipping_or_sliding() -> Outcome {
    for (degrees, speed) in
        [(10.0, 200.0), (30.0, 30.0), (45.0, 120.0), (45.0, 600.0), (50.0, 200.0)]
    {
        for mut it in walkers().await? {
            it.floor().await?;
            let end = it.ramp(degrees, 60.0).await?;
            it.block([end, 2000.0], 60.0).await?;
            let mut at = it.go(0.0, 10).await?;
            for (speed, goal) in [
                (speed, end / 2.0 + 20.0),
                (speed, end + 30.0),
                (-speed, end / 2.0 + 20.0),
                (-speed, 0.0),
            ] {
                while (goal - at.x) * speed > 0.0 {
                    let path = it.walk(speed, 2).await?;
                    assert_steady(&path, speed, 0.01);
                    at = path[1].at;
                }
                assert_at(it.go(0.0, 20).await?, at, 0.03);
            }
            assert_near(at.y, 0.0, 0.03);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_slope_that_is_too_steep_is_a_wall_that_it_slides_down() -> Outcome {
    for degrees in [55.0, 70.0, 85.0] {
        for mut it in walkers().await? {
            it.floor().await?;
            it.ramp(degrees, 300.0).await?;
            let foot = it.go(200.0, 30).await?;
            assert_near(foot.y, 0.0, 0.3);
            assert_steady(&it.walk(200.0, 30).await?, 0.0, 0.01);

            it.jump(400.0).await?;
            let path = it.walk(200.0, 150).await?;
            assert!(path.iter().all(|pace| pace.ground.is_none() || pace.at.y < 0.5), "{path:?}");
            assert_at(path[149].at, foot, 0.5);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_higher_max_slope_lets_it_stand_on_a_steeper_one() -> Outcome {
    for mut it in walkers().await? {
        it.game.edit(it.me, |body: &mut Body| *body = body.max_slope(1.25)).await?;
        it.floor().await?;
        it.ramp(70.0, 300.0).await?;
        let high = it.go(60.0, 90).await?;
        assert!(high.y > 100.0, "{high}");
        assert_at(it.go(0.0, 60).await?, high, 0.03);
    }
    Ok(())
}

#[tokio::test]
async fn it_climbs_a_step_up_to_its_limit_and_no_higher() -> Outcome {
    for (limit, height, climbs) in [
        (8.0, 3.0, true),
        (8.0, 8.0, true),
        (8.0, 9.0, false),
        (16.0, 16.0, true),
        (16.0, 17.0, false),
        (0.0, 5.0, false),
    ] {
        for speed in [20.0, 300.0] {
            for mut it in walkers().await? {
                it.game.edit(it.me, move |body: &mut Body| *body = body.step_height(limit)).await?;
                it.floor().await?;
                it.block([20.0, 2000.0], height).await?;
                it.go(0.0, 10).await?;
                let path = it.walk(speed, 90).await?;
                assert!(path.iter().all(|pace| pace.ground.is_some()), "{height} {path:?}");
                let end = path[89].at;
                assert_eq!(end.x > 20.0, climbs, "{end} at a step of {height}");
                assert_near(end.y, if climbs { height } else { 0.0 }, 0.03);
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn it_takes_stairs_both_ways_without_leaving_the_ground() -> Outcome {
    for mut it in walkers().await? {
        it.floor().await?;
        for stair in (1..=8_u8).map(f32::from) {
            it.block([20.0 + stair * 12.0, 2000.0], stair * 8.0).await?;
        }
        it.go(0.0, 10).await?;
        for (speed, height) in [(150.0, 64.0), (-150.0, 0.0)] {
            let path = it.walk(speed, 60).await?;
            assert_steady(&path, speed, 0.6);
            assert_near(path[59].at.y, height, 0.03);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_wall_stops_it_at_any_speed_without_trembling() -> Outcome {
    for speed in [10.0, 200.0, 20_000.0] {
        for mut it in walkers().await? {
            it.floor().await?;
            let wall = it.block([15.0, 16.0], 100.0).await?;
            assert_at(it.go(speed, 40).await?, vec2(5.0 - SKIN, 0.0), 0.04);
            assert_steady(&it.walk(speed, 20).await?, 0.0, 0.0);
            assert_eq!(it.game.velocity(it.me).await?, Vec2::ZERO);
            assert_eq!(it.game.heard(wall).await?, [Heard::Collided(it.me)]);
            assert_at(it.game.normal(wall).await?, it.turned(Vec2::X), 0.01);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_ceiling_ends_a_jump_at_once() -> Outcome {
    for mut it in walkers().await? {
        let floor = it.floor().await?;
        let roof = it.game.spawn(it.slab([-200.0, 200.0], 62.0, 10.0)).await?;
        it.go(0.0, 10).await?;
        it.game.heard(it.me).await?;
        it.jump(600.0).await?;
        let path = it.walk(60.0, 30).await?;
        assert_at(path[2].at, vec2(3.0, 20.0 - 2.0 * SKIN), 0.05);
        assert!(path[4].at.y < path[2].at.y);
        let heard = it.game.heard(it.me).await?;
        assert!(heard.contains(&Heard::Collided(roof)) && heard.ends_with(&[Heard::Landed(floor)]));
    }
    Ok(())
}

#[tokio::test]
async fn it_stands_on_the_lip_of_a_ledge_and_falls_past_it() -> Outcome {
    for mut it in walkers().await? {
        let ledge = it.block([-50.0, 20.0], 0.0).await?;
        let below = it.block([-50.0, 500.0], -100.0).await?;
        it.go(0.0, 10).await?;
        let lip = it.go(60.0, 26).await?;
        assert_at(it.go(0.0, 30).await?, lip, 0.03);
        assert_eq!(it.game.ground(it.me).await?, Some(ledge));
        assert_near(lip.y, if it.is_box { 0.0 } else { -2.0 }, 0.1);
        let path = it.walk(60.0, 60).await?;
        assert_eq!((path[10].ground, path[59].ground), (None, Some(below)));
    }
    Ok(())
}

#[tokio::test]
async fn it_can_jump_out_from_between_two_steep_slopes() -> Outcome {
    for mut it in walkers().await? {
        for x in [-60.0, 60.0] {
            it.game.spawn(it.polygon(&[vec2(0.0, -80.0), vec2(x, 40.0), vec2(x, -80.0)])).await?;
        }
        let bottom = it.go(0.0, 90).await?;
        assert_steady(&it.walk(0.0, 30).await?, 0.0, 0.01);
        it.jump(300.0).await?;
        assert!(it.go(0.0, 15).await?.y > bottom.y + 30.0);
    }
    Ok(())
}

#[tokio::test]
async fn it_is_lifted_out_of_a_floor_that_it_starts_in() -> Outcome {
    for mut it in walkers().await? {
        it.block([-32.0, 0.0], 5.0).await?;
        it.block([0.0, 32.0], 5.0).await?;
        assert_at(it.go(0.0, 3).await?, vec2(0.0, 5.0), 0.1);
    }
    Ok(())
}

#[tokio::test]
async fn it_walks_as_well_far_from_the_origin() -> Outcome {
    for mut it in walkers().await? {
        it.block([-100.0, 31_000.0], 0.0).await?;
        let hill = [vec2(30_050.0, 0.0), vec2(30_150.0, 70.0), vec2(30_250.0, 0.0)];
        it.game.spawn(it.polygon(&hill)).await?;
        let start = 30_000.0 * it.side;
        it.game.edit(it.me, move |at: &mut Transform| at.pos.x = start).await?;
        it.go(0.0, 10).await?;
        assert_steady(&it.walk(180.0, 120).await?, 180.0, 0.05);
        assert_at(it.go(0.0, 10).await?, vec2(30_360.0, 0.0), 0.2);
    }
    Ok(())
}

#[tokio::test]
async fn its_ground_is_whichever_way_gravity_points() -> Outcome {
    for mut it in walkers().await? {
        let wall = it.block([40.0, 60.0], 100.0).await?;
        let gravity = it.turned(vec2(980.0, 0.0));
        it.game.act(move |cx| cx.physics.set_gravity(gravity)).await?;
        it.game.step(30).await?;
        assert_eq!(it.game.heard(it.me).await?, [Heard::Collided(wall), Heard::Landed(wall)]);
    }
    Ok(())
}

#[tokio::test]
async fn it_crosses_hills_that_are_one_concave_polygon() -> Outcome {
    for mut it in walkers().await? {
        let xs = [-50.0, 40.0, 100.0, 160.0, 220.0, 300.0, 340.0, 340.0, -50.0];
        let heights = [0.0, 0.0, 40.0, -10.0, 20.0, 20.0, 150.0, -99.0, -99.0];
        let land: Vec<_> = xs.into_iter().zip(heights).map(Vec2::from).collect();
        it.game.spawn(it.polygon(&land)).await?;
        it.go(0.0, 10).await?;
        assert_steady(&it.walk(180.0, 90).await?, 180.0, 0.02);
        assert_at(it.go(180.0, 30).await?, vec2(291.0, 20.0), 2.0);
        assert_steady(&it.walk(-180.0, 90).await?, -180.0, 0.02);
    }
    Ok(())
}
