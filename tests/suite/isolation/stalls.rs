//! The rules for a late scene. These stalls are simulated with `Headless::stall`.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{assert_one_fault, is_late, log_scene_failures, panic_now};
use crate::{
    probes::*,
    support::{Outcome, assert_fails, game},
};

const TEN_FRAMES: f32 = 10.0 / 60.0;
/// A stall, in seconds, that lasts longer than the game waits before it removes a scene.
const PAST_REMOVAL: f32 = 60.0;

/// Starts a level under a HUD, and plays the frame in which the HUD becomes late.
async fn with_late_hud(seconds: f32) -> Result<ProbeGame, Error> {
    let mut game =
        ProbeGame::stacked(game().collect_faults().stall_limits(0.25, 30.0), &["hud"]).await?;
    game.stall("hud", seconds);
    game.step(1).await?;
    assert_one_fault(&mut game, "hud", FaultKind::Stall, "its frame in 0.25 s");
    Ok(game)
}

async fn wait_for_removal(game: &mut ProbeGame) -> Outcome {
    game.step_by(30.0).await
}

#[tokio::test]
async fn frames_go_on_with_a_late_scenes_last_picture_and_it_rejoins_with_its_mail() -> Outcome {
    let mut game = with_late_hud(TEN_FRAMES).await?;
    for number in 0..9 {
        game.step_with("level", move |cx| cx.stack.send("hud", Letter(number))).await?;
        assert!(is_late(&game, "hud"));
        assert_eq!(game.texts(), ["level", "hud"]);
    }
    assert_eq!(game.take_calls("hud", Hook::Mail), NOTHING);
    game.step(1).await?;
    assert!(!is_late(&game, "hud"));
    assert_eq!(game.take_calls("hud", Hook::Mail).concat(), "012345678");
    assert_eq!(
        [game.take_calls("level", Hook::Update).len(), game.take_calls("hud", Hook::Update).len()],
        [11, 2]
    );
    Ok(())
}

#[tokio::test]
async fn what_a_late_scene_asked_for_is_applied_when_it_is_back() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &["hud", "music"]).await?;
    game.stall("hud", TEN_FRAMES);
    game.step_with("hud", |cx| (cx.stack.push(Banner), cx.stack.send("music", Letter(1)))).await?;
    game.step_with("music", |cx| cx.stack.close()).await?;
    game.step(8).await?;
    assert_eq!(game.stack(), ["level", "hud"]);
    game.step(1).await?;
    assert_eq!(game.stack(), ["level", "hud", "banner"]);
    assert_one_fault(&mut game, "hud", FaultKind::Stall, "");
    Ok(())
}

#[tokio::test]
async fn a_scene_that_stays_late_is_removed_without_hooks_and_the_others_hear_of_it() -> Outcome {
    let mut game = with_late_hud(PAST_REMOVAL).await?;
    let heard = log_scene_failures(&mut game).await?;
    game.step_by(29.9).await?;
    assert_eq!(game.stack(), ["level", "hud"]);
    game.step_by(0.2).await?;
    assert_eq!((game.stack(), game.take_hooks()), (vec!["level"], vec![]));
    assert_eq!(heard.take(), ["hud exited", "hud failed: Stall"]);
    assert_one_fault(&mut game, "hud", FaultKind::Stall, "removed without its hooks");
    Ok(())
}

#[tokio::test]
async fn a_request_that_needs_a_late_scene_waits_with_those_behind_it_and_counts_once() -> Outcome {
    let mut game = with_late_hud(TEN_FRAMES).await?;
    game.always("level", Hook::Update, |cx| {
        if cx.stack.contains("hud") {
            cx.stack.pop();
        }
    });
    game.step(2).await?;
    game.step_with("level", |cx| (cx.stack.push(Music), cx.stack.send("music", Letter(1)))).await?;
    game.step(6).await?;
    assert_eq!((game.stack(), game.take_hooks()), (vec!["level", "hud"], vec![]));
    game.step(1).await?;
    assert_eq!(game.take_hooks(), ["exit hud", "enter music"]);
    assert_eq!(game.take_calls("music", Hook::Mail), ["1"]);
    Ok(())
}

#[tokio::test]
async fn a_request_waits_until_the_late_scene_is_removed() -> Outcome {
    let mut game = with_late_hud(PAST_REMOVAL).await?;
    game.step_with("level", |cx| cx.stack.go(Title)).await?;
    wait_for_removal(&mut game).await?;
    assert_eq!(game.take_hooks(), ["exit level", "enter title"]);
    Ok(())
}

#[tokio::test]
async fn a_menu_opens_over_a_late_scene_which_is_paused_when_it_is_back() -> Outcome {
    let mut game = with_late_hud(TEN_FRAMES).await?;
    game.step_with("level", |cx| (cx.stack.push(Menu), cx.stack.set_time_scale("hud", 0.5)))
        .await?;
    assert_eq!(game.take_hooks(), ["enter menu", "pause level"]);
    game.step(9).await?;
    assert_eq!(game.take_hooks(), ["pause hud"]);
    assert_eq!(game.take_calls("hud", Hook::Update).len(), 1);
    assert_eq!(game.with(|_: &mut Hud, cx| cx.time.scale()).await?, 0.5);
    Ok(())
}

#[tokio::test]
async fn a_save_and_a_load_wait_for_a_late_scene() -> Outcome {
    let mut game = with_late_hud(TEN_FRAMES).await?;
    game.step_with("level", |cx| (cx.saves.save("slot"), cx.stack.push(Banner))).await?;
    game.step(8).await?;
    assert!(!game.has_save("slot"));
    game.step(2).await?;
    assert_eq!((game.has_save("slot"), game.stack()), (true, vec!["level", "hud", "banner"]));

    game.stall("banner", TEN_FRAMES);
    game.step_with("level", |cx| cx.saves.load("slot")).await?;
    game.step(9).await?;
    assert_eq!(game.stack(), ["level", "hud", "banner"]);
    game.step(1).await?;
    assert_eq!(game.stack(), ["level", "hud"]);
    Ok(())
}

#[tokio::test]
async fn a_save_that_waited_for_a_removed_scene_fails_and_the_slot_keeps_the_game() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &["hud"]).await?;
    game.save("slot").await?;
    game.stall("hud", PAST_REMOVAL);
    game.step_with("level", |cx| cx.saves.save("slot")).await?;
    wait_for_removal(&mut game).await?;
    assert!(game.take_warnings()[0].contains("The slot is as it was"));
    game.load("slot").await?;
    assert_eq!(game.stack(), ["level", "hud"]);
    Ok(())
}

#[tokio::test]
async fn a_late_enter_holds_its_transition_and_a_failed_one_leaves_the_old_scene() -> Outcome {
    for (seconds, panics, last) in
        [(1.0, false, "title"), (1.0, true, "level"), (PAST_REMOVAL, false, "level")]
    {
        let mut game = ProbeGame::stacked(game().collect_faults(), &[]).await?;
        game.stall("title", seconds);
        game.once("title", Hook::Enter, move |cx| {
            (cx.stack.launch(Hud), panics.then(|| panic_now(cx)))
        });
        game.step_with("level", |cx| cx.stack.with(Transition::fade(0.1)).go(Title)).await?;
        assert_one_fault(&mut game, "title", FaultKind::Stall, "`enter`");
        game.step(50).await?;
        assert_eq!((game.stack(), game.is_in_transition()), (vec!["level"], true));
        wait_for_removal(&mut game).await?;
        game.step(10).await?;
        assert_eq!((game.stack()[0], game.is_in_transition()), (last, false));
        assert_eq!(game.stack().contains(&"hud"), last == "title");
        assert_eq!(game.probe_frame().await?.got_input[0], last);
    }
    Ok(())
}

#[tokio::test]
async fn a_late_exit_frees_the_stack_at_once_and_its_data_is_still_written() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &["menu"]).await?;
    game.in_level(|cx| cx.stack.pause("menu")).await?;
    game.once("menu", Hook::Exit, |cx| cx.saves.set_data("volume", &3));
    game.in_level(|cx| cx.stack.send("level", Letter(1))).await?;
    game.once("level", Hook::Mail, |cx| cx.stack.stop("menu"));
    game.stall("menu", TEN_FRAMES);
    game.step(1).await?;
    assert_one_fault(&mut game, "menu", FaultKind::Stall, "`exit`");
    assert_eq!(game.probe_frame().await?.got_input, ["level"]);
    game.quit().await?;
    assert_eq!(game.data("volume")?, Some(3));
    Ok(())
}

#[tokio::test]
async fn two_scenes_that_are_late_in_turn_do_not_keep_a_save_waiting() -> Outcome {
    let mut game = with_late_hud(TEN_FRAMES).await?;
    game.step_with("level", |cx| cx.stack.push(Music)).await?;
    for _ in 0..10 {
        game.stall("hud", TEN_FRAMES);
        game.stall("music", TEN_FRAMES);
    }
    game.step(3).await?;
    game.step_with("level", |cx| cx.saves.save("slot")).await?;
    game.step(12).await?;
    assert!(game.has_save("slot"));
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

    // The pop is made during a frame, since no scene can become late between two frames.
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
        game.stall("lobby", TEN_FRAMES);
        game.tap(Key::Escape).await?;
        game.step(2).await?;
        assert!(game.scenes()[0].late);
        hashes.push(game.state_hash().await?);
        game.load("covered").await?;
    }
    assert_eq!(hashes[0], hashes[1]);
    Ok(())
}
