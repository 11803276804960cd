//! What follows a panic, as the scene's `ON_PANIC` chooses: a restart, a checkpoint or a stop.

use greenroom::{Limit, MemoryStorage, prelude::*};
use serde::{Deserialize, Serialize};

use super::{assert_one_fault, log_scene_failures, panic_now};
use crate::{
    probes::*,
    support::{Blank, InScene, Outcome, assert_fails, game},
};

#[derive(Serialize, Deserialize)]
struct Coin(u32);

/// Adds a coin on each frame.
#[derive(Serialize, Deserialize)]
struct Hoard {
    count: u32,
    breaks_in_view: bool,
}

impl Scene for Hoard {
    const NAME: &str = "hoard";
    const ON_PANIC: OnPanic = OnPanic::CHECKPOINT.at_most(2, 1.0);

    fn wire(wire: &mut Wire<Self>) {
        wire.on(|_, cx, _: &Coin| panic_now(cx));
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Transform::at(0.0, 0.0), Body::dynamic(), Collider::circle(5.0)));
    }

    fn update(&mut self, cx: &mut Cx) {
        self.count += 1;
        cx.world.spawn((Coin(self.count),));
    }

    fn view(&self, _: &Cx, _: &mut View<Self>) {
        assert!(!self.breaks_in_view, "it broke");
    }
}

const HOARD: Hoard = Hoard { count: 100, breaks_in_view: false };

fn hoard_game() -> Game {
    game().scene::<Hoard>().collect_faults()
}

/// Returns the hoard's count, the sum of its coins, and how far its body has fallen.
async fn contents(game: &mut Headless) -> Result<(u32, u32, f32), Error> {
    game.with(|hoard: &mut Hoard, cx| {
        let fallen = cx.world.iter::<&Transform>().map(|(_, at)| at.pos.y).sum();
        (hoard.count, cx.world.iter::<&Coin>().map(|(_, coin)| coin.0).sum(), fallen)
    })
    .await
}

async fn break_hoard(game: &mut Headless) -> Outcome {
    game.with(|_: &mut Hoard, cx| cx.timers.after(0.0, Coin(0))).await?;
    game.step(1).await
}

async fn checkpoint(game: &mut Headless) -> Outcome {
    game.with(|_: &mut Hoard, cx| cx.saves.checkpoint()).await
}

#[tokio::test]
async fn a_restarted_scene_exits_and_enters_again_with_its_id_its_place_and_its_mail() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &["phoenix", "hud"]).await?;
    let (before, heard) = (game.scenes().to_vec(), log_scene_failures(&mut game).await?);
    game.once("level", Hook::Update, |cx| cx.stack.send("phoenix", Letter(7)));
    game.step_with("phoenix", panic_now).await?;
    assert_eq!(game.take_hooks(), ["exit phoenix", "enter phoenix"]);
    assert_eq!(game.take_calls("phoenix", Hook::Exit), ["Panicked Some(\"phoenix\")"]);
    assert_eq!((game.scenes(), game.texts().len()), (&before[..], 3));

    game.step(1).await?;
    assert_eq!(game.take_calls("phoenix", Hook::Mail), ["7"]);
    assert_eq!(heard.take(), ["phoenix is back, checkpoint false"]);
    assert_one_fault(&mut game, "phoenix", FaultKind::Panic, "it broke");
    Ok(())
}

#[tokio::test]
async fn a_panic_in_any_hook_restarts_the_scene_and_a_paused_one_is_paused_again() -> Outcome {
    for hook in [Hook::FixedUpdate, Hook::Press, Hook::Mail, Hook::Pause, Hook::Resume] {
        let mut game = ProbeGame::stacked(game().collect_faults(), &["phoenix"]).await?;
        game.once("phoenix", hook, panic_now);
        game.in_level(|cx| cx.stack.send("phoenix", Letter(1))).await?;
        game.tap(Key::Space).await?;
        game.in_level(|cx| cx.stack.pause("phoenix")).await?;
        assert_eq!(game.take_hooks().last().unwrap(), "pause phoenix");
        game.in_level(|cx| cx.stack.resume("phoenix")).await?;
        assert_eq!(game.take_calls("phoenix", Hook::Enter).len(), 2, "{hook:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_panic_that_the_new_enter_sets_off_restarts_the_scene_again() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &["phoenix"]).await?;
    game.once("phoenix", Hook::Enter, |cx| cx.events.emit(Letter(1)));
    game.once("phoenix", Hook::Mail, panic_now);
    game.step_with("phoenix", panic_now).await?;
    assert_eq!(game.take_hooks(), ["exit phoenix", "enter phoenix"].repeat(2));
    Ok(())
}

#[tokio::test]
async fn the_last_view_that_a_frame_has_room_for_is_supervised_too() -> Outcome {
    let game = hoard_game().limit(Limit::StackChain, 3);
    let mut game = game.headless(Blank).await?;
    game.cx(|cx| cx.stack.push(Hoard { breaks_in_view: true, ..HOARD })).await?;
    assert_eq!(game.stack(), ["blank"], "its third panic is past its budget");
    Ok(())
}

#[tokio::test]
async fn what_a_restarted_scene_starts_gets_a_new_id_and_its_old_tasks_end() -> Outcome {
    let mut game =
        ProbeGame::stacked(game().collect_faults().patience(0.001), &["phoenix"]).await?;
    let (alive, mut ended) = tokio::sync::oneshot::channel::<()>();
    let work = async move {
        let _alive = alive;
        std::future::pending::<()>().await;
    };
    game.with(|_: &mut Phoenix, cx| cx.tasks.spawn(work)).await?;
    let first = game.with(|_: &mut Phoenix, cx| cx.stack.push(Banner)).await?;
    assert!(ended.try_recv().is_err_and(|it| it.to_string().contains("empty")));
    game.step_with("phoenix", panic_now).await?;
    assert_ne!(game.with(|_: &mut Phoenix, cx| cx.stack.push(Banner)).await?, first);
    ended.await.unwrap_err();
    Ok(())
}

#[tokio::test]
async fn a_scene_that_stops_is_heard_of_so_a_game_can_show_an_error_scene() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &["quitter"]).await?;
    let heard = log_scene_failures(&mut game).await?;
    game.in_level(|cx| cx.events.listen(|cx, _: &SceneFailed| cx.stack.push(Dialog))).await?;
    game.step_with("quitter", panic_now).await?;
    assert_eq!(game.take_calls("quitter", Hook::Exit), ["Panicked None"]);
    game.step(1).await?;
    assert_eq!(heard.take(), ["quitter exited", "quitter failed: Panic"]);
    assert_eq!(game.stack(), ["level", "dialog"]);
    Ok(())
}

#[tokio::test]
async fn a_scene_that_cannot_enter_again_is_gone_with_one_exit() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &["phoenix"]).await?;
    let heard = log_scene_failures(&mut game).await?;
    game.always("phoenix", Hook::Enter, |cx| (cx.stack.push(Menu), panic_now(cx)));
    game.step_with("phoenix", panic_now).await?;
    game.step(1).await?;
    assert_eq!(
        (game.take_hooks(), game.stack()),
        (vec!["exit phoenix".into(), "enter phoenix".into()], vec!["level"])
    );
    assert_eq!(heard.take(), ["phoenix exited", "phoenix failed: Panic"]);
    Ok(())
}

#[tokio::test]
async fn a_scene_stopped_under_a_transition_does_not_make_another_go_in_its_place() -> Outcome {
    let mut game =
        ProbeGame::stacked(game().collect_faults(), &["quitter", "hud", "music"]).await?;
    game.step_with("hud", |cx| cx.stack.with(Transition::fade(0.2)).change(Banner)).await?;
    game.step_with("quitter", panic_now).await?;
    game.step(20).await?;
    assert_eq!(game.stack(), ["level", "banner", "music"]);
    Ok(())
}

#[tokio::test]
async fn a_scene_goes_back_to_its_first_value_and_then_to_its_checkpoint_bit_for_bit() -> Outcome {
    let mut game = hoard_game().headless(HOARD).await?;
    game.step(5).await?;
    break_hoard(&mut game).await?;
    assert_eq!(contents(&mut game).await?, (100, 0, 0.0));

    game.step(3).await?;
    checkpoint(&mut game).await?;
    game.step(10).await?;
    let went_on = contents(&mut game).await?;
    break_hoard(&mut game).await?;
    assert_eq!(contents(&mut game).await?.1, 101 + 102 + 103);
    game.step(10).await?;
    assert_eq!(contents(&mut game).await?, went_on);
    Ok(())
}

#[tokio::test]
async fn a_checkpoint_is_not_taken_of_a_frame_that_panics() -> Outcome {
    let mut game = hoard_game().headless(HOARD).await?;
    game.step(1).await?;
    checkpoint(&mut game).await?;
    game.with(|_: &mut Hoard, cx| {
        cx.timers.call_after(0.05, |cx| (cx.saves.checkpoint(), panic_now(cx)).0)
    })
    .await?;
    game.step(3).await?;
    assert_eq!(contents(&mut game).await?.0, 101);
    Ok(())
}

#[tokio::test]
async fn past_its_budget_a_scene_stops_and_time_refills_the_budget() -> Outcome {
    let mut game = hoard_game().headless(HOARD).await?;
    for _ in 0..3 {
        game.step(61).await?;
        break_hoard(&mut game).await?;
        break_hoard(&mut game).await?;
        assert_eq!(game.stack(), ["hoard"]);
    }
    break_hoard(&mut game).await?;
    assert_eq!(game.stack(), NOTHING);

    let game = hoard_game().headless(Hoard { breaks_in_view: true, ..HOARD }).await?;
    assert_eq!(game.stack(), NOTHING, "each restart panics again as it is drawn");
    Ok(())
}

#[tokio::test]
async fn saves_hold_the_checkpoint_and_the_budget_and_migrations_reach_them() -> Outcome {
    let storage = MemoryStorage::new();
    let mut game = hoard_game().storage(storage.clone()).verify_saves().headless(HOARD).await?;
    game.step(2).await?;
    checkpoint(&mut game).await?;
    break_hoard(&mut game).await?;
    game.step(4).await?;
    game.save("slot").await?;

    let next = hoard_game().storage(storage).version(2).migration(1, |save| {
        save.components("Coin").for_each(|coin| *coin = 1.into());
        save.scenes("hoard").for_each(|hoard| hoard["count"] = 7.into());
    });
    let mut loaded = next.headless(HOARD).await?;
    loaded.load("slot").await?;
    break_hoard(&mut loaded).await?;
    let (count, coins, _) = contents(&mut loaded).await?;
    assert_eq!((count, coins), (7, 2));
    break_hoard(&mut loaded).await?;
    assert_eq!(loaded.stack(), NOTHING);
    Ok(())
}

#[tokio::test]
async fn a_checkpoint_that_could_not_be_used_is_a_fault() -> Outcome {
    let mut probes = ProbeGame::level_under(&[]).await?;
    assert_fails(
        probes.in_level(|cx| cx.saves.checkpoint()).await,
        &["OnPanic::CHECKPOINT", file!()],
    );

    let mut game = game().headless(HOARD).await?;
    game.with(|_: &mut Hoard, cx| cx.world.spawn((Letter(1),))).await?;
    assert_fails(checkpoint(&mut game).await, &["checkpoint", "wire.saves::<(Letter,)>()"]);
    Ok(())
}

#[tokio::test]
async fn a_save_in_the_frame_that_a_scene_fails_leaves_the_players_slot_alone() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &["quitter"]).await?;
    game.save("slot").await?;
    game.once("level", Hook::Update, |cx| cx.saves.save("slot"));
    game.step_with("quitter", panic_now).await?;
    game.step(2).await?;
    assert!(game.take_warnings()[0].contains("\"quitter\" has failed"));
    game.load("slot").await?;
    assert_eq!(game.stack(), ["level", "quitter"]);
    Ok(())
}
