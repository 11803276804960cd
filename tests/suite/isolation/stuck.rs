//! Scenes that really do not return, and the watchdog. Each test's own runtime has one thread.

use std::sync::OnceLock;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use super::{Gate, assert_one_fault, is_late, step_until};
use crate::{
    probes::*,
    support::{Outcome, assert_fails, game},
};

/// Long enough that a busy machine does not make a healthy scene look stuck.
const LIMIT: f32 = 2.0;

fn game_with_watchdog() -> Game {
    Game::new("test").stall_limits(0.5, LIMIT)
}

#[tokio::test]
async fn headless_waits_then_returns_an_error_and_stays_usable() -> Outcome {
    let (mut game, gate) =
        (ProbeGame::stacked(game_with_watchdog(), &["hud"]).await?, Gate::default());
    let stuck = game.step_with("hud", gate.hook()).await;
    assert_fails(stuck, &["\"hud\"", "did not return from its frame", "removed", "endless loop"]);
    assert_eq!((game.frames(), game.stack()), (1, vec!["level"]));
    assert_eq!(game.probe_frame().await?.got_input, ["level"]);
    Ok(())
}

#[tokio::test]
async fn in_real_time_a_stuck_scene_is_named_and_rejoins_and_its_replay_does_not_wait() -> Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    let game = || Game::new("test").collect_faults();
    let live = game().real_time().stall_limits(0.25, 3_600.0).record(file.path());
    let mut probes = ProbeGame::start(live, Level).await?;
    let (gate, with_hud) = (Gate::default(), |cx: &mut Cx| cx.stack.push(Hud));
    probes.once("hud", Hook::Update, gate.hook());
    probes.once("hud", Hook::Update, |cx| cx.stack.push(Banner));
    probes.step_with("level", with_hud).await?;
    step_until(&mut probes, |game| is_late(game, "hud")).await?;
    probes.step(5).await?;
    assert_eq!(probes.texts(), ["level", "hud"]);
    assert!(probes.take_faults().iter().any(|it| it.scene == "hud" && it.kind == FaultKind::Stall));
    drop(gate);
    step_until(&mut probes, |game| game.stack().len() == 3).await?;
    let frames = probes.frames();
    probes.quit().await?;

    // The watchdog would take an hour, and the only worker would be stuck.
    let replayed = game().stall_limits(0.25, 3_600.0).workers(1).replay(file.path());
    let (mut replay, gate) = (ProbeGame::start(replayed, Level).await?, Gate::default());
    replay.once("hud", Hook::Update, gate.hook());
    replay.once("hud", Hook::Update, |cx| cx.stack.push(Banner));
    replay.step_with("level", with_hud).await?;
    step_until(&mut replay, |game| is_late(game, "hud")).await?;
    replay.step(5).await?;
    drop(gate);
    replay.finish_replay().await?;
    assert_eq!((replay.frames(), replay.stack()), (frames, vec!["level", "hud", "banner"]));
    Ok(())
}

#[tokio::test]
async fn more_stuck_scenes_than_workers_do_not_end_the_game() -> Outcome {
    let game = Game::new("test").collect_faults().real_time().stall_limits(0.1, 3_600.0);
    let (mut game, gate) = (ProbeGame::start(game, Level).await?, Gate::default());
    game.always("hud", Hook::Update, gate.hook());
    for stuck in 1..=std::thread::available_parallelism().unwrap().get() + 4 {
        game.step_with("level", |cx| cx.stack.push(Hud)).await?;
        let count =
            |game: &Headless| game.scenes().iter().filter(|it| it.late && it.name == "hud").count();
        step_until(&mut game, |game| count(game) == stuck).await?;
    }
    Ok(())
}

#[tokio::test]
async fn with_no_worker_left_the_game_ends_with_a_message() -> Outcome {
    let (mut game, gate) =
        (ProbeGame::stacked(game_with_watchdog().workers(1), &[]).await?, Gate::default());
    assert_fails(
        game.step_with("level", gate.hook()).await,
        &["every worker", "\"level\"", "`workers`"],
    );
    assert_eq!(game.step(1).await.unwrap_err().kind(), ErrorKind::Ended);
    Ok(())
}

#[tokio::test]
async fn quitting_works_with_a_stuck_exit_and_the_others_data_is_written() -> Outcome {
    let mut game = ProbeGame::stacked(game_with_watchdog().collect_faults(), &["hud"]).await?;
    let gate = Gate::default();
    game.once("hud", Hook::Exit, gate.hook());
    game.once("level", Hook::Exit, |cx| cx.saves.set_data("best", &9));
    game.quit().await?;
    assert_eq!((game.has_quit(), game.data("best")?), (true, Some(9)));
    assert_one_fault(&mut game, "hud", FaultKind::Stall, "`exit`");
    Ok(())
}

#[tokio::test]
async fn a_first_scene_that_never_enters_is_an_error() {
    #[derive(Serialize, Deserialize)]
    struct Stuck {
        #[serde(skip)]
        block: Option<Box<dyn Fn() + Send>>,
    }

    impl Scene for Stuck {
        const NAME: &str = "stuck";

        fn enter(&mut self, _: &mut Cx) {
            self.block.iter().for_each(|block| block());
        }
    }

    let gate = Gate::default();
    let started =
        game_with_watchdog().headless(Stuck { block: Some(Box::new(gate.blocker())) }).await;
    assert_fails(started, &["\"stuck\"", "did not return from `enter`"]);
}

#[tokio::test]
async fn a_stuck_shared_update_is_dropped() -> Outcome {
    let mut game = ProbeGame::stacked(game_with_watchdog().shared(0_u32), &[]).await?;
    let gate = Gate::default();
    let block = gate.blocker();
    let updated = game.in_level(|cx| {
        cx.shared.update(move |count: &mut u32| (*count += 10, block()).1);
        cx.shared.update(|count: &mut u32| *count += 1);
    });
    assert_fails(updated.await, &["\"level\"", "a shared update", "dropped"]);
    assert_eq!(game.in_level(|cx| cx.shared.get::<u32>().copied()).await?, Some(1));
    Ok(())
}

#[tokio::test]
async fn a_scene_stuck_in_a_save_or_a_load_fails_only_that() -> Outcome {
    #[derive(Deserialize)]
    struct Unwritable {
        #[serde(skip)]
        block: Option<Box<dyn Fn() + Send + Sync>>,
    }

    impl Serialize for Unwritable {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.block.iter().for_each(|block| block());
            serializer.serialize_unit()
        }
    }

    /// A load makes a new `Sleeper` from data, so the scene can reach the gate only through a
    /// static.
    static BLOCK: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

    #[derive(Serialize, Deserialize)]
    struct Sleeper;

    impl Scene for Sleeper {
        const NAME: &str = "sleeper";
        const POLICY: Policy = Policy::OVERLAY;

        fn restored(&mut self, _: &mut Cx) {
            BLOCK.get().unwrap()();
        }
    }

    let game = game_with_watchdog().collect_faults().scene::<Sleeper>();
    let (mut game, gate) = (ProbeGame::stacked(game, &["hud", "sleeper"]).await?, Gate::default());
    BLOCK.get_or_init(|| Box::new(gate.blocker()));
    game.save("slot").await?;
    assert_fails(game.load("slot").await, &["\"sleeper\" did not return"]);
    assert_eq!(game.probe_frame().await?.updated, ["level", "hud"]);

    let block = gate.blocker();
    game.with(|_: &mut Hud, cx| cx.world.spawn((Unwritable { block: Some(Box::new(block)) },)))
        .await?;
    assert_fails(game.state_hash().await, &["\"hud\" did not return"]);
    assert_eq!(game.probe_frame().await?.updated, ["level"]);
    Ok(())
}

#[tokio::test]
async fn tasks_that_never_yield_hold_up_no_frame() -> Outcome {
    let (mut game, gate) = (ProbeGame::stacked(game().patience(0.01), &[]).await?, Gate::default());
    for _ in 0..4 {
        let block = gate.blocker();
        game.in_level(|cx| cx.tasks.spawn(async move { block() })).await?;
    }
    assert_eq!(game.probe_frame().await?.updated, ["level"]);
    Ok(())
}
