//! What the engine tells the scenes that listen.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    probes::*,
    support::{Log, Outcome, game},
};

#[derive(Serialize, Deserialize)]
struct Observer {
    #[serde(skip)]
    log: Log,
}

impl Scene for Observer {
    const NAME: &str = "observer";

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|me, _, _: &Ready| me.log.add("ready"));
        wire.on(|me, _, it: &SceneEntered| me.log.add(format!("{} entered", it.name)));
        wire.on(|me, _, it: &SceneExited| me.log.add(format!("{} exited", it.name)));
        wire.on(|me, _, it: &FocusChanged| me.log.add(format!("focused {}", it.focused)));
        wire.on(|me, _, it: &Fault| me.log.add(format!("{:?} in {}", it.kind, it.scene)));
        wire.on(|me, cx, _: &Quitting| me.log.add(format!("quitting {}", cx.stack.scenes().len())));
    }
}

async fn game_with_observer() -> Result<(ProbeGame, Log), Error> {
    let log = Log::default();
    let mut game =
        ProbeGame::start(game().collect_faults().global(Observer { log: log.clone() }), Level)
            .await?;
    game.step(1).await?;
    assert_eq!(log.take(), ["observer entered", "level entered", "ready"]);
    Ok((game, log))
}

#[tokio::test]
async fn entries_and_exits_are_announced_in_the_next_frame() -> Outcome {
    let (mut game, log) = game_with_observer().await?;
    game.step_with("level", |cx| cx.stack.go(Title)).await?;
    assert_eq!(log.take(), NOTHING);
    game.step(1).await?;
    assert_eq!(log.take(), ["level exited", "title entered"]);
    Ok(())
}

#[tokio::test]
async fn only_a_change_of_focus_is_announced() -> Outcome {
    let (mut game, log) = game_with_observer().await?;
    for focused in [true, false, false, true] {
        game.set_focus(focused);
        game.step(1).await?;
        assert_eq!(game.in_level(|cx| cx.game.is_focused()).await?, focused);
    }
    assert_eq!(log.take(), ["focused false", "focused true"]);
    Ok(())
}

#[tokio::test]
async fn a_fault_is_announced_once() -> Outcome {
    let (mut game, log) = game_with_observer().await?;
    game.always("level", Hook::Update, |cx| cx.stack.stop("nobody"));
    game.step(5).await?;
    assert_eq!(log.take(), ["Misuse in level"]);
    Ok(())
}

#[tokio::test]
async fn quitting_is_announced_before_any_scene_exits() -> Outcome {
    let (mut game, log) = game_with_observer().await?;
    game.step_with("level", |cx| cx.game.quit()).await?;
    assert_eq!(log.take(), ["quitting 2"]);
    Ok(())
}

#[tokio::test]
async fn a_listener_added_in_play_hears_the_engine_while_its_scene_is_paused() -> Outcome {
    let (mut game, log) = (ProbeGame::level_under(&[]).await?, Log::default());
    let heard = log.clone();
    game.in_level(|cx| cx.events.listen(move |_, it: &SceneEntered| heard.add(it.id))).await?;
    let menu = game.in_level(|cx| cx.stack.push(Menu)).await?;
    game.step(1).await?;
    assert_eq!(log.take(), [menu.to_string()]);
    Ok(())
}
