//! `Headless::snapshot` and `restore`.

use std::future::pending;

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use super::world::{Answer, Gold, Shop, Yard, gold, hashes, shown_frame, yard_game};
use crate::{
    probes::{NOTHING, ProbeGame, Title},
    support::{Blank, InScene, Outcome, assert_fails, blank, game},
};

/// What the player does before this frame.
fn play(game: &mut Headless, frame: usize) {
    match frame {
        5 => game.press(Key::Right),
        20 => game.press(Key::Space),
        30 => game.release(Key::Right),
        60 => game.press(Key::Enter),
        _ => {}
    }
}

#[tokio::test]
async fn every_frame_can_be_restored_in_any_order_and_goes_on_bit_for_bit() -> Outcome {
    for workers in [0, 2] {
        let mut game = yard_game().workers(workers).headless(Yard::default()).await?;
        let (mut snapshots, mut states) = (Vec::new(), Vec::new());
        for frame in 0..90 {
            snapshots.push(game.snapshot().await?);
            states.push((game.state_hash().await?, game.drawn(), game.stack()));
            play(&mut game, frame);
            game.step(1).await?;
        }
        assert_eq!((game.stack(), gold::<Shop>(&mut game).await?), (vec!["shop", "till"], 101));
        for start in (0..160).map(|nth| nth * 37 % 80) {
            game.restore(&snapshots[start]).await?;
            for (frame, state) in states.iter().enumerate().skip(start).take(10) {
                let found = (game.state_hash().await?, game.drawn(), game.stack());
                assert_eq!(found, *state, "at frame {frame}, from {start}");
                play(&mut game, frame);
                game.step(1).await?;
            }
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_restored_menu_has_the_handlers_of_its_time() -> Outcome {
    let mut game = yard_game().headless(AnyScene::named("till", 0)).await?;
    let start = game.snapshot().await?;
    game.click("Pay 1").await?;
    game.click("Pay 2").await?;
    game.restore(&start).await?;
    game.click("Pay 1").await?;
    assert_eq!(game.texts(), ["Pay 2"]);
    Ok(())
}

#[tokio::test]
async fn scenes_come_back_and_go_with_no_hook() -> Outcome {
    let mut game = ProbeGame::level_under(&["menu"]).await?;
    let start = game.snapshot().await?;
    game.in_level(|cx| cx.stack.go(Title)).await?;
    game.take_hooks();
    game.restore(&start).await?;
    assert_eq!(game.stack(), ["level", "menu"]);
    assert_eq!(game.take_hooks(), NOTHING);
    Ok(())
}

#[tokio::test]
async fn keyed_data_and_saves_stay_and_the_events_that_were_on_their_way_come_again() -> Outcome {
    let mut game = yard_game().headless(Yard::default()).await?;
    game.with(|_: &mut Yard, cx| (cx.saves.save("one"), cx.tasks.spawn(async { Answer(3) })))
        .await?;
    let waiting = game.snapshot().await?;
    let first = hashes(&mut game, 3).await?;
    game.set_data("best", &9).await?;
    game.save("two").await?;

    game.restore(&waiting).await?;
    assert_eq!(hashes(&mut game, 3).await?, first);
    assert_eq!(
        game.with(|yard: &mut Yard, _| yard.heard.clone()).await?,
        ["saved one", "answer 3"]
    );
    assert_eq!((game.data("best")?, game.has_save("two")), (Some(9), true));
    Ok(())
}

#[tokio::test]
async fn a_closure_that_has_not_run_comes_back_even_from_being_cancelled() -> Outcome {
    let mut game = blank().await?;
    let timer = game.cx(|cx| cx.timers.call_after(0.5, |cx| cx.world.spawn(()))).await?;
    let start = game.snapshot().await?;
    game.step(10).await?;
    game.cx(move |cx| cx.timers.cancel(timer)).await?;
    game.restore(&start).await?;
    game.step(30).await?;
    assert_eq!(game.cx(|cx| cx.world.len()).await?, 1);
    Ok(())
}

#[tokio::test]
async fn code_that_has_run_since_is_refused_with_its_line_and_the_game_stays_as_it_was() -> Outcome
{
    type Add = fn(&mut Cx);
    let first_line = line!() + 2;
    let kinds: [(&str, Add); 4] = [
        ("a closure timer", |cx| _ = cx.timers.call_after(0.1, |_| {})),
        ("a closure tween", |cx| _ = cx.timers.tween(9.0).call(0.0, 1.0, |_, _| {})),
        ("a script", |cx| _ = cx.timers.script(async |s| s.wait(0.1).await)),
        ("a closure listener", |cx| _ = cx.events.listen(|_, _: &()| {})),
    ];
    for (line, (what, add)) in (first_line..).zip(kinds) {
        let mut game = blank().await?;
        game.cx(move |cx| (add(cx), cx.timers.after(0.1, ()))).await?;
        let start = game.snapshot().await?;
        game.step(10).await?;
        let before = game.state_hash().await?;
        let place = format!("{what} at {}:{line}", file!());
        assert_fails(game.restore(&start).await, &[&place, "scene \"blank\"", "`SavedScript`"]);
        assert_eq!(game.state_hash().await?, before);
    }
    Ok(())
}

#[tokio::test]
async fn a_task_that_was_stopped_is_refused_and_one_that_still_runs_goes_on() -> Outcome {
    let mut game = game().patience(0.001).headless(Blank).await?;
    let place = format!("{}:{}", file!(), line!() + 1);
    let task = game.cx(|cx| cx.tasks.spawn(pending::<()>())).await?;
    let running = game.snapshot().await?;
    game.step(2).await?;
    game.restore(&running).await?;
    assert!(game.cx(move |cx| cx.tasks.is_running(task)).await?);
    game.cx(move |cx| cx.tasks.cancel(task)).await?;
    assert_fails(game.restore(&running).await, &["a task at", &place]);
    Ok(())
}

#[tokio::test]
async fn a_shared_update_that_waits_for_a_swap_and_meets_another_value_is_a_fault() -> Outcome {
    let mut game = yard_game().headless(Yard::default()).await?;
    game.tap(Key::Enter).await?;
    let before_swap = game.snapshot().await?;
    game.step(20).await?;
    game.restore(&before_swap).await?;
    game.with(|_: &mut Yard, cx| cx.shared.update(|gold: &mut Gold| gold.0 = 5)).await?;
    assert_fails(game.step(20).await, &["waited for a transition", "rewinding/world.rs:"]);
    Ok(())
}

/// It and its component each have a field that only `restored` fills in.
#[derive(Default, Serialize, Deserialize)]
struct Cached {
    total: u32,
    #[serde(skip)]
    step: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Bonus(#[serde(skip)] u32);

#[derive(Clone, Serialize, Deserialize)]
struct Cloned(#[serde(skip)] u32);

impl Scene for Cached {
    const NAME: &str = "cached";

    fn wire(wire: &mut Wire<Self>) {
        wire.clones::<Cloned>();
    }

    fn enter(&mut self, cx: &mut Cx) {
        cx.world.spawn((Bonus(0), Cloned(100)));
        self.restored(cx);
    }

    fn restored(&mut self, cx: &mut Cx) {
        self.step = 1;
        cx.world.each::<&mut Bonus>().for_each(|(_, bonus)| bonus.0 = 10);
        cx.timers.call_after(99.0, |_| {});
        cx.rng.chance(0.5);
    }

    fn update(&mut self, cx: &mut Cx) {
        let (_, (bonus, cloned)) = cx.world.iter::<(&Bonus, &Cloned)>().next().unwrap();
        self.total += self.step + bonus.0 + cloned.0;
    }
}

#[tokio::test]
async fn restored_fills_in_skipped_fields_and_all_else_that_it_does_is_undone() -> Outcome {
    let mut game = game().headless(Cached::default()).await?;
    game.with(|cached: &mut Cached, cx| cached.restored(cx)).await?;
    let start = game.snapshot().await?;
    let first = hashes(&mut game, 2).await?;
    game.restore(&start).await?;
    assert_eq!(hashes(&mut game, 2).await?, first);
    assert_eq!(game.with(|cached: &mut Cached, _| cached.total).await?, 222);
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Counting(u32);

impl Scene for Counting {
    const NAME: &str = "counting";

    fn restored(&mut self, _: &mut Cx) {
        self.0 += 1;
    }
}

#[tokio::test]
async fn a_restored_that_changes_saved_fields_is_undone_whole_with_one_warning() -> Outcome {
    let mut game = game().headless(Counting(0)).await?;
    let start = game.snapshot().await?;
    for warnings in [1, 0] {
        game.step(1).await?;
        game.restore(&start).await?;
        let found = game.take_warnings();
        assert_eq!(found.iter().filter(|it| it.contains("scene \"counting\"")).count(), warnings);
        assert_eq!(game.with(|it: &mut Counting, _| it.0).await?, 0);
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
struct Lossy {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    items: Vec<u8>,
}

#[tokio::test]
async fn a_value_that_cannot_be_read_again_is_refused_with_its_field() -> Outcome {
    let mut game = yard_game().headless(Yard::default()).await?;
    game.with(|_: &mut Yard, cx| cx.world.spawn((Lossy { items: Vec::new() },))).await?;
    let start = game.snapshot().await?;
    game.step(3).await?;
    assert_fails(game.restore(&start).await, &["missing field `items`", "`Lossy`", "`default`"]);
    assert_eq!(shown_frame(&game), 3);
    Ok(())
}

#[tokio::test]
async fn a_snapshot_belongs_to_its_game() -> Outcome {
    let snapshot = blank().await?.snapshot().await?;
    assert_fails(blank().await?.restore(&snapshot).await, &["another game"]);
    Ok(())
}

#[tokio::test]
async fn a_replay_holds_snapshots_and_restores() -> Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut game = yard_game().record(file.path()).headless(Yard::default()).await?;
    game.step(10).await?;
    let early = game.snapshot().await?;
    game.tap(Key::Space).await?;
    game.restore(&early).await?;
    game.step(5).await?;
    let end = game.state_hash().await?;
    game.quit().await?;

    let mut again = yard_game().replay(file.path()).headless(Yard::default()).await?;
    again.finish_replay().await?;
    assert_eq!((again.state_hash().await?, shown_frame(&again)), (end, 15));
    Ok(())
}
