//! Leaving and entering the camera's view.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::Outcome;

/// Moves an entity to each x in turn, and returns what the next two frames logged after each move.
async fn log_at_each_x(watch: WatchScreen, xs: &[f32]) -> Result<Vec<String>, Error> {
    let mut game = Harness::new().await?;
    let bird = game.spawn("bird", (Watched, watch, square(), Transform::at(xs[0], 50.0))).await?;
    let mut heard = Vec::new();
    for &x in xs {
        game.cx(move_to(bird, x, 50.0)).await?;
        heard.push(game.run_tenths(2).await?.concat());
    }
    Ok(heard)
}

#[tokio::test]
async fn an_entity_leaves_once_when_all_of_it_is_out_and_enters_once() -> Outcome {
    let heard =
        log_at_each_x(WatchScreen::default(), &[50.0, -9.0, -11.0, -99.0, -9.0, 50.0]).await?;
    assert_eq!(heard, ["", "", "bird left", "", "bird entered", ""]);
    Ok(())
}

#[tokio::test]
async fn spawning_outside_is_no_event_and_a_margin_widens_the_screen() -> Outcome {
    let heard = log_at_each_x(WatchScreen::margin(100.0), &[1200.0, 1069.0, 1071.0]).await?;
    assert_eq!(heard, ["", "bird entered", "bird left"]);
    Ok(())
}

#[tokio::test]
async fn the_camera_leaves_world_entities_behind_but_not_those_in_screen_space() -> Outcome {
    let mut game = Harness::new().await?;
    let watched = || (Watched, WatchScreen::default(), Transform::at(50.0, 50.0));
    let marker = game.spawn("marker", watched()).await?;
    let pin = game.spawn("pin", watched()).await?;
    game.cx(move |cx| cx.world.insert(pin, ScreenSpace)).await?;
    game.step(1).await?;
    game.cx(|cx| cx.camera.set_position(vec2(5000.0, 0.0))).await?;
    assert_eq!(game.run_frame(0.1).await?, ["marker left"]);
    assert!(game.get::<WatchScreen>(marker).await?.is_outside());
    Ok(())
}
