//! Scenes outside the stack.

use crate::{
    probes::*,
    support::{Outcome, assert_fails, game},
};

#[tokio::test]
async fn a_global_scene_enters_first_and_lives_through_every_change() -> Outcome {
    let mut game = ProbeGame::start(game().global(Music), Level).await?;
    assert_eq!(game.take_hooks(), ["enter music", "enter level"]);

    game.step_with("level", |cx| cx.stack.go(Title)).await?;
    game.step_with("title", |cx| cx.stack.pop_all()).await?;
    game.step_with("music", |cx| cx.stack.push(Level)).await?;
    assert_eq!(game.take_hooks(), ["exit level", "enter title", "exit title", "enter level"]);
    assert_eq!(game.stack(), ["level"]);
    Ok(())
}

#[tokio::test]
async fn a_global_scene_is_on_top_blocks_nothing_and_always_gets_input() -> Outcome {
    let activity = ProbeGame::stacked(game().global(Ending).global(Banner), &["title"])
        .await?
        .probe_frame()
        .await?;
    assert_eq!(activity.drawn, ["title", "ending", "banner"]);
    assert_eq!(activity.updated, ["title", "ending", "banner"]);
    assert_eq!(activity.got_input, ["title", "ending", "banner"]);
    Ok(())
}

#[tokio::test]
async fn a_global_scene_is_added_replaced_and_removed_in_play() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.step_with("level", |cx| [cx.stack.add_global(Music), cx.stack.add_global(Banner)]).await?;
    assert_eq!(game.take_hooks(), ["enter music", "enter banner"]);
    assert_eq!(game.stack(), ["level"]);

    let second = game.in_level(|cx| cx.stack.add_global(Music)).await?;
    assert_eq!(game.take_hooks(), ["exit music", "enter music"]);
    assert_eq!(game.texts(), ["level", "music", "banner"]);
    assert_eq!(game.scenes()[1].id, second);

    game.step_with("level", |cx| cx.stack.stop("music")).await?;
    game.step_with("banner", |cx| cx.stack.close()).await?;
    assert_eq!(game.take_hooks(), ["exit music", "exit banner"]);
    assert_eq!(game.texts(), ["level"]);
    Ok(())
}

#[tokio::test]
async fn the_successor_of_a_global_scene_is_global() -> Outcome {
    let mut game = ProbeGame::stacked(game().global(Music), &[]).await?;
    game.step_with("music", |cx| cx.stack.change(Title)).await?;
    assert_eq!(game.stack(), ["level"]);
    assert_eq!(game.texts(), ["level", "title"]);
    Ok(())
}

#[tokio::test]
async fn a_global_scene_may_change_to_its_own_name_but_not_to_another_global_scenes() -> Outcome {
    let mut game = ProbeGame::stacked(game().global(Music).global(Banner), &[]).await?;
    assert_fails(
        game.step_with("music", |cx| cx.stack.change(Banner)).await,
        &["banner", "add_global"],
    );
    assert_eq!(game.take_hooks(), NOTHING);
    game.step_with("music", |cx| cx.stack.change(Music)).await?;
    assert_eq!(game.take_hooks(), ["exit music", "enter music"]);
    Ok(())
}

#[tokio::test]
async fn a_pop_from_a_global_scene_takes_the_top_of_the_stack() -> Outcome {
    let mut game = ProbeGame::stacked(game().global(Music), &["menu"]).await?;
    game.step_with("music", |cx| cx.stack.pop()).await?;
    assert_eq!(game.take_hooks(), ["exit menu", "resume level"]);
    Ok(())
}
