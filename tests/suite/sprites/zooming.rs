//! Pixels under a camera that shrinks things, or puts their edges between pixels.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Blank, Image, InScene, Outcome};

/// Returns a PNG with two cells of 24 by 24: thin black and white stripes, and plain red.
fn stripes_beside_red() -> &'static [u8] {
    let row = (0..48).flat_map(|x| if x >= 24 { RED } else { [[0; 3], WHITE][x % 2] });
    let mut file = Vec::new();
    let mut png = png::Encoder::new(&mut file, 48, 24);
    png.set_color(png::ColorType::Rgb);
    png.write_header().unwrap().write_image_data(&Vec::from_iter(row).repeat(24)).unwrap();
    file.leak()
}

async fn render_from(game: &mut Headless, position: Vec2, zoom: f32) -> Result<Image, Error> {
    game.cx(move |cx| {
        cx.camera.set_position(position);
        cx.camera.set_zoom(zoom);
    })
    .await?;
    game.step(1).await?;
    Image::of(game).await
}

#[tokio::test]
async fn shrunk_tiles_hold_still_as_the_camera_moves_and_show_no_other_cell() -> Outcome {
    for filter in [Filter::Linear, Filter::Nearest] {
        let game = game_with_textures().embed("stripes.png", stripes_beside_red());
        let mut game = game.preload::<Texture>("stripes.png").headless(Blank).await?;
        game.spawn(move |cx| {
            let grid = TileGrid::new(cx.assets.texture("stripes.png"), 24.0, 24.0).filter(filter);
            (grid.tile('|', Tile::new(0)).rows(vec!["|".repeat(90); 50]),)
        })
        .await?;
        for (x, zoom) in [(1000.0, 0.37), (1001.3, 0.37), (1000.0, 0.25), (1002.0, 0.11)] {
            let image = render_from(&mut game, vec2(x, 600.0), zoom).await?;
            let is_grey = |[r, g, b]: &[u8; 3]| r == g && g == b && r.abs_diff(128) <= 1;
            let flaw = image.pixels.iter().find(|pixel| !is_grey(pixel));
            assert_eq!(flaw, None, "{filter:?} at {x} and zoom {zoom}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn rectangles_side_by_side_show_no_line_once_their_edges_are_hard() -> Outcome {
    let smooth = Shape::rect(16.0, 16.0);
    for (brick, has_lines) in [(smooth.clone(), true), (smooth.hard_edges(), false)] {
        let mut game = start().await?;
        game.cx(move |cx| {
            for index in 0..240u8 {
                let place = vec2((index % 20).into(), (index / 20).into()) * 16.0;
                cx.world.spawn((Transform::from(place), brick.clone()));
            }
        })
        .await?;
        game.save("wall").await?;
        game.load("wall").await?;
        for (x, zoom) in [(150.0, 1.3), (150.37, 1.3), (151.0, 0.77)] {
            let image = render_from(&mut game, vec2(x, 90.0), zoom).await?;
            assert_eq!(image.pixels.iter().any(|&pixel| pixel != WHITE), has_lines, "zoom {zoom}");
        }
    }
    Ok(())
}
