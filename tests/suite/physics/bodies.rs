//! The kinds of body, their shapes and their settings.

use greenroom::prelude::*;

use super::harness::{
    FLOOR, PhysicsHarness, assert_at, ball, block, cube, floor, game_with_gravity,
    game_without_gravity, moving,
};
use crate::support::{Outcome, assert_near};

#[tokio::test]
async fn a_falling_body_has_no_hidden_top_speed() -> Outcome {
    let mut game = game_with_gravity().await?;
    let stone = game.spawn(ball(0.0, 0.0, Body::dynamic())).await?;
    game.step(120).await?;
    assert_at(game.velocity(stone).await?, vec2(0.0, 1960.0), 0.1);
    assert_near(game.pos(stone).await?.y, 1960.0, 5.0);
    Ok(())
}

#[tokio::test]
async fn fixed_bodies_stay_and_kinematic_ones_follow_only_their_velocity() -> Outcome {
    let mut game = game_with_gravity().await?;
    let post = game.spawn(cube(0.0, 0.0, Body::fixed().moving(Vec2::ONE))).await?;
    let lift = Body::kinematic().moving(vec2(100.0, 0.0)).spinning(1.0);
    let lift = game.spawn(cube(-50.0, 0.0, lift)).await?;
    game.step(60).await?;
    assert_eq!(game.pos(post).await?, Vec2::ZERO);
    assert_at(game.pos(lift).await?, vec2(50.0, 0.0), 0.01);
    assert_near(game.get::<Transform>(lift).await?.rotation, 1.0, 0.001);
    Ok(())
}

#[tokio::test]
async fn every_shape_comes_to_rest_on_its_underside() -> Outcome {
    let wedge = [vec2(-20.0, 7.0), vec2(20.0, 7.0), vec2(0.0, -10.0)];
    let shapes = [
        (Collider::rect(30.0, 10.0), 5.0),
        (Collider::circle(12.0), 12.0),
        (Collider::capsule(40.0, 16.0), 8.0),
        (Collider::capsule(16.0, 40.0), 20.0),
        (Collider::polygon(wedge), 7.0),
        (Collider::polygon(wedge.into_iter().rev()), 7.0),
        (Collider::polygon(cup()), 50.0),
        (Collider::circle(5.0).offset(0.0, 30.0), 35.0),
    ];
    for (collider, below) in shapes {
        let mut game = game_with_gravity().await?;
        game.spawn(floor()).await?;
        let body = Body::dynamic().lock_rotation();
        let entity = game.spawn((Transform::at(0.0, 300.0), body, collider)).await?;
        game.step(120).await?;
        assert_at(game.pos(entity).await?, vec2(0.0, FLOOR - below), 0.5);
    }
    Ok(())
}

/// Returns the outline of a cup that is open at the top, with its inner bottom at y = 30. One
/// corner is redundant: it lies in the middle of the base.
fn cup() -> Vec<Vec2> {
    let xs = [-50.0, -30.0, -30.0, 30.0, 30.0, 50.0, 50.0, 0.0, -50.0];
    let ys = [-50.0, -50.0, 30.0, 30.0, -50.0, -50.0, 50.0, 50.0, 50.0];
    xs.into_iter().zip(ys).map(Vec2::from).collect()
}

#[tokio::test]
async fn a_concave_polygon_holds_a_ball_whichever_way_it_is_wound() -> Outcome {
    for points in [cup(), cup().into_iter().rev().collect()] {
        let mut game = game_with_gravity().await?;
        let cup = game.spawn((Transform::default(), Collider::polygon(points))).await?;
        let pea = game.spawn(ball(-20.0, -30.0, Body::dynamic())).await?;
        game.step(120).await?;
        assert_at(game.pos(pea).await?, vec2(-20.0, 20.0), 1.0);
        assert_eq!(game.ground(pea).await?, Some(cup));
    }
    Ok(())
}

#[tokio::test]
async fn the_lower_friction_decides_how_far_a_box_slides() -> Outcome {
    for (friction, distance) in [(0.0, 400.0), (0.25, 81.6), (9.0, 40.8)] {
        let mut game = game_with_gravity().await?;
        game.spawn(floor()).await?;
        let (at, body, collider) = cube(0.0, FLOOR - 10.0, moving(200.0, 0.0));
        let puck = game.spawn((at, body, collider.friction(friction))).await?;
        game.step(120).await?;
        assert_near(game.pos(puck).await?.x, distance, 3.0);
    }
    Ok(())
}

#[tokio::test]
async fn bounce_is_the_share_of_speed_that_is_kept() -> Outcome {
    for speed in [30.0, 100.0, 333.0, 900.0, 3000.0] {
        for bounce in [0.0, 0.5, 1.0] {
            let mut game = game_without_gravity().await?;
            game.spawn(block(41.3, -100.0, 20.0, 200.0)).await?;
            let (at, body, collider) = ball(0.0, 0.0, moving(speed, 0.0));
            let entity = game.spawn((at, body, collider.bounce(bounce))).await?;
            game.step(90).await?;
            assert_at(game.velocity(entity).await?, vec2(-speed * bounce, 0.0), speed / 100.0);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_perfect_ball_keeps_its_speed_around_a_box() -> Outcome {
    let mut game = game_without_gravity().await?;
    for side in [-220.0, 200.0] {
        game.spawn(block(side, -220.0, 20.0, 440.0)).await?;
        game.spawn(block(-220.0, side, 440.0, 20.0)).await?;
    }
    let (at, body, collider) = ball(0.0, 0.0, moving(400.0, 300.0));
    let entity = game.spawn((at, body, collider.bounce(1.0).friction(0.0))).await?;
    game.step(1800).await?;
    assert_at(game.velocity(entity).await?.abs(), vec2(400.0, 300.0), 5.0);
    Ok(())
}

#[tokio::test]
async fn damping_slows_motion_and_spin() -> Outcome {
    let mut game = game_without_gravity().await?;
    let body = moving(100.0, 0.0).spinning(10.0).damping(1.0).spin_damping(2.0);
    let entity = game.spawn(ball(0.0, 0.0, body)).await?;
    game.step(60).await?;
    let body = game.get::<Body>(entity).await?;
    assert_near(body.velocity.x, 36.8, 0.5);
    assert_near(body.spin, 1.35, 0.1);
    Ok(())
}

#[tokio::test]
async fn a_slow_drift_goes_on() -> Outcome {
    let mut game = game_without_gravity().await?;
    let entity = game.spawn(ball(0.0, 0.0, moving(2.0, 0.0))).await?;
    game.step(300).await?;
    assert_near(game.pos(entity).await?.x, 10.0, 0.01);
    Ok(())
}

#[tokio::test]
async fn gravity_is_scaled_for_each_body_and_a_change_wakes_sleepers() -> Outcome {
    let mut game = game_with_gravity().await?;
    let feather = game.spawn(ball(0.0, 0.0, Body::dynamic().gravity_scale(0.25))).await?;
    let balloon = game.spawn((Body::dynamic().gravity_scale(-1.0),)).await?;
    game.spawn(floor()).await?;
    let stone = game.spawn(cube(99.0, FLOOR - 10.0, Body::dynamic())).await?;
    game.step(60).await?;
    assert_near(game.velocity(feather).await?.y, 245.0, 0.1);
    assert_near(game.pos(balloon).await?.y, -490.0, 3.0);

    game.step(120).await?;
    game.with_cx(|cx| cx.physics.set_gravity(vec2(0.0, -100.0))).await?;
    game.step(60).await?;
    assert_near(game.velocity(stone).await?.y, -100.0, 5.0);
    Ok(())
}

#[tokio::test]
async fn a_box_tips_off_an_edge_unless_its_rotation_is_locked() -> Outcome {
    for (body, tips) in [(Body::dynamic(), true), (Body::dynamic().lock_rotation(), false)] {
        let mut game = game_with_gravity().await?;
        game.spawn(block(-100.0, 10.0, 95.0, 20.0)).await?;
        let entity = game.spawn(cube(0.0, 0.0, body)).await?;
        game.step(60).await?;
        assert_eq!(game.get::<Transform>(entity).await?.rotation > 0.5, tips);
    }
    Ok(())
}

#[tokio::test]
async fn a_collision_shares_momentum_by_mass() -> Outcome {
    let mut game = game_without_gravity().await?;
    let heavy = game.spawn(ball(0.0, 0.0, moving(100.0, 0.0).mass(3.0))).await?;
    let light = game.spawn(ball(50.0, 0.0, Body::dynamic())).await?;
    game.step(60).await?;
    assert_near(game.velocity(heavy).await?.x, 75.0, 1.0);
    assert_near(game.velocity(light).await?.x, 75.0, 3.0);
    Ok(())
}

#[tokio::test]
async fn a_bullet_is_stopped_by_a_fixed_wall_and_with_ccd_by_a_moving_one() -> Outcome {
    let fast = moving(9000.0, 0.0);
    let cases = [
        (fast, Body::fixed(), true),
        (fast, Body::kinematic(), false),
        (fast.ccd(), Body::kinematic(), true),
    ];
    for (bullet, wall, stopped) in cases {
        let mut game = game_without_gravity().await?;
        game.spawn((Transform::at(370.0, 0.0), wall, Collider::rect(2.0, 200.0))).await?;
        let bullet = game.spawn(ball(0.0, 0.0, bullet)).await?;
        game.step(10).await?;
        assert_eq!(game.pos(bullet).await?.x < 370.0, stopped);
    }
    Ok(())
}

#[tokio::test]
async fn two_colliders_meet_only_if_each_hits_a_layer_of_the_other() -> Outcome {
    for body in [Body::dynamic(), Body::character()] {
        for (layers, hits, meets) in [(2, 4, true), (1, 4, false), (2, 3, false)] {
            let mut game = game_with_gravity().await?;
            let (at, slab) = floor();
            game.spawn((at, slab.layers(4).hits(2))).await?;
            let (at, body, collider) = ball(0.0, 350.0, body);
            let entity = game.spawn((at, body, collider.layers(layers).hits(hits))).await?;
            game.step(60).await?;
            assert_eq!(game.pos(entity).await?.y < FLOOR, meets);
            assert_eq!(game.take_events(entity).await?.is_empty(), !meets);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_body_can_change_its_kind() -> Outcome {
    let mut game = game_with_gravity().await?;
    game.spawn(floor()).await?;
    let entity = game.spawn(cube(0.0, FLOOR - 10.5, Body::fixed())).await?;
    for kind in
        [Body::dynamic(), Body::kinematic(), Body::character(), Body::fixed(), Body::dynamic()]
    {
        game.step(60).await?;
        assert_at(game.pos(entity).await?, vec2(0.0, FLOOR - 10.0), 0.6);
        game.edit(entity, move |body| *body = kind).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_sleeping_body_falls_when_its_floor_goes() -> Outcome {
    let ways: [fn(&mut Cx, Entity); 4] = [
        |cx, floor| cx.world.destroy(floor),
        |cx, floor| drop(cx.world.remove::<Collider>(floor)),
        |cx, floor| cx.world.teleport(floor, vec2(9000.0, 0.0)),
        |cx, floor| cx.world.insert(floor, Collider::rect(4000.0, 40.0).sensor()),
    ];
    for take_away in ways {
        let mut game = game_with_gravity().await?;
        let (at, slab) = floor();
        let floor = game.spawn((at, slab, Body::fixed())).await?;
        let entity = game.spawn(cube(0.0, FLOOR - 10.0, Body::dynamic())).await?;
        game.step(180).await?;
        game.with_cx(move |cx| take_away(cx, floor)).await?;
        game.step(30).await?;
        assert!(game.pos(entity).await?.y > FLOOR + 50.0);
    }
    Ok(())
}

#[tokio::test]
async fn a_teleport_keeps_the_velocity_and_hits_nothing_on_the_way() -> Outcome {
    for body in [Body::dynamic(), Body::kinematic(), Body::character()] {
        let mut game = game_without_gravity().await?;
        let bystander = game.spawn(ball(100.0, 0.0, Body::dynamic())).await?;
        let entity = game.spawn(ball(0.0, 0.0, body.moving(vec2(60.0, 0.0)))).await?;
        game.step(1).await?;
        game.with_cx(move |cx| cx.world.teleport(entity, vec2(200.0, 0.0))).await?;
        game.step(10).await?;
        assert_at(game.pos(entity).await?, vec2(210.0, 0.0), 0.01);
        assert_eq!(game.take_events(bystander).await?, []);
    }
    Ok(())
}

#[tokio::test]
async fn a_fast_spin_is_kept() -> Outcome {
    let mut game = game_without_gravity().await?;
    let entity = game.spawn(ball(0.0, 0.0, Body::dynamic().spinning(100.0))).await?;
    game.step(10).await?;
    assert_near(game.get::<Body>(entity).await?.spin, 100.0, 0.01);
    Ok(())
}

#[tokio::test]
async fn a_slow_spin_goes_on_at_any_size() -> Outcome {
    let mut game = game_without_gravity().await?;
    let body = Body::dynamic().spinning(0.05);
    let bare = game.spawn((body,)).await?;
    let small = game.spawn((body, Collider::circle(2.0))).await?;
    game.step(240).await?;
    for entity in [bare, small] {
        assert_near(game.get::<Transform>(entity).await?.rotation, 0.2, 0.001);
    }
    Ok(())
}
