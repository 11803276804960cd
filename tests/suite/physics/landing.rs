//! A falling body stops on top of what it lands on.

use greenroom::prelude::*;

use super::harness::{FLOOR, PhysicsHarness, block, cube, floor, game_with_gravity};
use crate::support::{Outcome, assert_near};

/// Runs a second and a half, and returns the y of the lowest point that the entity's centre
/// reached.
async fn lowest(game: &mut Headless, entity: Entity) -> Result<f32, Error> {
    let mut lowest = f32::MIN;
    for _ in 0..90 {
        game.step(1).await?;
        lowest = lowest.max(game.pos(entity).await?.y);
    }
    Ok(lowest)
}

#[tokio::test]
async fn no_shape_sinks_into_any_floor() -> Outcome {
    let wedge = [vec2(-30.0, 24.0), vec2(30.0, 24.0), vec2(0.0, -24.0)];
    let legs = [-20.0, 20.0].map(|x| Collider::rect(20.0, 48.0).offset(x, 0.0));
    let shapes = [
        Collider::rect(32.0, 48.0),
        Collider::circle(24.0),
        Collider::capsule(30.0, 48.0),
        Collider::polygon(wedge),
        Collider::compound(legs),
    ];
    let (top, slab) = block(-100.0, 0.0, 200.0, 50.0);
    let dent = [(-100, -25), (60, -25), (80, 0), (100, -25), (100, 25), (-100, 25)];
    let floors = [
        (Body::fixed(), slab.clone()),
        (Body::fixed(), slab.clone().one_way()),
        (Body::fixed(), Collider::polygon(dent.map(|(x, y)| vec2(x as f32, y as f32)))),
        (Body::kinematic(), slab.clone()),
        (Body::dynamic().mass(1000.0), slab),
    ];
    let mut height = 100.0;
    for shape in shapes {
        for (kind, ground) in floors.clone() {
            let mut game = game_with_gravity().await?;
            game.spawn(block(-200.0, 50.0, 400.0, 50.0)).await?;
            game.spawn((top, kind, ground)).await?;
            let body = Body::dynamic().lock_rotation();
            let entity = game.spawn((Transform::at(0.0, -height), body, shape.clone())).await?;
            assert_near(lowest(&mut game, entity).await?, -24.0, 0.8);
            height += 17.0;
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_stack_that_falls_together_is_not_squashed() -> Outcome {
    for height in [100.0, 230.0, 370.0] {
        let mut game = game_with_gravity().await?;
        game.spawn(floor()).await?;
        let mut top = None;
        for above in [10.0, 30.0, 50.0] {
            top = Some(game.spawn(cube(0.0, FLOOR - height - above, Body::dynamic())).await?);
        }
        assert_near(lowest(&mut game, top.unwrap()).await?, FLOOR - 50.0, 3.0);
    }
    Ok(())
}

#[tokio::test]
async fn a_perfect_ball_never_bounces_higher_than_it_started() -> Outcome {
    let mut game = game_with_gravity().await?;
    game.spawn(floor()).await?;
    let ball = Collider::circle(10.0).bounce(1.0);
    let ball = game.spawn((Transform::at(0.0, 200.0), Body::dynamic(), ball)).await?;
    game.step(1200).await?;
    let mut highest = f32::MAX;
    for _ in 0..90 {
        game.step(1).await?;
        highest = highest.min(game.pos(ball).await?.y);
    }
    // In each of its sixteen flights, the ball loses two or three pixels of height because time
    // moves in whole steps.
    assert_near(highest, 225.0, 25.0);
    Ok(())
}

#[tokio::test]
async fn welded_bodies_land_as_one() -> Outcome {
    for height in [100.0, 230.0, 370.0] {
        let mut game = game_with_gravity().await?;
        game.spawn(floor()).await?;
        let foot = game.spawn(cube(0.0, FLOOR - height, Body::dynamic())).await?;
        let head = game.spawn((Transform::at(0.0, FLOOR - height - 50.0), Body::dynamic())).await?;
        game.with_cx(move |cx| cx.physics.join(foot, head, Joint::fixed())).await?;
        assert_near(lowest(&mut game, head).await?, FLOOR - 60.0, 0.8);
    }
    Ok(())
}
