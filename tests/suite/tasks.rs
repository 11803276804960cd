//! Async work that a scene spawns.

use std::{future::pending, sync::Arc, time::Duration};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Blank, Outcome, assert_fails, game};

#[derive(Serialize, Deserialize)]
struct Answer(u64);

/// On Space, spawns a task whose result differs in every run, and records the results.
#[derive(Default, Serialize, Deserialize)]
struct Asker(Vec<u64>);

impl Scene for Asker {
    const NAME: &str = "asker";

    fn wire(wire: &mut Wire<Self>) {
        use std::hash::{BuildHasher, RandomState};
        wire.on(|asker, _, answer: &Answer| asker.0.push(answer.0));
        wire.on_press(Key::Space, |_, cx| {
            cx.tasks.spawn(async { Answer(RandomState::new().hash_one(0)) })
        });
    }
}

async fn start(game: Game) -> Result<Headless, Error> {
    game.scene::<Asker>().patience(60.0).headless(Asker::default()).await
}

async fn answers(game: &mut Headless) -> Result<Vec<u64>, Error> {
    game.with(|asker: &mut Asker, _| asker.0.clone()).await
}

/// Spawns a task that never ends. The strong count of the returned `Arc` falls to 1 when the task
/// is dropped.
async fn spawn_endless(game: &mut Headless) -> Result<(greenroom::JobId, Arc<()>), Error> {
    let alive = Arc::new(());
    let held = alive.clone();
    let work = async move { (pending::<Answer>().await, drop(held)).0 };
    Ok((game.with(|_: &mut Asker, cx| cx.tasks.spawn(work)).await?, alive))
}

#[tokio::test]
async fn results_arrive_in_the_next_frame_in_the_order_of_their_spawns_even_under_a_menu() -> Outcome
{
    let mut game = start(game()).await?;
    game.with(|_: &mut Asker, cx| {
        for wait in [30, 1] {
            cx.tasks.spawn(async move {
                tokio::time::sleep(Duration::from_millis(wait)).await;
                Answer(wait)
            });
        }
        cx.stack.push(Blank);
    })
    .await?;
    assert!(answers(&mut game).await?.is_empty());
    game.step(1).await?;
    assert_eq!(answers(&mut game).await?, [30, 1]);
    Ok(())
}

#[tokio::test]
async fn a_task_is_dropped_when_it_is_cancelled_or_its_scene_ends_or_a_save_is_loaded() -> Outcome {
    let mut game = start(game()).await?;
    game.save("before").await?;
    let (task, alive) = spawn_endless(&mut game).await?;
    assert_eq!(Arc::strong_count(&alive), 2);
    game.with(move |_: &mut Asker, cx| cx.tasks.cancel(task)).await?;
    assert_eq!(Arc::strong_count(&alive), 1);

    let (_, alive) = spawn_endless(&mut game).await?;
    game.with(|_: &mut Asker, cx| cx.stack.change(Asker::default())).await?;
    assert_eq!(Arc::strong_count(&alive), 1);

    let (_, alive) = spawn_endless(&mut game).await?;
    game.load("before").await?;
    assert_eq!(Arc::strong_count(&alive), 1);
    Ok(())
}

#[tokio::test]
async fn a_result_from_the_abandoned_timeline_never_arrives() -> Outcome {
    let mut game = start(game()).await?;
    game.save("before").await?;
    game.tap(Key::Space).await?;
    game.load("before").await?;
    game.step(3).await?;
    game.with(|_: &mut Asker, cx| (cx.tasks.spawn(async { Answer(1) }), cx.saves.load("before")).1)
        .await?;
    game.step(3).await?;
    assert!(answers(&mut game).await?.is_empty());
    Ok(())
}

#[tokio::test]
async fn a_save_names_the_task_that_it_leaves_out_and_frames_go_on_without_a_slow_one() -> Outcome {
    let mut game = game().scene::<Asker>().patience(0.001).headless(Asker::default()).await?;
    spawn_endless(&mut game).await?;
    game.save("slot").await?;
    game.step(100).await?;
    let [left_out, late] = &game.take_warnings()[..] else { panic!("two warnings are due") };
    assert!(left_out.contains(concat!("a task at ", file!(), ":")), "{left_out}");
    assert!(late.contains("patience"), "{late}");
    Ok(())
}

#[tokio::test]
async fn a_panic_in_a_task_is_a_fault_of_its_scene() -> Outcome {
    let mut game = start(game()).await?;
    game.with(|_: &mut Asker, cx| cx.tasks.spawn::<Answer>(async { panic!("no answer") })).await?;
    assert_fails(game.step(1).await, &["asker", "a task panicked: no answer", "tasks.rs"]);
    game.step(1).await
}

#[tokio::test]
async fn a_replay_supplies_the_recorded_results() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tasks.replay");
    let mut recorded = start(game().record(&file)).await?;
    for _ in 0..3 {
        recorded.tap(Key::Space).await?;
    }
    recorded.step(1).await?;
    let mut replayed = start(game().workers(4).replay(&file)).await?;
    replayed.finish_replay().await?;
    assert_eq!(answers(&mut replayed).await?.len(), 3);
    assert_eq!(answers(&mut replayed).await?, answers(&mut recorded).await?);
    Ok(())
}
