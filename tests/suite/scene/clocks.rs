//! A scene's clocks, and the time scales of the game, a scene and an entity.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Blank, InScene, Outcome, game};

#[tokio::test]
async fn an_entitys_dt_is_clamped_real_time_times_every_scale() -> Outcome {
    let mut game = Harness::new().await?;
    let runner = game.spawn("runner", (Stopwatch::default(),)).await?;
    game.cx(move |cx| {
        cx.game.set_time_scale(2.0);
        cx.time.set_scale(3.0);
        cx.time.scale_by(0.25);
        cx.world.set_time_scale(runner, 5.0);
    })
    .await?;
    game.run_frame(7.0).await?;

    let watch: Stopwatch = game.get(runner).await?;
    assert_close(watch.frame, 0.1 * 7.5);
    assert_close(watch.step, 7.5 / 60.0);
    game.cx(move |cx| {
        assert_close(cx.time.dt(), 0.15);
        assert_close(cx.time.real_dt(), 0.1);
        assert_close(cx.time.fixed_step(), 1.0 / 60.0);
        assert_eq!((cx.game.time_scale(), cx.time.scale()), (2.0, 3.0));
        assert_eq!(cx.time.effective_scale(), 1.5);
        assert_eq!(cx.world.time_scale(runner), Some(5.0));
        assert_eq!(cx.effective_scale(runner), Some(7.5));
    })
    .await
}

#[tokio::test]
async fn a_game_can_raise_the_longest_frame() -> Outcome {
    let mut game = Harness::start(game().max_dt(0.25)).await?;
    game.run_frame(1.0).await?;
    game.cx(|cx| assert_eq!((cx.time.dt(), cx.time.elapsed()), (0.25, 0.25))).await
}

#[tokio::test]
async fn both_clocks_count_scaled_time_without_drift() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| cx.time.set_scale(1.0 / 7.0)).await?;
    game.step(420).await?;
    game.cx(|cx| assert_eq!((cx.time.elapsed(), cx.time.fixed_elapsed()), (1.0, 1.0))).await
}

#[tokio::test]
async fn the_fixed_clock_moves_only_in_whole_steps() -> Outcome {
    let mut game = Harness::new().await?;
    game.run_frame(0.04).await?;
    game.cx(|cx| {
        assert_close(cx.time.elapsed(), 0.04);
        assert_close(cx.time.fixed_elapsed(), 2.0 / 60.0);
    })
    .await
}

#[tokio::test]
async fn scale_zero_freezes_the_clocks_but_updates_still_run() -> Outcome {
    let mut game = Harness::new().await?;
    game.spawn("idler", (game.tracer(),)).await?;
    game.cx(|cx| assert!(!cx.time.is_frozen())).await?;
    game.cx(|cx| cx.time.set_scale(0.0)).await?;
    assert_eq!(game.run_frame(0.1).await?, ["update idler"]);
    game.cx(|cx| {
        assert!(cx.time.is_frozen());
        assert_eq!((cx.time.elapsed(), cx.time.fixed_elapsed()), (0.0, 0.0));
    })
    .await
}

#[tokio::test]
async fn game_time_ignores_the_scenes_pause_and_scale_but_not_the_games() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| cx.time.set_scale(0.5)).await?;
    game.step(60).await?;
    game.cx(|cx| cx.stack.push(Blank)).await?;
    game.cx(|cx| cx.game.set_time_scale(2.0)).await?;
    game.step(60).await?;
    game.cx(|cx| cx.game.set_paused(true)).await?;
    game.step(60).await?;

    let clocks = |cx: &mut Cx| (cx.time.elapsed(), cx.time.game_elapsed());
    assert_eq!(game.cx(clocks).await?, (0.5, 3.0));
    assert_eq!(InScene::cx(&mut *game, clocks).await?, (2.0, 3.0));
    Ok(())
}

#[tokio::test]
async fn one_scene_sets_the_scale_of_another_even_while_it_is_paused() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| cx.stack.push(Menu)).await?;
    game.with(|_: &mut Menu, cx| cx.stack.set_time_scale("lab", 0.25)).await?;
    assert_eq!(game.with(|_: &mut Menu, cx| cx.time.scale()).await?, 1.0);
    game.cx(|cx| cx.stack.pop()).await?;
    game.step(60).await?;
    game.cx(|cx| assert_eq!((cx.time.scale(), cx.time.elapsed()), (0.25, 0.25))).await
}

#[tokio::test]
async fn a_new_level_is_not_slowed_by_the_last_one() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        cx.time.set_scale(0.5);
        cx.time.scale_by(0.25);
        cx.stack.push(Menu);
    })
    .await?;
    game.step(5).await?;
    game.with(|_: &mut Menu, cx| cx.stack.go(Blank)).await?;
    game.with(|_: &mut Blank, cx| cx.stack.go(Lab::default())).await?;
    game.step(60).await?;
    game.cx(|cx| assert_eq!((cx.time.effective_scale(), cx.time.elapsed()), (1.0, 1.0))).await
}

#[tokio::test]
async fn the_games_scale_and_pause_outlive_scenes() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        cx.game.set_time_scale(0.5);
        cx.game.set_paused(true);
        cx.stack.go(Lab::default());
    })
    .await?;
    game.step(60).await?;
    game.cx(|cx| assert_eq!((cx.game.is_paused(), cx.time.elapsed()), (true, 0.0))).await?;

    game.cx(|cx| cx.game.set_paused(false)).await?;
    game.step(60).await?;
    assert_eq!(game.cx(|cx| cx.time.elapsed()).await?, 0.5);
    Ok(())
}
