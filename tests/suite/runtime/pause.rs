//! Pausing by the stack, by hand, on blur and for the whole game, and drawing while paused.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    probes::*,
    support::{Outcome, game},
};

/// Sets the window's focus, plays one frame, and returns the lifecycle hooks that ran.
async fn step_with_focus(game: &mut ProbeGame, focused: bool) -> Result<Vec<String>, Error> {
    game.set_focus(focused);
    game.step(1).await?;
    Ok(game.take_hooks())
}

#[tokio::test]
async fn a_scene_pauses_for_its_first_reason_and_resumes_after_its_last() -> Outcome {
    let mut game = ProbeGame::stacked(game().pause_on_blur(true), &[]).await?;
    game.in_level(|cx| cx.stack.pause("level")).await?;
    assert_eq!(game.take_hooks(), ["pause level"]);

    game.in_level(|cx| cx.stack.pause("level")).await?;
    game.in_level(|cx| cx.stack.push(Menu)).await?;
    step_with_focus(&mut game, false).await?;
    game.in_level(|cx| cx.stack.resume("level")).await?;
    game.in_level(|cx| cx.stack.pop()).await?;
    assert_eq!(game.take_calls("level", Hook::Pause).len(), 1);
    assert_eq!(game.take_hooks(), ["exit menu"]);

    assert_eq!(step_with_focus(&mut game, true).await?, ["resume level"]);
    Ok(())
}

#[tokio::test]
async fn blur_pauses_nothing_by_default() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    assert_eq!(step_with_focus(&mut game, false).await?, NOTHING);
    assert_eq!(game.probe_frame().await?.updated, ["level"]);
    Ok(())
}

#[tokio::test]
async fn focus_resumes_only_what_blur_paused() -> Outcome {
    let mut game = ProbeGame::stacked(game().pause_on_blur(true).global(Music), &["hud"]).await?;
    game.step_with("hud", |cx| cx.stack.pause("level")).await?;
    game.take_hooks();

    assert_eq!(step_with_focus(&mut game, false).await?, ["pause hud"]);
    assert_eq!(game.probe_frame().await?.updated, ["music"]);
    assert_eq!(step_with_focus(&mut game, true).await?, ["resume hud"]);
    Ok(())
}

#[tokio::test]
async fn switching_pause_on_blur_while_blurred_takes_effect_at_once() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    step_with_focus(&mut game, false).await?;
    for (pauses, hook) in [(true, "pause level"), (false, "resume level")] {
        game.in_level(move |cx| cx.game.set_pause_on_blur(pauses)).await?;
        assert_eq!(game.take_hooks(), [hook]);
        assert_eq!(game.in_level(|cx| cx.game.pauses_on_blur()).await?, pauses);
    }
    Ok(())
}

#[tokio::test]
async fn a_scene_pushed_while_blurred_enters_and_pauses() -> Outcome {
    let mut game = ProbeGame::stacked(game().pause_on_blur(true), &[]).await?;
    step_with_focus(&mut game, false).await?;
    game.in_level(|cx| cx.stack.push(Hud)).await?;
    assert_eq!(game.take_hooks(), ["enter hud", "pause hud"]);
    Ok(())
}

#[tokio::test]
async fn game_pause_stops_updates_and_timers_and_runs_no_hooks() -> Outcome {
    let mut game = ProbeGame::stacked(game().global(Music), &["hud"]).await?;
    game.in_level(|cx| cx.game.set_paused(true)).await?;
    game.in_level(|cx| cx.timers.after(0.0, Letter(1))).await?;
    game.with(|_: &mut Music, cx| cx.timers.after(0.0, Letter(1))).await?;
    let global_dt = game.always("music", Hook::Update, |cx| cx.time.dt());

    let activity = game.probe_frame().await?;
    assert_eq!(activity.drawn, ["level", "hud", "music"]);
    assert_eq!(activity.updated, ["music"]);
    assert_eq!(activity.got_input, ["music"]);
    assert_eq!(global_dt.take(), [0.0]);
    assert_eq!(game.take_callers(Hook::FixedUpdate), []);
    assert_eq!(game.take_callers(Hook::Mail), []);

    game.step_with("music", |cx| cx.game.set_paused(false)).await?;
    assert_eq!(game.probe_frame().await?.updated, ["level", "hud", "music"]);
    assert_eq!(game.take_callers(Hook::Mail).len(), 2);
    assert_eq!(game.take_hooks(), NOTHING);
    Ok(())
}

#[derive(Clone, Serialize, Deserialize)]
struct Coins(u32);

/// A scene that draws all of its state as text.
#[derive(Default, Serialize, Deserialize)]
struct Status {
    paused: bool,
    number: u32,
    updates: u32,
}

impl Scene for Status {
    const NAME: &str = "status";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|status, _, letter: &Letter| status.number = letter.0);
        wire.while_paused().on_press(Key::P, |_, cx| cx.game.set_paused(!cx.game.is_paused()));
    }

    fn update(&mut self, _: &mut Cx) {
        self.updates += 1;
    }

    fn pause(&mut self, _: &mut Cx) {
        self.paused = true;
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        view.text(format!("paused {}", self.paused));
        view.text(format!("number {}", self.number));
        view.text(format!("updates {}", self.updates));
        view.text(format!("scenes {}", cx.stack.scenes().len()));
        view.text(format!("coins {}", cx.shared.get::<Coins>().map_or(0, |coins| coins.0)));
        view.text(format!("width {}", cx.game.window_size().x));
        view.button("More", |status, _| status.number += 1);
    }
}

#[track_caller]
fn assert_shows(game: &ProbeGame, lines: [&str; 2]) {
    let texts = game.texts();
    assert!(lines.iter().all(|line| texts.contains(&line.to_string())), "{lines:?} in {texts:?}");
}

#[tokio::test]
async fn mail_ui_and_marked_listeners_go_on_while_the_game_is_paused() -> Outcome {
    let mut game = ProbeGame::start(game().global(Music), Status::default()).await?;
    game.tap(Key::P).await?;

    game.step_with("music", |cx| cx.stack.send("status", Letter(7))).await?;
    game.step(1).await?;
    assert_shows(&game, ["number 7", "updates 1"]);
    game.click("More").await?;
    assert_shows(&game, ["number 8", "updates 1"]);

    game.tap(Key::P).await?;
    game.step(1).await?;
    assert_shows(&game, ["number 8", "updates 2"]);
    Ok(())
}

#[tokio::test]
async fn a_paused_scene_is_redrawn_without_an_update_when_what_it_shows_changes() -> Outcome {
    let mut game =
        ProbeGame::start(game().shared(Coins(0)).global(Music), Status::default()).await?;
    game.step_with("music", |cx| cx.stack.push(Menu)).await?;
    assert_shows(&game, ["paused true", "updates 1"]);

    game.step_with("menu", |cx| cx.stack.send("status", Letter(7))).await?;
    game.step(1).await?;
    assert_shows(&game, ["number 7", "updates 1"]);

    game.step_with("menu", |cx| cx.stack.push(Dialog)).await?;
    assert_shows(&game, ["scenes 4", "updates 1"]);

    game.step_with("dialog", |cx| cx.shared.update(|coins: &mut Coins| coins.0 = 5)).await?;
    assert_shows(&game, ["coins 5", "updates 1"]);

    game.resize(640, 480, 1.0);
    game.step(1).await?;
    assert_shows(&game, ["width 640", "updates 1"]);
    Ok(())
}
