//! With no workers, scenes run on the thread that runs the frames.
#![expect(clippy::disallowed_methods, reason = "these tests are about which thread runs a scene")]

use std::{
    pin::pin,
    task::{Context, Waker},
    thread,
};

use greenroom::prelude::*;
use serde::{Deserialize, Serialize};

use crate::support::{Blank, InScene, Log, Outcome, block_on, game};

#[derive(Serialize, Deserialize)]
struct Worker<const BACKGROUND: bool> {
    #[serde(skip)]
    log: Log,
}

impl<const BACKGROUND: bool> Scene for Worker<BACKGROUND> {
    const NAME: &str = if BACKGROUND { "background" } else { "level" };
    const POLICY: Policy = Policy::ALONGSIDE;
    const BACKGROUND: bool = BACKGROUND;

    fn enter(&mut self, _: &mut Cx) {
        self.log.add(format!("{:?}", thread::current().id()));
    }

    fn update(&mut self, cx: &mut Cx) {
        self.enter(cx);
    }
}

#[tokio::test]
async fn every_scene_runs_on_the_callers_thread_only_if_there_are_no_workers() -> Outcome {
    for workers in [0, 1] {
        let log = Log::default();
        let game = game().workers(workers).global(Worker::<true> { log: log.clone() });
        game.headless(Worker::<false> { log: log.clone() }).await?.step(2).await?;
        let here = format!("{:?}", thread::current().id());
        assert_eq!(Vec::from_iter(log.take().iter().map(|it| *it == here)), [workers == 0; 6]);
    }
    Ok(())
}

#[test]
fn saves_assets_and_tasks_need_no_timer_or_thread_of_the_callers() -> Outcome {
    #[derive(Serialize, Deserialize)]
    struct Done;

    block_on(async {
        let (log, game) = (Log::default(), game().workers(0).real_time().scene::<Blank>());
        let mut game = game
            .embed("a.json", b"7")
            .preload::<greenroom::JsonFile>("a.json")
            .headless(Blank)
            .await?;
        game.save("quick").await?;
        game.load("quick").await?;
        let heard = log.clone();
        game.cx(|cx| {
            cx.events.listen(move |cx, _: &Done| {
                let file = cx.assets.json("a.json");
                heard.add(cx.assets.parse::<u32>(&file).unwrap());
            });
            cx.tasks.spawn(async {
                tokio::time::sleep(std::time::Duration::from_millis(1)).await;
                Done
            });
        })
        .await?;
        for _ in 0..6_000 {
            game.step(1).await?;
            if let [number] = &log.take()[..] {
                assert_eq!(number, "7");
                return Ok(());
            }
        }
        panic!("the task never ended");
    })
}

#[tokio::test]
async fn a_call_that_is_dropped_half_way_is_finished_by_the_next() -> Outcome {
    let mut game = game().workers(0).real_time().headless(Blank).await?;
    // In real time, `step(20)` is still waiting after its first frame.
    assert!(pin!(game.step(20)).poll(&mut Context::from_waker(Waker::noop())).is_pending());
    game.step(1).await?;
    assert_eq!(game.frames(), 21);
    Ok(())
}

#[tokio::test]
async fn a_scene_that_is_stalled_when_its_replay_ends_goes_on() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let [whole, cut] = ["whole.replay", "cut.replay"].map(|name| folder.path().join(name));
    let level = |log: &Log| Worker::<false> { log: log.clone() };
    let mut recorded =
        game().collect_faults().record(&whole).headless(level(&Log::default())).await?;
    recorded.stall("level", 1.0);
    recorded.step(3).await?;
    std::fs::copy(whole, &cut).unwrap();

    let log = Log::default();
    let game = game().collect_faults().workers(0).real_time().replay(cut);
    let mut game = game.headless(level(&log)).await?;
    game.step(3).await?;
    assert!(game.scenes()[0].late);
    game.step(2).await?;
    assert!(!game.scenes()[0].late);
    Ok(())
}
