//! Pausing by the stack, by hand, on blur and for the whole game, and drawing while paused.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::probes::*;
use crate::support::{Outcome, game};

async fn focus(play: &mut Play, focused: bool) -> Result<Vec<String>, Error> {
    play.set_focus(focused);
    play.step(1).await?;
    Ok(play.hooks())
}

#[tokio::test]
async fn a_scene_pauses_for_its_first_reason_and_resumes_after_its_last() -> Outcome {
    let mut play = Play::stacked(game().pause_on_blur(true), &[]).await?;
    play.in_level(|cx| cx.stack.pause("level")).await?;
    assert_eq!(play.hooks(), ["pause level"]);

    play.in_level(|cx| cx.stack.pause("level")).await?;
    play.in_level(|cx| cx.stack.push(Menu)).await?;
    focus(&mut play, false).await?;
    play.in_level(|cx| cx.stack.resume("level")).await?;
    play.in_level(|cx| cx.stack.pop()).await?;
    assert_eq!(play.calls("level", Hook::Pause).len(), 1);
    assert_eq!(play.hooks(), ["exit menu"]);

    assert_eq!(focus(&mut play, true).await?, ["resume level"]);
    Ok(())
}

#[tokio::test]
async fn blur_pauses_nothing_by_default() -> Outcome {
    let mut play = Play::level_under(&[]).await?;
    assert_eq!(focus(&mut play, false).await?, NOTHING);
    assert_eq!(play.parts().await?.updated, ["level"]);
    Ok(())
}

#[tokio::test]
async fn focus_resumes_only_what_blur_paused() -> Outcome {
    let mut play = Play::stacked(game().pause_on_blur(true).global(Music), &["hud"]).await?;
    play.act("hud", |cx| cx.stack.pause("level")).await?;
    play.hooks();

    assert_eq!(focus(&mut play, false).await?, ["pause hud"]);
    assert_eq!(play.parts().await?.updated, ["music"]);
    assert_eq!(focus(&mut play, true).await?, ["resume hud"]);
    Ok(())
}

#[tokio::test]
async fn switching_pause_on_blur_while_blurred_takes_effect_at_once() -> Outcome {
    let mut play = Play::level_under(&[]).await?;
    focus(&mut play, false).await?;
    for (pauses, hook) in [(true, "pause level"), (false, "resume level")] {
        play.in_level(move |cx| cx.game.set_pause_on_blur(pauses)).await?;
        assert_eq!(play.hooks(), [hook]);
        assert_eq!(play.in_level(|cx| cx.game.pauses_on_blur()).await?, pauses);
    }
    Ok(())
}

#[tokio::test]
async fn a_scene_pushed_while_blurred_enters_and_pauses() -> Outcome {
    let mut play = Play::stacked(game().pause_on_blur(true), &[]).await?;
    focus(&mut play, false).await?;
    play.in_level(|cx| cx.stack.push(Hud)).await?;
    assert_eq!(play.hooks(), ["enter hud", "pause hud"]);
    Ok(())
}

#[tokio::test]
async fn game_pause_stops_updates_and_timers_and_runs_no_hooks() -> Outcome {
    let mut play = Play::stacked(game().global(Music), &["hud"]).await?;
    play.in_level(|cx| cx.game.set_paused(true)).await?;
    play.in_level(|cx| cx.timers.after(0.0, Letter(1))).await?;
    play.with(|_: &mut Music, cx| cx.timers.after(0.0, Letter(1))).await?;
    let global_dt = play.always("music", Hook::Update, |cx| cx.time.dt());

    let parts = play.parts().await?;
    assert_eq!(parts.drawn, ["level", "hud", "music"]);
    assert_eq!(parts.updated, ["music"]);
    assert_eq!(parts.got_input, ["music"]);
    assert_eq!(global_dt.take(), [0.0]);
    assert_eq!(play.callers(Hook::FixedUpdate), []);
    assert_eq!(play.callers(Hook::Mail), []);

    play.act("music", |cx| cx.game.set_paused(false)).await?;
    assert_eq!(play.parts().await?.updated, ["level", "hud", "music"]);
    assert_eq!(play.callers(Hook::Mail).len(), 2);
    assert_eq!(play.hooks(), NOTHING);
    Ok(())
}

#[derive(Clone, Serialize, Deserialize)]
struct Coins(u32);

/// Shows all that it knows.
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
fn assert_shows(play: &Play, lines: [&str; 2]) {
    let texts = play.texts();
    assert!(lines.iter().all(|line| texts.contains(&line.to_string())), "{lines:?} in {texts:?}");
}

#[tokio::test]
async fn mail_ui_and_marked_listeners_go_on_while_the_game_is_paused() -> Outcome {
    let mut play = Play::start(game().global(Music), Status::default()).await?;
    play.tap(Key::P).await?;

    play.act("music", |cx| cx.stack.send("status", Letter(7))).await?;
    play.step(1).await?;
    assert_shows(&play, ["number 7", "updates 1"]);
    play.click("More").await?;
    assert_shows(&play, ["number 8", "updates 1"]);

    play.tap(Key::P).await?;
    play.step(1).await?;
    assert_shows(&play, ["number 8", "updates 2"]);
    Ok(())
}

#[tokio::test]
async fn a_paused_scene_is_redrawn_without_an_update_when_what_it_shows_changes() -> Outcome {
    let mut play = Play::start(game().shared(Coins(0)).global(Music), Status::default()).await?;
    play.act("music", |cx| cx.stack.push(Menu)).await?;
    assert_shows(&play, ["paused true", "updates 1"]);

    play.act("menu", |cx| cx.stack.send("status", Letter(7))).await?;
    play.step(1).await?;
    assert_shows(&play, ["number 7", "updates 1"]);

    play.act("menu", |cx| cx.stack.push(Dialog)).await?;
    assert_shows(&play, ["scenes 4", "updates 1"]);

    play.act("dialog", |cx| cx.shared.update(|coins: &mut Coins| coins.0 = 5)).await?;
    assert_shows(&play, ["coins 5", "updates 1"]);

    play.resize(640, 480, 1.0);
    play.step(1).await?;
    assert_shows(&play, ["width 640", "updates 1"]);
    Ok(())
}
