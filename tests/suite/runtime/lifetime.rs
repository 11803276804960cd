//! How a game begins and ends, and how a scene ends.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    probes::*,
    support::{Log, Outcome, blank, game},
};

#[derive(Default, Serialize, Deserialize)]
struct Opening {
    heard: Vec<String>,
}

impl Scene for Opening {
    const NAME: &str = "opening";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|opening, _, _: &Ready| opening.heard.push("ready".into()));
    }

    fn update(&mut self, _: &mut Cx) {
        self.heard.push("update".into());
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        view.text(format!("dt {} after {:?}", cx.time.dt(), self.heard));
    }
}

#[tokio::test]
async fn the_first_frame_is_drawn_before_any_update_and_then_the_game_is_ready() -> Outcome {
    let mut game = game().headless(Opening::default()).await?;
    assert_eq!(game.texts(), ["dt 0 after []"]);
    assert_eq!(game.frames(), 0);

    game.step(2).await?;
    let heard = game.with(|opening: &mut Opening, _| opening.heard.clone()).await?;
    assert_eq!(heard, ["ready", "update", "update"]);
    assert_eq!(game.frames(), 2);
    Ok(())
}

#[tokio::test]
async fn quitting_exits_the_stack_from_the_top_and_global_scenes_last() -> Outcome {
    for closes_the_window in [false, true] {
        let mut game = ProbeGame::stacked(game().global(Music), &["hud", "menu"]).await?;
        if closes_the_window {
            game.quit().await?;
        } else {
            game.step_with("menu", |cx| cx.game.quit()).await?;
        }
        assert_eq!(game.take_hooks(), ["exit menu", "exit hud", "exit level", "exit music"]);
        assert_eq!(game.take_calls("level", Hook::Exit), ["Quit None"]);
        assert!(game.has_quit());
        assert_eq!(game.step(1).await.map_err(|error| error.kind()), Err(ErrorKind::Ended));
    }
    Ok(())
}

#[tokio::test]
async fn an_exit_hook_cannot_keep_a_quitting_game_alive() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.always("level", Hook::Exit, |cx| cx.stack.push(Level));
    game.quit().await?;
    assert_eq!(game.take_hooks(), ["exit level"]);
    Ok(())
}

#[tokio::test]
async fn exit_is_told_why_and_what_comes_next() -> Outcome {
    let mut game = ProbeGame::level_under(&["hud", "menu"]).await?;
    game.step_with("menu", |cx| cx.stack.close()).await?;
    game.step_with("hud", |cx| cx.stack.go(Title)).await?;
    assert_eq!(game.take_calls("menu", Hook::Exit), ["Stopped None"]);
    assert_eq!(game.take_calls("level", Hook::Exit), [r#"Replaced Some("title")"#]);
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Farewell;

/// Logs its name when it is destroyed. It also emits an event and starts a timer, neither of which
/// may reach a scene that has exited.
#[derive(Clone, Serialize, Deserialize)]
struct Part {
    name: String,
    panics: bool,
    #[serde(skip)]
    log: Log,
}

impl Behaviour for Part {
    fn destroyed(&mut self, cx: &mut Cx, _: Entity) {
        self.log.add(&self.name);
        cx.events.emit(Farewell);
        cx.timers.timer().starting_now().every(1.0, Farewell);
        assert!(!self.panics, "the {} broke", self.name);
    }
}

#[derive(Serialize, Deserialize)]
struct Armoury {
    panics: bool,
    #[serde(skip)]
    log: Log,
}

impl Scene for Armoury {
    const NAME: &str = "armoury";

    fn wire(wire: &mut Wire<Self>) {
        wire.behaviour::<Part>();
        wire.on(|armoury, _, _: &Farewell| armoury.log.add("listener"));
    }

    fn enter(&mut self, cx: &mut Cx) {
        let [root, player, sword] = ["root", "player", "sword"].map(|name| {
            let panics = self.panics && name == "sword";
            cx.world.spawn((Part { name: name.into(), panics, log: self.log.clone() },))
        });
        cx.world.set_parent(player, root);
        cx.world.set_parent(sword, player);
        cx.timers.after(0.0, Farewell);
    }

    fn exit(&mut self, cx: &mut Cx, _: &Exit) {
        self.log.add(format!("exit with {} entities", cx.world.len()));
        cx.events.emit(Farewell);
        assert!(!self.panics, "the exit broke");
    }
}

/// Stops an [`Armoury`], and returns what it logged and how many faults there were.
async fn leave_the_armoury(panics: bool) -> Result<(Vec<String>, usize), Error> {
    let log = Log::default();
    let mut game = game().collect_faults().headless(Armoury { panics, log: log.clone() }).await?;
    game.with(|_: &mut Armoury, cx| cx.stack.change(Title)).await?;
    game.step(3).await?;
    assert_eq!(game.stack(), ["title"]);
    Ok((log.take(), game.take_faults().len()))
}

const EXIT_ORDER: [&str; 5] = ["exit with 3 entities", "listener", "sword", "player", "root"];

#[tokio::test]
async fn exit_runs_first_then_listeners_and_timers_end_then_children_are_cleaned_up() -> Outcome {
    let (log, faults) = leave_the_armoury(false).await?;
    assert_eq!(log, EXIT_ORDER);
    assert_eq!(faults, 0);
    Ok(())
}

#[tokio::test]
async fn a_panic_in_exit_or_in_a_cleanup_does_not_stop_the_rest() -> Outcome {
    let (log, faults) = leave_the_armoury(true).await?;
    assert_eq!(log, EXIT_ORDER);
    assert_eq!(faults, 2);
    Ok(())
}

#[tokio::test]
async fn a_restarted_scene_listens_only_once() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    for _ in 0..3 {
        game.step_with("level", |cx| cx.stack.change(Level)).await?;
    }
    game.step_with("level", |cx| cx.events.emit(Letter(1))).await?;
    game.step_with("level", |cx| cx.stack.send("level", Letter(2))).await?;
    game.step(2).await?;
    assert_eq!(game.take_calls("level", Hook::Mail), ["1", "2"]);
    Ok(())
}

#[tokio::test]
async fn headless_futures_are_small_enough_for_a_long_test_to_hold_hundreds() -> Outcome {
    let mut game = blank().await?;
    let step = size_of_val(&game.step(1));
    let click = size_of_val(&game.click(""));
    let load = size_of_val(&game.load(""));
    let sizes = [step, click, load, size_of_val(&game.screenshot(""))];
    assert!(sizes.iter().all(|&bytes| bytes <= 2048), "{sizes:?}");
    Ok(())
}
