//! A sprite's source rectangle, size, pivot, tint and clickable area.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Blank, InScene, Log, Outcome};

#[tokio::test]
async fn a_sprite_shows_its_texture_a_cell_or_a_part_at_that_size_or_its_own() -> Outcome {
    let mut game = start().await?;
    let whole = Sprite::new(game.cx(|cx| cx.assets.texture("sheet.png")).await?);
    let part = Rect::new(8.0, 4.0, 16.0, 12.0);
    let cases = [
        (whole.clone(), Rect::new(0.0, 0.0, 24.0, 16.0), vec2(24.0, 16.0)),
        (whole.clone().sheet(8.0, 8.0).cell(4), Rect::new(8.0, 8.0, 8.0, 8.0), vec2(8.0, 8.0)),
        (whole.clone().source(part), part, part.size()),
        (whole.clone().source(part).size(50.0, 30.0), part, vec2(50.0, 30.0)),
        (
            whole.source(part).sheet(8.0, 6.0).cell(3),
            Rect::new(16.0, 10.0, 8.0, 6.0),
            vec2(8.0, 6.0),
        ),
    ];
    for (sprite, source, size) in cases {
        game.spawn(|_| (MIDDLE, sprite)).await?;
        let top = game.next_draw_list().await?.pop().unwrap();
        assert_eq!((top.source, top.bounds), (Some(source), Rect::around(MIDDLE.pos, size)));
    }
    Ok(())
}

#[tokio::test]
async fn a_sprite_follows_its_pivot_and_its_parent_and_flips_in_place() -> Outcome {
    let mut game = start().await?;
    let parent = game.spawn(|_| (MIDDLE.scaled(2.0), Opacity(0.5))).await?;
    let look = |cx: &mut Cx| cell(cx, 0).flip_x(true).color(Color::GOLD);
    let child = game.spawn(move |cx| (Transform::at(5.0, 0.0), look(cx), Pivot::TOP_LEFT)).await?;
    game.cx(move |cx| cx.world.set_parent(child, parent)).await?;
    let drawn = game.next_draw_list().await?;
    assert_eq!(drawn[0].bounds, Rect::new(110.0, 50.0, 16.0, 16.0));
    assert_eq!(drawn[0].color, Color::GOLD.alpha(0.5));

    game.cx(move |cx| cx.world.insert(parent, Hidden)).await?;
    assert_eq!(game.next_draw_list().await?, []);
    Ok(())
}

#[tokio::test]
async fn a_sprite_is_clicked_inside_its_rectangle() -> Outcome {
    let (mut game, log) = (start().await?, Log::default());
    let sprite = game.spawn(|cx| (MIDDLE, cell(cx, 0).size(40.0, 20.0))).await?;
    log_events(&mut game, sprite, &log, |click: &Clicked| click.point.to_string()).await?;
    game.click_at(vec2(118.0, 62.0)).await?;
    game.click_at(vec2(118.0, 58.0)).await?;
    assert_eq!(log.take(), ["[118, 58]"]);
    Ok(())
}

#[tokio::test]
async fn a_colour_tween_tints_sprites_and_tiles() -> Outcome {
    let mut game = start().await?;
    let sprite = game.spawn(|cx| (MIDDLE, cell(cx, 0))).await?;
    let tiles = game.spawn(|cx| (MIDDLE, grid(cx, ["*"]))).await?;
    for it in [sprite, tiles] {
        game.cx(move |cx| cx.timers.tween(0.1).color(it, Color::BLACK, Color::RED)).await?;
    }
    game.step(2).await?;
    let colors: Vec<_> = game.next_draw_list().await?.iter().map(|it| it.color).collect();
    assert_eq!(colors, [Color::rgb(0.5, 0.0, 0.0); 2]);
    Ok(())
}

#[tokio::test]
async fn a_failed_texture_draws_the_whole_placeholder_at_the_sprites_size() -> Outcome {
    let mut game = game_with_textures().collect_faults().headless(Blank).await?;
    let lost = |cx: &mut Cx| Sprite::new(cx.assets.texture("lost.png")).sheet(50.0, 20.0).cell(99);
    game.spawn(move |cx| (MIDDLE, lost(cx))).await?;
    game.spawn(|cx| (MIDDLE, cell(cx, 1))).await?;
    game.step(3).await?;
    let drawn = game.drawn();
    assert_eq!(drawn[0].bounds.size(), vec2(50.0, 20.0));
    assert_eq!(
        [drawn[0].source, drawn[1].source],
        [Some(Rect::new(0.0, 0.0, 32.0, 32.0)), cell_rect(1)]
    );
    let kinds: Vec<_> = game.take_faults().iter().map(|fault| fault.kind).collect();
    assert_eq!(kinds, [FaultKind::Asset]);
    Ok(())
}
