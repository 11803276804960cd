//! Real pixels, from scenes to a PNG file.

use greenroom::prelude::*;

use crate::{
    probes::*,
    support::{Blank, Image, InScene, Outcome, assert_fails, assert_near, blank, game},
};

const RED: [u8; 3] = [255, 0, 0];
const LIME: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const BLACK: [u8; 3] = [0, 0, 0];

fn small(background: Color) -> Game {
    game().size(200, 100).backdrop(background)
}

fn square(x: f32, z: f32, color: Color) -> (Transform, Shape) {
    (Transform::at(x, 70.0).z(z), Shape::rect(40.0, 40.0).color(color))
}

#[tokio::test]
async fn higher_z_covers_lower_and_a_higher_scene_covers_both() -> Outcome {
    let mut game = ProbeGame::stacked(small(Color::BLACK), &["hud"]).await?;
    game.once("hud", Hook::Update, |cx| cx.world.spawn(square(120.0, -9.0, Color::BLUE)));
    game.once("level", Hook::Update, |cx| {
        cx.world.spawn(square(100.0, 2.0, Color::LIME));
        cx.world.spawn((Transform::at(90.0, 70.0).z(1.5), Text::new("█")));
        cx.world.spawn(square(80.0, 1.0, Color::RED));
    });
    game.step(1).await?;
    let image = Image::of(&mut game).await?;
    assert_eq!([50, 70, 90, 110].map(|x| image.at(x, 70)), [BLACK, RED, LIME, BLUE]);
    Ok(())
}

#[tokio::test]
async fn one_grey_reads_back_the_same_as_background_shape_and_text() -> Outcome {
    let grey = Color::hex(0x808080);
    let mut game = small(grey).headless(Blank).await?;
    game.cx(move |cx| {
        cx.world.spawn((Transform::at(130.0, 50.0), Shape::rect(140.0, 100.0).color(Color::RED)));
        cx.world.spawn(square(100.0, 0.0, grey));
        cx.world.spawn((Transform::at(160.0, 70.0), Text::new("█").size(40.0).color(grey)));
    })
    .await?;
    let image = Image::of(&mut game).await?;
    assert_eq!(image.at(130, 70), RED);
    for level in [20, 100, 160].into_iter().flat_map(|x| image.at(x, 70)) {
        assert_near(level, 128, 1.0);
    }
    Ok(())
}

#[tokio::test]
async fn white_text_on_white_has_no_dark_rim() -> Outcome {
    let mut game = small(Color::WHITE).headless(Blank).await?;
    let at = Transform::at(100.3, 50.6).rotated(0.2);
    let text = game.cx(move |cx| cx.world.spawn((at, Text::new("Rim gap").size(37.0)))).await?;
    let darkest = |image: Image| image.pixels.into_iter().flatten().min();
    assert!(darkest(Image::of(&mut game).await?) >= Some(254));

    game.cx(move |cx| cx.world.get_mut::<Text>(text).unwrap().color = Color::BLACK).await?;
    assert_eq!(darkest(Image::of(&mut game).await?), Some(0), "the text is really there");
    Ok(())
}

#[tokio::test]
async fn the_picture_is_scaled_centred_and_cut_off_between_black_bars() -> Outcome {
    let mut game = small(Color::BLUE).headless(Blank).await?;
    game.cx(|cx| cx.world.spawn(square(0.0, 0.0, Color::RED))).await?;

    game.resize(600, 200, 2.0);
    game.step(1).await?;
    let wide = Image::of(&mut game).await?;
    assert_eq!(wide.size, (600, 200));
    let row = [99, 100, 138, 141, 499, 500].map(|x| wide.at(x, 140));
    assert_eq!(row, [BLACK, RED, RED, BLUE, BLUE, BLACK]);

    game.resize(100, 250, 1.0);
    game.step(1).await?;
    let tall = Image::of(&mut game).await?;
    let column = [99, 100, 135, 149, 150].map(|y| tall.at(5, y));
    assert_eq!(column, [BLACK, BLUE, RED, BLUE, BLACK]);
    Ok(())
}

#[tokio::test]
async fn a_screenshot_that_cannot_be_written_names_its_path() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let written = blank().await?.screenshot(folder.path().join("missing/shot.png")).await;
    assert_fails(written, &["missing/shot.png"]);
    Ok(())
}
