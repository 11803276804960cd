//! How frames of any length become fixed steps.

use greenroom::prelude::*;

use crate::{
    probes::*,
    support::{Outcome, assert_fails, assert_near, game},
};

/// How many fixed steps each of these frames runs.
async fn steps_in(game: Game, frames: &[f32]) -> Result<Vec<usize>, Error> {
    let (mut game, mut steps) = (ProbeGame::start(game, Level).await?, Vec::new());
    for &seconds in frames {
        game.step_by(seconds).await?;
        steps.push(game.take_calls("level", Hook::FixedUpdate).len());
    }
    Ok(steps)
}

#[tokio::test]
async fn short_frames_add_up_to_whole_fixed_steps() -> Outcome {
    let mut game = ProbeGame::start(game().fixed_step(0.016), Level).await?;
    for (frame, fixed, elapsed) in
        [(0.008, 0.0, 0.008), (0.008, 0.016, 0.016), (0.032, 0.048, 0.048)]
    {
        game.step_by(frame).await?;
        let clocks = game.in_level(|cx| (cx.time.fixed_elapsed(), cx.time.elapsed())).await?;
        assert_near(clocks.0, fixed, 1e-9);
        assert_near(clocks.1, elapsed, 1e-9);
    }
    Ok(())
}

#[tokio::test]
async fn a_scene_that_starts_between_steps_steps_with_the_others() -> Outcome {
    let mut game = ProbeGame::start(game().fixed_step(0.016), Level).await?;
    game.step_by(0.008).await?;
    game.in_level(|cx| cx.stack.push(Hud)).await?;
    game.step_by(0.008).await?;
    assert_eq!(["level", "hud"].map(|it| game.take_calls(it, Hook::FixedUpdate).len()), [1, 1]);
    Ok(())
}

#[tokio::test]
async fn a_long_frame_runs_six_steps_and_drops_the_rest() -> Outcome {
    assert_eq!(steps_in(game().max_dt(1.0), &[0.5, 0.0, 1.0 / 60.0]).await?, [6, 0, 1]);
    Ok(())
}

#[tokio::test]
async fn the_step_rate_and_the_most_steps_can_be_set() -> Outcome {
    assert_eq!(steps_in(game().fixed_step(0.01).max_steps(8), &[0.03, 0.1]).await?, [3, 8]);
    Ok(())
}

#[tokio::test]
async fn a_bounded_number_of_steps_can_be_carried_over() -> Outcome {
    let game = game().max_dt(1.0).carry_steps(8);
    assert_eq!(steps_in(game, &[1.0, 0.0, 0.0, 0.0]).await?, [6, 6, 2, 0]);
    Ok(())
}

#[tokio::test]
async fn a_frame_counts_for_no_more_than_max_dt() -> Outcome {
    for (game, longest) in [(game(), 0.1), (game().max_dt(0.25), 0.25)] {
        let mut game = ProbeGame::start(game, Level).await?;
        let dt = game.always("level", Hook::Update, |cx| cx.time.dt());
        game.step_by(5.0).await?;
        assert_near(dt.take()[0], longest, 1e-6);
    }
    Ok(())
}

#[tokio::test]
async fn a_paused_scene_does_not_catch_up() -> Outcome {
    let mut game = ProbeGame::level_under(&["menu"]).await?;
    game.step(30).await?;
    game.step_with("menu", |cx| cx.stack.close()).await?;
    game.step(1).await?;
    assert_eq!(game.take_calls("level", Hook::FixedUpdate).len(), 1);
    assert_near(game.in_level(|cx| cx.time.elapsed()).await?, 1.0 / 60.0, 1e-9);
    Ok(())
}

#[tokio::test]
async fn a_frame_of_a_bad_length_is_refused() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    for seconds in [-1.0, f32::NAN, f32::INFINITY] {
        assert_fails(game.step_by(seconds).await, &[&seconds.to_string()]);
    }
    assert_eq!(game.frames(), 0);
    Ok(())
}
