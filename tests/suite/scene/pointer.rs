//! Clicking and hovering entities.

use std::f32::consts::FRAC_PI_2;

use greenroom::prelude::*;

use super::harness::*;
use crate::support::Outcome;

/// Clicks at this point of the screen, and returns the log's lines about clicks.
async fn click(game: &mut Harness, x: f32, y: f32) -> Result<Vec<String>, Error> {
    game.click_at(vec2(x, y)).await?;
    Ok(game.take_log().into_iter().filter(|line| line.contains("clicked")).collect())
}

async fn hover(game: &mut Harness, x: f32, y: f32) -> Result<Vec<String>, Error> {
    game.point_at(vec2(x, y));
    game.step(2).await?;
    Ok(game.take_log())
}

async fn spawn_card(
    game: &mut Harness,
    name: &'static str,
    x: f32,
    z: f32,
) -> Result<Entity, Error> {
    game.spawn(name, (Watched, square(), Transform::at(x, 100.0).z(z))).await
}

#[tokio::test]
async fn only_the_topmost_listener_is_clicked() -> Outcome {
    let mut game = Harness::new().await?;
    let high = spawn_card(&mut game, "high", 100.0, 1.0).await?;
    spawn_card(&mut game, "older", 100.0, 0.0).await?;
    let younger = spawn_card(&mut game, "younger", 100.0, 0.0).await?;
    game.spawn("deaf", (square(), Transform::at(100.0, 100.0).z(9.0))).await?;
    assert_eq!(click(&mut game, 105.0, 95.0).await?, ["high clicked [105, 95]"]);
    game.cx(move |cx| cx.world.insert(high, Hidden)).await?;
    assert_eq!(click(&mut game, 105.0, 95.0).await?, ["younger clicked [105, 95]"]);
    game.cx(move |cx| cx.world.destroy(younger)).await?;
    assert_eq!(click(&mut game, 105.0, 95.0).await?, ["older clicked [105, 95]"]);
    assert_eq!(click(&mut game, 111.0, 95.0).await?, NOTHING);
    Ok(())
}

#[tokio::test]
async fn a_click_that_destroys_the_top_entity_does_not_fall_through() -> Outcome {
    let mut game = Harness::new().await?;
    spawn_card(&mut game, "below", 100.0, 0.0).await?;
    let ball = game.spawn("ball", (square(), Transform::at(100.0, 100.0))).await?;
    game.cx(move |cx| cx.events.listen_on(ball, move |cx, _: &Clicked| cx.world.destroy(ball)))
        .await?;
    assert_eq!(click(&mut game, 100.0, 100.0).await?, NOTHING);
    game.cx(move |cx| assert!(!cx.world.is_alive(ball))).await
}

#[tokio::test]
async fn a_click_follows_the_figure_and_not_its_box() -> Outcome {
    let wedge = [vec2(-20.0, -20.0), vec2(20.0, -20.0), vec2(-20.0, 20.0)];
    let slash = Shape::line(vec2(-20.0, 20.0), vec2(20.0, -20.0), 6.0);
    for shape in [Shape::circle(20.0), Shape::polygon(wedge), slash] {
        let mut game = Harness::new().await?;
        game.spawn("figure", (Watched, shape, Transform::at(100.0, 100.0))).await?;
        assert_eq!(click(&mut game, 117.0, 117.0).await?, NOTHING);
        assert_eq!(click(&mut game, 99.0, 99.0).await?.len(), 1);
    }
    Ok(())
}

#[tokio::test]
async fn text_can_be_clicked() -> Outcome {
    let mut game = Harness::new().await?;
    game.spawn("link", (Watched, Text::new("Play again"), Transform::at(100.0, 100.0))).await?;
    assert_eq!(click(&mut game, 130.0, 100.0).await?, ["link clicked [130, 100]"]);
    Ok(())
}

#[tokio::test]
async fn the_pointer_hits_what_a_moved_zoomed_and_turned_camera_shows() -> Outcome {
    let mut game = Harness::new().await?;
    spawn_card(&mut game, "far", 2000.0, 0.0).await?;
    game.spawn("hud", (Watched, ScreenSpace, square(), Transform::at(20.0, 20.0))).await?;
    game.cx(|cx| {
        cx.camera.set_position(vec2(1950.0, 100.0));
        cx.camera.set_zoom(2.0);
        cx.camera.set_rotation(FRAC_PI_2);
    })
    .await?;
    assert_eq!(hover(&mut game, 480.0, 154.0).await?, ["far hovered"]);
    assert_eq!(click(&mut game, 480.0, 154.0).await?, ["far clicked [2008, 100]"]);
    assert_eq!(click(&mut game, 580.0, 270.0).await?, NOTHING);
    assert!(click(&mut game, 20.0, 20.0).await?[0].starts_with("hud"));
    Ok(())
}

#[tokio::test]
async fn the_hover_passes_from_one_entity_to_the_one_above() -> Outcome {
    let mut game = Harness::new().await?;
    spawn_card(&mut game, "upper", 110.0, 1.0).await?;
    spawn_card(&mut game, "lower", 100.0, 0.0).await?;
    assert_eq!(hover(&mut game, 95.0, 100.0).await?, ["lower hovered"]);
    assert_eq!(hover(&mut game, 105.0, 100.0).await?, ["lower unhovered", "upper hovered"]);
    assert_eq!(hover(&mut game, 115.0, 100.0).await?, NOTHING);
    assert_eq!(hover(&mut game, 300.0, 100.0).await?, ["upper unhovered"]);
    Ok(())
}

#[tokio::test]
async fn the_hover_follows_a_camera_that_moves_under_a_still_pointer() -> Outcome {
    let mut game = Harness::new().await?;
    spawn_card(&mut game, "near", 100.0, 0.0).await?;
    spawn_card(&mut game, "far", 300.0, 0.0).await?;
    hover(&mut game, 100.0, 100.0).await?;
    game.cx(|cx| cx.camera.set_position(CENTER + vec2(200.0, 0.0))).await?;
    assert_eq!(game.run_frame(0.1).await?, ["near unhovered", "far hovered"]);
    Ok(())
}

#[tokio::test]
async fn a_paused_scene_or_game_takes_no_clicks() -> Outcome {
    let pauses: [fn(&mut Cx); 2] = [|cx| _ = cx.stack.push(Menu), |cx| cx.game.set_paused(true)];
    for pause in pauses {
        let mut game = Harness::new().await?;
        spawn_card(&mut game, "card", 100.0, 0.0).await?;
        game.cx(pause).await?;
        assert_eq!(click(&mut game, 100.0, 100.0).await?, NOTHING);
    }
    Ok(())
}
