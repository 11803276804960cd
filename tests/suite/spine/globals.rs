//! Scenes outside the stack.

use super::probes::*;
use crate::support::{Outcome, assert_fails, game};

#[tokio::test]
async fn a_global_scene_enters_first_and_lives_through_every_change() -> Outcome {
    let mut play = Play::start(game().global(Music), Level).await?;
    assert_eq!(play.hooks(), ["enter music", "enter level"]);

    play.act("level", |cx| cx.stack.go(Title)).await?;
    play.act("title", |cx| cx.stack.pop_all()).await?;
    play.act("music", |cx| cx.stack.push(Level)).await?;
    assert_eq!(play.hooks(), ["exit level", "enter title", "exit title", "enter level"]);
    assert_eq!(play.stack(), ["level"]);
    Ok(())
}

#[tokio::test]
async fn a_global_scene_is_on_top_blocks_nothing_and_always_gets_input() -> Outcome {
    let parts =
        Play::stacked(game().global(Ending).global(Banner), &["title"]).await?.parts().await?;
    assert_eq!(parts.drawn, ["title", "ending", "banner"]);
    assert_eq!(parts.updated, ["title", "ending", "banner"]);
    assert_eq!(parts.got_input, ["title", "ending", "banner"]);
    Ok(())
}

#[tokio::test]
async fn a_global_scene_is_added_replaced_and_removed_in_play() -> Outcome {
    let mut play = Play::level_under(&[]).await?;
    play.act("level", |cx| [cx.stack.add_global(Music), cx.stack.add_global(Banner)]).await?;
    assert_eq!(play.hooks(), ["enter music", "enter banner"]);
    assert_eq!(play.stack(), ["level"]);

    let second = play.in_level(|cx| cx.stack.add_global(Music)).await?;
    assert_eq!(play.hooks(), ["exit music", "enter music"]);
    assert_eq!(play.texts(), ["level", "music", "banner"]);
    assert_eq!(play.scenes()[1].id, second);

    play.act("level", |cx| cx.stack.stop("music")).await?;
    play.act("banner", |cx| cx.stack.close()).await?;
    assert_eq!(play.hooks(), ["exit music", "exit banner"]);
    assert_eq!(play.texts(), ["level"]);
    Ok(())
}

#[tokio::test]
async fn the_successor_of_a_global_scene_is_global() -> Outcome {
    let mut play = Play::stacked(game().global(Music), &[]).await?;
    play.act("music", |cx| cx.stack.change(Title)).await?;
    assert_eq!(play.stack(), ["level"]);
    assert_eq!(play.texts(), ["level", "title"]);
    Ok(())
}

#[tokio::test]
async fn a_global_scene_may_change_to_its_own_name_but_not_to_another_global_scenes() -> Outcome {
    let mut play = Play::stacked(game().global(Music).global(Banner), &[]).await?;
    assert_fails(play.act("music", |cx| cx.stack.change(Banner)).await, &["banner", "add_global"]);
    assert_eq!(play.hooks(), NOTHING);
    play.act("music", |cx| cx.stack.change(Music)).await?;
    assert_eq!(play.hooks(), ["exit music", "enter music"]);
    Ok(())
}

#[tokio::test]
async fn a_pop_from_a_global_scene_takes_the_top_of_the_stack() -> Outcome {
    let mut play = Play::stacked(game().global(Music), &["menu"]).await?;
    play.act("music", |cx| cx.stack.pop()).await?;
    assert_eq!(play.hooks(), ["exit menu", "resume level"]);
    Ok(())
}
