//! Shaders over finished pictures, bloom, the vignette, and transitions by a shader.

use greenroom::{ScreenEffect, prelude::*};
use serde::{Deserialize, Serialize};

use super::{assert_pixels, grey_game, material, square, start};
use crate::support::{Blank, Image, InScene, Outcome, assert_fails};

const SHADERS: [(&str, &str); 4] = [
    ("invert.wgsl", "fn shade(p: Pixel) -> vec4f { return vec4f(1.0 - p.color.rgb, p.color.a); }"),
    ("halve.wgsl", "fn shade(p: Pixel) -> vec4f { return vec4f(p.color.rgb / 2.0, p.color.a); }"),
    (
        "shift.wgsl",
        "fn shade(p: Pixel) -> vec4f { return source(p.uv - vec2f(100.0, 0.0) / p.size); }",
    ),
    (
        "curtain.wgsl",
        "var<private> color: vec4f;
        fn shade(p: Pixel) -> vec4f { return p.color * color * step(p.progress, p.uv.x); }",
    ),
];

fn add_effect(cx: &mut Cx, path: &str, scope: ScreenEffect, z: f32) -> Entity {
    let effect = material(cx, path);
    cx.world.spawn((Transform::default().z(z), scope, effect))
}

fn red_square(cx: &mut Cx) {
    cx.world.spawn((Transform::at(50.0, 100.0), square(40.0, Color::RED)));
}

/// Draws a lime square, and inverts what its field says.
#[derive(Serialize, Deserialize)]
struct Cover(Option<ScreenEffect>);

impl Scene for Cover {
    const NAME: &str = "cover";

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(150.0, 100.0), square(40.0, Color::LIME)));
        self.0.map(|scope| add_effect(cx, "invert.wgsl", scope, 0.0));
    }
}

#[tokio::test]
async fn a_screen_effect_covers_its_scene_what_is_below_it_or_all() -> Outcome {
    let (red, lime, cyan, magenta) = ([255, 0, 0], [0, 255, 0], [0, 255, 255], [255, 0, 255]);
    let cases = [
        (ScreenEffect::Scene, red, magenta),
        (ScreenEffect::Below, cyan, lime),
        (ScreenEffect::Screen, cyan, magenta),
    ];
    for (scope, lower, upper) in cases {
        let mut game = start(&SHADERS, move |cx| {
            red_square(cx);
            cx.stack.launch(Cover(Some(scope)));
        })
        .await?;
        assert_pixels(&Image::of(&mut game).await?, &[((50, 100), lower), ((150, 100), upper)]);
        assert_eq!(game.drawn().iter().filter(|it| it.color == Color::RED).count(), 1);
    }
    Ok(())
}

#[tokio::test]
async fn a_chain_runs_in_the_order_of_z_and_then_come_the_built_in_effects() -> Outcome {
    for (z_of_halving, expected) in [(-1.0, [128, 255, 0]), (1.0, [0, 128, 0])] {
        let mut game = start(&SHADERS, move |cx| {
            red_square(cx);
            add_effect(cx, "invert.wgsl", ScreenEffect::Scene, 0.0);
            add_effect(cx, "halve.wgsl", ScreenEffect::Scene, z_of_halving);
            let hidden = add_effect(cx, "invert.wgsl", ScreenEffect::Scene, 0.0);
            cx.world.insert(hidden, Hidden);
            cx.effects.scene.tint = Color::YELLOW;
        })
        .await?;
        game.save("chain").await?;
        game.load("chain").await?;
        assert_pixels(&Image::of(&mut game).await?, &[((50, 100), expected)]);
    }
    Ok(())
}

#[tokio::test]
async fn a_screen_effect_measures_in_logical_pixels_inside_the_bars_and_repeats_its_edge() -> Outcome
{
    let mut game = start(&SHADERS, |cx| {
        red_square(cx);
        add_effect(cx, "shift.wgsl", ScreenEffect::Screen, 0.0);
    })
    .await?;
    game.resize(600, 400, 1.0);
    game.step(1).await?;
    let expected = [((400, 200), [255, 0, 0]), ((200, 200), [128; 3]), ((50, 200), [0; 3])];
    assert_pixels(&Image::of(&mut game).await?, &expected);
    Ok(())
}

#[tokio::test]
async fn bloom_spreads_only_bright_pixels_and_a_vignette_darkens_only_the_rim() -> Outcome {
    let mut game = grey_game(&[]).backdrop(Color::BLACK).headless(Blank).await?;
    game.cx(|cx| {
        cx.world.spawn((Transform::at(50.0, 100.0), Shape::rect(60.0, 200.0).color(Color::RED)));
        cx.world.spawn((Transform::at(160.0, 100.0), Shape::rect(40.0, 200.0).color(Color::NAVY)));
        cx.effects.scene.bloom = 1.0;
    })
    .await?;
    // One standard deviation past an edge, a Gaussian leaves 16%.
    let expected = [
        ((50, 100), [255, 0, 0]),
        ((87, 100), [44, 0, 0]),
        ((136, 100), [0; 3]),
        ((160, 100), [0, 0, 128]),
    ];
    assert_pixels(&Image::of(&mut game).await?, &expected);

    let mut game = start(&[], |cx| cx.game.set_effects(Effects::NONE.vignette(0.5))).await?;
    let expected =
        [((100, 100), [128; 3]), ((130, 100), [128; 3]), ((0, 0), [64; 3]), ((199, 199), [64; 3])];
    assert_pixels(&Image::of(&mut game).await?, &expected);
    Ok(())
}

#[tokio::test]
async fn a_transitions_shader_draws_the_old_picture_over_the_new_scene() -> Outcome {
    const CURTAIN: Transition = Transition::shader("curtain.wgsl", 1.0).color(Color::YELLOW);
    let mut game = start(&SHADERS, red_square).await?;
    game.cx(|cx| cx.stack.with(CURTAIN).go(Cover(None))).await?;
    game.step(7).await?;
    assert_eq!(game.stack(), ["cover"]);
    let early = [((10, 100), [128; 3]), ((50, 100), [255, 0, 0]), ((150, 100), [128, 128, 0])];
    assert_pixels(&Image::of(&mut game).await?, &early);
    game.step(48).await?;
    let late = [((50, 100), [128; 3]), ((150, 100), [0, 255, 0]), ((195, 100), [128, 128, 0])];
    assert_pixels(&Image::of(&mut game).await?, &late);
    game.step(10).await?;
    assert_pixels(&Image::of(&mut game).await?, &[((195, 100), [128; 3])]);
    Ok(())
}

#[tokio::test]
async fn a_screen_effect_needs_a_material_and_a_chain_has_a_limit() -> Outcome {
    assert_fails(
        start(&[], |cx| _ = cx.world.spawn((ScreenEffect::Scene,))).await,
        &["no `Material`"],
    );
    let mut game = start(&SHADERS, |cx| {
        red_square(cx);
        (0..17).for_each(|_| _ = add_effect(cx, "invert.wgsl", ScreenEffect::Screen, 0.0));
    })
    .await?;
    assert_pixels(&Image::of(&mut game).await?, &[((50, 100), [255, 0, 0])]);
    game.step(1).await?;
    assert!(game.take_warnings()[0].contains("can have 16 screen effects"));
    Ok(())
}
