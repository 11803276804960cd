//! Rays, casts, points and overlaps.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::lab::{InLab, assert_at, ball, block, cube, lab, moving, space};
use crate::support::{Outcome, assert_near, game};

const FAR: Vec2 = vec2(500.0, 50.0);
const EYE: Vec2 = vec2(0.0, 50.0);

#[tokio::test]
async fn a_ray_and_a_cast_give_the_first_hit_in_world_terms() -> Outcome {
    let mut game = lab().await?;
    game.spawn(block(200.0, 0.0, 20.0, 100.0)).await?;
    let turned = Transform::at(110.0, 40.0).rotated(std::f32::consts::FRAC_PI_2);
    let near = game.spawn((turned, Collider::rect(100.0, 20.0))).await?;
    let hits = game.act(|cx| {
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
    let mut game = lab().await?;
    let all = game
        .act(|cx| {
            let form = Collider::circle(10.0);
            [form.clone().sensor(), form.clone(), form.layers(2).hits(0)]
                .map(|collider| cx.world.spawn((Transform::from(EYE), collider)))
        })
        .await?;
    game.act(move |cx| {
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
    let look =
        |_: &mut Built, cx: &mut Cx| cx.physics.probe().ray(vec2(100.0, 0.0), vec2(100.0, 99.0));
    assert_near(game.with(look).await?.unwrap().distance, 40.0, 0.001);
    game.step(1).await?;
    assert!(game.with(look).await?.unwrap().distance > 40.1);
    Ok(())
}

#[tokio::test]
async fn a_frozen_scene_shows_spawns_moves_and_deaths_to_queries() -> Outcome {
    for body in [Body::dynamic(), Body::fixed(), Body::kinematic(), Body::character()] {
        let mut game = space().await?;
        game.spawn(ball(-99.0, 0.0, Body::dynamic())).await?;
        game.step(5).await?;
        game.scale(0.0).await?;
        let look = |cx: &mut Cx| [EYE, FAR].map(|point| cx.physics.probe().at(point));
        let it = game.spawn(ball(EYE.x, EYE.y, body)).await?;
        assert_eq!(game.act(look).await?, [vec![it], vec![]]);
        game.act(move |cx| cx.world.teleport(it, FAR)).await?;
        assert_eq!(game.act(look).await?, [vec![], vec![it]]);
        game.act(move |cx| cx.world.destroy(it)).await?;
        assert_eq!(game.act(look).await?, [vec![], vec![]]);
    }
    Ok(())
}

#[tokio::test]
async fn a_query_finds_a_fast_body_where_its_transform_is() -> Outcome {
    let mut game = space().await?;
    let it = game.spawn(ball(0.0, 0.0, moving(3000.0, 0.0))).await?;
    game.step(7).await?;
    let pos = game.pos(it).await?;
    assert_eq!(game.act(move |cx| cx.physics.probe().at(pos)).await?, [it]);
    Ok(())
}
