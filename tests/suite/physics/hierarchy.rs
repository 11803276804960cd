//! Bodies and colliders that have parents.

use greenroom::prelude::*;

use super::harness::{
    ContactEvent, FLOOR, PhysicsHarness, assert_at, ball, cube, floor, game_with_gravity,
    game_without_gravity, moving,
};
use crate::support::{Outcome, assert_near};

#[tokio::test]
async fn a_child_body_falls_in_the_world_and_its_transform_stays_local() -> Outcome {
    let mut game = game_with_gravity().await?;
    game.spawn(floor()).await?;
    let turned = Transform::at(100.0, 100.0).rotated(std::f32::consts::FRAC_PI_2).scaled(2.0);
    let parent = game.spawn((turned,)).await?;
    let child = game
        .with_cx(move |cx| {
            let child = cx.world.spawn(ball(10.0, 0.0, Body::dynamic()));
            cx.world.set_parent(child, parent);
            child
        })
        .await?;
    game.step(120).await?;
    assert_at(game.pos(child).await?, vec2(100.0, FLOOR - 10.0), 0.5);
    assert_at(game.get::<Transform>(child).await?.pos, vec2(145.0, 0.0), 0.5);
    Ok(())
}

#[tokio::test]
async fn physics_moves_a_dynamic_parent_and_its_dynamic_child_apart() -> Outcome {
    let mut game = game_without_gravity().await?;
    let parent = game.spawn(ball(0.0, 0.0, moving(60.0, 0.0))).await?;
    let child = game.spawn(ball(0.0, 50.0, Body::dynamic())).await?;
    game.with_cx(move |cx| {
        cx.world.insert(child, Shape::circle(5.0));
        cx.world.set_parent(child, parent);
    })
    .await?;
    game.step(90).await?;
    assert_at(game.pos(parent).await?, vec2(90.0, 0.0), 0.01);
    assert_at(game.pos(child).await?, vec2(0.0, 50.0), 0.01);
    assert_at(game.drawn()[0].bounds.center(), vec2(0.0, 50.0), 0.01);
    Ok(())
}

#[tokio::test]
async fn a_child_collider_goes_with_its_parent_and_never_meets_it() -> Outcome {
    for body in [Body::dynamic(), Body::kinematic(), Body::character()] {
        for blade in [Collider::rect(30.0, 4.0), Collider::rect(30.0, 4.0).sensor()] {
            let mut game = game_without_gravity().await?;
            let post =
                game.spawn((Transform::at(100.0, 0.0), Collider::circle(5.0).sensor())).await?;
            let (knight, sword) = game
                .with_cx(move |cx| {
                    let knight = cx.world.spawn(cube(0.0, 0.0, body.moving(vec2(60.0, 0.0))));
                    let sword = cx.world.spawn((Transform::at(15.0, 0.0), blade));
                    cx.world.set_parent(sword, knight);
                    (knight, sword)
                })
                .await?;
            game.step(75).await?;
            assert_at(game.pos(knight).await?, vec2(75.0, 0.0), 0.01);
            assert_eq!(game.take_events(knight).await?, []);
            assert_eq!(game.take_events(sword).await?, [ContactEvent::Collided(post)]);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_teleport_takes_the_children_along_without_a_sweep() -> Outcome {
    let mut game = game_without_gravity().await?;
    let parent = game.spawn((Transform::default(),)).await?;
    let child = game.spawn(cube(0.0, 0.0, Body::kinematic())).await?;
    let entity = game.spawn(ball(20.0, 0.0, Body::dynamic())).await?;
    game.with_cx(move |cx| cx.world.set_parent(child, parent)).await?;
    game.step(2).await?;
    game.with_cx(move |cx| cx.world.teleport(parent, vec2(300.0, 0.0))).await?;
    game.step(2).await?;
    assert_near(game.velocity(entity).await?.x, 0.0, 0.01);
    Ok(())
}

#[tokio::test]
async fn each_body_and_collider_of_a_deep_chain_is_where_its_ancestors_put_it() -> Outcome {
    let mut game = game_without_gravity().await?;
    let chain = game.with_cx(|cx| {
        let mut chain = vec![cx.world.spawn(ball(0.0, 0.0, moving(0.0, 60.0)))];
        for depth in 1..=2000 {
            let link = cx.world.spawn((Transform::at(30.0, 0.0), Collider::circle(5.0)));
            if depth % 500 == 0 {
                cx.world.insert(link, moving(0.0, 60.0));
            }
            cx.world.set_parent(link, chain[depth - 1]);
            chain.push(link);
        }
        chain
    });
    let chain = chain.await?;
    game.step(20).await?;
    for depth in [1999_u16, 2000] {
        let (link, place) = (chain[usize::from(depth)], vec2(f32::from(depth) * 30.0, 20.0));
        assert_at(game.pos(link).await?, place, 0.01);
        assert_eq!(game.with_cx(move |cx| cx.physics.probe().at(place)).await?, [link]);
    }
    Ok(())
}
