//! Blend modes and flashes.

use greenroom::{Blend, Flash, prelude::*};

use super::{assert_pixels, quad_sprite, square, start};
use crate::support::{Image, InScene, Outcome, assert_fails};

#[tokio::test]
async fn each_mode_blends_shapes_sprites_and_particles_by_its_formula() -> Outcome {
    const HALF_RED: Color = Color::rgb(0.4, 0.0, 0.0);
    let cases = [
        (Blend::Normal, [102, 0, 0]),
        (Blend::Add, [230, 128, 128]),
        (Blend::Multiply, [51, 0, 0]),
        (Blend::Screen, [179, 128, 128]),
    ];
    for (blend, expected) in cases {
        let mut game = start(&[], move |cx| {
            cx.world.spawn((Transform::at(30.0, 30.0), square(40.0, HALF_RED), blend));
            let sprite = quad_sprite(cx, 40.0).color(Color::rgb(0.4, 1.0, 1.0));
            cx.world.spawn((Transform::at(110.0, 40.0), sprite, blend));
            let dot =
                Emitter::one_off(1).speed(0.0, 0.0).size(30.0, 30.0).colors(HALF_RED, HALF_RED);
            cx.world.spawn((Transform::at(170.0, 30.0), dot, blend));
            cx.world.spawn((Transform::at(30.0, 130.0), square(40.0, HALF_RED)));
        })
        .await?;
        let image = Image::of(&mut game).await?;
        assert_pixels(&image, &[(30, 30), (100, 30), (170, 30)].map(|at| (at, expected)));
        assert_pixels(&image, &[((120, 50), [128; 3]), ((30, 130), [102, 0, 0])]);
    }
    Ok(())
}

#[tokio::test]
async fn styles_keep_the_order_of_z_and_opacity_weakens_each_mode() -> Outcome {
    let mut game = start(&[], |cx| {
        let at = |x, z| Transform::at(x, 100.0).z(z);
        cx.world.spawn((at(50.0, 2.0), square(40.0, Color::BLUE), Blend::Add));
        cx.world.spawn((at(50.0, 0.0), square(40.0, Color::LIME), Blend::Add));
        cx.world.spawn((at(50.0, 1.0), square(40.0, Color::RED)));
        cx.world.spawn((at(150.0, 0.0), square(40.0, Color::BLACK), Blend::Multiply, Opacity(0.5)));
    })
    .await?;
    assert_pixels(
        &Image::of(&mut game).await?,
        &[((50, 100), [255, 0, 255]), ((150, 100), [64; 3])],
    );
    Ok(())
}

#[tokio::test]
async fn a_flash_fills_the_outline_and_its_tween_goes_on_after_a_load() -> Outcome {
    let mut game = start(&[], |cx| {
        let sprite = quad_sprite(cx, 100.0);
        cx.world.spawn((
            Name::new("hero"),
            Transform::at(100.0, 100.0),
            sprite,
            Flash(Color::WHITE),
        ));
    })
    .await?;
    assert_pixels(&Image::of(&mut game).await?, &[((70, 70), [255; 3]), ((130, 130), [128; 3])]);
    game.cx(|cx| {
        let hero = cx.world.find("hero").unwrap();
        cx.timers.tween(1.0).flash(hero, Color::WHITE, Color::WHITE.alpha(0.0));
    })
    .await?;
    game.step(30).await?;
    game.save("half").await?;
    game.step(40).await?;
    assert_pixels(&Image::of(&mut game).await?, &[((70, 70), [255, 0, 0])]);
    game.load("half").await?;
    assert_pixels(&Image::of(&mut game).await?, &[((70, 70), [255, 128, 128])]);
    Ok(())
}

#[tokio::test]
async fn a_flash_that_is_not_finite_is_a_fault() {
    let build = |cx: &mut Cx| {
        _ = cx.world.spawn((square(9.0, Color::RED), Flash(Color::RED.alpha(f32::NAN))))
    };
    assert_fails(start(&[], build).await, &["`Flash`", "NaN"]);
}
