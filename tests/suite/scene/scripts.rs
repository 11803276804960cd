//! Async sequences on game time.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Log, Outcome, assert_fails};

/// Starts a script that is also given the log.
async fn start_script<F: Future<Output = ()> + Send + 'static>(
    game: &mut Harness,
    script: impl FnOnce(Script, Log) -> F + Send + 'static,
) -> Result<TimerId, Error> {
    let log = game.log();
    game.cx(|cx| cx.timers.script(|s| script(s, log))).await
}

async fn log_beats(s: Script, log: Log, seconds: f32) {
    loop {
        s.wait(seconds).await;
        log.add("beat");
    }
}

#[tokio::test]
async fn an_intro_awaits_waits_and_tweens_and_then_changes_scene() -> Outcome {
    let mut game = Harness::new().await?;
    let title = game.spawn("title", ()).await?;
    start_script(&mut game, async move |s, log| {
        log.add("begun");
        s.wait(0.2).await;
        let fade = s.with(move |cx| cx.timers.tween(0.2).opacity(title, 0.0, 1.0)).await;
        log.add("fading");
        s.finished(fade).await;
        log.add(s.with(move |cx| cx.world.get::<Opacity>(title).unwrap().0).await);
        s.wait(0.1).await;
        s.with(|cx| cx.stack.go(Menu)).await;
    })
    .await?;
    assert_eq!(game.take_log(), ["begun"]);
    assert_eq!(game.run_tenths(4).await?, ["", "fading", "", "1"]);
    assert_eq!(game.stack(), ["lab"]);
    game.run_frame(0.1).await?;
    assert_eq!(game.stack(), ["menu"]);
    Ok(())
}

#[tokio::test]
async fn waits_in_a_row_do_not_drift() -> Outcome {
    let mut game = Harness::new().await?;
    start_script(&mut game, |s, log| log_beats(s, log, 0.04)).await?;
    assert_eq!(game.run_tenths(2).await?, ["beat beat", "beat beat beat"]);
    Ok(())
}

#[tokio::test]
async fn a_wait_of_zero_in_a_loop_runs_once_a_frame() -> Outcome {
    let mut game = Harness::new().await?;
    start_script(&mut game, |s, log| log_beats(s, log, 0.0)).await?;
    assert_eq!(game.take_log(), NOTHING);
    assert_eq!(game.run_tenths(3).await?, ["beat"; 3]);
    game.cx(|cx| cx.time.freeze_for(1.0)).await?;
    assert_eq!(game.run_tenths(3).await?, ["beat"; 3]);
    Ok(())
}

#[tokio::test]
async fn a_wait_after_a_wait_of_zero_has_its_full_length() -> Outcome {
    let mut game = Harness::new().await?;
    start_script(&mut game, async |s, log| {
        s.wait(0.0).await;
        log_beats(s, log, 0.2).await;
    })
    .await?;
    assert_eq!(game.run_tenths(3).await?, ["", "", "beat"]);
    Ok(())
}

#[tokio::test]
async fn two_joined_waits_run_side_by_side() -> Outcome {
    let mut game = Harness::new().await?;
    start_script(&mut game, async |s, log| {
        let after = async |seconds, line| {
            s.wait(seconds).await;
            log.add(line);
        };
        tokio::join!(after(0.3, "long"), after(0.1, "short"));
        after(0.1, "both").await;
    })
    .await?;
    assert_eq!(game.run_tenths(4).await?, ["short", "", "long", "both"]);
    Ok(())
}

#[tokio::test]
async fn a_wait_can_be_the_timeout_of_a_timer() -> Outcome {
    let mut game = Harness::new().await?;
    let slow = game.cx(|cx| cx.timers.after(0.3, ())).await?;
    start_script(&mut game, async move |s, log| {
        for _ in 0..2 {
            tokio::select! {
                biased;
                () = s.finished(slow) => log.add("finished"),
                () = s.wait(0.2) => log.add("timeout"),
            }
        }
    })
    .await?;
    assert_eq!(game.run_tenths(4).await?, ["", "timeout", "finished", ""]);
    Ok(())
}

#[tokio::test]
async fn awaiting_a_script_ends_when_it_is_cancelled_or_is_over_already() -> Outcome {
    let mut game = Harness::new().await?;
    let other = start_script(&mut game, |s, log| log_beats(s, log, 9.0)).await?;
    let waiter = start_script(&mut game, async move |s, log| {
        s.finished(other).await;
        s.finished(other).await;
        log.add("free");
    });
    let waiter = waiter.await?;
    assert_eq!(game.run_frame(0.1).await?, NOTHING);
    game.cx(move |cx| cx.timers.cancel(other)).await?;
    assert_eq!(game.run_frame(0.1).await?, ["free"]);
    game.cx(move |cx| assert!(!cx.timers.is_running(waiter))).await
}

#[tokio::test]
async fn a_script_follows_the_time_scale_and_can_be_paused() -> Outcome {
    let mut game = Harness::new().await?;
    let script = start_script(&mut game, |s, log| log_beats(s, log, 0.1)).await?;
    game.cx(|cx| cx.time.set_scale(0.5)).await?;
    assert_eq!(game.run_tenths(3).await?, ["", "beat", ""]);
    game.cx(move |cx| cx.timers.set_paused(script, true)).await?;
    assert_eq!(game.run_tenths(3).await?, [""; 3]);
    assert_eq!(game.cx(move |cx| cx.timers.time_left(script)).await?, Some(0.05));
    game.cx(move |cx| cx.timers.set_paused(script, false)).await?;
    assert_eq!(game.run_tenths(2).await?, ["beat", ""]);
    Ok(())
}

#[tokio::test]
async fn a_script_on_an_entity_has_its_clock_and_stops_when_it_destroys_it() -> Outcome {
    let mut game = Harness::new().await?;
    let (boss, log) = (game.spawn("boss", ()).await?, game.log());
    game.cx(move |cx| {
        cx.world.set_time_scale(boss, 2.0);
        cx.timers.timer().on(boss).script(async move |s| {
            s.wait(0.4).await;
            log.add(s.with(|cx| cx.time.dt()).await);
            s.with(move |cx| cx.world.destroy(boss)).await;
            log.add("ghost");
        });
    })
    .await?;
    assert_eq!(game.run_tenths(3).await?, ["", "0.2", ""]);
    Ok(())
}

#[tokio::test]
async fn a_script_is_dropped_with_its_scene_and_never_resumes() -> Outcome {
    struct Guard(Log);
    impl Drop for Guard {
        fn drop(&mut self) {
            self.0.add("dropped");
        }
    }
    let mut game = Harness::new().await?;
    start_script(&mut game, async |s, log| {
        let _guard = Guard(log.clone());
        log_beats(s, log, 0.1).await;
    })
    .await?;
    game.cx(|cx| cx.stack.go(Lab::default())).await?;
    game.step(30).await?;
    assert_eq!(game.take_log(), ["dropped"]);
    Ok(())
}

#[tokio::test]
async fn awaiting_a_foreign_future_is_a_fault_that_ends_the_script() -> Outcome {
    let mut game = Harness::new().await?;
    let script = start_script(&mut game, async |s, log| {
        s.wait(0.1).await;
        tokio::task::yield_now().await;
        log.add("resumed");
    });
    let script = script.await?;
    assert_fails(game.step_by(0.1).await, &["cannot wake", "`wait`", file!()]);
    assert_eq!(game.run_frame(0.1).await?, NOTHING);
    game.cx(move |cx| assert!(!cx.timers.is_running(script))).await
}

#[tokio::test]
async fn a_loop_that_never_waits_is_a_fault_and_not_a_hang() -> Outcome {
    let mut game = Harness::new().await?;
    let spin = start_script(&mut game, async |s, _| {
        loop {
            s.with(|_| ()).await;
        }
    });
    assert_fails(spin.await, &["100000 times"]);
    game.step(1).await
}

#[tokio::test]
async fn a_loop_that_awaits_what_is_already_over_is_a_fault_and_not_a_hang() -> Outcome {
    let mut game = Harness::new().await?;
    let spin = start_script(&mut game, async |s, log| {
        for _ in 0..200_000 {
            s.finished(TimerId::default()).await;
        }
        log.add("never stopped");
    });
    assert_fails(spin.await, &["100000 times"]);
    assert_eq!(game.take_log(), NOTHING);
    Ok(())
}

#[tokio::test]
async fn a_script_that_panics_ends_alone() -> Outcome {
    let mut game = Harness::new().await?;
    start_script(&mut game, async |s, _| {
        s.wait(0.05).await;
        panic!("lost the plot");
    })
    .await?;
    start_script(&mut game, |s, log| log_beats(s, log, 0.1)).await?;
    assert_fails(game.step_by(0.1).await, &["script", "lost the plot"]);
    game.take_log();
    assert_eq!(game.run_tenths(2).await?, ["beat"; 2]);
    Ok(())
}
