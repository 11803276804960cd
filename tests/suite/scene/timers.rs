//! `after`, `every` and their options.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Outcome, assert_fails, game};

#[tokio::test]
async fn a_timer_fires_on_exactly_its_frame_at_any_rate_and_on_either_clock() -> Outcome {
    let cases = [(0.25, 60_u8, 15), (0.3, 10, 3), (1.0, 30, 30), (1.0, 50, 50), (1.0, 144, 144)];
    for (delay, rate, frame) in cases {
        let mut game = Harness::start(game().fixed_step(1.0 / f32::from(rate))).await?;
        game.cx(move |cx| {
            cx.timers.after(delay, note("frame"));
            cx.timers.timer().fixed_clock().after(delay, note("fixed"));
        })
        .await?;
        game.step(frame - 1).await?;
        assert_eq!(game.take_log(), NOTHING, "at {rate} Hz");
        game.step(1).await?;
        assert_eq!(game.take_log(), ["fixed", "frame"], "at {rate} Hz");
        game.step(2 * frame).await?;
        assert_eq!(game.take_log(), NOTHING);
    }
    Ok(())
}

#[tokio::test]
async fn a_repeating_timer_catches_up_and_carries_the_rest() -> Outcome {
    let mut game = Harness::new().await?;
    let timer = game.cx(|cx| cx.timers.every(0.03, note("tick"))).await?;
    assert_eq!(game.take_log(), NOTHING);
    assert_eq!(game.run_frame(0.1).await?, ["tick"; 3]);
    assert_close(game.cx(move |cx| cx.timers.time_left(timer)).await?.unwrap(), 0.02);
    assert_eq!(game.run_frame(0.02).await?, ["tick"]);
    Ok(())
}

#[tokio::test]
async fn the_immediate_call_counts_as_one_of_the_times() -> Outcome {
    let mut game = Harness::new().await?;
    let timer = game.cx(|cx| cx.timers.timer().starting_now().times(3).every(0.03, note("tick")));
    let timer = timer.await?;
    assert_eq!(game.take_log(), ["tick"]);
    assert_eq!(game.run_tenths(2).await?, ["tick tick", ""]);
    game.cx(move |cx| assert!(!cx.timers.is_running(timer))).await
}

#[tokio::test]
async fn a_timer_of_zero_times_never_fires() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| cx.timers.timer().starting_now().times(0).every(0.03, note("tick"))).await?;
    assert_eq!(game.run_frame(0.1).await?, NOTHING);
    Ok(())
}

#[tokio::test]
async fn timers_fire_in_due_order_and_ties_in_order_of_creation() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        cx.timers.after(0.08, note("late"));
        cx.timers.after(0.03, note("early"));
        cx.timers.call_after(0.03, |cx| cx.events.emit(note("tied")));
        cx.timers.call_every(0.05, |cx| cx.events.emit(note("beat")));
    })
    .await?;
    assert_eq!(game.run_frame(0.1).await?, ["early", "tied", "beat", "late", "beat"]);
    Ok(())
}

#[tokio::test]
async fn a_delay_of_zero_waits_for_the_next_pass() -> Outcome {
    fn again(cx: &mut Cx) {
        cx.events.emit(note("again"));
        cx.timers.call_after(0.0, again);
    }
    let mut game = Harness::new().await?;
    game.cx(|cx| cx.timers.call_after(0.0, again)).await?;
    assert_eq!(game.take_log(), NOTHING);
    assert_eq!(game.run_tenths(3).await?, ["again"; 3]);
    Ok(())
}

#[tokio::test]
async fn an_update_added_in_play_runs_once_a_frame_and_can_be_paused() -> Outcome {
    let mut game = Harness::new().await?;
    let drone = game.spawn("drone", ()).await?;
    let start = move |cx: &mut Cx| {
        cx.world.set_time_scale(drone, 0.5);
        let note_dt = |cx: &mut Cx| cx.events.emit(note(cx.time.dt().to_string()));
        cx.timers.timer().on(drone).times(2).call_every_frame(note_dt);
        cx.timers.call_every_frame(note_dt)
    };
    let update = game.cx(start).await?;
    assert_eq!(game.run_frame(0.1).await?, ["0.1", "0.05"]);
    game.cx(move |cx| cx.timers.set_paused(update, true)).await?;
    assert_eq!(game.run_tenths(2).await?, ["0.05", ""]);
    game.cx(move |cx| cx.timers.set_paused(update, false)).await?;
    assert_eq!(game.run_tenths(2).await?, ["0.1"; 2]);
    Ok(())
}

#[tokio::test]
async fn an_interval_of_zero_is_a_fault() -> Outcome {
    let mut game = Harness::new().await?;
    assert_fails(game.cx(|cx| cx.timers.every(0.0, note("tick"))).await, &["interval", file!()]);
    assert_eq!(game.run_frame(0.1).await?, NOTHING);
    Ok(())
}

#[tokio::test]
async fn a_timer_that_is_due_without_end_is_cut_short() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| cx.time.set_scale(1000.0)).await?;
    game.cx(|cx| cx.timers.every(0.001, note("tick"))).await?;
    assert_fails(game.step_by(0.1).await, &["10000 times"]);
    assert_eq!(game.take_log().len(), 10_000);
    game.cx(|cx| cx.time.set_scale(1.0)).await?;
    assert_eq!(game.run_frame(0.002).await?, ["tick"; 2]);
    Ok(())
}

#[tokio::test]
async fn a_fixed_timer_fires_inside_its_step() -> Outcome {
    let mut game = Harness::new().await?;
    let log = game.log();
    let stamp = move |cx: &mut Cx| {
        log.add(format!("{:.3} by {:.3}", cx.time.fixed_elapsed(), cx.time.dt()));
    };
    game.cx(|cx| cx.timers.timer().fixed_clock().call_every(0.04, stamp)).await?;
    assert_eq!(game.run_frame(0.1).await?, ["0.050 by 0.017", "0.083 by 0.017"]);
    Ok(())
}

#[tokio::test]
async fn a_timer_holds_while_its_entity_or_an_ancestor_is_paused() -> Outcome {
    for paused in ["ship", "gun"] {
        let mut game = Harness::new().await?;
        let (ship, gun) = (game.spawn("ship", ()).await?, game.spawn("gun", ()).await?);
        game.cx(move |cx| cx.world.set_parent(gun, ship)).await?;
        game.cx(move |cx| cx.timers.timer().on(gun).every(0.2, note("fire"))).await?;
        let pause = |on| move |cx: &mut Cx| cx.world.set_paused(cx.world.find(paused).unwrap(), on);
        game.run_frame(0.1).await?;
        game.cx(pause(true)).await?;
        assert_eq!(game.run_tenths(5).await?, [""; 5]);
        game.cx(pause(false)).await?;
        assert_eq!(game.run_tenths(3).await?, ["gun: fire", "", "gun: fire"]);
    }
    Ok(())
}

#[tokio::test]
async fn a_timer_dies_with_its_entity_even_when_already_due() -> Outcome {
    let mut game = Harness::new().await?;
    let bomb = game.spawn("bomb", ()).await?;
    let start = move |cx: &mut Cx| {
        cx.timers.call_after(0.01, move |cx| cx.world.destroy(bomb));
        cx.timers.timer().on(bomb).call_after(0.02, |cx| cx.events.emit(note("boom")))
    };
    let fuse = game.cx(start).await?;
    assert_eq!(game.run_frame(0.1).await?, NOTHING);
    game.cx(move |cx| assert!(!cx.timers.is_running(fuse))).await
}

#[tokio::test]
async fn a_paused_cooldown_keeps_its_time_left_while_others_run() -> Outcome {
    let mut game = Harness::new().await?;
    let cooldown = game.cx(|cx| cx.timers.after(0.3, ())).await?;
    game.cx(|cx| cx.timers.after(0.3, note("other"))).await?;
    let read_state = move |cx: &mut Cx| {
        let timers = &cx.timers;
        (timers.is_running(cooldown), timers.is_paused(cooldown), timers.time_left(cooldown))
    };
    game.run_frame(0.1).await?;
    game.cx(move |cx| cx.timers.set_paused(cooldown, true)).await?;
    assert_eq!(game.run_tenths(3).await?, ["", "other", ""]);
    assert_eq!(game.cx(read_state).await?, (true, true, Some(0.2)));

    game.cx(move |cx| cx.timers.set_paused(cooldown, false)).await?;
    game.run_frame(0.1).await?;
    assert_eq!(game.cx(read_state).await?, (true, false, Some(0.1)));
    game.run_frame(0.1).await?;
    assert_eq!(game.cx(read_state).await?, (false, false, None));
    Ok(())
}

#[tokio::test]
async fn a_timer_cancelled_in_the_same_pass_does_not_fire() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        let beat = cx.timers.every(0.02, note("beat"));
        cx.timers.call_after(0.05, move |cx| cx.timers.cancel(beat));
    })
    .await?;
    assert_eq!(game.run_tenths(2).await?, ["beat beat", ""]);
    Ok(())
}

#[tokio::test]
async fn timers_hold_under_a_menu_and_end_with_their_scene() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| cx.timers.every(0.2, note("tick"))).await?;
    game.run_frame(0.1).await?;
    game.cx(|cx| cx.stack.push(Menu)).await?;
    assert_eq!(game.run_tenths(3).await?, [""; 3]);
    game.cx(|cx| cx.stack.pop()).await?;
    assert_eq!(game.run_tenths(2).await?, ["tick", ""]);
    game.cx(|cx| cx.stack.go(Menu)).await?;
    assert_eq!(game.run_tenths(3).await?, [""; 3]);
    Ok(())
}

#[tokio::test]
async fn ten_thousand_timers_idle_and_then_each_fires_once_in_order() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        for index in (0..10_000_u16).rev() {
            cx.timers.after(60.0 + f32::from(index) / 1000.0, note(index.to_string()));
        }
    })
    .await?;
    game.step(59 * 60).await?;
    assert_eq!(game.take_log(), NOTHING);
    game.step(12 * 60).await?;
    assert!(game.take_log().into_iter().eq((0..10_000).map(|index| index.to_string())));
    Ok(())
}
