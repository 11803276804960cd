//! Which sprites count as on screen, for drawing and for `WatchScreen`.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{InScene, Log, Outcome};

#[tokio::test]
async fn what_reaches_onto_the_screen_by_a_corner_or_through_the_camera_is_drawn() -> Outcome {
    let mut game = start().await?;
    let outside = Transform::at(-24.0, 50.0);
    game.spawn(move |cx| (outside, cell(cx, 0).size(40.0, 40.0))).await?;
    game.spawn(move |cx| (outside.rotated(0.8), cell(cx, 1).size(40.0, 40.0))).await?;
    game.spawn(|cx| (Transform::at(900.0, 50.0), cell(cx, 2))).await?;
    game.spawn(|cx| (MIDDLE, cell(cx, 3), ScreenSpace)).await?;
    let cells = |game: &Headless| game.drawn().iter().map(|it| it.source).collect::<Vec<_>>();
    game.step(1).await?;
    assert_eq!(cells(&game), [1, 3].map(cell_rect));

    game.cx(|cx| cx.camera.set_position(vec2(900.0, 50.0))).await?;
    game.step(1).await?;
    assert_eq!(cells(&game), [2, 3].map(cell_rect));
    Ok(())
}

#[tokio::test]
async fn a_screen_watcher_measures_sprites_and_grids_that_are_not_drawn() -> Outcome {
    let (mut game, log) = (start().await?, Log::default());
    let watch = WatchScreen::margin(50.0);
    let sprite = game.spawn(move |cx| (MIDDLE, cell(cx, 0).size(40.0, 8.0), watch)).await?;
    let tiles = game.spawn(move |cx| (MIDDLE, grid(cx, ["*"]), watch)).await?;
    for (entity, name) in [(sprite, "sprite"), (tiles, "tiles")] {
        log_events(&mut game, entity, &log, move |_: &LeftScreen| name.into()).await?;
        game.step(1).await?;
        for (x, heard) in [(-69.0, vec![]), (-71.0, vec![name])] {
            game.edit(entity, move |it: &mut Transform| it.pos.x = x).await?;
            game.step(1).await?;
            assert_eq!(log.take(), heard);
        }
    }
    Ok(())
}
