//! A panic or a bad call in one scene, and the game around it.

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    probes::*,
    support::{Outcome, assert_fails, game},
};

fn panic_now(_: &mut Cx) {
    panic!("it broke");
}

/// A scene that panics in the place that its variant names.
#[derive(Serialize, Deserialize)]
enum Fragile {
    Enter,
    View,
    Button,
}

impl Scene for Fragile {
    const NAME: &str = "fragile";
    const POLICY: Policy = Policy::ALONGSIDE;

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(100.0, 100.0), Text::new("entity")));
        assert!(!matches!(self, Self::Enter), "it broke");
    }

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        assert!(!matches!(self, Self::View), "it broke");
        view.button("Touch", |_, cx| panic_now(cx));
    }
}

#[tokio::test]
async fn a_scene_that_panics_on_every_frame_is_reported_once_and_the_rest_go_on() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &["hud"]).await?;
    game.always("level", Hook::Update, panic_now);
    game.step(10).await?;

    let activity = game.probe_frame().await?;
    assert_eq!(activity.updated, ["level", "hud"]);
    assert_eq!(activity.drawn, ["level", "hud"]);
    let faults = game.take_faults();
    assert_eq!(faults.len(), 1);
    assert_eq!((faults[0].scene.as_str(), faults[0].kind), ("level", FaultKind::Panic));
    Ok(())
}

#[tokio::test]
async fn what_a_scene_did_before_it_panicked_goes_through() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    let sign = |text| (Transform::at(100.0, 100.0), Text::new(text));
    let old = game.in_level(move |cx| cx.world.spawn(sign("old"))).await?;
    let frame = game.step_with("level", move |cx| {
        cx.world.destroy(old);
        cx.world.spawn(sign("new"));
        cx.stack.push(Hud);
        panic_now(cx);
    });
    assert_fails(frame.await, &["it broke"]);
    assert_eq!(game.texts(), ["new", "level", "hud"]);
    Ok(())
}

#[tokio::test]
async fn a_panic_costs_a_scene_the_rest_of_that_frames_updates_and_no_more() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &[]).await?;
    game.in_level(|cx| cx.timers.after(0.01, Letter(1))).await?;
    game.once("level", Hook::FixedUpdate, panic_now);
    for calls in [[1, 0, 0], [3, 1, 1]] {
        game.step_by(0.05).await?;
        let hooks = [Hook::FixedUpdate, Hook::Update, Hook::Mail];
        assert_eq!(hooks.map(|hook| game.take_calls("level", hook).len()), calls);
    }
    Ok(())
}

#[tokio::test]
async fn a_panic_in_any_hook_or_listener_is_a_fault_that_names_it() -> Outcome {
    let hooks = [
        (Hook::FixedUpdate, "`fixed_update`"),
        (Hook::Update, "`update`"),
        (Hook::Press, "`on_press`"),
        (Hook::Mail, "listener"),
        (Hook::Pause, "`pause`"),
        (Hook::Resume, "`resume`"),
        (Hook::Exit, "`exit`"),
    ];
    for (hook, name) in hooks {
        let mut game = ProbeGame::stacked(game().collect_faults(), &["hud"]).await?;
        game.always("hud", hook, panic_now);
        game.in_level(|cx| cx.stack.send("hud", Letter(1))).await?;
        game.tap(Key::Space).await?;
        game.step_with("level", |cx| cx.stack.push(Menu)).await?;
        game.step_with("menu", |cx| cx.stack.close()).await?;
        game.step_with("level", |cx| cx.stack.stop("hud")).await?;

        assert_eq!(game.stack(), ["level"]);
        let faults: Vec<_> = game.take_faults().iter().map(Fault::to_string).collect();
        assert_eq!(faults.len(), 1, "{faults:?}");
        let parts = ["\"hud\"", name, "it broke", file!()];
        assert!(parts.iter().all(|part| faults[0].contains(part)), "{faults:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_panic_in_view_costs_only_what_view_declares() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    let pushed = game.step_with("level", |cx| cx.stack.push(Fragile::View)).await;
    assert_fails(pushed, &["\"fragile\"", "`view`", "it broke"]);
    game.step(3).await?;
    assert_eq!(game.texts(), ["level", "entity"]);
    Ok(())
}

#[tokio::test]
async fn a_panic_in_a_button_leaves_the_menu_standing() -> Outcome {
    let mut game = game().headless(Fragile::Button).await?;
    assert_fails(game.click("Touch").await, &["button", "it broke"]);
    assert_eq!(game.texts(), ["entity", "Touch"]);
    game.step(1).await
}

#[tokio::test]
async fn a_scene_that_panics_in_wire_does_not_start() -> Outcome {
    #[derive(Serialize, Deserialize)]
    struct Miswired;

    impl Scene for Miswired {
        const NAME: &str = "miswired";

        fn wire(_: &mut Wire<Self>) {
            panic!("crossed wires");
        }
    }

    let mut game = ProbeGame::level_under(&[]).await?;
    assert_fails(game.step_with("level", |cx| cx.stack.push(Miswired)).await, &["crossed wires"]);
    assert_eq!(game.stack(), ["level"]);
    Ok(())
}

#[tokio::test]
async fn a_scene_that_panics_in_enter_leaves_no_trace() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.always("menu", Hook::Enter, |cx| {
        cx.stack.push(Dialog);
        panic_now(cx);
    });
    assert_fails(game.step_with("level", |cx| cx.stack.push(Menu)).await, &["\"menu\"", "`enter`"]);
    assert_eq!(game.take_hooks(), ["enter menu"]);
    assert_eq!(game.probe_frame().await?.got_input, ["level"]);
    Ok(())
}

#[tokio::test]
async fn scenes_that_made_way_for_one_that_panics_in_enter_stay_gone() -> Outcome {
    let mut game = ProbeGame::level_under(&["menu"]).await?;
    assert_fails(
        game.step_with("menu", |cx| cx.stack.replace(Fragile::Enter)).await,
        &["it broke"],
    );
    assert_eq!(game.take_hooks(), ["exit menu", "resume level"]);

    let mut game = ProbeGame::level_under(&[]).await?;
    assert_fails(game.step_with("level", |cx| cx.stack.go(Fragile::Enter)).await, &["it broke"]);
    game.step(1).await?;
    assert_eq!((game.stack().len(), game.has_quit()), (0, false));
    Ok(())
}

#[tokio::test]
async fn only_the_first_scene_ends_the_game_by_a_panic_in_enter() -> Outcome {
    let first = game().collect_faults().headless(Fragile::Enter).await;
    assert_fails(first, &["\"fragile\"", "it broke"]);

    let mut game = game().collect_faults().global(Fragile::Enter).headless(Level).await?;
    assert_eq!((game.scenes().len(), game.take_faults().len()), (1, 1));
    game.step(1).await
}

#[tokio::test]
async fn a_scene_that_keeps_failing_to_enter_is_reported_once() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &[]).await?;
    game.always("level", Hook::Update, |cx| cx.stack.push(Fragile::Enter));
    game.step(10).await?;
    assert_eq!(game.take_faults().len(), 1);
    Ok(())
}

#[tokio::test]
async fn a_fault_names_the_scene_and_the_line_of_the_call() -> Outcome {
    let mistakes: [(SceneFn, u32); 6] = [
        (|cx| cx.stack.stop("nobody"), line!()),
        (|cx| cx.stack.send("nobody", Letter(1)), line!()),
        (|cx| _ = cx.stack.with_policy(Policy::MODAL).launch(Level), line!()),
        (|cx| cx.game.set_time_scale(f32::NAN), line!()),
        (|cx| _ = cx.input.axis("west", Key::Right), line!()),
        (|_| panic!("it broke"), line!()),
    ];
    let mut game = ProbeGame::stacked(game().collect_faults(), &["hud"]).await?;
    for (mistake, line) in mistakes {
        game.step_with("hud", mistake).await?;
        let places: Vec<_> =
            game.take_faults().into_iter().map(|it| (it.scene, it.location)).collect();
        assert_eq!(places, [("hud".into(), Some(format!("{}:{line}", file!())))]);
    }
    Ok(())
}

#[tokio::test]
async fn a_test_stops_at_the_frame_of_a_fault_and_can_go_on() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.once("level", Hook::Update, panic_now);
    assert_eq!(game.step(10).await.map_err(|error| error.kind()), Err(ErrorKind::Fault));
    assert_eq!(game.frames(), 1);
    game.step(10).await
}
