//! Tweens and easings.

use std::fmt::Display;

use greenroom::{Lerp, NewTween, prelude::*};

use super::harness::*;
use crate::support::{Outcome, assert_fails};

/// Starts the tween, and emits each of its values as a [`Note`].
fn log_values<T: Lerp + Display>(tween: NewTween<'_>, from: T, to: T) -> TimerId {
    tween.call(from, to, |cx, value| cx.events.emit(note(value.to_string())))
}

#[tokio::test]
async fn a_tween_starts_at_once_and_ends_exactly() -> Outcome {
    let mut game = Harness::new().await?;
    let tween = game.cx(|cx| log_values(cx.timers.tween(0.2), 0.0_f32, 10.0)).await?;
    assert_eq!(game.take_log(), ["0"]);
    assert_eq!(game.run_frame(0.1).await?, ["5"]);
    assert_eq!(game.cx(move |cx| cx.timers.time_left(tween)).await?, Some(0.1));
    assert_eq!(game.run_frame(0.1).await?, ["10"]);
    game.cx(move |cx| assert!(!cx.timers.is_running(tween))).await?;
    assert_eq!(game.run_frame(0.1).await?, NOTHING);
    Ok(())
}

#[tokio::test]
async fn a_tween_that_ends_between_frames_does_not_overshoot() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| log_values(cx.timers.tween(0.07).ease(Ease::OutElastic), 1e6_f64, 0.1)).await?;
    assert_eq!(game.run_frame(0.1).await?, ["1000000", "0.1"]);
    Ok(())
}

#[tokio::test]
async fn closures_tween_vectors_and_colours() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        log_values(cx.timers.tween(0.2), Vec2::ZERO, vec2(10.0, -4.0));
        cx.timers.tween(0.2).call(
            Color::RED,
            Color::BLUE.alpha(0.0),
            |cx, Color { r, b, a, .. }| {
                cx.events.emit(note(format!("{r}/{b}/{a}")));
            },
        );
    })
    .await?;
    assert_eq!(game.take_log(), ["[0, 0]", "1/0/1"]);
    assert_eq!(game.run_tenths(2).await?, ["[5, -2] 0.5/0.5/0.5", "[10, -4] 0/1/0"]);
    Ok(())
}

#[tokio::test]
async fn every_built_in_property_can_be_tweened() -> Outcome {
    let mut game = Harness::new().await?;
    let badge = game.spawn("badge", (Transform::default(), square(), Text::new("A"))).await?;
    game.cx(move |cx| {
        cx.timers.tween(0.2).position(badge, vec2(10.0, 20.0), vec2(30.0, 60.0));
        cx.timers.tween(0.2).rotation(badge, 1.0, 3.0);
        cx.timers.tween(0.2).scale(badge, vec2(1.0, 2.0), vec2(3.0, 6.0));
        cx.timers.tween(0.2).color(badge, Color::rgb(0.25, 0.0, 0.0), Color::rgb(0.75, 0.0, 0.0));
        cx.timers.tween(0.2).opacity(badge, 0.25, 0.75);
        cx.timers.tween(0.2).text_size(badge, 10.0, 30.0);
    })
    .await?;
    for times in [1.0, 2.0, 3.0, 3.0] {
        let (transform, text) =
            (game.get::<Transform>(badge).await?, game.get::<Text>(badge).await?);
        assert_eq!(transform.pos, vec2(10.0, 20.0) * times);
        assert_eq!((transform.rotation, transform.scale), (times, vec2(1.0, 2.0) * times));
        assert_eq!((text.size, text.color.r), (10.0 * times, 0.25 * times));
        assert_eq!(game.get::<Shape>(badge).await?.color, text.color);
        assert_eq!(game.get::<Opacity>(badge).await?, Opacity(0.25 * times));
        game.run_frame(0.1).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_repeating_tween_starts_over_and_emits_only_at_its_end() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| log_values(cx.timers.tween(0.2).times(2).then(note("end")), 0.0, 10.0_f32))
        .await?;
    assert_eq!(game.run_tenths(5).await?, ["0 5", "0", "5", "10 end", ""]);
    Ok(())
}

#[tokio::test]
async fn a_reversing_tween_comes_back_along_its_curve() -> Outcome {
    let mut game = Harness::new().await?;
    let start = |cx: &mut Cx| {
        log_values(cx.timers.tween(0.2).ease(Ease::InQuad).yoyo().then(note("end")), 0.0, 8.0_f32)
    };
    game.cx(start).await?;
    assert_eq!(game.run_tenths(5).await?, ["0 2", "8", "2", "0 end", ""]);
    Ok(())
}

#[tokio::test]
async fn an_endless_tween_keeps_its_phase_until_it_is_cancelled() -> Outcome {
    let mut game = Harness::new().await?;
    let start =
        |cx: &mut Cx| log_values(cx.timers.tween(0.04).forever().then(note("end")), 0.0, 4_f32);
    let tween = game.cx(start).await?;
    assert_eq!(game.run_tenths(4).await?, ["0 2", "0", "2", "0"]);
    game.cx(move |cx| cx.timers.cancel(tween)).await?;
    assert_eq!(game.run_frame(0.1).await?, NOTHING);
    Ok(())
}

#[tokio::test]
async fn a_tween_of_no_length_ends_at_once_and_emits_on_its_entity() -> Outcome {
    let mut game = Harness::new().await?;
    let door = game.spawn("door", ()).await?;
    game.cx(move |cx| cx.timers.tween(0.0).then(note("gone")).opacity(door, 1.0, 0.0)).await?;
    assert_eq!(game.take_log(), ["door: gone"]);
    assert_eq!(game.get::<Opacity>(door).await?, Opacity(0.0));
    Ok(())
}

#[tokio::test]
async fn a_tween_holds_with_its_entity_or_alone_and_dies_without_its_end_event() -> Outcome {
    let mut game = Harness::new().await?;
    let door = game.spawn("door", ()).await?;
    let start =
        move |cx: &mut Cx| log_values(cx.timers.tween(0.4).on(door).then(note("end")), 0.0, 4.0);
    let tween = game.cx(start).await?;
    game.take_log();
    for (by_entity, alone, value) in [(true, false, ""), (false, true, ""), (false, false, "1")] {
        game.cx(move |cx| cx.world.set_paused(door, by_entity)).await?;
        game.cx(move |cx| cx.timers.set_paused(tween, alone)).await?;
        assert_eq!(game.run_tenths(1).await?, [value]);
    }
    game.cx(move |cx| cx.world.destroy(door)).await?;
    assert_eq!(game.run_tenths(4).await?, [""; 4]);
    Ok(())
}

#[tokio::test]
async fn a_tween_on_the_fixed_clock_moves_once_a_step() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| log_values(cx.timers.tween(4.0 / 60.0).fixed_clock(), 0.0, 4.0_f32)).await?;
    assert_eq!(game.run_frame(0.06).await?, ["0", "1", "2", "3"]);
    Ok(())
}

#[tokio::test]
async fn tweening_a_missing_component_is_a_fault_that_names_the_entity() -> Outcome {
    let mut game = Harness::new().await?;
    let door = game.spawn("door", ()).await?;
    let result = game.cx(move |cx| cx.timers.tween(1.0).text_size(door, 1.0, 2.0)).await;
    assert_fails(result, &["door", "`Text`"]);
    game.step(2).await
}

#[tokio::test]
async fn a_custom_easing_bends_a_tween() -> Outcome {
    let mut game = Harness::new().await?;
    let ease = Ease::custom(|t| t * t * t * t);
    assert_close(ease.at(0.3), 0.0081);
    game.cx(|cx| log_values(cx.timers.tween(0.2).ease(ease), 0.0, 16.0_f32)).await?;
    assert_eq!(game.run_tenths(2).await?, ["0 1", "16"]);
    Ok(())
}

#[test]
fn all_fifteen_easings_have_their_usual_values() {
    let at_one_and_three_quarters = [
        (Ease::Linear, 0.25, 0.75),
        (Ease::InQuad, 0.0625, 0.5625),
        (Ease::OutQuad, 0.4375, 0.9375),
        (Ease::InOutQuad, 0.125, 0.875),
        (Ease::InCubic, 0.015625, 0.421875),
        (Ease::OutCubic, 0.578125, 0.984375),
        (Ease::InOutCubic, 0.0625, 0.9375),
        (Ease::InSine, 0.076120, 0.617317),
        (Ease::OutSine, 0.382683, 0.923880),
        (Ease::InOutSine, 0.146447, 0.853553),
        (Ease::InBack, -0.064137, 0.182590),
        (Ease::OutBack, 0.817410, 1.064137),
        (Ease::OutElastic, 0.911612, 1.005524),
        (Ease::InBounce, 0.027344, 0.527344),
        (Ease::OutBounce, 0.472656, 0.972656),
    ];
    for (ease, early, late) in at_one_and_three_quarters {
        assert_close(ease.at(0.25), early);
        assert_close(ease.at(0.75), late);
        assert_eq!([-1.0, 0.0, 1.0, 2.0].map(|t| ease.at(t)), [0.0, 0.0, 1.0, 1.0], "{ease:?}");
    }
}
