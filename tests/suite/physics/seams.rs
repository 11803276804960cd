//! Colliders that lie side by side act as one surface.

use greenroom::prelude::*;

use super::harness::{PhysicsHarness, assert_at, block, cube, game_with_gravity, moving};
use crate::support::{Outcome, assert_near};

fn row() -> impl Iterator<Item = (Transform, Collider)> {
    (0..80_u8).map(|at| block(f32::from(at) * 16.0, 0.0, 16.0, 16.0))
}

/// Each function builds a floor in a different way. Its top is at y = 0, from x = 0 to 1280.
const FLOORS: [fn(&mut Cx); 5] = [
    |cx| row().for_each(|it| _ = cx.world.spawn(it)),
    |cx| row().for_each(|(at, collider)| _ = cx.world.spawn((at, collider, Body::kinematic()))),
    |cx| {
        for (index, (at, collider)) in row().enumerate() {
            cx.world.spawn((at, if index % 3 == 1 { collider.one_way() } else { collider }));
        }
    },
    |cx| {
        _ = cx.world.spawn((Collider::compound(
            row().map(|(at, collider)| collider.offset(at.pos.x, 8.0)),
        ),))
    },
    |cx| {
        let teeth = (0..=80_u8).map(|at| vec2(f32::from(at) * 16.0, f32::from(16 + at % 2 * 9)));
        cx.world.spawn((Collider::polygon(teeth.chain([vec2(1280.0, 0.0), Vec2::ZERO])),));
    },
];

#[tokio::test]
async fn every_shape_slides_over_joins_without_slowing_or_hopping() -> Outcome {
    let wedge = Collider::polygon([vec2(-12.0, 8.0), vec2(12.0, 8.0), vec2(0.0, -8.0)]);
    let shapes =
        [Collider::rect(16.0, 16.0), Collider::circle(8.0), Collider::capsule(10.0, 16.0), wedge];
    for (floor, build) in FLOORS.into_iter().enumerate() {
        for shape in &shapes {
            for speed in [30.0, 120.0, 200.0, 1100.0] {
                let mut game = game_with_gravity().await?;
                game.with_cx(build).await?;
                let (body, shape) = (Body::dynamic().lock_rotation(), shape.clone().friction(0.0));
                let case = format!("{shape:?} at {speed} on floor {floor}");
                let entity = game.spawn((Transform::at(20.0, -8.0), body, shape)).await?;
                game.step(10).await?;
                game.edit(entity, move |body: &mut Body| body.velocity.x = speed).await?;
                for frame in 1..=60_u8 {
                    game.step(1).await?;
                    let off = game.pos(entity).await?
                        - vec2(20.0 + speed * f32::from(frame) / 60.0, -8.0);
                    assert!(off.x.abs() < 1.0 && off.y.abs() < 0.4, "{case} is off by {off}");
                }
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_box_that_can_turn_slides_as_far_as_on_one_slab() -> Outcome {
    let mut game = game_with_gravity().await?;
    game.with_cx(FLOORS[0]).await?;
    let entity = game.spawn(cube(20.0, -10.0, moving(600.0, 0.0))).await?;
    game.step(90).await?;
    assert_at(game.pos(entity).await?, vec2(20.0 + 600.0 * 600.0 / 980.0, -10.0), 4.0);
    assert_near(game.get::<Transform>(entity).await?.rotation, 0.0, 0.01);
    Ok(())
}

#[tokio::test]
async fn a_real_step_still_stops_a_box_and_a_ramp_lifts_it() -> Outcome {
    let ramp = Collider::polygon([Vec2::ZERO, vec2(400.0, 0.0), vec2(400.0, -100.0)]);
    for (obstacle, stops) in [(Collider::rect(16.0, 4.0).offset(8.0, 0.0), true), (ramp, false)] {
        let mut game = game_with_gravity().await?;
        game.with_cx(FLOORS[0]).await?;
        game.spawn((Transform::at(96.0, 0.0), obstacle)).await?;
        let (at, body, collider) = cube(20.0, -10.0, moving(300.0, 0.0).lock_rotation());
        let entity = game.spawn((at, body, collider.friction(0.0))).await?;
        game.step(40).await?;
        let pos = game.pos(entity).await?;
        assert!(if stops { pos.distance(vec2(86.0, -10.0)) < 0.5 } else { pos.x > 170.0 }, "{pos}");
    }
    Ok(())
}

#[tokio::test]
async fn a_box_rests_in_a_pit_that_just_fits_it() -> Outcome {
    let mut game = game_with_gravity().await?;
    for (left, top) in [(-20.0, 0.0), (0.0, 20.0), (20.0, 0.0), (-20.0, 20.0), (20.0, 20.0)] {
        game.spawn(block(left, top, 20.0, 20.0)).await?;
    }
    let entity = game.spawn(cube(10.0, 10.0, Body::dynamic())).await?;
    game.step(60).await?;
    assert_at(game.pos(entity).await?, vec2(10.0, 10.0), 0.2);
    Ok(())
}
