//! Forces, torques and impulses.

use greenroom::prelude::*;

use super::harness::{
    FLOOR, PhysicsHarness, assert_at, ball, cube, floor, game_with_gravity, game_without_gravity,
};
use crate::support::{Outcome, assert_near};

#[tokio::test]
async fn a_steady_force_does_the_same_at_any_scale_and_frame_rate() -> Outcome {
    for (scale, rate, frames) in [
        (1.0, 60.0, 60),
        (0.25, 60.0, 240),
        (4.0, 60.0, 15),
        (1.0, 144.0, 144),
        (0.5, 144.0, 288),
        (2.0, 30.0, 15),
    ] {
        for in_fixed_update in [false, true] {
            let mut game = game_without_gravity().await?;
            let entity = game.spawn(ball(0.0, 0.0, Body::dynamic().mass(2.0))).await?;
            let walker = game.spawn(ball(0.0, 99.0, Body::character().mass(2.0))).await?;
            game.set_time_scale(scale).await?;
            game.with_lab(move |lab, _| {
                let hook =
                    if in_fixed_update { &mut lab.on_fixed_update } else { &mut lab.on_update };
                *hook = Some(Box::new(move |cx| {
                    cx.physics.apply_force(entity, vec2(200.0, 0.0));
                    cx.physics.apply_force(walker, vec2(200.0, 0.0));
                    // A disc of this mass and radius has an inertia of 100.
                    cx.physics.apply_torque(entity, 300.0);
                }));
            })
            .await?;
            for _ in 0..frames {
                game.step_by(1.0 / rate).await?;
            }
            // A force from `update` reaches the steps of the next frame.
            assert_near(game.pos(entity).await?.x, 50.0, if in_fixed_update { 0.5 } else { 7.0 });
            game.with_lab(|lab, _| (lab.on_fixed_update, lab.on_update) = (None, None)).await?;
            game.step(20).await?;
            assert_at(game.velocity(entity).await?, vec2(100.0, 0.0), 0.05);
            assert_at(game.velocity(walker).await?, vec2(100.0, 0.0), 0.05);
            assert_near(game.get::<Body>(entity).await?.spin, 3.0, 0.01);
        }
    }
    Ok(())
}

#[tokio::test]
async fn an_impulse_counts_once_at_any_scale_and_waits_out_a_freeze() -> Outcome {
    for scale in [0.0, 0.25, 1.0, 4.0] {
        for body in [Body::dynamic(), Body::character()] {
            let mut game = game_without_gravity().await?;
            let entity = game.spawn(ball(0.0, 0.0, body.mass(4.0))).await?;
            game.set_time_scale(scale).await?;
            game.with_cx(move |cx| cx.physics.apply_impulse(entity, vec2(400.0, 0.0))).await?;
            game.step(8).await?;
            game.set_time_scale(1.0).await?;
            game.step(1).await?;
            assert_at(game.velocity(entity).await?, vec2(100.0, 0.0), 0.001);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_new_mass_counts_at_once_with_or_without_a_collider() -> Outcome {
    let mut game = game_without_gravity().await?;
    for entity in
        [game.spawn(ball(0.0, 0.0, Body::dynamic())).await?, game.spawn((Body::dynamic(),)).await?]
    {
        game.step(2).await?;
        game.edit(entity, |body: &mut Body| *body = body.mass(5.0)).await?;
        game.with_cx(move |cx| cx.physics.apply_impulse(entity, vec2(500.0, 0.0))).await?;
        game.step(1).await?;
        assert_near(game.velocity(entity).await?.x, 100.0, 0.001);
    }
    Ok(())
}

#[tokio::test]
async fn a_push_wakes_a_sleeper_and_moves_no_other_kind_of_body() -> Outcome {
    let mut game = game_with_gravity().await?;
    game.spawn(floor()).await?;
    for (x, body, rises) in [
        (0.0, Body::dynamic(), true),
        (50.0, Body::fixed(), false),
        (99.0, Body::kinematic(), false),
    ] {
        let entity = game.spawn(cube(x, FLOOR - 10.0, body)).await?;
        game.step(180).await?;
        game.with_cx(move |cx| cx.physics.apply_impulse(entity, vec2(0.0, -300.0))).await?;
        game.step(10).await?;
        assert_eq!(game.pos(entity).await?.y < FLOOR - 11.0, rises);
    }
    Ok(())
}
