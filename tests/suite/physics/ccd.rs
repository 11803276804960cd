//! Bodies with `ccd` skip nothing, however fast they or the others move.

use greenroom::prelude::*;

use super::harness::{
    ContactEvent, PhysicsHarness, assert_at, block, game_without_gravity, moving,
};
use crate::support::{Outcome, assert_near};

/// How far into a step two bodies meet, as a fraction of the distance that they close in one step.
const PHASES: [f32; 5] = [0.0, 0.2, 0.4, 0.6, 0.8];

fn at(x: f32, body: Body, collider: Collider) -> (Transform, Body, Collider) {
    (Transform::at(x, 0.0), body, collider)
}

fn pellet() -> Collider {
    Collider::circle(2.0)
}

fn sheet() -> Collider {
    Collider::rect(2.0, 100.0)
}

#[tokio::test]
async fn a_paddle_returns_a_ball_if_either_has_ccd() -> Outcome {
    let (ball, paddle) = (Body::dynamic(), Body::kinematic());
    for (ball, paddle) in [(ball.ccd(), paddle), (ball, paddle.ccd())] {
        for (speed, swing) in [(200.0, 900.0), (0.0, 3000.0), (4000.0, 4000.0), (3000.0, -1000.0)] {
            for phase in PHASES {
                let mut game = game_without_gravity().await?;
                let ball = at(0.0, ball.moving(vec2(speed, 0.0)), pellet().bounce(1.0));
                let ball = game.spawn(ball).await?;
                let start = 200.0 + phase * (speed + swing) / 60.0;
                game.spawn(at(start, paddle.moving(vec2(-swing, 0.0)), sheet())).await?;
                game.step(20).await?;
                assert_at(game.velocity(ball).await?, vec2(-speed - 2.0 * swing, 0.0), 20.0);
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_paddle_that_is_moved_through_its_transform_pushes_a_sleeping_ball() -> Outcome {
    let mut game = game_without_gravity().await?;
    let ball = game.spawn(at(0.0, Body::dynamic().ccd(), pellet())).await?;
    let paddle = game.spawn(at(-50.0, Body::kinematic(), sheet())).await?;
    game.step(60).await?;
    game.edit(paddle, |it: &mut Transform| it.pos.x = 50.0).await?;
    game.step(3).await?;
    assert!(game.pos(ball).await?.x > 52.0);
    assert_eq!(game.take_events(ball).await?[0], ContactEvent::Collided(paddle));
    Ok(())
}

#[tokio::test]
async fn a_flipper_strikes_a_ball_at_its_tip() -> Outcome {
    for phase in PHASES {
        let mut game = game_without_gravity().await?;
        let ball = game.spawn(at(95.0, Body::dynamic().ccd(), pellet())).await?;
        let (start, arm) = (-1.0 - phase / 2.0, Collider::rect(100.0, 4.0).offset(50.0, 0.0));
        game.spawn((Transform::default().rotated(start), Body::kinematic().spinning(30.0), arm))
            .await?;
        game.step(6).await?;
        assert_near(game.velocity(ball).await?.length(), 2850.0, 300.0);
    }
    Ok(())
}

#[tokio::test]
async fn a_ball_that_a_paddle_squeezes_stays_out_of_the_wall() -> Outcome {
    let mut game = game_without_gravity().await?;
    game.spawn(block(20.0, -50.0, 2.0, 100.0)).await?;
    let ball = game.spawn(at(0.0, Body::dynamic().ccd(), pellet())).await?;
    game.spawn(at(-30.0, Body::kinematic().moving(vec2(6000.0, 0.0)), sheet())).await?;
    game.step(10).await?;
    assert!(game.pos(ball).await?.x < 20.0);
    Ok(())
}

#[tokio::test]
async fn two_fast_bodies_meet_head_on_or_in_a_chase_and_share_their_momentum() -> Outcome {
    for (first, second) in [(1500.0, -1500.0), (6000.0, 2000.0), (0.0, -5000.0)] {
        for (phase, both) in PHASES.into_iter().zip([true, false].into_iter().cycle()) {
            let mut game = game_without_gravity().await?;
            let a = game.spawn(at(0.0, moving(first, 0.0).ccd(), pellet())).await?;
            let other = if both { moving(second, 0.0).ccd() } else { moving(second, 0.0) };
            let start = 300.0 + phase * (first - second) / 60.0;
            let b = game.spawn(at(start, other, pellet())).await?;
            game.step(12).await?;
            assert_eq!(game.take_events(a).await?[0], ContactEvent::Collided(b));
            for entity in [a, b] {
                assert_near(game.velocity(entity).await?.x, (first + second) / 2.0, 10.0);
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn two_bodies_whose_paths_cross_at_different_times_do_not_meet() -> Outcome {
    let mut game = game_without_gravity().await?;
    let a = game.spawn(at(-20.0, moving(6000.0, 0.0).ccd(), pellet())).await?;
    game.spawn((Transform::at(0.0, -80.0), moving(0.0, 6000.0).ccd(), pellet())).await?;
    game.step(3).await?;
    assert_at(game.pos(a).await?, vec2(280.0, 0.0), 0.01);
    assert_eq!(game.take_events(a).await?, []);
    Ok(())
}

#[tokio::test]
async fn what_stops_nothing_is_heard_once_and_not_slowed() -> Outcome {
    let fast = |body: Body| body.moving(vec2(2400.0, 0.0));
    let (dynamic, kinematic) = (Body::dynamic(), Body::kinematic());
    let coming = |body: Body| body.moving(vec2(-1800.0, 0.0));
    let cases = [
        (kinematic.ccd(), pellet(), Body::fixed(), sheet()),
        (kinematic.ccd(), pellet().sensor(), Body::character(), sheet()),
        (kinematic.ccd(), pellet(), coming(kinematic), sheet()),
        (kinematic.ccd(), pellet().sensor(), Body::fixed(), sheet()),
        (kinematic.ccd(), pellet().sensor(), coming(dynamic), sheet()),
        (kinematic, pellet(), Body::fixed().ccd(), sheet().sensor()),
        (dynamic.ccd(), pellet().sensor(), coming(dynamic.ccd()), sheet().sensor()),
        (dynamic.ccd(), pellet(), coming(kinematic), sheet().sensor()),
        (dynamic, pellet(), Body::fixed(), sheet().sensor()),
        (Body::character().ccd(), Collider::rect(12.0, 16.0), Body::fixed(), sheet().sensor()),
    ];
    for (case, (body, collider, target, target_collider)) in cases.into_iter().enumerate() {
        for phase in PHASES {
            let (mut game, start) = (game_without_gravity().await?, -40.0 * phase);
            let target = game.spawn(at(200.0, target, target_collider.clone())).await?;
            let shot = game.spawn(at(start, fast(body), collider.clone())).await?;
            game.step(10).await?;
            let heard = [ContactEvent::Collided(target), ContactEvent::Separated(target)];
            assert_eq!(game.take_events(shot).await?, heard, "case {case} at {phase}");
            assert_near(game.pos(shot).await?.x, start + 400.0, 0.01);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_kinematic_bullet_hears_of_the_nearer_wall_first_and_of_none_on_other_layers() -> Outcome
{
    let mut game = game_without_gravity().await?;
    let far = game.spawn(at(60.0, Body::fixed(), sheet())).await?;
    game.spawn(at(40.0, Body::fixed(), sheet().hits(2))).await?;
    let near = game.spawn(at(20.0, Body::fixed(), sheet())).await?;
    let bullet = Body::kinematic().ccd().moving(vec2(6000.0, 0.0));
    let bullet = game.spawn(at(0.0, bullet, pellet())).await?;
    game.step(1).await?;
    assert_eq!(
        game.take_events(bullet).await?,
        [ContactEvent::Collided(near), ContactEvent::Collided(far)]
    );
    assert_at(game.last_normal(bullet).await?, Vec2::NEG_X, 0.01);
    Ok(())
}

#[tokio::test]
async fn a_sensor_behind_the_wall_that_stops_a_bullet_hears_nothing() -> Outcome {
    let mut game = game_without_gravity().await?;
    let sensor = game.spawn(at(60.0, Body::fixed(), sheet().sensor())).await?;
    game.spawn(at(40.0, Body::kinematic(), sheet())).await?;
    game.spawn(at(0.0, moving(6000.0, 0.0).ccd(), pellet())).await?;
    game.step(5).await?;
    assert_eq!(game.take_events(sensor).await?, []);
    Ok(())
}
