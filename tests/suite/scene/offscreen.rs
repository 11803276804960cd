//! Leaving and entering the camera's view.

use greenroom::prelude::*;

use super::rig::*;
use crate::support::Outcome;

/// What two frames log at each of these positions along the screen.
async fn travel(watch: WatchScreen, xs: &[f32]) -> Result<Vec<String>, Error> {
    let mut rig = rig().await?;
    let bird = rig.spawn("bird", (Watched, watch, square(), Transform::at(xs[0], 50.0))).await?;
    let mut heard = Vec::new();
    for &x in xs {
        rig.cx(move_to(bird, x, 50.0)).await?;
        heard.push(rig.tenths(2).await?.concat());
    }
    Ok(heard)
}

#[tokio::test]
async fn an_entity_leaves_once_when_all_of_it_is_out_and_enters_once() -> Outcome {
    let heard = travel(WatchScreen::default(), &[50.0, -9.0, -11.0, -99.0, -9.0, 50.0]).await?;
    assert_eq!(heard, ["", "", "bird left", "", "bird entered", ""]);
    Ok(())
}

#[tokio::test]
async fn spawning_outside_is_no_event_and_a_margin_widens_the_screen() -> Outcome {
    let heard = travel(WatchScreen::margin(100.0), &[1200.0, 1069.0, 1071.0]).await?;
    assert_eq!(heard, ["", "bird entered", "bird left"]);
    Ok(())
}

#[tokio::test]
async fn the_camera_leaves_world_entities_behind_but_not_those_in_screen_space() -> Outcome {
    let mut rig = rig().await?;
    let watched = || (Watched, WatchScreen::default(), Transform::at(50.0, 50.0));
    let marker = rig.spawn("marker", watched()).await?;
    let pin = rig.spawn("pin", watched()).await?;
    rig.cx(move |cx| cx.world.insert(pin, ScreenSpace)).await?;
    rig.step(1).await?;
    rig.cx(|cx| cx.camera.set_position(vec2(5000.0, 0.0))).await?;
    assert_eq!(rig.frame(0.1).await?, ["marker left"]);
    assert!(rig.get::<WatchScreen>(marker).await?.is_outside());
    Ok(())
}
