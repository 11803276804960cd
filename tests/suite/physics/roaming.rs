//! Random play in random levels.

use greenroom::prelude::*;
use proptest::{collection::vec, prelude::*};

use super::lab::{InLab, block, lab};
use crate::support::{Outcome, block_on, seeded};

/// A shape, where it is, its size and its angle.
type Rock = (u8, (f32, f32), (f32, f32), f32);
/// A speed, a jump, and how many frames they last.
type Input = (f32, Option<f32>, u32);

const START: Vec2 = vec2(200.0, 30.0);

fn form(is_box: bool, smaller_by: f32) -> Collider {
    (if is_box { Collider::rect } else { Collider::capsule })(20.0 - smaller_by, 32.0 - smaller_by)
}

/// A room of 400 by 300 with thin walls and a tiled floor.
fn build(cx: &mut Cx, rocks: Vec<Rock>) {
    for wall in
        [block(-2.0, 0.0, 2.0, 300.0), block(400.0, 0.0, 2.0, 300.0), block(0.0, -2.0, 400.0, 2.0)]
    {
        cx.world.spawn(wall);
    }
    for tile in 0..25_u8 {
        cx.world.spawn(block(f32::from(tile) * 16.0, 300.0, 16.0, 16.0));
    }
    for (shape, (x, y), (width, height), angle) in rocks {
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

async fn roam(is_box: bool, rocks: Vec<Rock>, inputs: Vec<Input>) -> Outcome {
    let mut game = lab().await?;
    game.act(|cx| build(cx, rocks)).await?;
    let me = game.spawn((Transform::from(START), Body::character(), form(is_box, 0.0))).await?;
    for (speed, mut jump, frames) in inputs {
        let mut last = game.pos(me).await?;
        game.lab(move |lab, _| {
            lab.each_frame = Some(Box::new(move |cx| {
                let (at, body) = cx.world.one::<(&Transform, &mut Body)>(me).unwrap();
                body.velocity = vec2(speed, jump.take().map_or(body.velocity.y, |it| -it));
                let (pos, probe) = (at.pos, cx.physics.probe().except(me));
                assert_eq!(probe.overlapping(&form(is_box, 0.1), pos), [], "inside at {pos}");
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
    let rock = (0..4_u8, (0.0..400_f32, 150.0..310_f32), (2.0..120_f32, 2.0..60_f32), 0.0..6.3_f32);
    let speed = prop_oneof![Just(0.0), -30.0..30_f32, -600.0..600_f32];
    let input = (speed, proptest::option::of(0.0..700_f32), 1..40_u32);
    let cases = (any::<bool>(), vec(rock, 0..14), vec(input, 20));
    let result = seeded(48).run(&cases, |(is_box, rocks, inputs)| {
        block_on(roam(is_box, rocks, inputs))
            .map_err(|error| TestCaseError::fail(error.to_string()))
    });
    result.unwrap();
}
