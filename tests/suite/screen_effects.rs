//! Visual effects on a scene, on the scenes below it, and on the whole screen.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Image, Outcome, assert_fails, game};

/// Fills the left half of the screen, and has a button on the right.
#[derive(Serialize, Deserialize)]
struct Half {
    clicks: u32,
}

impl Scene for Half {
    const NAME: &str = "half";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.shape(Transform::at(0.0, 100.0), Shape::rect(200.0, 400.0).color(Color::RED));
        view.anchored(Anchor::BottomRight, |view| _ = view.button("B", |half, _| half.clicks += 1));
    }
}

/// Blurs what is under it, and draws a lime square.
#[derive(Serialize, Deserialize)]
struct Frost;

impl Scene for Frost {
    const NAME: &str = "frost";
    const POLICY: Policy = Policy::MODAL;

    fn enter(&mut self, cx: &mut Cx) {
        cx.effects.below.blur = 8.0;
        cx.world.spawn((Transform::at(100.0, 100.0), Shape::rect(20.0, 20.0).color(Color::LIME)));
    }
}

async fn start() -> Result<Headless, Error> {
    let game = game().size(200, 200).backdrop(Color::BLUE).scene::<Half>().scene::<Frost>();
    game.headless(Half { clicks: 0 }).await
}

async fn assert_pixel(game: &mut Headless, x: usize, expected: [u8; 3]) -> Outcome {
    let found = Image::of(game).await?.at(x, 20);
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{found:?} at {x}");
    Ok(())
}

#[tokio::test]
async fn a_scenes_effects_change_its_pixels_and_no_others() -> Outcome {
    let mut game = start().await?;
    let cases = [
        (Effects::NONE.opacity(0.25), [64, 0, 191]),
        (Effects::NONE.tint(Color::GRAY), [128, 0, 0]),
        (Effects::NONE.clip(Rect::new(60.0, 0.0, 140.0, 200.0)), [0, 0, 255]),
    ];
    for (effects, expected) in cases {
        game.with(move |_: &mut Half, cx| cx.effects.scene = effects).await?;
        assert_pixel(&mut game, 50, expected).await?;
        assert_pixel(&mut game, 150, [0, 0, 255]).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_menu_blurs_what_is_under_it_and_stays_sharp_also_after_a_load() -> Outcome {
    let mut game = start().await?;
    game.with(|_: &mut Half, cx| cx.stack.push(Frost)).await?;
    let blurred = Image::of(&mut game).await?;
    assert!((60..120).contains(&blurred.at(103, 20)[0]), "{:?}", blurred.at(103, 20));
    assert_eq!([0, 199].map(|x| blurred.at(x, 0)), [[255, 0, 0], [0, 0, 255]]);
    assert_eq!(blurred.at(90, 100), [0, 255, 0]);

    game.save("frosted").await?;
    game.with(|_: &mut Frost, cx| cx.stack.close()).await?;
    assert_pixel(&mut game, 103, [0, 0, 255]).await?;
    game.load("frosted").await?;
    assert!(Image::of(&mut game).await?.pixels == blurred.pixels);
    Ok(())
}

#[tokio::test]
async fn screen_effects_reach_the_background_and_are_saved() -> Outcome {
    let mut game = start().await?;
    game.with(|_: &mut Half, cx| cx.game.set_effects(Effects::NONE.desaturation(1.0))).await?;
    game.save("grey").await?;
    game.with(|_: &mut Half, cx| cx.game.set_effects(Effects::NONE)).await?;
    assert_pixel(&mut game, 150, [0, 0, 255]).await?;
    game.load("grey").await?;
    let image = Image::of(&mut game).await?;
    for [r, g, b] in [50, 150].map(|x| image.at(x, 20)) {
        assert!(r > 0 && r == g && g == b, "{:?}", [r, g, b]);
    }
    Ok(())
}

#[tokio::test]
async fn what_is_clipped_cannot_be_clicked() -> Outcome {
    let mut game = start().await?;
    let button = game.drawn().last().unwrap().bounds.center();
    game.click_at(button).await?;
    game.with(|_: &mut Half, cx| cx.effects.scene.clip = Some(Rect::new(0.0, 0.0, 100.0, 200.0)))
        .await?;
    game.click_at(button).await?;
    assert_eq!(game.with(|half: &mut Half, _| half.clicks).await?, 1);
    Ok(())
}

#[tokio::test]
async fn effects_that_are_not_finite_are_a_fault_and_are_not_used() -> Outcome {
    let mut game = start().await?;
    assert_fails(game.with(|_: &mut Half, cx| cx.effects.scene.opacity = f32::NAN).await, &["NaN"]);
    let endless = Effects::NONE.blur(f32::INFINITY);
    assert_fails(game.with(move |_: &mut Half, cx| cx.game.set_effects(endless)).await, &["inf"]);
    assert_pixel(&mut game, 50, [255, 0, 0]).await
}
