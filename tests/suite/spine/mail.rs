//! Events between scenes.

use super::probes::*;
use crate::support::{Outcome, assert_fails, game};

#[tokio::test]
async fn mail_arrives_at_the_start_of_the_next_frame() -> Outcome {
    let mut play = Play::level_under(&["hud"]).await?;
    let arrived_at = play.always("hud", Hook::Mail, |cx| cx.time.fixed_elapsed());
    play.act("level", |cx| cx.stack.send("hud", Letter(1))).await?;
    assert_eq!(play.calls("hud", Hook::Mail), NOTHING);

    let end_of_frame = play.in_level(|cx| cx.time.fixed_elapsed()).await?;
    play.step(1).await?;
    assert_eq!(arrived_at.take(), [end_of_frame]);
    Ok(())
}

#[tokio::test]
async fn a_paused_and_hidden_scene_gets_mail_by_the_senders_place_and_then_as_sent() -> Outcome {
    let game = game().workers(4).global(Music);
    let mut play = Play::stacked(game, &["title", "hud"]).await?;
    for (sender, first) in [("music", 5), ("hud", 3), ("title", 1)] {
        play.once(sender, Hook::Update, move |cx| {
            cx.stack.broadcast(Letter(first));
            cx.stack.send("level", Letter(first + 1));
        });
    }
    play.step(2).await?;
    assert_eq!(play.calls("level", Hook::Mail), ["1", "2", "3", "4", "5", "6"]);
    assert_eq!(play.calls("level", Hook::Update), NOTHING);
    Ok(())
}

#[tokio::test]
async fn a_scene_can_be_mailed_in_the_frame_that_pushes_it() -> Outcome {
    let mut play = Play::level_under(&[]).await?;
    play.once("level", Hook::Update, |cx| {
        let hud = cx.stack.push(Hud);
        cx.stack.send("hud", Letter(1));
        cx.stack.send(hud, Letter(2));
        cx.stack.broadcast(Letter(3));
    });
    play.step(2).await?;
    assert_eq!(play.calls("hud", Hook::Mail), ["1", "2", "3"]);
    Ok(())
}

#[tokio::test]
async fn a_broadcast_reaches_every_scene_but_its_sender() -> Outcome {
    let mut play = Play::stacked(game().global(Music), &["hud", "menu"]).await?;
    play.act("menu", |cx| cx.stack.broadcast(Letter(1))).await?;
    play.step(2).await?;
    let heard = ["level", "hud", "menu", "music"].map(|it| play.calls(it, Hook::Mail).len());
    assert_eq!(heard, [1, 1, 0, 1]);
    Ok(())
}

#[tokio::test]
async fn a_dialog_answers_its_opener_and_not_the_scene_below() -> Outcome {
    let mut play = Play::level_under(&["hud"]).await?;
    play.act("level", |cx| cx.stack.push(Dialog)).await?;
    play.act("dialog", |cx| cx.stack.close_with(Letter(7))).await?;
    assert_eq!(play.stack(), ["level", "hud"]);
    play.step(1).await?;
    assert_eq!(play.calls("level", Hook::Mail), ["7"]);
    assert_eq!(play.calls("hud", Hook::Mail), NOTHING);
    Ok(())
}

#[tokio::test]
async fn a_dialogs_successor_answers_the_same_opener_once() -> Outcome {
    let mut play = Play::level_under(&["menu"]).await?;
    play.act("menu", |cx| cx.stack.change(Dialog)).await?;
    play.act("dialog", |cx| (1..3).for_each(|it| cx.stack.close_with(Letter(it)))).await?;
    play.step(1).await?;
    assert_eq!(play.calls("level", Hook::Mail), ["1"]);
    Ok(())
}

#[tokio::test]
async fn mail_to_a_scene_that_is_not_running_is_a_fault() -> Outcome {
    let mut play = Play::level_under(&[]).await?;
    let sent = play.act("level", |cx| cx.stack.send("hud", Letter(1))).await;
    assert_fails(sent, &["\"hud\"", "not running"]);
    Ok(())
}

#[tokio::test]
async fn mail_to_a_scene_that_stops_in_that_frame_is_dropped_quietly() -> Outcome {
    let mut play = Play::level_under(&["hud"]).await?;
    play.once("level", Hook::Update, |cx| cx.stack.close());
    play.act("hud", |cx| cx.stack.send("level", Letter(1))).await?;
    play.step(1).await?;
    assert_eq!(play.callers(Hook::Mail), []);
    Ok(())
}
