//! What a save refuses, and what it leaves out.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    helpers::{InLevel, Level, Points, assert_one_line, level, level_game, outcomes, scene_value},
    json_editing::{save_as_json, scene_in},
};
use crate::support::{Blank, Outcome, assert_fails};

#[derive(Serialize, Deserialize)]
struct Coin;

#[tokio::test]
async fn an_unknown_component_refuses_the_save_and_leaves_the_slot() -> Outcome {
    let mut game = level().await?;
    game.save_score("quick", 1).await?;
    game.cx(|cx| cx.world.spawn((Coin,))).await?;
    let line = "Add `wire.saves::<(Coin,)>()` to `Level::wire`";
    assert_fails(game.save_score("quick", 2).await, &["\"quick\"", "scene \"level\"", line]);
    assert_eq!(game.score_in("quick").await?, 1);
    Ok(())
}

#[tokio::test]
async fn a_timers_unknown_event_refuses_the_save() -> Outcome {
    let mut game = level().await?;
    game.cx(|cx| cx.timers.after(1.0, Coin)).await?;
    assert_fails(game.save("quick").await, &["`Coin`", "wire.saves::<(Coin,)>()"]);
    Ok(())
}

#[tokio::test]
async fn an_unknown_scene_refuses_the_save_with_a_fault_and_an_event() -> Outcome {
    let mut game = level_game().collect_faults().headless(Level::default()).await?;
    game.cx(|cx| cx.stack.push(Blank)).await?;
    game.cx(|cx| cx.saves.save("quick")).await?;
    let parts = ["scene \"blank\"", ".scene::<Blank>()"];
    assert_one_line(&game.take_faults(), &parts);
    assert_one_line(&outcomes(&mut game).await?, &parts);
    assert!(!game.has_save("quick"));
    Ok(())
}

#[tokio::test]
async fn closures_and_scripts_are_left_out_and_named_by_their_lines() -> Outcome {
    let mut game = level().await?;
    let first_line = line!() + 2;
    let start = |cx: &mut Cx| {
        cx.timers.call_after(0.1, |cx| cx.events.emit(Points(1)));
        cx.timers.script(async |s| s.wait(9.0).await);
        cx.timers.tween(0.1).call(0.0, 1.0, |cx, _: f32| cx.events.emit(Points(0)));
        cx.events.listen(|cx, _: &Points| cx.camera.set_zoom(2.0));
        cx.timers.after(0.1, Points(100));
        cx.saves.save("quick");
    };
    game.cx(start).await?;
    let (heard, warnings) = (outcomes(&mut game).await?, game.take_warnings());
    for (line, what) in (first_line..).zip(["timer", "script", "tween", "listener"]) {
        let place = format!("{what} at {}:{line}", file!());
        assert_one_line(&heard, &["saved quick", &place]);
        assert_one_line(&warnings, &[&place]);
    }
    game.load("quick").await?;
    game.step(10).await?;
    assert_eq!(game.score().await?, 100);
    Ok(())
}

/// A scene that is not saved, and that no `Game` registers.
#[derive(Serialize, Deserialize)]
struct SaveMenu;

impl Scene for SaveMenu {
    const NAME: &str = "save_menu";
    const POLICY: Policy = Policy::MODAL;
    const SAVED: bool = false;
}

#[tokio::test]
async fn an_unsaved_scene_is_left_out_with_every_pause_that_it_caused() -> Outcome {
    let mut game = level().await?;
    game.cx(|cx| cx.stack.push(SaveMenu)).await?;
    let pause_and_save = |_: &mut SaveMenu, cx: &mut Cx| {
        cx.world.spawn((Coin,));
        cx.stack.pause("level");
        cx.game.set_paused(true);
        cx.saves.save("quick");
    };
    game.with(pause_and_save).await?;
    assert_eq!(outcomes(&mut game).await?, ["saved quick"]);

    game.load("quick").await?;
    assert_eq!(game.stack(), ["level"]);
    game.step(3).await?;
    assert_eq!(scene_value::<Level>(&mut game).await?.updates, 3);
    Ok(())
}

#[tokio::test]
async fn a_pause_that_a_saved_scene_caused_is_kept() -> Outcome {
    let mut game = level().await?;
    game.cx(|cx| cx.stack.pause("level")).await?;
    game.save("quick").await?;
    game.load("quick").await?;
    game.step(3).await?;
    assert_eq!(scene_value::<Level>(&mut game).await?.updates, 0);
    Ok(())
}

#[tokio::test]
async fn an_author_can_find_their_own_fields_in_the_file() -> Outcome {
    let mut game = level().await?;
    game.set_score(1234).await?;
    game.cx(|cx| cx.world.spawn((Points(7), Transform::at(0.1, 2.0)))).await?;
    let mut file = save_as_json(&mut game).await?;
    assert_eq!((&file["format"], &file["format_version"]), (&"greenroom-save".into(), &1.into()));
    let components = &scene_in(&mut file, "level")["world"]["entities"][0]["components"];
    assert_eq!(components["Points"], 7);
    assert_eq!(components["greenroom::Transform"]["pos"].to_string(), "[0.1,2.0]");
    assert!(game.export_save("scratch").await?.contains("\"score\": 1234,\n"));
    Ok(())
}
