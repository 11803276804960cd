//! Contacts that begin, go on and end; sensors; landings.

use greenroom::prelude::*;

use super::harness::{
    ContactEvent, FLOOR, PhysicsHarness, assert_at, ball, block, cube, floor, game_with_gravity,
    game_without_gravity, moving,
};
use crate::support::{InScene, Log, Outcome, blank};

/// Returns a game, a box that has fallen asleep on the floor, and the floor. The events of the
/// landing have already been taken.
async fn resting_box() -> Result<(Headless, Entity, Entity), Error> {
    let mut game = game_with_gravity().await?;
    let floor = game.spawn(floor()).await?;
    let entity = game.spawn(cube(0.0, 200.0, Body::dynamic())).await?;
    game.step(240).await?;
    assert_eq!(
        game.take_events(entity).await?,
        [ContactEvent::Collided(floor), ContactEvent::Landed(floor)]
    );
    assert_eq!(game.take_events(floor).await?, [ContactEvent::Collided(entity)]);
    Ok((game, entity, floor))
}

#[tokio::test]
async fn both_sides_hear_of_a_bounce_with_normals_that_point_at_them() -> Outcome {
    for side in [-1.0, 1.0] {
        let mut game = game_without_gravity().await?;
        let wall = game.spawn(cube(60.0 * side, 0.0, Body::fixed())).await?;
        let (at, body, collider) = ball(0.0, 0.0, moving(200.0 * side, 0.0));
        let entity = game.spawn((at, body, collider.bounce(1.0))).await?;
        game.step(60).await?;
        assert_eq!(
            game.take_events(entity).await?,
            [ContactEvent::Collided(wall), ContactEvent::Separated(wall)]
        );
        assert_eq!(
            game.take_events(wall).await?,
            [ContactEvent::Collided(entity), ContactEvent::Separated(entity)]
        );
        assert_at(game.last_normal(entity).await?, vec2(-side, 0.0), 0.001);
        assert_at(game.last_normal(wall).await?, vec2(side, 0.0), 0.001);
    }
    Ok(())
}

#[tokio::test]
async fn a_contact_goes_on_in_every_step_through_sleep() -> Outcome {
    let ((mut game, entity, floor), log) = (resting_box().await?, Log::default());
    let heard = log.clone();
    game.with_cx(move |cx| {
        cx.events.listen_on(entity, move |_, touch: &Touching| {
            heard.add(touch.other == floor && touch.normal.distance(Vec2::NEG_Y) < 0.01);
        })
    })
    .await?;
    game.set_time_scale(0.5).await?;
    game.step(20).await?;
    assert_eq!(log.take(), ["true"; 10]);
    assert_eq!(
        game.with_cx(move |cx| cx.physics.contacts(floor).collect::<Vec<_>>()).await?,
        [entity]
    );
    Ok(())
}

#[tokio::test]
async fn each_jump_is_one_landing() -> Outcome {
    let (mut game, entity, floor) = resting_box().await?;
    for speed in [100.0, 400.0, 1500.0] {
        game.edit(entity, move |body: &mut Body| body.velocity.y = -speed).await?;
        game.step(4).await?;
        assert_eq!(game.ground(entity).await?, None);
        game.step(240).await?;
        let jump = [
            ContactEvent::Separated(floor),
            ContactEvent::Collided(floor),
            ContactEvent::Landed(floor),
        ];
        assert_eq!(game.take_events(entity).await?, jump);
    }
    Ok(())
}

#[tokio::test]
async fn a_wall_or_a_ceiling_is_no_ground() -> Outcome {
    for velocity in [vec2(99.0, 0.0), vec2(0.0, -99.0)] {
        let mut game = game_with_gravity().await?;
        let wall = game.spawn(cube(velocity.x / 2.0, velocity.y / 2.0, Body::fixed())).await?;
        let entity =
            game.spawn(ball(0.0, 0.0, Body::dynamic().moving(velocity).gravity_scale(0.0))).await?;
        game.step(30).await?;
        assert_eq!(game.take_events(entity).await?, [ContactEvent::Collided(wall)]);
        assert_eq!(game.ground(entity).await?, None);
    }
    Ok(())
}

#[tokio::test]
async fn a_listener_that_comes_late_hears_of_no_old_landing() -> Outcome {
    let (mut game, log) = (blank().await?, Log::default());
    game.cx(|cx| cx.world.spawn(floor())).await?;
    let entity = game.cx(|cx| cx.world.spawn(cube(0.0, 380.0, Body::dynamic()))).await?;
    game.step(60).await?;
    let heard = log.clone();
    game.cx(move |cx| cx.events.listen_on(entity, move |_, _: &Landed| heard.add("landed")))
        .await?;
    game.step(10).await?;
    assert!(log.take().is_empty());
    game.cx(move |cx| cx.physics.apply_impulse(entity, vec2(0.0, -200.0))).await?;
    game.step(60).await?;
    assert_eq!(log.take(), ["landed"]);
    Ok(())
}

#[tokio::test]
async fn a_change_of_collider_or_mass_does_not_break_a_contact() -> Outcome {
    let (mut game, entity, floor) = resting_box().await?;
    game.edit(entity, |collider| *collider = Collider::rect(30.0, 20.0)).await?;
    game.step(60).await?;
    game.edit(entity, |body: &mut Body| *body = body.mass(3.0)).await?;
    game.step(60).await?;
    game.edit(floor, |collider| *collider = Collider::rect(500.0, 40.0)).await?;
    game.step(60).await?;
    assert_eq!(game.take_events(entity).await?, []);
    Ok(())
}

#[tokio::test]
async fn whatever_takes_one_side_away_ends_the_contact_once() -> Outcome {
    let ways: [fn(&mut Cx, Entity); 6] = [
        |cx, entity| cx.world.destroy(entity),
        |cx, entity| drop(cx.world.remove::<Collider>(entity)),
        |cx, entity| drop((cx.world.remove::<Collider>(entity), cx.world.remove::<Body>(entity))),
        |cx, entity| cx.world.insert(entity, Collider::circle(10.0).hits(0)),
        |cx, entity| cx.world.insert(entity, Body::fixed()),
        |cx, entity| cx.world.teleport(entity, vec2(0.0, -900.0)),
    ];
    for take_away in ways {
        let (mut game, entity, floor) = resting_box().await?;
        game.with_cx(move |cx| take_away(cx, entity)).await?;
        game.step(5).await?;
        assert_eq!(game.take_events(floor).await?, [ContactEvent::Separated(entity)]);
        assert_eq!(game.with_cx(move |cx| cx.physics.contacts(floor).count()).await?, 0);
        assert_eq!(game.ground(entity).await?, None);
    }
    Ok(())
}

#[tokio::test]
async fn a_bullet_that_dies_on_its_first_hit_touches_nothing_more() -> Outcome {
    let mut game = game_without_gravity().await?;
    let first = game.spawn(cube(50.0, -10.0, Body::fixed())).await?;
    let second = game.spawn(cube(50.0, 10.0, Body::fixed())).await?;
    let bullet = game.spawn(cube(0.0, 0.0, moving(120.0, 0.0))).await?;
    game.with_cx(move |cx| {
        cx.events.listen_on(bullet, move |cx, _: &Collided| cx.world.destroy(bullet))
    })
    .await?;
    game.step(60).await?;
    assert_eq!(game.take_events(bullet).await?, [ContactEvent::Collided(first)]);
    assert_eq!(
        game.take_events(first).await?,
        [ContactEvent::Collided(bullet), ContactEvent::Separated(bullet)]
    );
    assert_eq!(game.take_events(second).await?, []);
    Ok(())
}

#[tokio::test]
async fn a_sensor_reports_whatever_moves_through_and_stops_nothing() -> Outcome {
    let kinds = [Some(Body::dynamic()), Some(Body::kinematic()), Some(Body::character()), None];
    for (mover, gate) in kinds
        .into_iter()
        .flat_map(|it| [None, Some(Body::fixed()), Some(Body::kinematic())].map(|gate| (it, gate)))
    {
        for mover_is_sensor in [false, true] {
            if mover_is_sensor && mover == Some(Body::character()) {
                continue;
            }
            let mut game = game_without_gravity().await?;
            let collider = |is_sensor| {
                if is_sensor { Collider::circle(10.0).sensor() } else { Collider::circle(10.0) }
            };
            let post = game.spawn((Transform::at(60.0, 0.0), collider(!mover_is_sensor))).await?;
            let entity = game.spawn((Transform::default(), collider(mover_is_sensor))).await?;
            game.with_cx(move |cx| {
                gate.into_iter().for_each(|body| cx.world.insert(post, body));
                match mover {
                    Some(body) => cx.world.insert(entity, body.moving(vec2(120.0, 0.0))),
                    None => {
                        cx.timers.tween(1.0).position(entity, Vec2::ZERO, vec2(120.0, 0.0));
                    }
                }
            })
            .await?;
            game.step(60).await?;
            assert_eq!(
                game.take_events(post).await?,
                [ContactEvent::Collided(entity), ContactEvent::Separated(entity)]
            );
            assert_eq!(game.last_normal(entity).await?, Vec2::ZERO);
            assert_at(game.pos(entity).await?, vec2(120.0, 0.0), 0.01);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_sensor_notices_a_sleeper_that_it_appears_on_and_a_bullet() -> Outcome {
    let (mut game, entity, _) = resting_box().await?;
    let zone =
        game.spawn((Transform::at(0.0, FLOOR - 30.0), Collider::circle(20.0).sensor())).await?;
    game.step(120).await?;
    assert_eq!(game.take_events(zone).await?, [ContactEvent::Collided(entity)]);

    let bullet = game.spawn(ball(-370.0, FLOOR - 40.0, moving(9000.0, 0.0).ccd())).await?;
    game.step(6).await?;
    assert_eq!(
        game.take_events(zone).await?,
        [ContactEvent::Collided(bullet), ContactEvent::Separated(bullet)]
    );
    Ok(())
}

#[tokio::test]
async fn a_kinematic_body_reports_what_it_passes_through() -> Outcome {
    for other in [Body::kinematic(), Body::fixed()] {
        let mut game = game_without_gravity().await?;
        let other = game.spawn(cube(60.0, 0.0, other)).await?;
        game.step(90).await?;
        let entity = game.spawn(cube(0.0, 0.0, Body::kinematic().moving(vec2(120.0, 0.0)))).await?;
        game.step(60).await?;
        assert_eq!(
            game.take_events(entity).await?,
            [ContactEvent::Collided(other), ContactEvent::Separated(other)]
        );
        assert_at(game.last_normal(entity).await?, Vec2::NEG_X, 0.001);
    }
    Ok(())
}

#[tokio::test]
async fn a_dynamic_body_flies_up_through_a_one_way_platform_unslowed_and_lands_on_it() -> Outcome {
    for speed in [500.0, 1500.0] {
        for platform_first in [false, true] {
            let mut game = game_with_gravity().await?;
            let (at, slab) = block(-50.0, 0.0, 100.0, 8.0);
            let mut parts =
                [cube(0.0, 60.0, moving(0.0, -speed)), (at, Body::fixed(), slab.one_way())];
            parts.rotate_left(platform_first.into());
            let mut pair = game.with_cx(|cx| parts.map(|it| cx.world.spawn(it))).await?;
            pair.rotate_left(platform_first.into());
            let [it, platform] = pair;
            let free = game.spawn(cube(200.0, 60.0, moving(0.0, -speed))).await?;
            game.step(25).await?;
            assert_at(game.pos(it).await?, game.pos(free).await?.with_x(0.0), 0.01);
            game.step(240).await?;
            assert_at(game.pos(it).await?, vec2(0.0, -10.0), 0.6);
            assert_eq!(
                game.take_events(it).await?,
                [ContactEvent::Collided(platform), ContactEvent::Landed(platform)]
            );
        }
    }
    Ok(())
}
