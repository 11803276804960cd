//! A character with random input in random levels.

use greenroom::prelude::*;
use proptest::{collection::vec, prelude::*};

use super::harness::{PhysicsHarness, block, game_with_gravity};
use crate::support::{Outcome, block_on, seeded};

/// An obstacle's kind of shape, position, size and angle.
type Obstacle = (u8, (f32, f32), (f32, f32), f32);
/// A horizontal speed, an optional jump speed, and how many frames the input lasts.
type Input = (f32, Option<f32>, u32);

const START: Vec2 = vec2(200.0, 30.0);

fn character_collider(is_box: bool, smaller_by: f32) -> Collider {
    (if is_box { Collider::rect } else { Collider::capsule })(20.0 - smaller_by, 32.0 - smaller_by)
}

/// Spawns a room of 400 by 300 with thin walls and a tiled floor, and the obstacles in it.
fn spawn_level(cx: &mut Cx, obstacles: Vec<Obstacle>) {
    for wall in
        [block(-2.0, 0.0, 2.0, 300.0), block(400.0, 0.0, 2.0, 300.0), block(0.0, -2.0, 400.0, 2.0)]
    {
        cx.world.spawn(wall);
    }
    for tile in 0..25_u8 {
        cx.world.spawn(block(f32::from(tile) * 16.0, 300.0, 16.0, 16.0));
    }
    for (shape, (x, y), (width, height), angle) in obstacles {
        let dart = [vec2(-width, height), vec2(0.0, -height), vec2(width, height), Vec2::ZERO];
        let (collider, angle) = match shape {
            0 => (Collider::rect(width, height), 0.0),
            1 => (Collider::rect(width, height), angle),
            2 => (Collider::capsule(width, height), angle),
            _ => (Collider::polygon(dart.map(|corner| corner / 2.0)), angle),
        };
        cx.world.spawn((Transform::at(x, y).rotated(angle), collider));
    }
}

async fn play_level(is_box: bool, obstacles: Vec<Obstacle>, inputs: Vec<Input>) -> Outcome {
    let mut game = game_with_gravity().await?;
    game.with_cx(|cx| spawn_level(cx, obstacles)).await?;
    let character = game
        .spawn((Transform::from(START), Body::character(), character_collider(is_box, 0.0)))
        .await?;
    for (speed, mut jump, frames) in inputs {
        let mut last = game.pos(character).await?;
        game.with_lab(move |lab, _| {
            lab.on_update = Some(Box::new(move |cx| {
                let (at, body) = cx.world.one::<(&Transform, &mut Body)>(character).unwrap();
                body.velocity = vec2(speed, jump.take().map_or(body.velocity.y, |it| -it));
                let (pos, probe) = (at.pos, cx.physics.probe().except(character));
                assert_eq!(
                    probe.overlapping(&character_collider(is_box, 0.1), pos),
                    [],
                    "inside at {pos}"
                );
                assert_eq!(probe.ray(last, pos), None, "through, from {last} to {pos}");
                last = pos;
            }));
        })
        .await?;
        game.step(frames).await?;
    }
    Ok(())
}

#[test]
fn random_input_never_puts_a_character_inside_or_through_the_level() {
    let obstacle =
        (0..4_u8, (0.0..400_f32, 150.0..310_f32), (2.0..120_f32, 2.0..60_f32), 0.0..6.3_f32);
    let speed = prop_oneof![Just(0.0), -30.0..30_f32, -600.0..600_f32];
    let input = (speed, proptest::option::of(0.0..700_f32), 1..40_u32);
    let cases = (any::<bool>(), vec(obstacle, 0..14), vec(input, 20));
    let result = seeded(48).run(&cases, |(is_box, obstacles, inputs)| {
        block_on(play_level(is_box, obstacles, inputs))
            .map_err(|error| TestCaseError::fail(error.to_string()))
    });
    result.unwrap();
}
