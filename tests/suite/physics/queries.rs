//! Rays, casts, points and overlaps.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::harness::{
    PhysicsHarness, assert_at, ball, block, cube, game_with_gravity, game_without_gravity, moving,
};
use crate::support::{Outcome, assert_near, game};

const FAR: Vec2 = vec2(500.0, 50.0);
const EYE: Vec2 = vec2(0.0, 50.0);

#[tokio::test]
async fn a_ray_and_a_cast_give_the_first_hit_in_world_terms() -> Outcome {
    let mut game = game_with_gravity().await?;
    game.spawn(block(200.0, 0.0, 20.0, 100.0)).await?;
    let turned = Transform::at(110.0, 40.0).rotated(std::f32::consts::FRAC_PI_2);
    let near = game.spawn((turned, Collider::rect(100.0, 20.0))).await?;
    let hits = game.with_cx(|cx| {
        let probe = cx.physics.probe();
        assert_eq!(probe.ray(EYE, vec2(99.0, 50.0)), None);
        assert_eq!(probe.ray(EYE, EYE), None);
        assert_eq!(probe.ray(vec2(110.0, 50.0), FAR).unwrap().distance, 0.0);
        [probe.ray(EYE, FAR), probe.cast(&Collider::circle(10.0), EYE, FAR)]
    });
    for (hit, distance) in hits.await?.map(Option::unwrap).into_iter().zip([100.0, 90.0]) {
        assert_eq!(hit.entity, near);
        assert_at(hit.point, vec2(100.0, 50.0), 0.1);
        assert_at(hit.normal, Vec2::NEG_X, 0.01);
        assert_near(hit.distance, distance, 0.01);
    }
    Ok(())
}

#[tokio::test]
async fn a_probe_chooses_by_entity_layer_and_sensor() -> Outcome {
    let mut game = game_with_gravity().await?;
    let all = game
        .with_cx(|cx| {
            let circle = Collider::circle(10.0);
            [circle.clone().sensor(), circle.clone(), circle.layers(2).hits(0)]
                .map(|collider| cx.world.spawn((Transform::from(EYE), collider)))
        })
        .await?;
    game.with_cx(move |cx| {
        let ([_, plain, second], probe) = (all, cx.physics.probe());
        assert_eq!(probe.at(EYE), [plain, second]);
        assert_eq!(probe.sensors().at(EYE), all);
        assert_eq!(probe.except(plain).at(EYE), [second]);
        assert_eq!(probe.hits(2).ray(FAR, EYE).unwrap().entity, second);
        assert_eq!(probe.at(EYE + 8.0), []);
        assert_eq!(probe.hits(1).overlapping(&Collider::rect(4.0, 4.0), EYE + 8.0), [plain]);
    })
    .await?;
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Built;

impl Scene for Built {
    const NAME: &str = "built";

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn(cube(100.0, 50.0, Body::dynamic()));
    }
}

#[tokio::test]
async fn what_enter_spawns_is_found_at_once_and_moves_in_the_first_frame() -> Outcome {
    let mut game = game().headless(Built).await?;
    let query =
        |_: &mut Built, cx: &mut Cx| cx.physics.probe().ray(vec2(100.0, 0.0), vec2(100.0, 99.0));
    assert_near(game.with(query).await?.unwrap().distance, 40.0, 0.001);
    game.step(1).await?;
    assert!(game.with(query).await?.unwrap().distance > 40.1);
    Ok(())
}

#[tokio::test]
async fn a_frozen_scene_shows_spawns_moves_and_deaths_to_queries() -> Outcome {
    for body in [Body::dynamic(), Body::fixed(), Body::kinematic(), Body::character()] {
        let mut game = game_without_gravity().await?;
        game.spawn(ball(-99.0, 0.0, Body::dynamic())).await?;
        game.step(5).await?;
        game.set_time_scale(0.0).await?;
        let query = |cx: &mut Cx| [EYE, FAR].map(|point| cx.physics.probe().at(point));
        let entity = game.spawn(ball(EYE.x, EYE.y, body)).await?;
        assert_eq!(game.with_cx(query).await?, [vec![entity], vec![]]);
        game.with_cx(move |cx| cx.world.teleport(entity, FAR)).await?;
        assert_eq!(game.with_cx(query).await?, [vec![], vec![entity]]);
        game.with_cx(move |cx| cx.world.destroy(entity)).await?;
        assert_eq!(game.with_cx(query).await?, [vec![], vec![]]);
    }
    Ok(())
}

#[tokio::test]
async fn a_query_finds_a_fast_body_where_its_transform_is() -> Outcome {
    let mut game = game_without_gravity().await?;
    let entity = game.spawn(ball(0.0, 0.0, moving(3000.0, 0.0))).await?;
    game.step(7).await?;
    let pos = game.pos(entity).await?;
    assert_eq!(game.with_cx(move |cx| cx.physics.probe().at(pos)).await?, [entity]);
    Ok(())
}

#[tokio::test]
async fn a_query_with_a_bad_shape_is_told_the_remedy_for_that_shape() -> Outcome {
    let mut game = game_without_gravity().await?;
    let flat = Collider::polygon([vec2(0.0, 0.0), vec2(5.0, 0.0), vec2(9.0, 0.0)]);
    let error =
        game.with_cx(move |cx| cx.physics.probe().overlapping(&flat, EYE)).await.unwrap_err();
    assert!(error.to_string().contains("points that are not in a line"), "{error}");
    Ok(())
}
