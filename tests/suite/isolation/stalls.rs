//! The rules for a late scene, with stalls that `Headless` plans.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{assert_one_fault, breaks, fates, is_late};
use crate::{
    spine::probes::*,
    support::{Outcome, assert_fails, game},
};

/// Ten frames.
const A_WHILE: f32 = 10.0 / 60.0;
const FOR_EVER: f32 = 60.0;

/// [level, hud], where the HUD has just become late.
async fn with_late_hud(seconds: f32) -> Result<Play, Error> {
    let mut play =
        Play::stacked(game().collect_faults().stall_limits(0.25, 30.0), &["hud"]).await?;
    play.stall("hud", seconds);
    play.step(1).await?;
    assert_one_fault(&mut play, "hud", FaultKind::Stall, "its frame in 0.25 s");
    Ok(play)
}

async fn wait_for_removal(play: &mut Play) -> Outcome {
    play.step_by(30.0).await
}

#[tokio::test]
async fn frames_go_on_with_a_late_scenes_last_picture_and_it_rejoins_with_its_mail() -> Outcome {
    let mut play = with_late_hud(A_WHILE).await?;
    for number in 0..9 {
        play.act("level", move |cx| cx.stack.send("hud", Letter(number))).await?;
        assert!(is_late(&play, "hud"));
        assert_eq!(play.texts(), ["level", "hud"]);
    }
    assert_eq!(play.calls("hud", Hook::Mail), NOTHING);
    play.step(1).await?;
    assert!(!is_late(&play, "hud"));
    assert_eq!(play.calls("hud", Hook::Mail).concat(), "012345678");
    assert_eq!(
        [play.calls("level", Hook::Update).len(), play.calls("hud", Hook::Update).len()],
        [11, 2]
    );
    Ok(())
}

#[tokio::test]
async fn what_a_late_scene_asked_for_is_applied_when_it_is_back() -> Outcome {
    let mut play = Play::stacked(game().collect_faults(), &["hud", "music"]).await?;
    play.stall("hud", A_WHILE);
    play.act("hud", |cx| (cx.stack.push(Banner), cx.stack.send("music", Letter(1)))).await?;
    play.act("music", |cx| cx.stack.close()).await?;
    play.step(8).await?;
    assert_eq!(play.stack(), ["level", "hud"]);
    play.step(1).await?;
    assert_eq!(play.stack(), ["level", "hud", "banner"]);
    assert_one_fault(&mut play, "hud", FaultKind::Stall, "");
    Ok(())
}

#[tokio::test]
async fn a_scene_that_stays_away_is_removed_without_hooks_and_the_others_hear_of_it() -> Outcome {
    let mut play = with_late_hud(FOR_EVER).await?;
    let heard = fates(&mut play).await?;
    play.step_by(29.9).await?;
    assert_eq!(play.stack(), ["level", "hud"]);
    play.step_by(0.2).await?;
    assert_eq!((play.stack(), play.hooks()), (vec!["level"], vec![]));
    assert_eq!(heard.take(), ["hud exited", "hud failed: Stall"]);
    assert_one_fault(&mut play, "hud", FaultKind::Stall, "removed without its hooks");
    Ok(())
}

#[tokio::test]
async fn a_request_that_needs_a_late_scene_waits_with_those_behind_it_and_counts_once() -> Outcome {
    let mut play = with_late_hud(A_WHILE).await?;
    play.always("level", Hook::Update, |cx| {
        if cx.stack.contains("hud") {
            cx.stack.pop();
        }
    });
    play.step(2).await?;
    play.act("level", |cx| (cx.stack.push(Music), cx.stack.send("music", Letter(1)))).await?;
    play.step(6).await?;
    assert_eq!((play.stack(), play.hooks()), (vec!["level", "hud"], vec![]));
    play.step(1).await?;
    assert_eq!(play.hooks(), ["exit hud", "enter music"]);
    assert_eq!(play.calls("music", Hook::Mail), ["1"]);
    Ok(())
}

#[tokio::test]
async fn a_request_waits_until_the_late_scene_is_removed() -> Outcome {
    let mut play = with_late_hud(FOR_EVER).await?;
    play.act("level", |cx| cx.stack.go(Title)).await?;
    wait_for_removal(&mut play).await?;
    assert_eq!(play.hooks(), ["exit level", "enter title"]);
    Ok(())
}

#[tokio::test]
async fn a_menu_opens_over_a_late_scene_which_is_paused_when_it_is_back() -> Outcome {
    let mut play = with_late_hud(A_WHILE).await?;
    play.act("level", |cx| (cx.stack.push(Menu), cx.stack.set_time_scale("hud", 0.5))).await?;
    assert_eq!(play.hooks(), ["enter menu", "pause level"]);
    play.step(9).await?;
    assert_eq!(play.hooks(), ["pause hud"]);
    assert_eq!(play.calls("hud", Hook::Update).len(), 1);
    assert_eq!(play.with(|_: &mut Hud, cx| cx.time.scale()).await?, 0.5);
    Ok(())
}

#[tokio::test]
async fn a_save_and_a_load_wait_for_a_late_scene() -> Outcome {
    let mut play = with_late_hud(A_WHILE).await?;
    play.act("level", |cx| (cx.saves.save("slot"), cx.stack.push(Banner))).await?;
    play.step(8).await?;
    assert!(!play.has_save("slot"));
    play.step(2).await?;
    assert_eq!((play.has_save("slot"), play.stack()), (true, vec!["level", "hud", "banner"]));

    play.stall("banner", A_WHILE);
    play.act("level", |cx| cx.saves.load("slot")).await?;
    play.step(9).await?;
    assert_eq!(play.stack(), ["level", "hud", "banner"]);
    play.step(1).await?;
    assert_eq!(play.stack(), ["level", "hud"]);
    Ok(())
}

#[tokio::test]
async fn a_save_that_waited_for_a_removed_scene_fails_and_the_slot_keeps_the_game() -> Outcome {
    let mut play = Play::stacked(game().collect_faults(), &["hud"]).await?;
    play.save("slot").await?;
    play.stall("hud", FOR_EVER);
    play.act("level", |cx| cx.saves.save("slot")).await?;
    wait_for_removal(&mut play).await?;
    assert!(play.take_warnings()[0].contains("The slot is as it was"));
    play.load("slot").await?;
    assert_eq!(play.stack(), ["level", "hud"]);
    Ok(())
}

#[tokio::test]
async fn a_late_enter_holds_its_transition_and_a_failed_one_leaves_the_old_scene() -> Outcome {
    for (seconds, panics, last) in
        [(1.0, false, "title"), (1.0, true, "level"), (FOR_EVER, false, "level")]
    {
        let mut play = Play::stacked(game().collect_faults(), &[]).await?;
        play.stall("title", seconds);
        play.once("title", Hook::Enter, move |cx| {
            (cx.stack.launch(Hud), panics.then(|| breaks(cx)))
        });
        play.act("level", |cx| cx.stack.with(Transition::fade(0.1)).go(Title)).await?;
        assert_one_fault(&mut play, "title", FaultKind::Stall, "`enter`");
        play.step(50).await?;
        assert_eq!((play.stack(), play.is_in_transition()), (vec!["level"], true));
        wait_for_removal(&mut play).await?;
        play.step(10).await?;
        assert_eq!((play.stack()[0], play.is_in_transition()), (last, false));
        assert_eq!(play.stack().contains(&"hud"), last == "title");
        assert_eq!(play.parts().await?.got_input[0], last);
    }
    Ok(())
}

#[tokio::test]
async fn a_late_exit_frees_the_stack_at_once_and_its_data_is_still_written() -> Outcome {
    let mut play = Play::stacked(game().collect_faults(), &["menu"]).await?;
    play.in_level(|cx| cx.stack.pause("menu")).await?;
    play.once("menu", Hook::Exit, |cx| cx.saves.set_data("volume", &3));
    play.in_level(|cx| cx.stack.send("level", Letter(1))).await?;
    play.once("level", Hook::Mail, |cx| cx.stack.stop("menu"));
    play.stall("menu", A_WHILE);
    play.step(1).await?;
    assert_one_fault(&mut play, "menu", FaultKind::Stall, "`exit`");
    assert_eq!(play.parts().await?.got_input, ["level"]);
    play.quit().await?;
    assert_eq!(play.data("volume")?, Some(3));
    Ok(())
}

#[tokio::test]
async fn two_scenes_that_are_late_in_turn_do_not_keep_a_save_waiting() -> Outcome {
    let mut play = with_late_hud(A_WHILE).await?;
    play.act("level", |cx| cx.stack.push(Music)).await?;
    for _ in 0..10 {
        play.stall("hud", A_WHILE);
        play.stall("music", A_WHILE);
    }
    play.step(3).await?;
    play.act("level", |cx| cx.saves.save("slot")).await?;
    play.step(12).await?;
    assert!(play.has_save("slot"));
    Ok(())
}

#[tokio::test]
async fn bad_stall_settings_are_refused() -> Outcome {
    assert_fails(game().stall_limits(5.0, 1.0).headless(Level).await, &["late after 5 s", "Swap"]);
    assert_fails(game().stall_limits(f32::NAN, 1.0).headless(Level).await, &["late is NaN"]);
    let mut game = game().headless(Level).await?;
    game.stall("level", -1.0);
    assert_fails(game.step(1).await, &["a stall's length is -1"]);
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Lobby;

impl Scene for Lobby {
    const NAME: &str = "lobby";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            view.button("Go", |_, _| ());
        });
    }
}

#[derive(Serialize, Deserialize)]
struct Cover;

impl Scene for Cover {
    const NAME: &str = "cover";

    // In a frame, since nothing is late between two.
    fn wire(wire: &mut Wire<Self>) {
        wire.on_press(Key::Escape, |_, cx| cx.stack.pop());
    }
}

#[tokio::test]
async fn a_scene_that_is_late_as_it_comes_back_into_view_goes_on_as_after_a_load() -> Outcome {
    let game = game().size(400, 300).collect_faults().scene::<Lobby>().scene::<Cover>();
    let mut game = game.headless(Lobby).await?;
    game.with(|_: &mut Lobby, cx| cx.stack.push(Cover)).await?;
    game.point_at(vec2(200.0, 150.0));
    game.step(1).await?;
    game.save("covered").await?;

    let mut hashes = Vec::new();
    for _ in ["untouched", "loaded"] {
        game.stall("lobby", A_WHILE);
        game.tap(Key::Escape).await?;
        game.step(2).await?;
        assert!(game.scenes()[0].late);
        hashes.push(game.state_hash().await?);
        game.load("covered").await?;
    }
    assert_eq!(hashes[0], hashes[1]);
    Ok(())
}
