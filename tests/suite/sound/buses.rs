//! Buses, pausing, panning, and sounds that are tied to a scene or come from an entity.

use greenroom::{MemoryStorage, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    capture::{capture, capture_settled, capturing_game},
    test_files::{game_with, play_music, wav},
};
use crate::support::{Blank, InScene, Outcome, assert_fails, assert_near};

#[derive(Serialize, Deserialize)]
struct Menu;

impl Scene for Menu {
    const NAME: &str = "menu";
    const POLICY: Policy = Policy::MODAL;
}

fn setup() -> Game {
    game_with([]).capture_sound().bus("voices").scene::<Blank>().scene::<Menu>()
}

fn hum(cx: &mut Cx) -> greenroom::NewSound<'_> {
    cx.audio.looping()
}

async fn assert_sides(game: &mut Headless, hz: f64, expected: [f64; 2]) -> Outcome {
    let found = capture_settled(game).await?.levels(hz);
    found
        .into_iter()
        .zip(expected)
        .for_each(|(found, expected)| assert_near(found, expected, 0.015));
    Ok(())
}

#[tokio::test]
async fn bus_volumes_multiply_the_games_own_and_no_load_rewinds_them() -> Outcome {
    let store = MemoryStorage::new();
    let mut game = setup().storage(store.clone()).headless(Blank).await?;
    game.cx(|cx| {
        play_music(cx, "low.wav", 0.0);
        hum(cx).beep(2_000.0, 60.0);
        hum(cx).bus("voices").beep(3_000.0, 60.0);
        cx.audio.set_music_volume(0.5);
    })
    .await?;
    game.step(1).await?;
    game.save("loud").await?;
    let volumes = [("music", 0.5), ("effects", 0.0), ("master", 0.8)];
    game.cx(move |cx| volumes.map(|(bus, volume)| cx.audio.set_bus_volume(bus, volume))).await?;
    for mut game in [game, setup().storage(store).headless(Blank).await?] {
        game.load("loud").await?;
        capture_settled(&mut game).await?.assert_levels(&[
            (400.0, 0.1),
            (2_000.0, 0.0),
            (3_000.0, 0.2),
        ]);
    }
    Ok(())
}

#[tokio::test]
async fn a_sound_on_an_unknown_bus_is_a_fault_and_plays_as_an_effect() -> Outcome {
    let mut game = capturing_game().await?;
    assert_fails(
        game.cx(|cx| cx.audio.bus("sfx").beep(500.0, 1.0)).await,
        &["\"sfx\"", "Game::bus"],
    );
    capture_settled(&mut game).await?.assert_levels(&[(500.0, 0.25)]);
    Ok(())
}

#[tokio::test]
async fn a_paused_sound_goes_on_from_its_place_without_a_click_and_a_save_holds_the_pause()
-> Outcome {
    let mut game = setup().headless(Blank).await?;
    let beep = game.cx(|cx| cx.audio.beep(130.0, 0.5)).await?;
    game.step(15).await?;
    game.cx(move |cx| cx.audio.set_paused(beep, true)).await?;
    assert!(capture(&mut game, 1).await?.largest_step() < 0.01);
    assert!(capture(&mut game, 60).await?.is_silent());
    game.cx(move |cx| cx.audio.set_paused(beep, false)).await?;
    assert!(
        !capture(&mut game, 14).await?.is_silent() && !capture(&mut game, 1).await?.is_silent()
    );
    assert!(capture(&mut game, 1).await?.is_silent());

    game.cx(|cx| (play_music(cx, "low.wav", 0.0), cx.audio.set_music_paused(true))).await?;
    game.save("paused").await?;
    game.load("paused").await?;
    assert!(capture(&mut game, 6).await?.is_silent());
    game.cx(|cx| cx.audio.set_music_paused(false)).await?;
    capture_settled(&mut game).await?.assert_levels(&[(400.0, 0.5)]);
    Ok(())
}

#[tokio::test]
async fn a_pan_turns_the_other_side_down() -> Outcome {
    let mut game = capturing_game().await?;
    let beep = game.cx(|cx| cx.audio.pan(-1.0).beep(500.0, 9.0)).await?;
    assert_sides(&mut game, 500.0, [0.25, 0.0]).await?;
    game.cx(move |cx| cx.audio.set_pan(beep, 0.6)).await?;
    assert_fails(game.cx(move |cx| cx.audio.set_pan(beep, 2.0)).await, &["pan is 2", "-1 to 1"]);
    assert_sides(&mut game, 500.0, [0.1, 0.25]).await
}

#[tokio::test]
async fn a_tied_sound_follows_its_scenes_pause_time_scale_and_end() -> Outcome {
    let mut game = setup().verify_saves().headless(Blank).await?;
    game.cx(|cx| {
        hum(cx).tied().beep(1_000.0, 60.0);
        cx.audio.tied().beep(3_000.0, 60.0);
        cx.audio.beep(700.0, 60.0);
        cx.time.set_scale(0.5);
    })
    .await?;
    let levels = |level| [(500.0, level), (1_500.0, level), (1_000.0, 0.0), (700.0, 0.25)];
    capture_settled(&mut game).await?.assert_levels(&levels(0.25));
    game.cx(|cx| cx.stack.push(Menu)).await?;
    capture_settled(&mut game).await?.assert_levels(&levels(0.0));
    game.with(|_: &mut Menu, cx| cx.stack.close()).await?;
    capture_settled(&mut game).await?.assert_levels(&levels(0.25));
    for (is_paused, level) in [(true, 0.0), (false, 0.25)] {
        game.cx(move |cx| cx.game.set_paused(is_paused)).await?;
        capture_settled(&mut game).await?.assert_levels(&levels(level));
    }
    game.cx(|cx| cx.stack.go(Menu)).await?;
    capture_settled(&mut game).await?.assert_levels(&levels(0.0));
    game.save("after").await?;
    assert!(
        !game.export_save("after").await?.contains("beep"),
        "the loop has left the game's state"
    );
    Ok(())
}

#[tokio::test]
async fn a_loop_at_an_entity_follows_it_through_a_load_and_stops_when_it_dies() -> Outcome {
    let mut game = setup().verify_saves().headless(Blank).await?;
    let engine = game.cx(|cx| cx.world.spawn((Transform::at(480.0, 270.0),))).await?;
    game.cx(move |cx| hum(cx).at(engine).beep(500.0, 60.0)).await?;
    for (x, expected) in
        [(480.0, [0.25, 0.25]), (0.0, [0.25, 0.125]), (2_000.0, [0.0; 2]), (1_440.0, [0.0, 0.125])]
    {
        game.cx(move |cx| cx.world.teleport(engine, vec2(x, 270.0))).await?;
        assert_sides(&mut game, 500.0, expected).await?;
    }
    game.save("far").await?;
    game.load("far").await?;
    assert_sides(&mut game, 500.0, [0.0, 0.125]).await?;
    game.cx(move |cx| cx.cameras.add(Rect::new(0.0, 0.0, 480.0, 540.0)).follow(engine)).await?;
    assert_sides(&mut game, 500.0, [0.25, 0.25]).await?;
    game.cx(move |cx| cx.world.destroy(engine)).await?;
    assert!(capture_settled(&mut game).await?.is_silent());
    Ok(())
}

#[tokio::test]
async fn an_explosion_is_heard_from_where_its_entity_was_destroyed() -> Outcome {
    let mut game = capturing_game().await?;
    game.cx(|cx| {
        let bomb = cx.world.spawn((Transform::at(960.0, 0.0),));
        cx.audio.at(bomb).beep(500.0, 30.0);
        cx.world.destroy(bomb);
    })
    .await?;
    assert_sides(&mut game, 500.0, [0.125, 0.25]).await?;
    game.step(700).await?;
    assert_sides(&mut game, 500.0, [0.125, 0.25]).await
}

#[tokio::test]
async fn a_long_sound_is_the_same_as_a_short_one_and_loops_without_a_gap() -> Outcome {
    // Both hold whole periods of their tones. The long one is past the size at which sounds stream.
    let files = [("short.wav", 0.1), ("long.wav", 5.5)];
    let files = files.map(|(path, seconds)| (path, wav(192_000, 16, &[400.0, 1_000.0], seconds)));
    let mut heard = Vec::new();
    for (path, _) in &files {
        let mut game =
            game_with(files.clone()).capture_sound().preload::<Sound>(path).headless(Blank).await?;
        let path = *path;
        game.cx(move |cx| cx.audio.pitch(7.3).music(&cx.assets.sound(path))).await?;
        heard.push(capture(&mut game, 100).await?.0);
    }
    let differences =
        heard[0].as_flattened().iter().zip(heard[1].as_flattened()).map(|(a, b)| (a - b).abs());
    assert!(heard[1].iter().any(|it| it[1] > 0.45) && differences.fold(0.0, f32::max) < 0.001);
    Ok(())
}

#[tokio::test]
async fn tied_music_plays_in_each_of_the_scenes_that_follow_each_other() -> Outcome {
    #[derive(Serialize, Deserialize)]
    struct Level;

    impl Scene for Level {
        const NAME: &str = "level";

        fn enter(&mut self, cx: &mut Cx) {
            cx.audio.tied().music(&cx.assets.sound("low.wav"));
        }
    }

    let mut game = setup().headless(Level).await?;
    for _ in 0..3 {
        capture_settled(&mut game).await?.assert_levels(&[(400.0, 0.5)]);
        game.with(|_: &mut Level, cx| _ = cx.stack.replace(Level)).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_sound_in_screen_space_does_not_move_with_the_camera() -> Outcome {
    let mut game = capturing_game().await?;
    game.cx(|cx| {
        let badge = cx.world.spawn((Transform::at(960.0, 0.0), ScreenSpace));
        hum(cx).at(badge).beep(500.0, 30.0);
        cx.camera.follow(cx.world.spawn((Transform::at(9_000.0, 0.0),)));
    })
    .await?;
    assert_sides(&mut game, 500.0, [0.125, 0.25]).await
}
