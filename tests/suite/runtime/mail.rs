//! Events between scenes.

use crate::{
    probes::*,
    support::{Outcome, assert_fails, game},
};

#[tokio::test]
async fn mail_arrives_at_the_start_of_the_next_frame() -> Outcome {
    let mut game = ProbeGame::level_under(&["hud"]).await?;
    let arrived_at = game.always("hud", Hook::Mail, |cx| cx.time.fixed_elapsed());
    game.step_with("level", |cx| cx.stack.send("hud", Letter(1))).await?;
    assert_eq!(game.take_calls("hud", Hook::Mail), NOTHING);

    let end_of_frame = game.in_level(|cx| cx.time.fixed_elapsed()).await?;
    game.step(1).await?;
    assert_eq!(arrived_at.take(), [end_of_frame]);
    Ok(())
}

#[tokio::test]
async fn a_paused_and_hidden_scene_gets_mail_by_the_senders_place_and_then_as_sent() -> Outcome {
    let game = game().workers(4).global(Music);
    let mut game = ProbeGame::stacked(game, &["title", "hud"]).await?;
    for (sender, first) in [("music", 5), ("hud", 3), ("title", 1)] {
        game.once(sender, Hook::Update, move |cx| {
            cx.stack.broadcast(Letter(first));
            cx.stack.send("level", Letter(first + 1));
        });
    }
    game.step(2).await?;
    assert_eq!(game.take_calls("level", Hook::Mail), ["1", "2", "3", "4", "5", "6"]);
    assert_eq!(game.take_calls("level", Hook::Update), NOTHING);
    Ok(())
}

#[tokio::test]
async fn a_scene_can_be_mailed_in_the_frame_that_pushes_it() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.once("level", Hook::Update, |cx| {
        let hud = cx.stack.push(Hud);
        cx.stack.send("hud", Letter(1));
        cx.stack.send(hud, Letter(2));
        cx.stack.broadcast(Letter(3));
    });
    game.step(2).await?;
    assert_eq!(game.take_calls("hud", Hook::Mail), ["1", "2", "3"]);
    Ok(())
}

#[tokio::test]
async fn a_broadcast_reaches_every_scene_but_its_sender() -> Outcome {
    let mut game = ProbeGame::stacked(game().global(Music), &["hud", "menu"]).await?;
    game.step_with("menu", |cx| cx.stack.broadcast(Letter(1))).await?;
    game.step(2).await?;
    let heard = ["level", "hud", "menu", "music"].map(|it| game.take_calls(it, Hook::Mail).len());
    assert_eq!(heard, [1, 1, 0, 1]);
    Ok(())
}

#[tokio::test]
async fn a_dialog_answers_its_opener_and_not_the_scene_below() -> Outcome {
    let mut game = ProbeGame::level_under(&["hud"]).await?;
    game.step_with("level", |cx| cx.stack.push(Dialog)).await?;
    game.step_with("dialog", |cx| cx.stack.close_with(Letter(7))).await?;
    assert_eq!(game.stack(), ["level", "hud"]);
    game.step(1).await?;
    assert_eq!(game.take_calls("level", Hook::Mail), ["7"]);
    assert_eq!(game.take_calls("hud", Hook::Mail), NOTHING);
    Ok(())
}

#[tokio::test]
async fn a_dialogs_successor_answers_the_same_opener_once() -> Outcome {
    let mut game = ProbeGame::level_under(&["menu"]).await?;
    game.step_with("menu", |cx| cx.stack.change(Dialog)).await?;
    game.step_with("dialog", |cx| (1..3).for_each(|it| cx.stack.close_with(Letter(it)))).await?;
    game.step(1).await?;
    assert_eq!(game.take_calls("level", Hook::Mail), ["1"]);
    Ok(())
}

#[tokio::test]
async fn mail_to_a_scene_that_is_not_running_is_a_fault() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    let sent = game.step_with("level", |cx| cx.stack.send("hud", Letter(1))).await;
    assert_fails(sent, &["\"hud\"", "not running"]);
    Ok(())
}

#[tokio::test]
async fn mail_to_a_scene_that_stops_in_that_frame_is_dropped_quietly() -> Outcome {
    let mut game = ProbeGame::level_under(&["hud"]).await?;
    game.once("level", Hook::Update, |cx| cx.stack.close());
    game.step_with("hud", |cx| cx.stack.send("level", Letter(1))).await?;
    game.step(1).await?;
    assert_eq!(game.take_callers(Hook::Mail), []);
    Ok(())
}
