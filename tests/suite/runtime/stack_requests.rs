//! Changing the stack, and the order of the hooks that follow.

use greenroom::prelude::*;

use crate::{
    probes::*,
    support::{Outcome, assert_fails},
};

#[tokio::test]
async fn a_push_enters_then_pauses_and_a_pop_exits_then_resumes() -> Outcome {
    let mut game = ProbeGame::level_under(&["hud"]).await?;
    game.step_with("level", |cx| cx.stack.push(Menu)).await?;
    assert_eq!(game.take_hooks(), ["enter menu", "pause level", "pause hud"]);
    game.step_with("menu", |cx| cx.stack.pop()).await?;
    assert_eq!(game.take_hooks(), ["exit menu", "resume level", "resume hud"]);
    Ok(())
}

#[tokio::test]
async fn a_new_scene_is_drawn_at_once_and_updated_in_the_next_frame() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.step_with("level", |cx| cx.stack.push(Menu)).await?;
    assert_eq!(game.texts(), ["level", "menu"]);
    assert_eq!(game.take_calls("menu", Hook::Update).len(), 0);
    game.step(1).await?;
    assert_eq!(game.take_calls("menu", Hook::Update).len(), 1);
    Ok(())
}

#[tokio::test]
async fn replacing_one_modal_with_another_does_not_wake_the_level() -> Outcome {
    let mut game = ProbeGame::level_under(&["menu"]).await?;
    game.step_with("menu", |cx| cx.stack.replace(Dialog)).await?;
    assert_eq!(game.take_hooks(), ["exit menu", "enter dialog"]);
    assert_eq!(game.stack(), ["level", "dialog"]);
    Ok(())
}

#[tokio::test]
async fn clearing_the_stack_exits_from_the_top_with_no_resume_between() -> Outcome {
    let go: fn(&mut Cx) -> SceneId = |cx| cx.stack.go(Title);
    let pop_all_then_push = |cx: &mut Cx| {
        cx.stack.pop_all();
        cx.stack.push(Title)
    };
    for clear in [go, pop_all_then_push] {
        let mut game = ProbeGame::level_under(&["hud", "menu"]).await?;
        game.step_with("menu", clear).await?;
        assert_eq!(game.take_hooks(), ["exit menu", "exit hud", "exit level", "enter title"]);
        assert_eq!(game.stack(), ["title"]);
    }
    Ok(())
}

#[tokio::test]
async fn a_level_changes_in_its_place_under_its_hud() -> Outcome {
    let mut game = ProbeGame::level_under(&["hud"]).await?;
    game.step_with("level", |cx| cx.stack.change(Ending)).await?;
    assert_eq!(game.stack(), ["ending", "hud"]);
    assert_eq!(game.take_hooks(), ["exit level", "enter ending"]);
    Ok(())
}

#[tokio::test]
async fn changing_to_its_own_name_restarts_a_scene() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    let first_run = game.scenes()[0].id;
    game.step_with("level", |cx| cx.world.spawn((Name::new("coin"),))).await?;
    game.step_with("level", |cx| cx.stack.change(Level)).await?;

    assert_eq!(game.take_hooks(), ["exit level", "enter level"]);
    assert_ne!(game.scenes()[0].id, first_run);
    assert_eq!(game.in_level(|cx| (cx.world.len(), cx.time.elapsed())).await?, (0, 0.0));
    Ok(())
}

#[tokio::test]
async fn only_the_first_change_of_a_frame_counts() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.step_with("level", |cx| [cx.stack.change(Title), cx.stack.change(Ending)]).await?;
    assert_eq!(game.take_hooks(), ["exit level", "enter title"]);
    Ok(())
}

#[tokio::test]
async fn only_the_last_go_of_a_frame_counts() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.step_with("level", |cx| [cx.stack.go(Title), cx.stack.go(Ending)]).await?;
    assert_eq!(game.take_hooks(), ["exit level", "enter ending"]);
    Ok(())
}

#[tokio::test]
async fn closing_twice_in_a_frame_closes_one_scene() -> Outcome {
    let mut game = ProbeGame::level_under(&["menu"]).await?;
    game.step_with("menu", |cx| (0..2).for_each(|_| cx.stack.close())).await?;
    assert_eq!(game.take_hooks(), ["exit menu", "resume level"]);
    Ok(())
}

#[tokio::test]
async fn other_requests_all_run_in_stack_order_and_then_as_made() -> Outcome {
    let mut game = ProbeGame::level_under(&["hud"]).await?;
    game.once("hud", Hook::Update, |cx| {
        cx.stack.pop();
        cx.stack.push(Hud);
    });
    game.step_with("level", |cx| [cx.stack.push(Banner), cx.stack.push(Music)]).await?;
    assert_eq!(game.take_hooks(), ["enter banner", "enter music", "exit music", "enter hud"]);
    assert_eq!(game.stack(), ["level", "hud", "banner", "hud"]);
    Ok(())
}

#[tokio::test]
async fn each_scene_of_a_chain_of_changes_enters_and_exits_once() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.always("title", Hook::Enter, |cx| cx.stack.change(Menu));
    game.always("menu", Hook::Enter, |cx| cx.stack.change(Ending));
    game.step_with("level", |cx| cx.stack.change(Title)).await?;
    let chain =
        ["exit level", "enter title", "exit title", "enter menu", "exit menu", "enter ending"];
    assert_eq!(game.take_hooks(), chain);
    Ok(())
}

#[tokio::test]
async fn an_endless_chain_of_changes_is_a_fault() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.always("title", Hook::Enter, |cx| cx.stack.change(Title));
    assert_fails(game.step_with("level", |cx| cx.stack.change(Title)).await, &["title", "100"]);
    assert_eq!(game.probe_frame().await?.updated, ["title"]);
    Ok(())
}

#[tokio::test]
async fn an_endless_chain_that_branches_is_a_fault() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.always("hud", Hook::Enter, |cx| [cx.stack.push(Hud), cx.stack.push(Hud)]);
    assert_fails(game.step_with("level", |cx| cx.stack.push(Hud)).await, &["hud", "100"]);
    game.step(1).await
}

#[tokio::test]
async fn pause_and_resume_that_undo_each_other_for_ever_are_a_fault() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.always("level", Hook::Pause, |cx| cx.stack.pop());
    game.always("level", Hook::Resume, |cx| cx.stack.push(Menu));
    assert_fails(game.step_with("level", |cx| cx.stack.push(Menu)).await, &["level", "100"]);
    game.step(1).await
}

#[tokio::test]
async fn a_request_that_cannot_be_met_is_a_fault_and_changes_nothing() -> Outcome {
    let mut game = ProbeGame::level_under(&["hud"]).await?;
    assert_fails(game.step_with("level", |cx| cx.stack.launch(Hud)).await, &["launch", "hud"]);
    assert_fails(game.step_with("level", |cx| cx.stack.stop("menu")).await, &["stop", "menu"]);
    assert_fails(game.step_with("level", |cx| cx.stack.pause("menu")).await, &["pause", "menu"]);
    let unknown = game.step_with("level", |cx| cx.stack.go(AnyScene::named("titel", ()))).await;
    assert_fails(unknown, &["titel", "Game::scene"]);
    assert_eq!(game.take_hooks(), NOTHING);
    assert_eq!(game.stack(), ["level", "hud"]);
    Ok(())
}

#[tokio::test]
async fn popping_an_empty_stack_is_a_fault() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    let popped_twice = game.step_with("level", |cx| (0..2).for_each(|_| cx.stack.pop())).await;
    assert_fails(popped_twice, &["level", "pop", "empty"]);
    assert_eq!(game.take_hooks(), ["exit level"]);
    Ok(())
}

#[tokio::test]
async fn of_two_scenes_of_one_name_the_name_means_the_upper_and_an_id_either() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    let [low, middle, _] = game.in_level(|cx| [(); 3].map(|()| cx.stack.push(Hud))).await?;
    assert_eq!(game.stack(), ["level", "hud", "hud", "hud"]);

    game.step_with("level", |cx| cx.stack.stop("hud")).await?;
    game.step_with("level", move |cx| cx.stack.stop(low)).await?;
    assert_eq!(game.scenes()[1..].iter().map(|it| it.id).collect::<Vec<_>>(), [middle]);
    Ok(())
}

#[tokio::test]
async fn the_game_goes_on_with_an_empty_stack_and_warns_once() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.step_with("level", |cx| cx.stack.close()).await?;
    game.step(5).await?;
    assert_eq!((game.stack().len(), game.has_quit(), game.frames()), (0, false, 6));

    game.tap(Key::F1).await?;
    assert_eq!(game.texts().iter().filter(|it| it.contains("the stack is empty")).count(), 1);
    game.quit().await?;
    assert!(game.has_quit());
    Ok(())
}
