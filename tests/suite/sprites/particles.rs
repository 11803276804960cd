//! Particles from an emitter that stands still.

use std::f32::consts::FRAC_PI_2;

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Blank, InScene, Outcome, assert_near};

#[tokio::test]
async fn a_particle_flies_falls_grows_and_changes_colour() -> Outcome {
    let mut game = start().await?;
    let shot = Emitter::one_off(1).lifetime(1.0, 1.0).speed(40.0, 40.0).direction(0.0, 0.0);
    let shot = shot.gravity(0.0, 80.0).size(2.0, 10.0).colors(Color::RED, Color::BLUE);
    let gun = game.spawn(|_| (MIDDLE, shot)).await?;
    game.step(29).await?;
    game.edit(gun, |it: &mut Transform| it.pos = Vec2::ZERO).await?;
    let drawn = game.next_draw_list().await?;
    assert_eq!(drawn[0].bounds, Rect::around(vec2(120.0, 60.0), Vec2::splat(6.0)));
    assert_eq!((drawn[0].color, drawn[0].source), (Color::rgb(0.5, 0.0, 0.5), None));
    Ok(())
}

#[tokio::test]
async fn a_one_off_shows_in_the_frame_of_its_spawn_and_then_removes_itself() -> Outcome {
    let mut game = start().await?;
    let puff = |cx: &mut Cx| cx.world.spawn((MIDDLE, Emitter::one_off(20).lifetime(0.1, 0.2)));
    game.cx(move |cx| cx.timers.call_after(0.0, puff)).await?;
    assert_eq!(game.next_draw_list().await?.len(), 20);
    game.step(9).await?;
    assert!((1..20).contains(&game.drawn().len()));
    game.step(3).await?;
    assert!(game.cx(|cx| cx.world.is_empty()).await?);
    Ok(())
}

#[tokio::test]
async fn a_burst_fills_a_fan_that_turns_with_the_entity_and_may_be_textured() -> Outcome {
    let mut game = start().await?;
    let fan = Emitter::new(0.0).direction(0.0, 1.0).speed(100.0, 200.0).size(4.0, 4.0);
    let fan = game.spawn(|cx| (MIDDLE.rotated(FRAC_PI_2), fan.sprite(cell(cx, 2)))).await?;
    game.edit(fan, |it: &mut Emitter| it.burst(200)).await?;
    game.step_by(0.1).await?;
    let drawn = game.drawn();
    assert_eq!((drawn.len(), drawn[0].source), (200, cell_rect(2)));
    assert_near(drawn[0].bounds.size().x, 4.0, 0.001);
    let flights = drawn.iter().map(|it| it.bounds.center() - MIDDLE.pos);
    let range = Rect::enclosing(flights.map(|it| vec2(it.to_angle() - FRAC_PI_2, it.length())));
    assert!(
        range.min.abs_diff_eq(vec2(-0.5, 10.0), 0.3) && range.max.abs_diff_eq(vec2(0.5, 20.0), 0.3)
    );
    assert_near(range.size().x, 1.0, 0.05);

    game.step(60).await?;
    assert_eq!(game.read::<Emitter>(fan).await?.count(), 0);
    Ok(())
}

#[tokio::test]
async fn a_stream_is_the_same_at_any_frame_rate_and_leaves_the_games_numbers_alone() -> Outcome {
    let mut results = Vec::new();
    for (seed, rate, frames) in [(1, 50.0, 4), (1, 50.0, 40), (2, 50.0, 4), (1, 0.0, 4)] {
        let mut game = game_with_textures().seed(seed).headless(Blank).await?;
        game.spawn(move |_| (MIDDLE, Emitter::new(rate).speed(0.0, 50.0).area(20.0, 9.0))).await?;
        for _ in 0..frames {
            game.step_by(0.4 / frames as f32).await?;
        }
        results.push((game.drawn(), game.cx(|cx| cx.rng.range(0..u64::MAX)).await?));
    }
    assert_eq!(results[0].0.len(), 20);
    assert_eq!(results[0], results[1]);
    assert_ne!(results[0].0, results[2].0);
    assert_eq!(results[0].1, results[3].1);
    Ok(())
}

#[tokio::test]
async fn an_emitter_stops_at_its_cap_and_says_so() -> Outcome {
    for flood in [Emitter::one_off(u32::MAX), Emitter::new(f32::MAX)] {
        let mut game = game_with_textures().collect_faults().headless(Blank).await?;
        let flood = game.spawn(|_| (MIDDLE, flood)).await?;
        game.step(2).await?;
        assert_eq!(game.read::<Emitter>(flood).await?.count(), 10_000);
        assert_eq!(game.take_faults()[0].kind, FaultKind::Limit);
    }
    Ok(())
}
