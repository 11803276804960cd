//! The window's icon and cursor, and the ways of scaling the picture into it.

use greenroom::{Cursor, Scaling, prelude::*};
use serde::{Deserialize, Serialize};

use crate::support::{Blank, Image, InScene, Outcome, game};

/// A PNG with a different colour in each pixel.
fn png(width: u8, height: u8) -> &'static [u8] {
    let pixel = |(x, y): (u8, u8)| [x.wrapping_mul(29), y.wrapping_mul(53), 200];
    let pixels: Vec<_> =
        (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).flat_map(pixel).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width.into(), height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file.leak()
}

fn with_images() -> Game {
    let game = game().scene::<Blank>().embed("small.png", png(8, 8)).embed("wide.png", png(200, 1));
    game.embed("words.png", b"only some words")
}

#[tokio::test]
async fn a_bad_icon_or_cursor_is_one_warning_and_a_good_one_changes_no_hash() -> Outcome {
    let plain = with_images().headless(Blank).await?.state_hash().await?;
    for (setup, expected) in [
        (
            with_images().title("Any").icon("wide.png").cursor(Cursor::picture("small.png", 7, 0)),
            None,
        ),
        (with_images().icon("missing.png"), Some("no icon: cannot load \"missing.png\"")),
        (with_images().icon("words.png"), Some("not a PNG")),
        (with_images().cursor(Cursor::picture("wide.png", 0, 0)), Some("larger than 128")),
        (with_images().cursor(Cursor::picture("small.png", 8, 0)), Some("no pixel at 8, 0")),
    ] {
        let mut game = setup.headless(Blank).await?;
        assert_eq!(game.state_hash().await?, plain);
        game.step(3).await?;
        let warnings = game.take_warnings();
        assert_eq!(warnings.len(), expected.iter().len(), "{warnings:?}");
        assert!(warnings.iter().zip(expected).all(|(it, part)| it.contains(part)), "{warnings:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_cursor_that_is_set_in_play_is_saved() -> Outcome {
    let mut game = with_images().verify_saves().headless(Blank).await?;
    game.cx(|cx| cx.game.set_cursor(Cursor::picture("wide.png", 0, 0))).await?;
    game.step(3).await?;
    game.save("bad").await?;
    game.cx(|cx| cx.game.set_cursor(Cursor::Hidden)).await?;
    game.step(1).await?;
    game.load("bad").await?;
    game.step(3).await?;
    assert_eq!(game.take_warnings().iter().filter(|it| it.contains("larger than 128")).count(), 2);
    Ok(())
}

#[tokio::test]
async fn whole_number_scaling_leaves_a_border_and_the_pointer_follows() -> Outcome {
    let setup = game().size(40, 20).scaling(Scaling::Integer).backdrop(Color::WHITE);
    let mut game = setup.headless(Blank).await?;
    for (window, lit, pointer) in
        [([150, 70], 120 * 60, vec2(-5.0, 10.0)), ([20, 70], 20 * 10, vec2(0.0, 10.0))]
    {
        game.resize(window[0], window[1], 1.0);
        game.point_at_pixel(vec2(0.0, 35.0));
        game.step(1).await?;
        let image = Image::of(&mut game).await?;
        assert_eq!(image.pixels.iter().filter(|&&it| it == [255; 3]).count(), lit);
        assert_eq!(game.cx(|cx| cx.input.pointer()).await?, Some(pointer));
    }
    Ok(())
}

#[derive(Default, Serialize, Deserialize)]
struct Corner(u32);

impl Scene for Corner {
    const NAME: &str = "corner";

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(160.0, 90.0), Shape::rect(10.0, 10.0)));
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.anchored(Anchor::BottomRight, |view| _ = view.button("Go", |it, _| it.0 += 1));
    }
}

#[tokio::test]
async fn an_expanding_screen_fills_the_window_and_anchored_ui_follows_even_when_paused() -> Outcome
{
    let setup =
        game().size(320, 180).scaling(Scaling::Expand).backdrop(Color::BLUE).scene::<Corner>();
    let mut game = setup.verify_saves().headless(Corner::default()).await?;
    let label = |game: &Headless| game.drawn().last().unwrap().bounds.max;
    let margin = vec2(320.0, 180.0) - label(&game);
    game.with(|_: &mut Corner, cx| cx.game.set_paused(true)).await?;
    for (window, screen) in [
        ([1_001, 360], vec2(501.0, 180.0)),
        ([333, 700], vec2(320.0, 673.0)),
        ([0, 0], vec2(320.0, 673.0)),
    ] {
        game.resize(window[0], window[1], 1.0);
        game.step(1).await?;
        assert_eq!(
            (label(&game), game.drawn()[0].bounds.center()),
            (screen - margin, screen / 2.0)
        );
        assert_eq!(game.with(|_: &mut Corner, cx| cx.game.size()).await?, screen);
        if window[0] > 0 {
            game.click("Go").await?;
            assert!(!Image::of(&mut game).await?.pixels.contains(&[0; 3]), "there are no bars");
        }
    }
    assert_eq!(game.with(|it: &mut Corner, _| it.0).await?, 2);
    Ok(())
}

#[tokio::test]
async fn the_games_filter_is_that_of_each_sprite_without_its_own_also_after_a_load() -> Outcome {
    for (default, own, is_hard) in [
        (Filter::Nearest, None, true),
        (Filter::Nearest, Some(Filter::Linear), false),
        (Filter::Linear, None, false),
    ] {
        let mut game = with_images().size(64, 64).filter(default).headless(Blank).await?;
        game.cx(move |cx| {
            let sprite = Sprite::new(cx.assets.texture("small.png")).size(64.0, 64.0);
            cx.world
                .spawn((Transform::at(32.0, 32.0), own.into_iter().fold(sprite, Sprite::filter)))
        })
        .await?;
        game.step(1).await?;
        game.save("it").await?;
        game.load("it").await?;
        let image = Image::of(&mut game).await?;
        assert_eq!(image.at(17, 17) == image.at(22, 22), is_hard, "{default:?} {own:?}");
    }
    Ok(())
}

/// Follows a hero past two props, and returns in how many frames the props are not the same pixels
/// as before, only shifted, and in how many the hero's pixels have changed.
async fn shimmering_frames(setup: Game, width: u32) -> Result<[u32; 2], Error> {
    let mut game = setup.size(64, 32).backdrop(Color::BLACK).headless(Blank).await?;
    game.resize(width, width / 2, 1.0);
    let hero = game
        .cx(|cx| {
            let sprite = Sprite::new(cx.assets.texture("small.png")).filter(Filter::Nearest);
            for x in [-8.0, 10.4] {
                cx.world.spawn((Transform::at(x, -10.0), sprite.clone()));
            }
            let hero = cx.world.spawn((Transform::default(), sprite));
            cx.camera.follow(hero);
            hero
        })
        .await?;
    let (mut last, mut changes) = (None::<[Vec<[u8; 3]>; 2]>, [0; 2]);
    for _ in 0..12 {
        game.cx(move |cx| cx.world.get_mut::<Transform>(hero).unwrap().pos.x += 0.23).await?;
        game.step(1).await?;
        let image = Image::of(&mut game).await?;
        let row = |y: usize| {
            image.pixels[y * image.size.1 / 32 * image.size.0..][..image.size.0].to_vec()
        };
        let mut props: Vec<_> = row(6).into_iter().skip_while(|it| *it == [0; 3]).collect();
        props.resize(image.size.0, [0; 3]);
        let now = [props, row(16)];
        assert!(now.iter().all(|row| row.iter().any(|it| it[2] == 200)));
        if let Some(last) = last.replace(now.clone()) {
            (0..2).for_each(|part| changes[part] += u32::from(last[part] != now[part]));
        }
    }
    Ok(changes)
}

#[tokio::test]
async fn pixel_art_does_not_shimmer_as_the_camera_follows() -> Outcome {
    assert!(
        shimmering_frames(with_images(), 160).await?[0] > 3,
        "it does where nothing is snapped"
    );
    for width in [64, 160, 192, 218] {
        assert_eq!(
            shimmering_frames(with_images().filter(Filter::Nearest), width).await?,
            [0; 2],
            "{width}"
        );
    }
    assert_eq!(shimmering_frames(with_images().scaling(Scaling::Integer), 218).await?, [0; 2]);
    Ok(())
}
