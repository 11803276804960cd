//! Textures as widgets.

use greenroom::{Drawn, Widget, prelude::*};

use super::harness::*;
use crate::support::{Outcome, game};

/// Starts a game that shows the texture above a label, and has only just asked for it.
async fn show_image(game: Game, style: fn(Widget<'_>) -> Widget<'_>) -> Result<Headless, Error> {
    let mut game = page_in(game, move |page, view| {
        page.texture.iter().for_each(|texture| _ = style(view.image(texture)));
        view.text("below");
    })
    .await?;
    game.with(|page: &mut Page, cx| page.texture = Some(cx.assets.texture(SHEET))).await?;
    Ok(game)
}

async fn wait_for_image(game: &mut Headless) -> Result<Drawn, Error> {
    game.step(2).await?;
    Ok(game.drawn().into_iter().find(|it| it.source.is_some()).unwrap())
}

#[tokio::test]
async fn an_image_has_its_own_size_or_keeps_its_proportions() -> Outcome {
    async fn size(style: fn(Widget<'_>) -> Widget<'_>) -> Result<(f32, f32), Error> {
        Ok(wait_for_image(&mut show_image(game_with_sheet(), style).await?)
            .await?
            .bounds
            .size()
            .into())
    }
    assert_eq!(size(|it| it).await?, (4.0, 2.0));
    assert_eq!(size(|it| it.width(40.0)).await?, (40.0, 20.0));
    assert_eq!(size(|it| it.height(40.0).padding(5.0)).await?, (60.0, 30.0));
    assert_eq!(size(|it| it.width(7.0).height(9.0)).await?, (7.0, 9.0));
    assert_eq!(size(|it| it.source(Rect::new(2.0, 0.0, 1.0, 2.0)).width(8.0)).await?, (8.0, 16.0));
    Ok(())
}

#[tokio::test]
async fn a_sized_image_holds_its_place_while_it_loads() -> Outcome {
    let mut game = show_image(game_with_sheet(), |it| it.width(40.0).height(40.0)).await?;
    let before = game.drawn();
    wait_for_image(&mut game).await?;
    assert_eq!(before, [game.text("below")]);
    Ok(())
}

#[tokio::test]
async fn a_missing_image_is_a_fault_and_the_whole_placeholder() -> Outcome {
    let cell: fn(Widget<'_>) -> Widget<'_> = |it| it.source(Rect::new(64.0, 0.0, 16.0, 16.0));
    let mut game = show_image(game().collect_faults(), cell).await?;
    let image = wait_for_image(&mut game).await?;
    assert_eq!(image.source, Some(Rect::new(0.0, 0.0, 32.0, 32.0)));
    assert_eq!(image.bounds.size(), vec2(16.0, 16.0));
    assert_one_fault(&mut game, &[SHEET]);
    Ok(())
}

#[tokio::test]
async fn the_source_the_filter_and_the_tint_show_in_the_pixels() -> Outcome {
    async fn colors(style: fn(Widget<'_>) -> Widget<'_>) -> Result<Vec<[u8; 3]>, Error> {
        let mut game = show_image(game_with_sheet().size(99, 99), style).await?;
        let bounds = wait_for_image(&mut game).await?.bounds;
        let line = Rect::around(bounds.center(), vec2(bounds.size().x - 4.0, 0.0));
        let mut colors = game.pixels().await?;
        colors.retain(|(at, _)| line.contains(*at));
        colors.dedup_by_key(|(_, color)| *color);
        Ok(colors.into_iter().map(|(_, color)| color).collect())
    }
    assert_eq!(
        colors(|it| it.width(64.0).filter(Filter::Nearest)).await?,
        [[255, 0, 0], [0, 0, 255]]
    );
    assert!(colors(|it| it.width(64.0)).await?.len() > 5);
    let dim_blue =
        colors(|it| it.source(Rect::new(2.0, 0.0, 2.0, 2.0)).width(32.0).color(Color::NAVY));
    assert_eq!(dim_blue.await?, [[0, 0, 128]]);
    Ok(())
}
