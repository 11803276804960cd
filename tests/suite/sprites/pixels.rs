//! The rendered pixels of sprites and tiles: order, colour, filtering and flips.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Blank, Image, InScene, Outcome};

/// Runs one frame, and returns its pixels row by row.
async fn next_pixels(game: &mut Headless) -> Result<Vec<[u8; 3]>, Error> {
    game.step(1).await?;
    Ok(Image::of(game).await?.pixels)
}

const MIDDLE_ROW: usize = 50 * 200;

#[tokio::test]
async fn textures_shapes_and_text_stack_by_z_and_then_by_birth_also_after_a_load() -> Outcome {
    let mut game = start().await?;
    let at = |x, z| Transform::at(x, 50.0).z(z);
    let blue = |cx: &mut Cx| Sprite::new(cx.assets.texture("blue.png")).size(40.0, 40.0);
    game.spawn(move |cx| (at(120.0, 1.0), cell(cx, 1).size(40.0, 40.0))).await?;
    game.spawn(move |cx| (at(40.0, 0.0), cell(cx, 0).size(40.0, 40.0), Opacity(1.0))).await?;
    game.spawn(move |_| (at(60.0, 0.0), Shape::rect(40.0, 40.0).color(Color::MAGENTA))).await?;
    game.spawn(move |_| (at(75.0, 0.0), Text::new("████").size(20.0), Pivot::LEFT)).await?;
    game.spawn(move |cx| (at(110.0, 0.0), blue(cx))).await?;
    game.save("slot").await?;
    for _ in 0..2 {
        let pixels = next_pixels(&mut game).await?;
        let seen = [30, 50, 78, 95, 110].map(|x| pixels[MIDDLE_ROW + x]);
        assert_eq!(seen, [RED, MAGENTA, WHITE, BLUE, LIME]);
        game.load("slot").await?;
    }
    Ok(())
}

#[tokio::test]
async fn one_grey_is_the_same_as_background_shape_tint_and_texture() -> Outcome {
    let mut game = game_with_textures().backdrop(Color::GRAY).headless(Blank).await?;
    let at = |x| Transform::at(x, 50.3).scaled(3.0).rotated(0.3);
    game.spawn(move |_| (at(40.0), Shape::rect(8.0, 8.0).color(Color::GRAY))).await?;
    game.spawn(move |cx| (at(80.0), cell(cx, 3).color(Color::GRAY))).await?;
    game.spawn(move |cx| (at(120.0), cell(cx, 4))).await?;
    let pixels = next_pixels(&mut game).await?;
    assert_eq!(game.drawn().len(), 3);
    assert_eq!(pixels.as_flattened().iter().find(|level| level.abs_diff(128) > 1), None);
    Ok(())
}

#[tokio::test]
async fn tiles_show_no_neighbour_and_no_gap_under_any_camera() -> Outcome {
    let mut game = start().await?;
    for filter in [Filter::Nearest, Filter::Linear] {
        let lawn = |cx: &mut Cx| {
            let lawn = TileGrid::new(cx.assets.texture("framed.png"), 8.0, 8.0);
            lawn.tile('.', Tile::new(4)).rows(vec![".".repeat(2000); 100])
        };
        let lawn = game.spawn(move |cx| (lawn(cx).filter(filter),)).await?;
        for (x, zoom, turn) in [
            (400.5, 1.0, 0.0),
            (400.25, 2.0, 0.0),
            (403.37, 0.61, 0.0),
            (15_000.13, 3.3, 0.0),
            (15_000.77, 1.37, 0.4),
        ] {
            game.cx(move |cx| {
                cx.camera.set_position(vec2(x, 400.0 + x.fract()));
                cx.camera.set_zoom(zoom);
                cx.camera.set_rotation(turn);
            })
            .await?;
            let stray = next_pixels(&mut game).await?.into_iter().find(|&pixel| pixel != LIME);
            assert_eq!(stray, None, "{filter:?} at {x} and zoom {zoom}");
        }
        game.cx(move |cx| cx.world.destroy(lawn)).await?;
    }
    Ok(())
}

#[tokio::test]
async fn flipping_mirrors_the_picture_and_only_the_linear_filter_blends() -> Outcome {
    let mut game = start().await?;
    let whole = Sprite::new(game.cx(|cx| cx.assets.texture("sheet.png")).await?).size(192.0, 96.0);
    let cases = [
        (whole.clone(), RED, true),
        (whole.clone().flip_x(true).filter(Filter::Nearest), BLUE, false),
        (whole.flip_y(true), WHITE, true),
    ];
    for (sprite, top_left, blends) in cases {
        game.spawn(|_| (MIDDLE, sprite)).await?;
        let pixels = next_pixels(&mut game).await?;
        let [corner, border] = [10, 67].map(|x| pixels[10 * 200 + x]);
        assert_eq!((corner, border != corner), (top_left, blends));
    }
    Ok(())
}
