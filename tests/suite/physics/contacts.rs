//! Contacts that begin, go on and end; sensors; landings.

use greenroom::prelude::*;

use super::lab::{FLOOR, Heard, InLab, assert_at, ball, block, cube, floor, lab, moving, space};
use crate::support::{InScene, Log, Outcome, blank};

/// A box that has fallen asleep on the floor, and the floor, with nothing left to hear.
async fn resting() -> Result<(Headless, Entity, Entity), Error> {
    let mut game = lab().await?;
    let floor = game.spawn(floor()).await?;
    let it = game.spawn(cube(0.0, 200.0, Body::dynamic())).await?;
    game.step(240).await?;
    assert_eq!(game.heard(it).await?, [Heard::Collided(floor), Heard::Landed(floor)]);
    assert_eq!(game.heard(floor).await?, [Heard::Collided(it)]);
    Ok((game, it, floor))
}

#[tokio::test]
async fn both_sides_hear_of_a_bounce_with_normals_that_point_at_them() -> Outcome {
    for side in [-1.0, 1.0] {
        let mut game = space().await?;
        let wall = game.spawn(cube(60.0 * side, 0.0, Body::fixed())).await?;
        let (at, body, collider) = ball(0.0, 0.0, moving(200.0 * side, 0.0));
        let it = game.spawn((at, body, collider.bounce(1.0))).await?;
        game.step(60).await?;
        assert_eq!(game.heard(it).await?, [Heard::Collided(wall), Heard::Separated(wall)]);
        assert_eq!(game.heard(wall).await?, [Heard::Collided(it), Heard::Separated(it)]);
        assert_at(game.normal(it).await?, vec2(-side, 0.0), 0.001);
        assert_at(game.normal(wall).await?, vec2(side, 0.0), 0.001);
    }
    Ok(())
}

#[tokio::test]
async fn a_contact_goes_on_in_every_step_through_sleep() -> Outcome {
    let ((mut game, it, floor), log) = (resting().await?, Log::default());
    let heard = log.clone();
    game.act(move |cx| {
        cx.events.listen_on(it, move |_, touch: &Touching| {
            heard.add(touch.other == floor && touch.normal.distance(Vec2::NEG_Y) < 0.01);
        })
    })
    .await?;
    game.scale(0.5).await?;
    game.step(20).await?;
    assert_eq!(log.take(), ["true"; 10]);
    assert_eq!(game.act(move |cx| cx.physics.contacts(floor).collect::<Vec<_>>()).await?, [it]);
    Ok(())
}

#[tokio::test]
async fn each_jump_is_one_landing() -> Outcome {
    let (mut game, it, floor) = resting().await?;
    for speed in [100.0, 400.0, 1500.0] {
        game.edit(it, move |body: &mut Body| body.velocity.y = -speed).await?;
        game.step(4).await?;
        assert_eq!(game.ground(it).await?, None);
        game.step(240).await?;
        let jump = [Heard::Separated(floor), Heard::Collided(floor), Heard::Landed(floor)];
        assert_eq!(game.heard(it).await?, jump);
    }
    Ok(())
}

#[tokio::test]
async fn a_wall_or_a_ceiling_is_no_ground() -> Outcome {
    for velocity in [vec2(99.0, 0.0), vec2(0.0, -99.0)] {
        let mut game = lab().await?;
        let wall = game.spawn(cube(velocity.x / 2.0, velocity.y / 2.0, Body::fixed())).await?;
        let it =
            game.spawn(ball(0.0, 0.0, Body::dynamic().moving(velocity).gravity_scale(0.0))).await?;
        game.step(30).await?;
        assert_eq!(game.heard(it).await?, [Heard::Collided(wall)]);
        assert_eq!(game.ground(it).await?, None);
    }
    Ok(())
}

#[tokio::test]
async fn a_listener_that_comes_late_hears_of_no_old_landing() -> Outcome {
    let (mut game, log) = (blank().await?, Log::default());
    game.cx(|cx| cx.world.spawn(floor())).await?;
    let it = game.cx(|cx| cx.world.spawn(cube(0.0, 380.0, Body::dynamic()))).await?;
    game.step(60).await?;
    let heard = log.clone();
    game.cx(move |cx| cx.events.listen_on(it, move |_, _: &Landed| heard.add("landed"))).await?;
    game.step(10).await?;
    assert!(log.take().is_empty());
    game.cx(move |cx| cx.physics.apply_impulse(it, vec2(0.0, -200.0))).await?;
    game.step(60).await?;
    assert_eq!(log.take(), ["landed"]);
    Ok(())
}

#[tokio::test]
async fn a_change_of_collider_or_mass_does_not_break_a_contact() -> Outcome {
    let (mut game, it, floor) = resting().await?;
    game.edit(it, |collider| *collider = Collider::rect(30.0, 20.0)).await?;
    game.step(60).await?;
    game.edit(it, |body: &mut Body| *body = body.mass(3.0)).await?;
    game.step(60).await?;
    game.edit(floor, |collider| *collider = Collider::rect(500.0, 40.0)).await?;
    game.step(60).await?;
    assert_eq!(game.heard(it).await?, []);
    Ok(())
}

#[tokio::test]
async fn whatever_takes_one_side_away_ends_the_contact_once() -> Outcome {
    let ways: [fn(&mut Cx, Entity); 6] = [
        |cx, it| cx.world.destroy(it),
        |cx, it| drop(cx.world.remove::<Collider>(it)),
        |cx, it| drop((cx.world.remove::<Collider>(it), cx.world.remove::<Body>(it))),
        |cx, it| cx.world.insert(it, Collider::circle(10.0).hits(0)),
        |cx, it| cx.world.insert(it, Body::fixed()),
        |cx, it| cx.world.teleport(it, vec2(0.0, -900.0)),
    ];
    for take_away in ways {
        let (mut game, it, floor) = resting().await?;
        game.act(move |cx| take_away(cx, it)).await?;
        game.step(5).await?;
        assert_eq!(game.heard(floor).await?, [Heard::Separated(it)]);
        assert_eq!(game.act(move |cx| cx.physics.contacts(floor).count()).await?, 0);
        assert_eq!(game.ground(it).await?, None);
    }
    Ok(())
}

#[tokio::test]
async fn a_bullet_that_dies_on_its_first_hit_touches_nothing_more() -> Outcome {
    let mut game = space().await?;
    let first = game.spawn(cube(50.0, -10.0, Body::fixed())).await?;
    let second = game.spawn(cube(50.0, 10.0, Body::fixed())).await?;
    let bullet = game.spawn(cube(0.0, 0.0, moving(120.0, 0.0))).await?;
    game.act(move |cx| {
        cx.events.listen_on(bullet, move |cx, _: &Collided| cx.world.destroy(bullet))
    })
    .await?;
    game.step(60).await?;
    assert_eq!(game.heard(bullet).await?, [Heard::Collided(first)]);
    assert_eq!(game.heard(first).await?, [Heard::Collided(bullet), Heard::Separated(bullet)]);
    assert_eq!(game.heard(second).await?, []);
    Ok(())
}

#[tokio::test]
async fn a_sensor_reports_whatever_moves_through_and_stops_nothing() -> Outcome {
    let kinds = [Some(Body::dynamic()), Some(Body::kinematic()), Some(Body::character()), None];
    for (mover, gate) in kinds
        .into_iter()
        .flat_map(|it| [None, Some(Body::fixed()), Some(Body::kinematic())].map(|gate| (it, gate)))
    {
        for mover_senses in [false, true] {
            if mover_senses && mover == Some(Body::character()) {
                continue;
            }
            let mut game = space().await?;
            let form = |senses| {
                if senses { Collider::circle(10.0).sensor() } else { Collider::circle(10.0) }
            };
            let post = game.spawn((Transform::at(60.0, 0.0), form(!mover_senses))).await?;
            let it = game.spawn((Transform::default(), form(mover_senses))).await?;
            game.act(move |cx| {
                gate.into_iter().for_each(|body| cx.world.insert(post, body));
                match mover {
                    Some(body) => cx.world.insert(it, body.moving(vec2(120.0, 0.0))),
                    None => drop(cx.timers.tween(1.0).position(it, Vec2::ZERO, vec2(120.0, 0.0))),
                }
            })
            .await?;
            game.step(60).await?;
            assert_eq!(game.heard(post).await?, [Heard::Collided(it), Heard::Separated(it)]);
            assert_eq!(game.normal(it).await?, Vec2::ZERO);
            assert_at(game.pos(it).await?, vec2(120.0, 0.0), 0.01);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_sensor_notices_a_sleeper_that_it_appears_on_and_a_bullet() -> Outcome {
    let (mut game, it, _) = resting().await?;
    let zone =
        game.spawn((Transform::at(0.0, FLOOR - 30.0), Collider::circle(20.0).sensor())).await?;
    game.step(120).await?;
    assert_eq!(game.heard(zone).await?, [Heard::Collided(it)]);

    let bullet = game.spawn(ball(-370.0, FLOOR - 40.0, moving(9000.0, 0.0).ccd())).await?;
    game.step(6).await?;
    assert_eq!(game.heard(zone).await?, [Heard::Collided(bullet), Heard::Separated(bullet)]);
    Ok(())
}

#[tokio::test]
async fn a_kinematic_body_reports_what_it_passes_through() -> Outcome {
    for other in [Body::kinematic(), Body::fixed()] {
        let mut game = space().await?;
        let other = game.spawn(cube(60.0, 0.0, other)).await?;
        game.step(90).await?;
        let it = game.spawn(cube(0.0, 0.0, Body::kinematic().moving(vec2(120.0, 0.0)))).await?;
        game.step(60).await?;
        assert_eq!(game.heard(it).await?, [Heard::Collided(other), Heard::Separated(other)]);
        assert_at(game.normal(it).await?, Vec2::NEG_X, 0.001);
    }
    Ok(())
}

#[tokio::test]
async fn a_dynamic_body_flies_up_through_a_one_way_platform_unslowed_and_lands_on_it() -> Outcome {
    for speed in [500.0, 1500.0] {
        for platform_first in [false, true] {
            let mut game = lab().await?;
            let (at, slab) = block(-50.0, 0.0, 100.0, 8.0);
            let mut parts =
                [cube(0.0, 60.0, moving(0.0, -speed)), (at, Body::fixed(), slab.one_way())];
            parts.rotate_left(platform_first.into());
            let mut pair = game.act(|cx| parts.map(|it| cx.world.spawn(it))).await?;
            pair.rotate_left(platform_first.into());
            let [it, platform] = pair;
            let free = game.spawn(cube(200.0, 60.0, moving(0.0, -speed))).await?;
            game.step(25).await?;
            assert_at(game.pos(it).await?, game.pos(free).await?.with_x(0.0), 0.01);
            game.step(240).await?;
            assert_at(game.pos(it).await?, vec2(0.0, -10.0), 0.6);
            assert_eq!(game.heard(it).await?, [Heard::Collided(platform), Heard::Landed(platform)]);
        }
    }
    Ok(())
}
