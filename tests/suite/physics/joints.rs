//! Hinges, welds and springs.

use greenroom::prelude::*;

use super::harness::{
    PhysicsHarness, assert_at, ball, cube, game_with_gravity, game_without_gravity, moving,
};
use crate::support::{Outcome, assert_near};

const PIVOT: Vec2 = vec2(100.0, 100.0);

/// Joins a ball to a fixed post 100 pixels to its left. Returns the game, the ball, the post and
/// the joint.
async fn ball_joined_to_post(
    joint: Joint,
    body: Body,
) -> Result<(Headless, Entity, Entity, JointId), Error> {
    let mut game = game_with_gravity().await?;
    let (bob, post, joint) = game
        .with_cx(move |cx| {
            let post = cx.world.spawn((Transform::from(PIVOT).rotated(1.0), Body::fixed()));
            let bob = cx.world.spawn(ball(200.0, 100.0, body));
            (bob, post, cx.physics.join(post, bob, joint))
        })
        .await?;
    Ok((game, bob, post, joint))
}

#[tokio::test]
async fn a_pendulum_swings_round_its_hinge() -> Outcome {
    let (mut game, bob, ..) = ball_joined_to_post(Joint::revolute(PIVOT), Body::dynamic()).await?;
    for _ in 0..70 {
        game.step(1).await?;
        assert_near(game.pos(bob).await?.distance(PIVOT), 100.0, 1.0);
    }
    assert!(game.pos(bob).await?.x < 5.0);
    Ok(())
}

#[tokio::test]
async fn a_weld_keeps_the_offset_and_the_angle_between_two_bodies() -> Outcome {
    let mut game = game_without_gravity().await?;
    let a = game.spawn(cube(0.0, 0.0, moving(0.0, 60.0))).await?;
    let (at, body, collider) = cube(15.0, 0.0, Body::dynamic());
    let b = game.spawn((at.rotated(0.5), body, collider)).await?;
    game.with_cx(move |cx| cx.physics.join(a, b, Joint::fixed())).await?;
    game.step(90).await?;
    let (a, b) = (game.get::<Transform>(a).await?, game.get::<Transform>(b).await?);
    assert!(a.rotation.abs() > 1.0);
    assert_near(b.rotation - a.rotation, 0.5, 0.01);
    assert_at(b.pos, a.pos + a.forward() * 15.0, 0.2);
    Ok(())
}

#[tokio::test]
async fn a_spring_stretches_by_weight_over_stiffness() -> Outcome {
    let body = Body::dynamic().mass(2.0).damping(3.0);
    let (mut game, bob, ..) = ball_joined_to_post(Joint::spring(50.0, 98.0, 5.0), body).await?;
    game.step(400).await?;
    assert_at(game.pos(bob).await?, PIVOT + vec2(0.0, 70.0), 0.5);
    Ok(())
}

#[tokio::test]
async fn a_joint_ends_with_unjoin_or_with_either_side() -> Outcome {
    let ways: [fn(&mut Cx, Entity, JointId); 3] = [
        |cx, _, joint| cx.physics.unjoin(joint),
        |cx, post, _| cx.world.destroy(post),
        |cx, post, _| assert!(cx.world.remove::<Body>(post).is_some()),
    ];
    for end in ways {
        let (mut game, bob, post, joint) =
            ball_joined_to_post(Joint::fixed(), Body::dynamic()).await?;
        game.step(180).await?;
        assert_near(game.pos(bob).await?.y, 100.0, 3.0);
        game.with_cx(move |cx| end(cx, post, joint)).await?;
        game.step(30).await?;
        assert!(game.pos(bob).await?.y > 200.0);
        game.with_cx(move |cx| cx.physics.unjoin(joint)).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_body_with_no_collider_swings_on_a_hinge_and_turns_under_a_torque() -> Outcome {
    let mut game = game_with_gravity().await?;
    let post = game.spawn((Body::fixed(),)).await?;
    let bob = game.spawn((Transform::at(80.0, 0.0), Body::dynamic())).await?;
    let wheel = game.spawn((Body::dynamic().mass(2.0),)).await?;
    game.with_cx(move |cx| cx.physics.join(post, bob, Joint::revolute(Vec2::ZERO))).await?;
    let turn = move |cx: &mut Cx| cx.physics.apply_torque(wheel, 100.0);
    game.with_lab(move |lab, _| lab.on_fixed_update = Some(Box::new(turn))).await?;
    game.step(30).await?;
    assert_at(game.pos(bob).await?, vec2(8.0, 80.0), 10.0);
    assert_near(game.get::<Body>(wheel).await?.spin, 0.5, 0.02);
    Ok(())
}

#[tokio::test]
async fn many_joints_end_at_once_and_the_others_hold() -> Outcome {
    let mut game = game_with_gravity().await?;
    let hub = game.spawn((Body::fixed(),)).await?;
    let spokes = game.with_cx(move |cx| {
        let spokes =
            [(); 200].map(|()| cx.world.spawn((Transform::at(50.0, 0.0), Body::dynamic())));
        spokes.map(|spoke| (spoke, cx.physics.join(hub, spoke, Joint::fixed())))
    });
    let spokes = spokes.await?;
    game.step(2).await?;
    game.with_cx(move |cx| {
        spokes[..100].iter().for_each(|&(spoke, _)| cx.world.destroy(spoke));
        cx.physics.unjoin(spokes[100].1);
    })
    .await?;
    game.step(30).await?;
    assert!(game.pos(spokes[100].0).await?.y > 100.0);
    for &(spoke, _) in &spokes[101..] {
        assert_at(game.pos(spoke).await?, vec2(50.0, 0.0), 0.5);
    }
    Ok(())
}
