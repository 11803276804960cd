//! Colliders made of several shapes, and the warning that suggests one.

use greenroom::prelude::*;

use super::harness::{ContactEvent, FLOOR, PhysicsHarness, assert_at, floor, game_with_gravity};
use crate::support::{Outcome, assert_fails};

#[tokio::test]
async fn a_table_stands_on_its_legs_as_one_entity() -> Outcome {
    let leg = Collider::polygon([vec2(-4.0, 0.0), vec2(0.0, 5.0), vec2(4.0, 0.0), vec2(0.0, 30.0)]);
    let legs =
        Collider::compound([leg.offset(-30.0, 0.0), Collider::circle(15.0).offset(30.0, 15.0)]);
    let table = Collider::compound([Collider::rect(80.0, 10.0), legs.offset(0.0, 5.0)]);
    let mut game = game_with_gravity().await?;
    let floor = game.spawn(floor()).await?;
    let table = game.spawn((Transform::at(0.0, 300.0), Body::dynamic(), table)).await?;
    game.step(120).await?;
    assert_at(game.pos(table).await?, vec2(0.0, FLOOR - 35.0), 0.6);
    assert_eq!(
        game.take_events(table).await?,
        [ContactEvent::Collided(floor), ContactEvent::Landed(floor)]
    );
    let found = |x: f32| move |cx: &mut Cx| cx.physics.probe().at(vec2(x, FLOOR - 15.0));
    assert_eq!(
        (game.with_cx(found(0.0)).await?, game.with_cx(found(30.0)).await?),
        (vec![], vec![table])
    );
    Ok(())
}

#[tokio::test]
async fn a_compound_with_no_parts_a_bad_part_or_a_part_with_settings_is_a_fault() -> Outcome {
    let cases = [
        (vec![], "no parts"),
        (vec![Collider::circle(5.0), Collider::rect(0.0, 5.0)], "size"),
        (vec![Collider::circle(5.0).sensor()], "other settings on the whole"),
    ];
    for (parts, words) in cases {
        assert_fails(
            game_with_gravity().await?.spawn((Collider::compound(parts),)).await,
            &[words],
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_falling_body_whose_only_colliders_are_on_its_children_is_warned_of_once() -> Outcome {
    let solid = Collider::circle(5.0);
    let cases = [
        (Body::dynamic(), None, solid.clone(), 1),
        (Body::character(), None, solid.clone(), 1),
        (Body::dynamic(), Some(solid.clone()), solid.clone(), 0),
        (Body::dynamic(), None, solid.clone().sensor(), 0),
        (Body::kinematic(), None, solid, 0),
    ];
    for (body, cart_collider, wheel_collider, count) in cases {
        let mut game = game_with_gravity().await?;
        game.with_cx(move |cx| {
            let cart = cx.world.spawn((Name::new("cart"), body));
            cart_collider.into_iter().for_each(|it| cx.world.insert(cart, it));
            let (axle, wheel) = (cx.world.spawn(()), cx.world.spawn((wheel_collider,)));
            cx.world.set_parent(axle, cart);
            cx.world.set_parent(wheel, axle);
        })
        .await?;
        game.step(10).await?;
        let warnings = game.take_warnings();
        assert_eq!(warnings.len(), count, "{warnings:?}");
        assert!(warnings.iter().all(|it| it.contains("cart") && it.contains("Collider::compound")));
    }
    Ok(())
}
