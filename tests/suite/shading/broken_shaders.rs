//! Shaders that do not compile, and values that they do not have.

use greenroom::{ScreenEffect, prelude::*};

use super::{assert_pixels, material, square, start};
use crate::support::{Blank, Image, Outcome, assert_fails};

const SOUND: &str =
    "var<private> amount: f32;\nfn shade(pixel: Pixel) -> vec4f { return vec4f(amount); }";

fn sum_of(terms: usize) -> &'static str {
    SOUND.replace("vec4f(amount)", &format!("vec4f({})", vec!["amount"; terms].join(" + "))).leak()
}

async fn with_shader(text: &'static str) -> Result<Headless, Error> {
    let mut game = start(&[("fx/own.wgsl", text)], |cx| {
        let own = material(cx, "fx/own.wgsl").with("amount", 1.0);
        cx.world.spawn((Transform::at(100.0, 100.0), square(40.0, Color::RED), own.clone()));
        cx.world.spawn((ScreenEffect::Screen, own));
    })
    .await?;
    game.step(3).await?;
    Ok(game)
}

#[tokio::test]
async fn a_shader_that_does_not_compile_warns_once_is_drawn_plainly_and_has_the_same_hash()
-> Outcome {
    let sound = with_shader(SOUND).await?.state_hash().await?;
    let many_textures =
        String::from_iter((0..5).map(|it| format!("var<private> t{it}: Texture;\n")));
    let cases: [(&str, &[&str]); 11] = [
        (
            "fn shade(pixel: Pixel) -> vec4f {\n\n  return pixel.color\n}",
            &["at line 4", "expected `;`"],
        ),
        (
            "// é\r\nfn shade(pixel: Pixel) -> vec4f {\r\n  return colour;\r\n}",
            &["at line 3", "colour"],
        ),
        ("\nfn shade(pixel: Pixel) -> vec4f {\n  return pixel.uv;\n}", &["at line 3"]),
        (
            "fn shade(pixel: Pixel) -> vec4f {\n  return pixel.color;\n",
            &["at line 2", "never closed"],
        ),
        (
            "fn main(pixel: Pixel) -> vec4f { return pixel.color; }",
            &["`fn shade(pixel: Pixel) -> vec4f`"],
        ),
        ("fn shade(uv: vec2f) -> f32 { return 1.0; }", &["does not compile"]),
        ("", &["`fn shade(pixel: Pixel) -> vec4f`"]),
        (
            "@group(0) @binding(9) var t: texture_2d<f32>;\nfn shade(p: Pixel) -> vec4f { return p.color; }",
            &["at line 1", "`Texture`"],
        ),
        ((many_textures + SOUND).leak(), &["at line 5", "4 can be textures"]),
        (sum_of(20_000), &["at line 2", "48 operators"]),
        (" ".repeat(300_000).leak(), &["256 KiB"]),
    ];
    for (text, parts) in cases {
        let mut game = with_shader(text).await?;
        assert_eq!(game.state_hash().await?, sound);
        assert_pixels(
            &Image::of(&mut game).await?,
            &[((100, 100), [255, 0, 0]), ((10, 10), [128; 3])],
        );
        game.step(1).await?;
        let warnings = game.take_warnings();
        assert_eq!(warnings.len(), 1, "{warnings:?}");
        for part in ["\"fx/own.wgsl\"", "drawn plainly"].iter().chain(parts) {
            assert!(warnings[0].contains(part), "{part:?} is not in: {}", warnings[0]);
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_shader_that_only_the_device_refuses_is_a_warning_and_the_device_goes_on() -> Outcome {
    // It is valid WGSL, but no pipeline can be made without a value for the constant.
    let text = "override gain: f32;\nvar<private> amount: f32;\nfn shade(p: Pixel) -> vec4f { return vec4f(gain); }";
    let mut game = with_shader(text).await?;
    for _ in 0..2 {
        assert_pixels(
            &Image::of(&mut game).await?,
            &[((100, 100), [255, 0, 0]), ((10, 10), [128; 3])],
        );
        game.step(1).await?;
    }
    let warnings = game.take_warnings();
    assert!(
        warnings.len() == 1 && warnings[0].contains("own.wgsl\" does not compile on this GPU"),
        "{warnings:?}"
    );
    Ok(())
}

#[tokio::test]
async fn a_value_that_the_file_lacks_is_one_warning() -> Outcome {
    let mut game =
        with_shader("var<private> amount: vec2f;\nfn shade(p: Pixel) -> vec4f { return p.color; }")
            .await?;
    let warnings = game.take_warnings();
    assert!(
        warnings.len() == 1 && warnings[0].contains("`var<private> amount: f32;`"),
        "{warnings:?}"
    );
    Ok(())
}

#[tokio::test]
async fn a_file_with_a_byte_order_mark_compiles_and_a_missing_one_is_an_assets_fault() -> Outcome {
    let mut game =
        with_shader(format!("\u{feff}{SOUND}\r\n// The end, with no line break").leak()).await?;
    assert_pixels(&Image::of(&mut game).await?, &[((10, 10), [255; 3])]);
    assert_fails(
        start(&[], |cx| _ = material(cx, "none.wgsl")).await,
        &["cannot load \"none.wgsl\""],
    );
    Ok(())
}

#[tokio::test]
async fn the_longest_expression_that_is_allowed_is_drawn() -> Outcome {
    let mut game = with_shader(sum_of(49)).await?;
    assert_pixels(&Image::of(&mut game).await?, &[((10, 10), [255; 3])]);
    Ok(())
}

#[tokio::test]
async fn a_value_that_is_not_finite_and_a_transitions_missing_file_are_faults() -> Outcome {
    let build = |cx: &mut Cx| {
        let bad = material(cx, "own.wgsl").with("amount", f32::NAN);
        cx.world.spawn((square(9.0, Color::RED), bad));
    };
    assert_fails(start(&[("own.wgsl", SOUND)], build).await, &["`Material`", "NaN"]);

    let leave = |cx: &mut Cx| _ = cx.stack.with(Transition::shader("none.wgsl", 1.0)).go(Blank);
    let played = async { start(&[], leave).await?.step(5).await };
    assert_fails(played.await, &["cannot load \"none.wgsl\"", file!()]);
    Ok(())
}

#[tokio::test]
async fn a_saved_shader_is_drawn_at_once_and_one_that_does_not_compile_leaves_the_last() -> Outcome
{
    use crate::{assets::live::LiveFolder, support::InScene};

    let shader =
        |color: &str| format!("fn shade(pixel: Pixel) -> vec4f {{\n return vec4f({color}); }}");
    let folder = LiveFolder::with("a.wgsl", shader("1, 0, 0, 1"));
    let mut game = folder.game().size(20, 20).headless(Blank).await?;
    game.cx(|cx| {
        let material = material(cx, "a.wgsl");
        cx.world.spawn((square(99.0, Color::WHITE), material))
    })
    .await?;
    game.step(1).await?;
    for (color, shown) in
        [("0, 1, 0, 1", [0, 255, 0]), ("0, 0, blue", [0, 255, 0]), ("0, 0, 1, 1", [0, 0, 255])]
    {
        folder.save("a.wgsl", shader(color));
        game.step(1).await?;
        assert_pixels(&Image::of(&mut game).await?, &[((5, 5), shown)]);
    }
    let warnings = game.take_warnings();
    assert!(
        warnings.len() == 1 && warnings[0].contains("\"a.wgsl\": it does not compile at line 2"),
        "{warnings:?}"
    );
    Ok(())
}
