//! A character with no gravity.

use std::sync::mpsc;

use greenroom::prelude::*;
use proptest::{collection::vec, prelude::*};

use super::{
    lab::{Heard, InLab, assert_at, ball, block, cube, lab, space},
    walker::SKIN,
};
use crate::support::{Outcome, assert_near, block_on, seeded};

const WAYS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

/// Sets this velocity in every frame, and returns where the character is after each.
async fn steer(
    game: &mut Headless,
    me: Entity,
    velocity: Vec2,
    frames: u32,
) -> Result<Vec<Vec2>, Error> {
    let (sender, path) = mpsc::channel();
    game.lab(move |lab, _| {
        lab.each_step =
            Some(Box::new(move |cx| cx.world.get_mut::<Body>(me).unwrap().velocity = velocity));
        lab.each_frame = Some(Box::new(move |cx| {
            sender.send(cx.world.get::<Transform>(me).unwrap().pos).unwrap()
        }));
    })
    .await?;
    game.step(frames).await?;
    Ok(path.try_iter().collect())
}

/// A rectangle, in a level whose x axis points along `way`.
fn wall(way: Vec2, center: Vec2, size: Vec2) -> (Transform, Collider) {
    let size = way.rotate(size).abs();
    (Transform::from(way.rotate(center)), Collider::rect(size.x, size.y))
}

#[tokio::test]
async fn it_slides_along_any_wall_and_keeps_that_part_of_its_velocity() -> Outcome {
    for (way, shape) in WAYS.into_iter().flat_map(|way| [ball, cube].map(|it| (way, it))) {
        let mut game = space().await?;
        game.spawn(wall(way, vec2(30.0, 0.0), vec2(20.0, 900.0))).await?;
        let me = game.spawn(shape(0.0, 0.0, Body::character())).await?;
        let path = steer(&mut game, me, way.rotate(vec2(120.0, 60.0)), 60).await?;
        assert_at(path[59], way.rotate(vec2(10.0 - SKIN, 60.0)), 0.05);
        assert_at(game.velocity(me).await?, way.rotate(vec2(0.0, 60.0)), 0.05);
    }
    Ok(())
}

#[tokio::test]
async fn it_gets_round_a_pillar_on_either_side_also_when_only_it_is_weightless() -> Outcome {
    for (way, side) in WAYS.into_iter().flat_map(|way| [(way, -4.0), (way, 4.0)]) {
        let mut ends = Vec::new();
        for (mut game, scale) in [(space().await?, 1.0), (lab().await?, 0.0)] {
            let at = Transform::from(way.rotate(vec2(60.0, side)));
            game.spawn((at, Collider::circle(20.0))).await?;
            let me = game.spawn(ball(0.0, 0.0, Body::character().gravity_scale(scale))).await?;
            ends.push(steer(&mut game, me, way * 120.0, 90).await?[89]);
        }
        assert_eq!(ends[0], ends[1]);
        assert!(ends[0].dot(way) > 100.0, "{ends:?}");
        assert_near(ends[0].dot(way.perp()), side - side.signum() * 30.25, 0.3);
    }
    Ok(())
}

#[tokio::test]
async fn no_wall_draws_it_into_a_recess_or_lets_it_climb_a_ledge() -> Outcome {
    for way in WAYS {
        for (face, end) in [(17.0, 120.0), (5.0, 20.0 - SKIN)] {
            let mut game = space().await?;
            game.spawn(wall(way, vec2(0.0, 21.0), vec2(60.0, 20.0))).await?;
            game.spawn(wall(way, vec2(130.0, face + 10.0), vec2(200.0, 20.0))).await?;
            let me = game.spawn(cube(0.0, 0.0, Body::character())).await?;
            steer(&mut game, me, way.perp() * 60.0, 5).await?;
            let path = steer(&mut game, me, way * 120.0, 60).await?;
            assert_at(path[59], way.rotate(vec2(end, 1.0 - SKIN)), 0.05);
        }
    }
    Ok(())
}

#[tokio::test]
async fn it_rests_in_a_corner_of_any_angle() -> Outcome {
    for (way, lean) in WAYS.into_iter().flat_map(|way| [0.2, 0.8, 1.3].map(|it| (way, it))) {
        let mut game = space().await?;
        for lean in [lean, -lean] {
            let at = Transform::from(way * 100.0).rotated(way.to_angle() + lean);
            game.spawn((at, Collider::rect(4.0, 400.0))).await?;
        }
        let me = game.spawn(ball(0.0, 0.0, Body::character())).await?;
        let path = steer(&mut game, me, way.rotate(vec2(200.0, 9.0)), 120).await?;
        assert_at(path[119], way * (100.0 - 12.25 / Vec2::from_angle(lean).x), 0.3);
        assert!(path[100..].iter().all(|&at| at == path[119]), "{path:?}");
        assert_eq!(game.velocity(me).await?, Vec2::ZERO);
    }
    Ok(())
}

#[tokio::test]
async fn a_moving_wall_pushes_it_and_does_not_drag_it_along() -> Outcome {
    for way in WAYS {
        let mut game = space().await?;
        let (at, form) = wall(way, vec2(-20.0, 0.0), vec2(2.0, 900.0));
        game.spawn((at, form, Body::kinematic().moving(way.rotate(vec2(1500.0, 90.0))))).await?;
        let me = game.spawn(cube(0.0, 0.0, Body::character())).await?;
        game.step(12).await?;
        assert_at(game.pos(me).await?, way * (291.0 + SKIN), 0.1);
    }
    Ok(())
}

#[tokio::test]
async fn it_pushes_a_crate_in_any_direction() -> Outcome {
    for way in WAYS {
        let mut game = space().await?;
        let load = game.spawn(cube(way.x * 30.0, way.y * 30.0, Body::dynamic())).await?;
        let me = game.spawn(cube(0.0, 0.0, Body::character())).await?;
        let path = steer(&mut game, me, way * 120.0, 60).await?;
        assert_at(path[59], way * 119.0, 2.0);
        assert_at(game.pos(load).await?, path[59] + way * 22.0, 2.0);
    }
    Ok(())
}

#[tokio::test]
async fn its_ground_is_the_wall_toward_the_bottom_of_the_screen() -> Outcome {
    for way in WAYS {
        let mut game = space().await?;
        let wall = game.spawn(wall(way, vec2(30.0, 0.0), vec2(20.0, 900.0))).await?;
        let me = game.spawn(cube(0.0, 0.0, Body::character())).await?;
        let ground = (way == Vec2::Y).then_some(wall);
        for velocity in [way * 120.0, Vec2::ZERO, way.perp() * 120.0] {
            steer(&mut game, me, velocity, 10).await?;
            assert_eq!(game.ground(me).await?, ground);
        }
        let heard = [Heard::Collided(wall)].into_iter().chain(ground.map(Heard::Landed));
        assert_eq!(game.heard(me).await?, Vec::from_iter(heard));
        steer(&mut game, me, way * -6.0, 1).await?;
        assert_eq!(game.ground(me).await?, None);
    }
    Ok(())
}

#[tokio::test]
async fn a_one_way_collider_stops_it_only_on_its_way_down_the_screen() -> Outcome {
    for way in WAYS {
        let mut game = space().await?;
        let (at, form) = block(way.x * 50.0 - 20.0, way.y * 50.0 - 20.0, 40.0, 40.0);
        game.spawn((at, form.one_way())).await?;
        let me = game.spawn(cube(0.0, 0.0, Body::character())).await?;
        let end = if way == Vec2::Y { 20.0 - SKIN } else { 120.0 };
        assert_at(steer(&mut game, me, way * 120.0, 60).await?[59], way * end, 0.05);
    }
    Ok(())
}

/// A shape, where it is, its size, its angle, and its velocity and spin if it moves.
type Rock = (u8, Vec2, Vec2, f32, Option<(Vec2, f32)>);
/// A velocity, and how many frames it lasts.
type Input = (Vec2, u32);

/// Plays in a level that is mirrored if `flip` is -1 and then turned to `way`. Returns the path as
/// it would be in the level that is neither.
async fn roam(
    (is_box, rocks, inputs): (bool, Vec<Rock>, Vec<Input>),
    way: Vec2,
    flip: f32,
) -> Result<Vec<Vec2>, Error> {
    let place = move |point: Vec2| way.rotate(point * vec2(1.0, flip));
    let form = move |shape, size: Vec2| {
        let dart = [vec2(-0.5, 0.5), vec2(0.1, -0.5), vec2(0.5, 0.4), Vec2::ZERO];
        let Vec2 { x: width, y: height } = place(size).abs();
        match shape {
            0 | 1 => Collider::rect(width, height),
            2 => Collider::capsule(width, height),
            _ => Collider::polygon(dart.map(|corner| place(corner * size))),
        }
    };
    let mut game = space().await?;
    for side in WAYS {
        game.spawn((Transform::from(place(side * 300.0)), form(0, Vec2::splat(320.0)))).await?;
    }
    for (shape, at, size, angle, motion) in rocks {
        let at = Transform::from(place(at)).rotated(if shape == 0 { 0.0 } else { angle * flip });
        let moving = |(velocity, spin)| Body::kinematic().moving(place(velocity)).spinning(spin);
        let body = motion.map_or(Body::fixed(), |(velocity, spin)| moving((velocity, spin * flip)));
        game.spawn((at, body, form(shape, size))).await?;
    }
    let own = form(if is_box { 0 } else { 2 }, vec2(16.0, 24.0));
    let me = game.spawn((Transform::default(), Body::character(), own)).await?;
    let mut path = Vec::new();
    for (velocity, frames) in inputs {
        path.extend(steer(&mut game, me, place(velocity), frames).await?);
    }
    Ok(path.into_iter().map(|at| vec2(at.dot(way), at.dot(way.perp()) * flip)).collect())
}

#[test]
fn a_mirrored_or_turned_level_gives_the_mirrored_or_turned_path() {
    let pair = |range: std::ops::Range<f32>| (range.clone(), range).prop_map(Vec2::from);
    let at = (0.0..6.3_f32, 60.0..130_f32).prop_map(|(to, far)| Vec2::from_angle(to) * far);
    let motion = proptest::option::weighted(0.15, (pair(-40.0..40.0), -1.0..1_f32));
    let rock = (0..4_u8, at, pair(6.0..60.0), 0.0..6.3_f32, motion);
    let cases = (any::<bool>(), vec(rock, 4..12), vec((pair(-400.0..400.0), 5..25_u32), 5));
    let result = seeded(24).run(&cases, |level| {
        let plain = block_on(roam(level.clone(), Vec2::X, 1.0))?;
        for (way, flip) in WAYS.into_iter().flat_map(|way| [(way, 1.0), (way, -1.0)]).skip(1) {
            let path = block_on(roam(level.clone(), way, flip))?;
            let apart =
                plain.iter().zip(&path).enumerate().find(|(_, (a, b))| a.distance(**b) > 0.5);
            prop_assert_eq!(apart, None, "turned to {}, with y times {}", way, flip);
        }
        Ok(())
    });
    result.unwrap();
}
