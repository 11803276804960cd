//! Physics under time scales and pauses, for bodies spawned in mid-frame, and on any number of
//! workers.

use greenroom::prelude::*;

use super::harness::{
    FLOOR, Lab, PhysicsHarness, assert_at, ball, block, cube, floor, game_with_gravity,
    game_without_gravity, moving,
};
use crate::support::{Log, Outcome, assert_near, game};

/// Spawns bodies of every kind, in each other's way.
fn spawn_pile(cx: &mut Cx) {
    cx.world.spawn(floor());
    cx.world.spawn(cube(-90.0, FLOOR - 12.0, Body::kinematic().moving(vec2(15.0, 0.0))));
    cx.world.spawn(cube(150.0, 300.0, Body::character().moving(vec2(-40.0, 0.0))));
    for at in 0..12_u8 {
        let (x, y) = (f32::from(at % 4) * 17.0, f32::from(at) * 25.0);
        cx.world.spawn(if at % 2 == 0 {
            ball(x, y, moving(9.0, 0.0))
        } else {
            cube(x, y, moving(-9.0, 0.0))
        });
    }
}

fn poses(cx: &mut Cx) -> Vec<(Transform, Body)> {
    cx.world.iter::<(&Transform, &Body)>().map(|(_, (at, body))| (*at, *body)).collect()
}

#[tokio::test]
async fn half_speed_has_every_fixed_update_and_half_the_physics_steps() -> Outcome {
    let (mut game, log) = (game_without_gravity().await?, Log::default());
    let entity = game.spawn(ball(0.0, 0.0, moving(60.0, 0.0))).await?;
    let calls = log.clone();
    game.with_lab(|lab, _| lab.on_fixed_update = Some(Box::new(move |cx| calls.add(cx.time.dt()))))
        .await?;
    game.set_time_scale(0.5).await?;
    for frame in 1..=60_u8 {
        game.step(1).await?;
        assert_near(game.pos(entity).await?.x, frame / 2, 0.001);
    }
    assert_eq!(log.take(), vec![(1.0_f32 / 120.0).to_string(); 60]);
    Ok(())
}

#[tokio::test]
async fn the_same_steps_give_the_same_poses_at_any_scale() -> Outcome {
    let mut results = Vec::new();
    for (scale, frames) in [(1.0, 600), (0.25, 2400), (4.0, 150)] {
        let mut game = game_with_gravity().await?;
        game.with_cx(spawn_pile).await?;
        game.set_time_scale(scale).await?;
        game.step(frames).await?;
        results.push(game.with_cx(poses).await?);
        assert_eq!(results.first(), results.last());
    }
    Ok(())
}

#[tokio::test]
async fn a_freeze_changes_nothing_and_no_burst_follows() -> Outcome {
    let (mut game, mut unfrozen) = (game_with_gravity().await?, game_with_gravity().await?);
    for game in [&mut game, &mut unfrozen] {
        game.with_cx(spawn_pile).await?;
        game.step(45).await?;
    }
    game.set_time_scale(0.0).await?;
    for (scale, frames, unfrozen_frames) in [(0.0, 1, 0), (0.0, 599, 0), (1.0, 1, 1), (1.0, 60, 60)]
    {
        game.set_time_scale(scale).await?;
        game.step(frames).await?;
        unfrozen.step(unfrozen_frames).await?;
        assert_eq!(game.with_cx(poses).await?, unfrozen.with_cx(poses).await?);
    }
    Ok(())
}

#[tokio::test]
async fn a_body_follows_the_scene_even_if_its_entity_is_spared() -> Outcome {
    let mut game = game_without_gravity().await?;
    let entity = game.spawn(ball(0.0, 0.0, moving(480.0, 0.0))).await?;
    game.with_cx(move |cx| {
        cx.time.effect().key("a").except(entity).scale_by(0.25);
        cx.time.effect().key("b").scale_by(0.5);
        cx.world.set_time_scale(entity, 3.0);
    })
    .await?;
    game.step(80).await?;
    assert_near(game.pos(entity).await?.x, 80.0, 0.01);
    Ok(())
}

#[tokio::test]
async fn a_written_kinematic_move_pushes_as_fast_at_any_scale() -> Outcome {
    for scale in [1.0, 4.0, 0.25] {
        for in_fixed_update in [false, true] {
            let mut game = game_without_gravity().await?;
            let bat = game.spawn(cube(0.0, 0.0, Body::kinematic())).await?;
            let entity = game.spawn(ball(20.0, 0.0, Body::dynamic())).await?;
            game.with_lab(move |lab, _| {
                let hook =
                    if in_fixed_update { &mut lab.on_fixed_update } else { &mut lab.on_update };
                *hook = Some(Box::new(move |cx| {
                    cx.world.get_mut::<Transform>(bat).unwrap().pos.x += 120.0 * cx.time.dt();
                }));
            })
            .await?;
            game.set_time_scale(scale).await?;
            game.step(60).await?;
            assert_near(game.velocity(entity).await?.x, 120.0, 6.0);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_body_that_is_spawned_in_a_frame_first_moves_in_the_next() -> Outcome {
    let mut game = game_without_gravity().await?;
    game.with_lab(|lab, _| {
        lab.on_fixed_update = Some(Box::new(|cx| {
            if cx.world.is_empty() {
                let entity = cx.world.spawn((
                    Shape::circle(5.0),
                    Transform::at(50.0, 50.0),
                    moving(60.0, 0.0),
                ));
                cx.physics.apply_impulse(entity, vec2(60.0, 0.0));
            }
        }));
    })
    .await?;
    game.step_by(0.05).await?;
    let entity = game.with_cx(|cx| cx.world.single::<Body>().unwrap()).await?;
    assert_eq!(game.pos(entity).await?, vec2(50.0, 50.0));
    assert_eq!(game.drawn().len(), 1);
    game.step(1).await?;
    assert_at(game.pos(entity).await?, vec2(52.0, 50.0), 0.001);
    Ok(())
}

#[tokio::test]
async fn a_paused_body_holds_still_blocks_others_and_goes_on_after() -> Outcome {
    for body in [Body::dynamic(), Body::kinematic(), Body::character()] {
        let mut game = game_without_gravity().await?;
        let entity = game.spawn(cube(0.0, 0.0, body.moving(vec2(60.0, 0.0)))).await?;
        let other = game.spawn(ball(-60.0, 0.0, moving(60.0, 0.0))).await?;
        game.step(10).await?;
        game.with_cx(move |cx| cx.world.set_paused(entity, true)).await?;
        game.step(90).await?;
        assert_at(game.pos(entity).await?, vec2(10.0, 0.0), 0.001);
        assert_near(game.pos(other).await?.x, -10.0, 1.0);
        game.with_cx(move |cx| cx.world.set_paused(entity, false)).await?;
        game.step(10).await?;
        assert_at(game.pos(entity).await?, vec2(20.0, 0.0), 0.3);
    }
    Ok(())
}

#[tokio::test]
async fn a_pause_ends_no_contact_and_makes_no_landing() -> Outcome {
    for body in [Body::dynamic(), Body::character()] {
        let mut game = game_with_gravity().await?;
        let floor = game.spawn(block(-50.0, 20.0, 100.0, 20.0)).await?;
        let entity = game.spawn(cube(0.0, 0.0, body)).await?;
        game.step(30).await?;
        game.take_events(entity).await?;
        for paused in [true, false] {
            game.with_cx(move |cx| cx.world.set_paused(entity, paused)).await?;
            game.step(60).await?;
            assert_eq!(game.take_events(entity).await?, []);
            assert_eq!(game.ground(entity).await?, Some(floor));
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_hash_is_the_same_on_one_worker_and_on_four() -> Outcome {
    let mut hashes = Vec::new();
    for workers in [1, 4] {
        let mut game = game().workers(workers).headless(Lab::default()).await?;
        for _ in 0..3 {
            game.with_cx(|cx| {
                spawn_pile(cx);
                cx.stack.with_policy(Policy::ALONGSIDE).push(Lab::default());
            })
            .await?;
        }
        let start = game.state_hash().await?;
        game.step(240).await?;
        hashes.push(game.state_hash().await?);
        assert!(!hashes.contains(&start));
    }
    assert_eq!(hashes[0], hashes[1]);
    Ok(())
}
