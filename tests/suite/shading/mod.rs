//! Blending, lights, materials and screen effects, checked on pixels.

mod blending;
mod broken_shaders;
mod lights;
mod materials;
mod screen;

use greenroom::{Material, prelude::*};

use crate::support::{Blank, Image, InScene, game};

const GREY: Color = Color::hex(0x808080);

/// A game of 200 by 200 pixels on mid grey, which has `quad.png` and these shaders.
fn grey_game(shaders: &[(&str, &'static str)]) -> Game {
    let game = game().size(200, 200).backdrop(GREY).scene::<Blank>().filter(Filter::Nearest);
    let game = game.embed("quad.png", quad());
    shaders.iter().fold(game, |game, (path, text)| game.embed(path, text.as_bytes()))
}

/// Starts a [`grey_game`], runs `build` in its scene, and lets the assets arrive.
async fn start(
    shaders: &[(&str, &'static str)],
    build: impl FnOnce(&mut Cx) + Send + 'static,
) -> Result<Headless, Error> {
    let mut game = grey_game(shaders).headless(Blank).await?;
    game.cx(build).await?;
    game.step(1).await?;
    Ok(game)
}

/// Two pixels by two: red and green, above blue and a clear one.
fn quad() -> &'static [u8] {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 2);
    encoder.set_color(png::ColorType::Rgba);
    let pixels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0; 4]];
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    file.leak()
}

fn quad_sprite(cx: &mut Cx, side: f32) -> Sprite {
    Sprite::new(cx.assets.texture("quad.png")).size(side, side)
}

fn square(side: f32, color: Color) -> Shape {
    Shape::rect(side, side).color(color)
}

fn material(cx: &mut Cx, path: &str) -> Material {
    Material::new(cx.assets.shader(path))
}

#[track_caller]
fn assert_pixels(image: &Image, expected: &[((usize, usize), [u8; 3])]) {
    for &((x, y), color) in expected {
        let found = image.at(x, y);
        let is_near = found.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 4);
        assert!(is_near, "({x}, {y}) is {found:?}, and not {color:?}");
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn all_of_these_pass_on_opengl_too() {
    let mut others = std::process::Command::new(std::env::current_exe().unwrap());
    others
        .args(["shading::", "--skip", "opengl_too", "--test-threads=1"])
        .env("WGPU_BACKEND", "gl");
    let output = others.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("shading::lights::"), "{report}");
}
