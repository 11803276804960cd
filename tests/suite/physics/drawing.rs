//! Where bodies are drawn between steps, and their outlines.

use greenroom::prelude::*;

use super::harness::{
    PhysicsHarness, assert_at, ball, block, cube, game_with_gravity, game_without_gravity, moving,
};
use crate::support::{Outcome, assert_near};

async fn flying_ball(body: Body) -> Result<(Headless, Entity), Error> {
    let mut game = game_without_gravity().await?;
    let entity = game.spawn(ball(50.0, 50.0, body.moving(vec2(144.0, 0.0)))).await?;
    game.with_cx(move |cx| cx.world.insert(entity, Shape::circle(10.0))).await?;
    game.step(2).await?;
    Ok((game, entity))
}

fn drawn_at(game: &Headless) -> Vec2 {
    game.drawn()[0].bounds.center()
}

async fn assert_drawn_evenly(game: &mut Headless, rate: f32, stride: f32) -> Outcome {
    for _ in 0..50 {
        let before = drawn_at(game);
        game.step_by(1.0 / rate).await?;
        assert_near(drawn_at(game).x - before.x, stride, 0.01);
    }
    Ok(())
}

#[tokio::test]
async fn a_body_is_drawn_moving_evenly_at_any_frame_rate_and_scale() -> Outcome {
    for body in [Body::dynamic(), Body::kinematic(), Body::character()] {
        for (rate, scale) in [(144.0, 1.0), (60.0, 0.1), (144.0, 0.1), (50.0, 1.5)] {
            let (mut game, _) = flying_ball(body).await?;
            game.set_time_scale(scale).await?;
            assert_drawn_evenly(&mut game, rate, 144.0 * scale / rate).await?;
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_body_that_is_aimed_in_every_frame_is_still_drawn_evenly() -> Outcome {
    let (mut game, entity) = flying_ball(Body::dynamic()).await?;
    game.with_lab(move |lab, _| {
        lab.on_update = Some(Box::new(move |cx| {
            cx.world.get_mut::<Transform>(entity).unwrap().rotation += 0.01
        }));
    })
    .await?;
    game.set_time_scale(0.1).await?;
    assert_drawn_evenly(&mut game, 60.0, 0.24).await?;
    Ok(())
}

#[tokio::test]
async fn a_teleport_is_not_smeared() -> Outcome {
    for body in [Body::dynamic(), Body::kinematic(), Body::character()] {
        let (mut game, entity) = flying_ball(body).await?;
        game.set_time_scale(0.1).await?;
        game.step(3).await?;
        game.with_cx(move |cx| cx.world.teleport(entity, vec2(400.0, 200.0))).await?;
        for _ in 0..12 {
            game.step(1).await?;
            assert_at(drawn_at(&game), vec2(401.0, 200.0), 1.01);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_freeze_holds_the_picture_where_it_was() -> Outcome {
    let (mut game, _) = flying_ball(Body::dynamic()).await?;
    game.step_by(0.01).await?;
    let before = drawn_at(&game);
    game.set_time_scale(0.0).await?;
    assert_drawn_evenly(&mut game, 144.0, 0.0).await?;
    assert_eq!(drawn_at(&game), before);
    Ok(())
}

#[tokio::test]
async fn a_rider_is_drawn_steady_on_a_tweened_platform() -> Outcome {
    let mut game = game_with_gravity().await?;
    let (at, slab) = block(0.0, 200.0, 200.0, 10.0);
    let lift = game.spawn((at, slab, Shape::rect(200.0, 10.0))).await?;
    let (start, body, collider) = cube(100.0, 189.0, Body::character());
    game.spawn((start, body, collider, Shape::rect(20.0, 20.0))).await?;
    game.step(20).await?;
    game.with_cx(move |cx| {
        cx.timers.tween(1.0).position(lift, at.pos, at.pos + vec2(150.0, -120.0))
    })
    .await?;
    for _ in 0..160 {
        game.step_by(1.0 / 144.0).await?;
        assert_at(game.drawn()[1].bounds.center() - drawn_at(&game), vec2(0.0, -15.25), 0.1);
    }
    Ok(())
}

#[tokio::test]
async fn the_debug_overlay_outlines_each_collider() -> Outcome {
    let mut game = game_without_gravity().await?;
    game.spawn(block(500.0, 300.0, 200.0, 20.0)).await?;
    game.spawn(ball(520.0, 250.0, moving(0.0, 0.0))).await?;
    game.spawn((
        Transform::at(600.0, 200.0),
        Body::character(),
        Collider::capsule(20.0, 40.0).offset(0.0, 50.0),
    ))
    .await?;
    let corners = [vec2(-20.0, 20.0), vec2(0.0, -20.0), vec2(20.0, 20.0), vec2(0.0, 5.0)];
    game.spawn((Transform::at(660.0, 250.0), Collider::polygon(corners).sensor())).await?;
    assert_eq!(game.drawn(), []);

    game.tap(Key::F1).await?;
    game.step(1).await?;
    let outlines = [
        (Color::SKY_BLUE, vec2(600.0, 310.0)),
        (Color::LIME, vec2(520.0, 250.0)),
        (Color::MAGENTA, vec2(600.0, 250.0)),
        (Color::YELLOW, vec2(660.0, 250.0)),
    ];
    for (drawn, (color, center)) in game.drawn()[..4].iter().zip(outlines) {
        assert_eq!(drawn.color, color);
        assert_at(drawn.bounds.center(), center, 0.01);
    }
    game.tap(Key::F1).await?;
    game.step(1).await?;
    assert_eq!(game.drawn(), []);
    Ok(())
}
