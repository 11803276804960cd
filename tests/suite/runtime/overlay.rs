//! The debug overlay on F1.

use greenroom::prelude::*;

use crate::{
    probes::*,
    support::{Outcome, game},
};

/// The cells of the overlay's row for this scene, from left to right.
fn row(game: &Headless, scene: &str) -> Vec<String> {
    let drawn = game.drawn();
    let name = drawn.iter().rfind(|it| it.text.as_deref() == Some(scene)).expect("it has a row");
    let same_row = drawn.iter().filter(|it| it.bounds.min.y == name.bounds.min.y);
    same_row.filter_map(|it| it.text.clone()).collect()
}

fn shows(game: &Headless, part: &str) -> bool {
    game.texts().iter().any(|text| text.contains(part))
}

#[tokio::test]
async fn the_overlay_lists_each_scenes_state_tick_time_and_entities() -> Outcome {
    let mut game = ProbeGame::stacked(game().global(Music), &["title"]).await?;
    game.in_level(|cx| [1, 2, 3].map(|number| cx.world.spawn((Letter(number),)))).await?;
    game.step(3).await?;
    game.tap(Key::F1).await?;

    assert!(shows(&game, "frame 4   mean 16.67 ms   worst 16.67 ms"), "{:?}", game.texts());
    assert_eq!(row(&game, "level"), ["level", "paused, hidden", "-", "3"]);
    assert_eq!(row(&game, "music")[1], "running, global, input");
    let title = row(&game, "title");
    assert_eq!([&title[1], &title[3]], ["running, input", "0"]);
    assert!(title[2].ends_with(" ms"));

    game.tap(Key::F1).await?;
    assert_eq!(game.texts(), ["title", "music"]);
    Ok(())
}

#[tokio::test]
async fn the_overlay_shows_faults_and_the_last_lines_from_before_it_opened() -> Outcome {
    let mut game = ProbeGame::stacked(game().collect_faults(), &[]).await?;
    game.step_with("level", |cx| (10..30).for_each(|wave| cx.game.log(format!("wave {wave}"))))
        .await?;
    game.step_with("level", |cx| cx.stack.stop("nobody")).await?;
    game.tap(Key::F1).await?;
    assert!(shows(&game, "level: wave 29") && !shows(&game, "wave 10"));
    assert!(shows(&game, "cannot stop scene \"nobody\""));
    Ok(())
}

#[tokio::test]
async fn the_overlay_takes_no_input_and_is_not_a_scene_of_the_game() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.tap(Key::F1).await?;
    let activity = game.probe_frame().await?;
    assert_eq!([activity.updated, activity.got_input], [["level"], ["level"]]);

    let clicked = game.always("level", Hook::Update, |cx| cx.input.just_pressed(Mouse::Left));
    game.click_at(vec2(40.0, 40.0)).await?;
    assert_eq!(clicked.take(), [true]);
    assert_eq!((game.scenes().len(), game.take_hooks().len()), (1, 0));
    Ok(())
}

/// Taps the key, plays five more frames, and returns how many updates and fixed steps the level
/// had.
async fn updates_after_tap(game: &mut ProbeGame, key: Key) -> Result<[usize; 2], Error> {
    game.tap(key).await?;
    game.step(5).await?;
    Ok([Hook::Update, Hook::FixedUpdate].map(|hook| game.take_calls("level", hook).len()))
}

#[tokio::test]
async fn with_the_overlay_open_keys_pause_the_game_and_step_one_frame() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    assert_eq!(updates_after_tap(&mut game, Key::F1).await?, [6, 6]);
    assert_eq!(updates_after_tap(&mut game, Key::F2).await?, [0, 0]);
    assert!(shows(&game, "GAME PAUSED"));
    assert_eq!(updates_after_tap(&mut game, Key::F3).await?, [1, 1]);
    assert_eq!(updates_after_tap(&mut game, Key::F2).await?, [6, 6]);
    assert_eq!(
        updates_after_tap(&mut game, Key::F3).await?,
        [1, 1],
        "a step pauses a running game"
    );
    assert_eq!(updates_after_tap(&mut game, Key::F1).await?, [6, 6], "closing it ends its pause");
    assert_eq!(game.take_hooks(), NOTHING);
    Ok(())
}

#[tokio::test]
async fn the_debug_keys_do_nothing_while_the_overlay_is_closed_or_switched_off() -> Outcome {
    let mut closed = ProbeGame::level_under(&[]).await?;
    let mut off = ProbeGame::stacked(game().debug_overlay(false), &[]).await?;
    updates_after_tap(&mut off, Key::F1).await?;
    for game in [&mut closed, &mut off] {
        assert_eq!(updates_after_tap(game, Key::F2).await?, [6, 6]);
        assert_eq!(updates_after_tap(game, Key::F3).await?, [6, 6]);
        assert_eq!(game.texts(), ["level"]);
    }
    Ok(())
}
