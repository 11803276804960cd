//! A character with no gravity.

use std::sync::mpsc;

use greenroom::prelude::*;
use proptest::{collection::vec, prelude::*};

use super::{
    character_harness::SKIN,
    harness::{
        ContactEvent, PhysicsHarness, assert_at, ball, block, cube, game_with_gravity,
        game_without_gravity,
    },
};
use crate::support::{Outcome, assert_near, block_on, seeded};

const DIRECTIONS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

/// Sets the character's velocity in every fixed step, and returns its position after each frame.
async fn steer(
    game: &mut Headless,
    character: Entity,
    velocity: Vec2,
    frames: u32,
) -> Result<Vec<Vec2>, Error> {
    let (sender, path) = mpsc::channel();
    game.with_lab(move |lab, _| {
        lab.on_fixed_update = Some(Box::new(move |cx| {
            cx.world.get_mut::<Body>(character).unwrap().velocity = velocity
        }));
        lab.on_update = Some(Box::new(move |cx| {
            sender.send(cx.world.get::<Transform>(character).unwrap().pos).unwrap()
        }));
    })
    .await?;
    game.step(frames).await?;
    Ok(path.try_iter().collect())
}

/// Returns a rectangular wall, in a level that is rotated so that its x axis points along
/// `direction`.
fn wall(direction: Vec2, center: Vec2, size: Vec2) -> (Transform, Collider) {
    let size = direction.rotate(size).abs();
    (Transform::from(direction.rotate(center)), Collider::rect(size.x, size.y))
}

#[tokio::test]
async fn a_character_slides_along_any_wall_and_keeps_that_part_of_its_velocity() -> Outcome {
    for (direction, shape) in
        DIRECTIONS.into_iter().flat_map(|direction| [ball, cube].map(|it| (direction, it)))
    {
        let mut game = game_without_gravity().await?;
        game.spawn(wall(direction, vec2(30.0, 0.0), vec2(20.0, 900.0))).await?;
        let character = game.spawn(shape(0.0, 0.0, Body::character())).await?;
        let path = steer(&mut game, character, direction.rotate(vec2(120.0, 60.0)), 60).await?;
        assert_at(path[59], direction.rotate(vec2(10.0 - SKIN, 60.0)), 0.05);
        assert_at(game.velocity(character).await?, direction.rotate(vec2(0.0, 60.0)), 0.05);
    }
    Ok(())
}

#[tokio::test]
async fn a_character_gets_round_a_pillar_on_either_side_also_when_only_it_is_weightless() -> Outcome
{
    for (direction, side) in
        DIRECTIONS.into_iter().flat_map(|direction| [(direction, -4.0), (direction, 4.0)])
    {
        let mut ends = Vec::new();
        for (mut game, scale) in
            [(game_without_gravity().await?, 1.0), (game_with_gravity().await?, 0.0)]
        {
            let at = Transform::from(direction.rotate(vec2(60.0, side)));
            game.spawn((at, Collider::circle(20.0))).await?;
            let character =
                game.spawn(ball(0.0, 0.0, Body::character().gravity_scale(scale))).await?;
            ends.push(steer(&mut game, character, direction * 120.0, 90).await?[89]);
        }
        assert_eq!(ends[0], ends[1]);
        assert!(ends[0].dot(direction) > 100.0, "{ends:?}");
        assert_near(ends[0].dot(direction.perp()), side - side.signum() * 30.25, 0.3);
    }
    Ok(())
}

#[tokio::test]
async fn no_wall_draws_it_into_a_recess_or_lets_it_climb_a_ledge() -> Outcome {
    for direction in DIRECTIONS {
        for (face, end) in [(17.0, 120.0), (5.0, 20.0 - SKIN)] {
            let mut game = game_without_gravity().await?;
            game.spawn(wall(direction, vec2(0.0, 21.0), vec2(60.0, 20.0))).await?;
            game.spawn(wall(direction, vec2(130.0, face + 10.0), vec2(200.0, 20.0))).await?;
            let character = game.spawn(cube(0.0, 0.0, Body::character())).await?;
            steer(&mut game, character, direction.perp() * 60.0, 5).await?;
            let path = steer(&mut game, character, direction * 120.0, 60).await?;
            assert_at(path[59], direction.rotate(vec2(end, 1.0 - SKIN)), 0.05);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_character_rests_in_a_corner_of_any_angle() -> Outcome {
    for (direction, lean) in
        DIRECTIONS.into_iter().flat_map(|direction| [0.2, 0.8, 1.3].map(|it| (direction, it)))
    {
        let mut game = game_without_gravity().await?;
        for lean in [lean, -lean] {
            let at = Transform::from(direction * 100.0).rotated(direction.to_angle() + lean);
            game.spawn((at, Collider::rect(4.0, 400.0))).await?;
        }
        let character = game.spawn(ball(0.0, 0.0, Body::character())).await?;
        let path = steer(&mut game, character, direction.rotate(vec2(200.0, 9.0)), 120).await?;
        assert_at(path[119], direction * (100.0 - 12.25 / Vec2::from_angle(lean).x), 0.3);
        assert!(path[100..].iter().all(|&at| at == path[119]), "{path:?}");
        assert_eq!(game.velocity(character).await?, Vec2::ZERO);
    }
    Ok(())
}

#[tokio::test]
async fn a_moving_wall_pushes_it_and_does_not_drag_it_along() -> Outcome {
    for direction in DIRECTIONS {
        let mut game = game_without_gravity().await?;
        let (at, collider) = wall(direction, vec2(-20.0, 0.0), vec2(2.0, 900.0));
        game.spawn((at, collider, Body::kinematic().moving(direction.rotate(vec2(1500.0, 90.0)))))
            .await?;
        let character = game.spawn(cube(0.0, 0.0, Body::character())).await?;
        game.step(12).await?;
        assert_at(game.pos(character).await?, direction * (291.0 + SKIN), 0.1);
    }
    Ok(())
}

#[tokio::test]
async fn a_character_pushes_a_crate_in_any_direction() -> Outcome {
    for direction in DIRECTIONS {
        let mut game = game_without_gravity().await?;
        let load =
            game.spawn(cube(direction.x * 30.0, direction.y * 30.0, Body::dynamic())).await?;
        let character = game.spawn(cube(0.0, 0.0, Body::character())).await?;
        let path = steer(&mut game, character, direction * 120.0, 60).await?;
        assert_at(path[59], direction * 119.0, 2.0);
        assert_at(game.pos(load).await?, path[59] + direction * 22.0, 2.0);
    }
    Ok(())
}

#[tokio::test]
async fn a_characters_ground_is_the_wall_toward_the_bottom_of_the_screen() -> Outcome {
    for direction in DIRECTIONS {
        let mut game = game_without_gravity().await?;
        let wall = game.spawn(wall(direction, vec2(30.0, 0.0), vec2(20.0, 900.0))).await?;
        let character = game.spawn(cube(0.0, 0.0, Body::character())).await?;
        let ground = (direction == Vec2::Y).then_some(wall);
        for velocity in [direction * 120.0, Vec2::ZERO, direction.perp() * 120.0] {
            steer(&mut game, character, velocity, 10).await?;
            assert_eq!(game.ground(character).await?, ground);
        }
        let heard =
            [ContactEvent::Collided(wall)].into_iter().chain(ground.map(ContactEvent::Landed));
        assert_eq!(game.take_events(character).await?, Vec::from_iter(heard));
        steer(&mut game, character, direction * -6.0, 1).await?;
        assert_eq!(game.ground(character).await?, None);
    }
    Ok(())
}

#[tokio::test]
async fn a_one_way_collider_stops_it_only_on_its_way_down_the_screen() -> Outcome {
    for direction in DIRECTIONS {
        let mut game = game_without_gravity().await?;
        let (at, collider) =
            block(direction.x * 50.0 - 20.0, direction.y * 50.0 - 20.0, 40.0, 40.0);
        game.spawn((at, collider.one_way())).await?;
        let character = game.spawn(cube(0.0, 0.0, Body::character())).await?;
        let end = if direction == Vec2::Y { 20.0 - SKIN } else { 120.0 };
        assert_at(
            steer(&mut game, character, direction * 120.0, 60).await?[59],
            direction * end,
            0.05,
        );
    }
    Ok(())
}

/// An obstacle's kind of shape, position, size and angle, and its velocity and spin if it moves.
type Obstacle = (u8, Vec2, Vec2, f32, Option<(Vec2, f32)>);
/// A velocity, and how many frames it lasts.
type Input = (Vec2, u32);

/// Plays in a level that is mirrored if `flip` is -1, and then rotated to `direction`. Returns the
/// character's path with that rotation and mirroring undone.
async fn play_level(
    (is_box, obstacles, inputs): (bool, Vec<Obstacle>, Vec<Input>),
    direction: Vec2,
    flip: f32,
) -> Result<Vec<Vec2>, Error> {
    let to_world = move |point: Vec2| direction.rotate(point * vec2(1.0, flip));
    let collider = move |shape, size: Vec2| {
        let dart = [vec2(-0.5, 0.5), vec2(0.1, -0.5), vec2(0.5, 0.4), Vec2::ZERO];
        let Vec2 { x: width, y: height } = to_world(size).abs();
        match shape {
            0 | 1 => Collider::rect(width, height),
            2 => Collider::capsule(width, height),
            _ => Collider::polygon(dart.map(|corner| to_world(corner * size))),
        }
    };
    let mut game = game_without_gravity().await?;
    for side in DIRECTIONS {
        game.spawn((Transform::from(to_world(side * 300.0)), collider(0, Vec2::splat(320.0))))
            .await?;
    }
    for (shape, at, size, angle, motion) in obstacles {
        let at = Transform::from(to_world(at)).rotated(if shape == 0 { 0.0 } else { angle * flip });
        let moving = |(velocity, spin)| Body::kinematic().moving(to_world(velocity)).spinning(spin);
        let body = motion.map_or(Body::fixed(), |(velocity, spin)| moving((velocity, spin * flip)));
        game.spawn((at, body, collider(shape, size))).await?;
    }
    let own = collider(if is_box { 0 } else { 2 }, vec2(16.0, 24.0));
    let character = game.spawn((Transform::default(), Body::character(), own)).await?;
    let mut path = Vec::new();
    for (velocity, frames) in inputs {
        path.extend(steer(&mut game, character, to_world(velocity), frames).await?);
    }
    Ok(path
        .into_iter()
        .map(|at| vec2(at.dot(direction), at.dot(direction.perp()) * flip))
        .collect())
}

#[test]
fn a_mirrored_or_turned_level_gives_the_mirrored_or_turned_path() {
    let pair = |range: std::ops::Range<f32>| (range.clone(), range).prop_map(Vec2::from);
    let at = (0.0..6.3_f32, 60.0..130_f32).prop_map(|(to, far)| Vec2::from_angle(to) * far);
    let motion = proptest::option::weighted(0.15, (pair(-40.0..40.0), -1.0..1_f32));
    let obstacle = (0..4_u8, at, pair(6.0..60.0), 0.0..6.3_f32, motion);
    let cases = (any::<bool>(), vec(obstacle, 4..12), vec((pair(-400.0..400.0), 5..25_u32), 5));
    let result = seeded(24).run(&cases, |level| {
        let plain = block_on(play_level(level.clone(), Vec2::X, 1.0))?;
        for (direction, flip) in DIRECTIONS
            .into_iter()
            .flat_map(|direction| [(direction, 1.0), (direction, -1.0)])
            .skip(1)
        {
            let path = block_on(play_level(level.clone(), direction, flip))?;
            let apart =
                plain.iter().zip(&path).enumerate().find(|(_, (a, b))| a.distance(**b) > 0.5);
            prop_assert_eq!(apart, None, "turned to {}, with y times {}", direction, flip);
        }
        Ok(())
    });
    result.unwrap();
}
