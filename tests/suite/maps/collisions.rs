//! Bodies and queries on maps.

use greenroom::{TileMap, prelude::*};

use super::files::*;
use crate::support::{InScene, Outcome, assert_near};

async fn position(game: &mut Headless, entity: Entity) -> Result<Vec2, Error> {
    game.cx(move |cx| cx.world.get::<Transform>(entity).unwrap().pos).await
}

/// 300 cells long, so that it spans many chunks. Its top is at y 32.
fn long_floor() -> String {
    let [air, floor] = ["0", "1"].map(|it| it.repeat(300));
    tmx((300, 3), &layer("Walls", "", &[&air, &air, &floor]))
}

#[tokio::test]
async fn a_box_slides_over_every_join_and_falls_where_a_cell_is_taken() -> Outcome {
    let (mut game, _) = open(&[("a.tmx", &long_floor())], |it| it.friction(0.0)).await?;
    let body = (
        Transform::at(20.0, 26.0),
        Body::dynamic().moving(vec2(1200.0, 0.0)),
        Collider::rect(12.0, 12.0),
    );
    let body = game.cx(|cx| cx.world.spawn(body)).await?;
    game.step(180).await?;
    let at = position(&mut game, body).await?;
    assert_near(at.x, 3620.0, 1.0);
    assert_near(at.y, 26.0, 0.3);
    game.cx(move |cx| cx.world.get_mut::<Body>(body).unwrap().velocity = Vec2::ZERO).await?;
    game.step(200).await?;
    with_map(&mut game, |map| (225..228).for_each(|x| _ = map.set("Walls", (x, 2), 0))).await?;
    game.step(30).await?;
    assert!(position(&mut game, body).await?.y > 100.0);
    Ok(())
}

#[tokio::test]
async fn a_character_walks_up_a_tiles_shape_or_a_rules_slope() -> Outcome {
    for slope in ["2", "4"] {
        let map = tmx((6, 2), &layer("a", "", &[&format!("00{slope}111"), "111111"]));
        let (mut game, map) =
            open(&[("a.tmx", &map)], |it| it.solid("a").slope(("a", 4), 0.0, 1.0)).await?;
        let hero = game
            .cx(|cx| {
                cx.world.spawn((
                    Transform::at(8.0, 9.0),
                    Body::character(),
                    Collider::rect(8.0, 12.0),
                ))
            })
            .await?;
        for _ in 0..70 {
            game.cx(move |cx| cx.world.get_mut::<Body>(hero).unwrap().velocity.x = 60.0).await?;
            game.step(1).await?;
        }
        let at = position(&mut game, hero).await?;
        assert!(at.x > 60.0 && (at.y + 6.25).abs() < 0.3, "{at}");
        assert_eq!(game.cx(move |cx| cx.physics.ground(hero)).await?, Some(map));
    }
    Ok(())
}

#[tokio::test]
async fn one_way_tiles_and_objects_let_a_body_up_and_then_hold_it() -> Outcome {
    let object = r#"<objectgroup><object class="one_way" x="0" y="0" width="16" height="16"/></objectgroup>"#;
    for contents in [&layer("one_way", "", &["1"]), object] {
        let (mut game, _) = open(&[("a.tmx", &tmx((1, 1), contents))], |it| it).await?;
        let body = (
            Transform::at(8.0, 40.0),
            Body::dynamic().moving(vec2(0.0, -400.0)),
            Collider::rect(8.0, 8.0),
        );
        let body = game.cx(|cx| cx.world.spawn(body)).await?;
        game.step(90).await?;
        assert_near(position(&mut game, body).await?.y, -4.0, 0.3);
    }
    Ok(())
}

#[tokio::test]
async fn queries_see_a_moved_and_scaled_map_far_from_any_body_and_see_it_change() -> Outcome {
    let (mut game, map) = open(&[("a.tmx", &long_floor())], |it| it).await?;
    game.cx(move |cx| cx.world.insert(map, Transform::at(0.0, 100.0).scaled(2.0))).await?;
    game.cx(move |cx| cx.world.teleport(map, vec2(0.0, 100.0))).await?;
    for (value, is_there) in [(1, true), (0, false)] {
        with_map(&mut game, move |map: &mut TileMap| map.set("Walls", (280, 1), value)).await?;
        game.cx(move |cx| {
            let (probe, ball, start) =
                (cx.physics.probe(), Collider::circle(4.0), vec2(-50_000.0, 148.0));
            let ray = probe
                .ray(start, vec2(50_000.0, 148.0))
                .map(|it| (it.entity, it.point.round(), it.normal));
            assert_eq!(ray, is_there.then_some((map, vec2(8960.0, 148.0), Vec2::NEG_X)));
            let cast = probe.cast(&ball, vec2(8976.0, 0.0), vec2(8976.0, 900.0)).unwrap();
            assert_eq!(cast.point.round(), vec2(8976.0, if is_there { 132.0 } else { 164.0 }));
            assert_eq!(probe.overlapping(&ball, vec2(8957.0, 148.0)).len(), usize::from(is_there));
            assert_eq!(
                [probe.except(map), probe.hits(2)].map(|it| it.at(vec2(99.0, 170.0))),
                [[], []]
            );
        })
        .await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_flipped_slope_is_flipped_also_when_it_is_taken_and_put_back() -> Outcome {
    for tile in [2, 4] {
        let map = tmx(
            (1, 1),
            &layer("a", "", &["0"]).replace(">0<", &format!(">{}<", tile | 1_u32 << 31)),
        );
        let (mut game, _) = open(&[("a.tmx", &map)], |it| it.slope(("a", 4), 0.0, 1.0)).await?;
        with_map(&mut game, |map| map.set("a", (0, 0), 0).map(|old| map.set("a", (0, 0), old)))
            .await?;
        let top = game.cx(|cx| cx.physics.probe().ray(vec2(2.0, -9.0), vec2(2.0, 99.0))).await?;
        assert_near(top.unwrap().point.y, 2.0, 0.01);
    }
    Ok(())
}
