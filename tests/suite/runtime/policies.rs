//! How policies decide which scenes are drawn, which update and which get input.

use greenroom::prelude::*;

use crate::{probes::*, support::Outcome};

#[tokio::test]
async fn a_modal_under_an_overlay_takes_the_input_and_all_are_drawn() -> Outcome {
    let activity = ProbeGame::level_under(&["menu", "banner"]).await?.probe_frame().await?;
    assert_eq!(activity.drawn, ["level", "menu", "banner"]);
    assert_eq!(activity.updated, ["menu", "banner"]);
    assert_eq!(activity.got_input, ["menu"]);
    Ok(())
}

#[tokio::test]
async fn input_passes_through_an_overlay() -> Outcome {
    let activity = ProbeGame::level_under(&["banner"]).await?.probe_frame().await?;
    assert_eq!(activity.got_input, ["level"]);
    Ok(())
}

#[tokio::test]
async fn a_scene_alongside_shares_the_input() -> Outcome {
    let activity = ProbeGame::level_under(&["hud"]).await?.probe_frame().await?;
    assert_eq!(activity.got_input, ["level", "hud"]);
    Ok(())
}

#[tokio::test]
async fn a_screen_hides_pauses_and_deafens_what_is_below() -> Outcome {
    let activity = ProbeGame::level_under(&["title"]).await?.probe_frame().await?;
    assert_eq!(activity.drawn, ["title"]);
    assert_eq!(activity.updated, ["title"]);
    assert_eq!(activity.got_input, ["title"]);
    Ok(())
}

async fn level_under_a_menu_with(policy: Policy) -> Result<ProbeGame, Error> {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.step_with("level", move |cx| cx.stack.with_policy(policy).push(Menu)).await?;
    Ok(game)
}

#[tokio::test]
async fn a_paused_scene_gets_no_input_but_still_blocks_it() -> Outcome {
    let mut game = level_under_a_menu_with(Policy::MODAL.blocks_update(false)).await?;
    game.step_with("level", |cx| cx.stack.pause("menu")).await?;
    let activity = game.probe_frame().await?;
    assert_eq!(activity.updated, ["level"]);
    assert_eq!(activity.got_input, NOTHING);
    Ok(())
}

#[tokio::test]
async fn a_scene_that_blocks_input_and_takes_none_leaves_nobody_any() -> Outcome {
    let mut game = level_under_a_menu_with(Policy::OVERLAY.blocks_input(true)).await?;
    let activity = game.probe_frame().await?;
    assert_eq!(activity.updated, ["level", "menu"]);
    assert_eq!(activity.got_input, NOTHING);
    assert!(!game.has_quit());
    Ok(())
}

#[tokio::test]
async fn a_level_updates_unseen_under_a_scene_that_only_hides() -> Outcome {
    let activity =
        level_under_a_menu_with(Policy::OVERLAY.opaque(true)).await?.probe_frame().await?;
    assert_eq!(activity.drawn, ["menu"]);
    assert_eq!(activity.updated, ["level", "menu"]);
    Ok(())
}

#[tokio::test]
async fn pausing_never_hides() -> Outcome {
    let mut game = ProbeGame::level_under(&["hud"]).await?;
    game.step_with("hud", |cx| cx.stack.pause("level")).await?;
    let activity = game.probe_frame().await?;
    assert_eq!(activity.drawn, ["level", "hud"]);
    assert_eq!(activity.updated, ["hud"]);
    Ok(())
}

#[tokio::test]
async fn a_launched_screen_and_its_successor_block_and_hide_nothing() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.step_with("level", |cx| cx.stack.launch(Title)).await?;
    let launched = game.probe_frame().await?;
    game.step_with("title", |cx| cx.stack.change(Ending)).await?;

    for (activity, top) in [(launched, "title"), (game.probe_frame().await?, "ending")] {
        assert_eq!(activity.drawn, ["level", top]);
        assert_eq!(activity.updated, ["level", top]);
        assert_eq!(activity.got_input, ["level", top]);
    }
    Ok(())
}

#[tokio::test]
async fn scenes_and_the_test_see_the_same_list_of_scenes() -> Outcome {
    let mut game = ProbeGame::level_under(&["title", "menu"]).await?;
    game.in_level(|cx| cx.stack.add_global(Music)).await?;

    let listed = game.in_level(|cx| cx.stack.scenes().to_vec()).await?;
    assert_eq!(listed, game.scenes());
    let rows: Vec<_> =
        listed.iter().map(|it| (it.name, it.paused, it.visible, it.global)).collect();
    let expected = [
        ("level", true, false, false),
        ("title", true, true, false),
        ("menu", false, true, false),
        ("music", false, true, true),
    ];
    assert_eq!(rows, expected);
    assert_eq!(listed[2].policy, Policy::MODAL);
    assert_eq!(game.in_level(|cx| cx.stack.me()).await?, listed[0].id);
    let asked = |cx: &mut Cx| {
        ["title", "menu", "hud"].map(|name| (cx.stack.contains(name), cx.stack.is_paused(name)))
    };
    assert_eq!(game.in_level(asked).await?, [(true, true), (true, false), (false, false)]);
    Ok(())
}
