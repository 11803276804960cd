//! Forces, torques and impulses.

use greenroom::prelude::*;

use super::lab::{FLOOR, InLab, assert_at, ball, cube, floor, lab, space};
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
            let mut game = space().await?;
            let it = game.spawn(ball(0.0, 0.0, Body::dynamic().mass(2.0))).await?;
            let walker = game.spawn(ball(0.0, 99.0, Body::character().mass(2.0))).await?;
            game.scale(scale).await?;
            game.lab(move |lab, _| {
                let hook = if in_fixed_update { &mut lab.each_step } else { &mut lab.each_frame };
                *hook = Some(Box::new(move |cx| {
                    cx.physics.apply_force(it, vec2(200.0, 0.0));
                    cx.physics.apply_force(walker, vec2(200.0, 0.0));
                    // A disc of this mass and radius has an inertia of 100.
                    cx.physics.apply_torque(it, 300.0);
                }));
            })
            .await?;
            for _ in 0..frames {
                game.step_by(1.0 / rate).await?;
            }
            // A force from `update` reaches the steps of the next frame.
            assert_near(game.pos(it).await?.x, 50.0, if in_fixed_update { 0.5 } else { 7.0 });
            game.lab(|lab, _| (lab.each_step, lab.each_frame) = (None, None)).await?;
            game.step(20).await?;
            assert_at(game.velocity(it).await?, vec2(100.0, 0.0), 0.05);
            assert_at(game.velocity(walker).await?, vec2(100.0, 0.0), 0.05);
            assert_near(game.get::<Body>(it).await?.spin, 3.0, 0.01);
        }
    }
    Ok(())
}

#[tokio::test]
async fn an_impulse_counts_once_at_any_scale_and_waits_out_a_freeze() -> Outcome {
    for scale in [0.0, 0.25, 1.0, 4.0] {
        for body in [Body::dynamic(), Body::character()] {
            let mut game = space().await?;
            let it = game.spawn(ball(0.0, 0.0, body.mass(4.0))).await?;
            game.scale(scale).await?;
            game.act(move |cx| cx.physics.apply_impulse(it, vec2(400.0, 0.0))).await?;
            game.step(8).await?;
            game.scale(1.0).await?;
            game.step(1).await?;
            assert_at(game.velocity(it).await?, vec2(100.0, 0.0), 0.001);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_new_mass_counts_at_once_with_or_without_a_collider() -> Outcome {
    let mut game = space().await?;
    for it in
        [game.spawn(ball(0.0, 0.0, Body::dynamic())).await?, game.spawn((Body::dynamic(),)).await?]
    {
        game.step(2).await?;
        game.edit(it, |body: &mut Body| *body = body.mass(5.0)).await?;
        game.act(move |cx| cx.physics.apply_impulse(it, vec2(500.0, 0.0))).await?;
        game.step(1).await?;
        assert_near(game.velocity(it).await?.x, 100.0, 0.001);
    }
    Ok(())
}

#[tokio::test]
async fn a_push_wakes_a_sleeper_and_moves_no_other_kind_of_body() -> Outcome {
    let mut game = lab().await?;
    game.spawn(floor()).await?;
    for (x, body, rises) in [
        (0.0, Body::dynamic(), true),
        (50.0, Body::fixed(), false),
        (99.0, Body::kinematic(), false),
    ] {
        let it = game.spawn(cube(x, FLOOR - 10.0, body)).await?;
        game.step(180).await?;
        game.act(move |cx| cx.physics.apply_impulse(it, vec2(0.0, -300.0))).await?;
        game.step(10).await?;
        assert_eq!(game.pos(it).await?.y < FLOOR - 11.0, rises);
    }
    Ok(())
}
