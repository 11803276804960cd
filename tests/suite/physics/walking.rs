//! A character on ground that stands still.

use greenroom::prelude::*;

use super::{
    character_harness::{SKIN, assert_steady, character_variants},
    harness::{ContactEvent, PhysicsHarness, assert_at},
};
use crate::support::{Outcome, assert_near};

#[tokio::test]
async fn a_character_lands_once_and_then_stands_perfectly_still() -> Outcome {
    for mut player in character_variants().await? {
        let floor = player.floor().await?;
        let rest = player.walk_to_end(0.0, 10).await?;
        assert_at(rest, Vec2::ZERO, 0.03);
        assert!(player.walk(0.0, 90).await?.iter().all(|point| point.at == rest));
        assert_eq!(player.game.velocity(player.entity).await?, Vec2::ZERO);
        assert_eq!(
            player.game.take_events(player.entity).await?,
            [ContactEvent::Collided(floor), ContactEvent::Landed(floor)]
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_character_catches_on_no_seam_of_a_floor_or_a_wall() -> Outcome {
    for mut player in character_variants().await? {
        for tile in (-1..40_i8).map(|at| f32::from(at) * 16.0) {
            player.game.spawn(player.slab([tile, tile + 16.0], 0.0, 16.0)).await?;
            player.game.spawn(player.slab([600.0, 616.0], tile, 16.0)).await?;
        }
        player.walk_to_end(0.0, 10).await?;
        for speed in [7.0, 133.0, 400.0] {
            let path = player.walk(speed, 60).await?;
            assert_steady(&path, speed, 0.001);
            assert!(path.iter().all(|point| point.at.y.abs() < 0.03), "{path:?}");
        }
        player.walk_to_end(200.0, 30).await?;
        player.jump(490.0).await?;
        assert_at(player.walk_to_end(200.0, 30).await?, vec2(590.0 - SKIN, 118.4), 0.2);
        assert_at(player.walk_to_end(200.0, 31).await?, vec2(590.0 - SKIN, 0.0), 0.05);
        let heard = player.game.take_events(player.entity).await?;
        assert_eq!(heard.iter().filter(|it| matches!(it, ContactEvent::Landed(_))).count(), 2);
    }
    Ok(())
}

#[tokio::test]
async fn a_character_walks_up_and_down_slopes_without_slowing_skipping_or_sliding() -> Outcome {
    for (degrees, speed) in
        [(10.0, 200.0), (30.0, 30.0), (45.0, 120.0), (45.0, 600.0), (50.0, 200.0)]
    {
        for mut player in character_variants().await? {
            player.floor().await?;
            let end = player.ramp(degrees, 60.0).await?;
            player.block([end, 2000.0], 60.0).await?;
            let mut at = player.walk_to_end(0.0, 10).await?;
            for (speed, goal) in [
                (speed, end / 2.0 + 20.0),
                (speed, end + 30.0),
                (-speed, end / 2.0 + 20.0),
                (-speed, 0.0),
            ] {
                while (goal - at.x) * speed > 0.0 {
                    let path = player.walk(speed, 2).await?;
                    assert_steady(&path, speed, 0.01);
                    at = path[1].at;
                }
                assert_at(player.walk_to_end(0.0, 20).await?, at, 0.03);
            }
            assert_near(at.y, 0.0, 0.03);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_slope_that_is_too_steep_is_a_wall_that_it_slides_down() -> Outcome {
    for degrees in [55.0, 70.0, 85.0] {
        for mut player in character_variants().await? {
            player.floor().await?;
            player.ramp(degrees, 300.0).await?;
            let foot = player.walk_to_end(200.0, 30).await?;
            assert_near(foot.y, 0.0, 0.3);
            assert_steady(&player.walk(200.0, 30).await?, 0.0, 0.01);

            player.jump(400.0).await?;
            let path = player.walk(200.0, 150).await?;
            assert!(
                path.iter().all(|point| point.ground.is_none() || point.at.y < 0.5),
                "{path:?}"
            );
            assert_at(path[149].at, foot, 0.5);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_higher_max_slope_lets_it_stand_on_a_steeper_one() -> Outcome {
    for mut player in character_variants().await? {
        player.game.edit(player.entity, |body: &mut Body| *body = body.max_slope(1.25)).await?;
        player.floor().await?;
        player.ramp(70.0, 300.0).await?;
        let high = player.walk_to_end(60.0, 90).await?;
        assert!(high.y > 100.0, "{high}");
        assert_at(player.walk_to_end(0.0, 60).await?, high, 0.03);
    }
    Ok(())
}

#[tokio::test]
async fn a_character_climbs_a_step_up_to_its_limit_and_no_higher() -> Outcome {
    for (limit, height, climbs) in [
        (8.0, 3.0, true),
        (8.0, 8.0, true),
        (8.0, 9.0, false),
        (16.0, 16.0, true),
        (16.0, 17.0, false),
        (0.0, 5.0, false),
    ] {
        for speed in [20.0, 300.0] {
            for mut player in character_variants().await? {
                player
                    .game
                    .edit(player.entity, move |body: &mut Body| *body = body.step_height(limit))
                    .await?;
                player.floor().await?;
                player.block([20.0, 2000.0], height).await?;
                player.walk_to_end(0.0, 10).await?;
                let path = player.walk(speed, 90).await?;
                assert!(path.iter().all(|point| point.ground.is_some()), "{height} {path:?}");
                let end = path[89].at;
                assert_eq!(end.x > 20.0, climbs, "{end} at a step of {height}");
                assert_near(end.y, if climbs { height } else { 0.0 }, 0.03);
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_character_takes_stairs_both_ways_without_leaving_the_ground() -> Outcome {
    for mut player in character_variants().await? {
        player.floor().await?;
        for stair in (1..=8_u8).map(f32::from) {
            player.block([20.0 + stair * 12.0, 2000.0], stair * 8.0).await?;
        }
        player.walk_to_end(0.0, 10).await?;
        for (speed, height) in [(150.0, 64.0), (-150.0, 0.0)] {
            let path = player.walk(speed, 60).await?;
            assert_steady(&path, speed, 0.6);
            assert_near(path[59].at.y, height, 0.03);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_wall_stops_it_at_any_speed_without_trembling() -> Outcome {
    for speed in [10.0, 200.0, 20_000.0] {
        for mut player in character_variants().await? {
            player.floor().await?;
            let wall = player.block([15.0, 16.0], 100.0).await?;
            assert_at(player.walk_to_end(speed, 40).await?, vec2(5.0 - SKIN, 0.0), 0.04);
            assert_steady(&player.walk(speed, 20).await?, 0.0, 0.0);
            assert_eq!(player.game.velocity(player.entity).await?, Vec2::ZERO);
            assert_eq!(
                player.game.take_events(wall).await?,
                [ContactEvent::Collided(player.entity)]
            );
            assert_at(player.game.last_normal(wall).await?, player.to_world(Vec2::X), 0.01);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_ceiling_ends_a_jump_at_once() -> Outcome {
    for mut player in character_variants().await? {
        let floor = player.floor().await?;
        let roof = player.game.spawn(player.slab([-200.0, 200.0], 62.0, 10.0)).await?;
        player.walk_to_end(0.0, 10).await?;
        player.game.take_events(player.entity).await?;
        player.jump(600.0).await?;
        let path = player.walk(60.0, 30).await?;
        assert_at(path[2].at, vec2(3.0, 20.0 - 2.0 * SKIN), 0.05);
        assert!(path[4].at.y < path[2].at.y);
        let heard = player.game.take_events(player.entity).await?;
        assert!(
            heard.contains(&ContactEvent::Collided(roof))
                && heard.ends_with(&[ContactEvent::Landed(floor)])
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_character_stands_on_the_lip_of_a_ledge_and_falls_past_it() -> Outcome {
    for mut player in character_variants().await? {
        let ledge = player.block([-50.0, 20.0], 0.0).await?;
        let below = player.block([-50.0, 500.0], -100.0).await?;
        player.walk_to_end(0.0, 10).await?;
        let lip = player.walk_to_end(60.0, 26).await?;
        assert_at(player.walk_to_end(0.0, 30).await?, lip, 0.03);
        assert_eq!(player.game.ground(player.entity).await?, Some(ledge));
        assert_near(lip.y, if player.is_box { 0.0 } else { -2.0 }, 0.1);
        let path = player.walk(60.0, 60).await?;
        assert_eq!((path[10].ground, path[59].ground), (None, Some(below)));
    }
    Ok(())
}

#[tokio::test]
async fn a_character_can_jump_out_from_between_two_steep_slopes() -> Outcome {
    for mut player in character_variants().await? {
        for x in [-60.0, 60.0] {
            player
                .game
                .spawn(player.polygon(&[vec2(0.0, -80.0), vec2(x, 40.0), vec2(x, -80.0)]))
                .await?;
        }
        let bottom = player.walk_to_end(0.0, 90).await?;
        assert_steady(&player.walk(0.0, 30).await?, 0.0, 0.01);
        player.jump(300.0).await?;
        assert!(player.walk_to_end(0.0, 15).await?.y > bottom.y + 30.0);
    }
    Ok(())
}

#[tokio::test]
async fn a_character_is_lifted_out_of_a_floor_that_it_starts_in() -> Outcome {
    for mut player in character_variants().await? {
        player.block([-32.0, 0.0], 5.0).await?;
        player.block([0.0, 32.0], 5.0).await?;
        assert_at(player.walk_to_end(0.0, 3).await?, vec2(0.0, 5.0), 0.1);
    }
    Ok(())
}

#[tokio::test]
async fn a_character_walks_as_well_far_from_the_origin() -> Outcome {
    for mut player in character_variants().await? {
        player.block([-100.0, 31_000.0], 0.0).await?;
        let hill = [vec2(30_050.0, 0.0), vec2(30_150.0, 70.0), vec2(30_250.0, 0.0)];
        player.game.spawn(player.polygon(&hill)).await?;
        let start = 30_000.0 * player.facing;
        player.game.edit(player.entity, move |at: &mut Transform| at.pos.x = start).await?;
        player.walk_to_end(0.0, 10).await?;
        assert_steady(&player.walk(180.0, 120).await?, 180.0, 0.05);
        assert_at(player.walk_to_end(0.0, 10).await?, vec2(30_360.0, 0.0), 0.2);
    }
    Ok(())
}

#[tokio::test]
async fn a_characters_ground_is_whichever_way_gravity_points() -> Outcome {
    for mut player in character_variants().await? {
        let wall = player.block([40.0, 60.0], 100.0).await?;
        let gravity = player.to_world(vec2(980.0, 0.0));
        player.game.with_cx(move |cx| cx.physics.set_gravity(gravity)).await?;
        player.game.step(30).await?;
        assert_eq!(
            player.game.take_events(player.entity).await?,
            [ContactEvent::Collided(wall), ContactEvent::Landed(wall)]
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_character_crosses_hills_that_are_one_concave_polygon() -> Outcome {
    for mut player in character_variants().await? {
        let xs = [-50.0, 40.0, 100.0, 160.0, 220.0, 300.0, 340.0, 340.0, -50.0];
        let heights = [0.0, 0.0, 40.0, -10.0, 20.0, 20.0, 150.0, -99.0, -99.0];
        let land: Vec<_> = xs.into_iter().zip(heights).map(Vec2::from).collect();
        player.game.spawn(player.polygon(&land)).await?;
        player.walk_to_end(0.0, 10).await?;
        assert_steady(&player.walk(180.0, 90).await?, 180.0, 0.02);
        assert_at(player.walk_to_end(180.0, 30).await?, vec2(291.0, 20.0), 2.0);
        assert_steady(&player.walk(-180.0, 90).await?, -180.0, 0.02);
    }
    Ok(())
}
