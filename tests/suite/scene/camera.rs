//! What part of the world is on screen.

use std::f32::consts::FRAC_PI_2;

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Outcome, assert_fails, assert_near};

async fn position(game: &mut Harness) -> Result<Vec2, Error> {
    game.cx(|cx| cx.camera.position()).await
}

/// Returns a game whose camera has arrived at a hero who stands at the origin, and that hero.
async fn camera_following_hero() -> Result<(Harness, Entity), Error> {
    let mut game = Harness::new().await?;
    let hero = game.spawn("hero", (Transform::default(), square())).await?;
    game.cx(move |cx| cx.camera.follow(hero)).await?;
    game.step(1).await?;
    Ok((game, hero))
}

#[tokio::test]
async fn position_zoom_and_rotation_move_the_picture_and_both_conversions() -> Outcome {
    let mut game = Harness::new().await?;
    let (world, screen) = (vec2(1050.0, 0.0), CENTER - vec2(0.0, 100.0));
    game.spawn("tree", (Transform::from(world), Shape::rect(20.0, 10.0))).await?;
    game.cx(move |cx| {
        cx.camera.set_position(vec2(1000.0, 0.0));
        cx.camera.set_zoom(2.0);
        cx.camera.set_rotation(FRAC_PI_2);
        assert_eq!((cx.camera.zoom(), cx.camera.rotation()), (2.0, FRAC_PI_2));
        assert_at(cx.camera.to_screen(world), screen);
        assert_at(cx.camera.to_world(screen), world);
    })
    .await?;
    assert_at(game.bounds()[0].center(), screen);
    assert_at(game.bounds()[0].size(), vec2(20.0, 40.0));
    Ok(())
}

#[tokio::test]
async fn a_new_scene_starts_with_the_world_equal_to_the_screen() -> Outcome {
    let (mut game, _) = camera_following_hero().await?;
    game.cx(|cx| cx.camera.set_zoom(3.0)).await?;
    game.cx(|cx| cx.stack.go(Lab::default())).await?;
    assert_eq!(position(&mut game).await?, CENTER);
    game.cx(|cx| assert_eq!(cx.camera.to_world(vec2(3.0, 4.0)), vec2(3.0, 4.0))).await
}

#[tokio::test]
async fn a_followed_entity_is_centred_in_the_frame_that_it_moves() -> Outcome {
    let (mut game, hero) = camera_following_hero().await?;
    game.in_update(move_to(hero, 3000.0, -50.0)).await?;
    assert_at(game.bounds()[0].center(), CENTER);
    game.cx(move |cx| cx.world.destroy(hero)).await?;
    game.step(2).await?;
    assert_eq!(position(&mut game).await?, vec2(3000.0, -50.0));
    Ok(())
}

#[tokio::test]
async fn setting_the_position_ends_the_following() -> Outcome {
    let (mut game, _) = camera_following_hero().await?;
    game.cx(|cx| cx.camera.set_position(Vec2::ONE)).await?;
    game.step(2).await?;
    assert_eq!(position(&mut game).await?, Vec2::ONE);
    Ok(())
}

#[tokio::test]
async fn following_a_dead_entity_is_a_fault_that_keeps_the_old_target() -> Outcome {
    let (mut game, hero) = camera_following_hero().await?;
    let dead = game.spawn("dead", ()).await?;
    game.cx(move |cx| cx.world.destroy(dead)).await?;
    assert_fails(game.cx(move |cx| cx.camera.follow(dead)).await, &["follow", "not alive"]);
    game.in_update(move_to(hero, 70.0, 0.0)).await?;
    assert_eq!(position(&mut game).await?, vec2(70.0, 0.0));
    Ok(())
}

#[tokio::test]
async fn a_lagging_camera_closes_the_same_gap_at_any_frame_rate() -> Outcome {
    for frames in [5_u8, 72] {
        let (mut game, hero) = camera_following_hero().await?;
        game.cx(|cx| cx.camera.set_follow_lag(0.5)).await?;
        game.cx(move_to(hero, 100.0, 0.0)).await?;
        for _ in 0..frames {
            game.step_by(0.5 / f32::from(frames)).await?;
        }
        assert_near(position(&mut game).await?.x, 63.21, 0.01);
    }
    Ok(())
}

#[tokio::test]
async fn bounds_keep_the_view_inside_the_level() -> Outcome {
    let (mut game, _) = camera_following_hero().await?;
    game.cx(|cx| {
        cx.camera.set_bounds(Rect::new(0.0, 0.0, 2000.0, 400.0));
        assert_at(cx.camera.position(), vec2(480.0, 200.0));
        cx.camera.set_zoom(2.0);
        assert_at(cx.camera.to_world(Vec2::ZERO), Vec2::ZERO);
        cx.camera.set_bounds(None);
        assert_at(cx.camera.position(), Vec2::ZERO);
    })
    .await
}

#[tokio::test]
async fn a_shake_stays_in_its_strength_goes_on_in_a_hitstop_and_ends() -> Outcome {
    let (mut game, _) = camera_following_hero().await?;
    game.cx(|cx| {
        cx.time.freeze_for(9.0);
        cx.camera.shake(10.0, 0.5);
        cx.camera.shake(1.0, 5.0);
    })
    .await?;
    let mut offsets = Vec::new();
    for _ in 0..30 {
        game.step(1).await?;
        offsets.push((game.bounds()[0].center() - CENTER).abs().max_element());
    }
    assert!(offsets.iter().all(|&offset| offset <= 10.0), "{offsets:?}");
    assert!(offsets.iter().any(|&offset| offset > 5.0), "{offsets:?}");
    assert_eq!((offsets[29], position(&mut game).await?), (0.0, Vec2::ZERO));
    Ok(())
}

#[tokio::test]
async fn a_shake_shows_up_to_its_strength_of_what_is_outside_the_bounds() -> Outcome {
    let mut game = Harness::new().await?;
    game.cx(|cx| {
        cx.camera.set_bounds(Rect::around(CENTER, CENTER * 2.0));
        cx.camera.shake(10.0, 0.5);
    })
    .await?;
    let mut furthest_outside = 0.0f32;
    for _ in 0..30 {
        game.step(1).await?;
        let corner = game.cx(|cx| cx.camera.to_world(Vec2::ZERO)).await?;
        furthest_outside = furthest_outside.max(-corner.min_element());
        assert_eq!(position(&mut game).await?, CENTER);
    }
    assert!((5.0..=10.0).contains(&furthest_outside), "{furthest_outside}");
    Ok(())
}
