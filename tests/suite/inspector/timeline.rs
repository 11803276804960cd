//! Moving through the history from the inspector.

use std::fs;

use greenroom::prelude::*;

use super::*;
use crate::support::Outcome;

#[tokio::test]
async fn stepping_and_dragging_show_each_frame_as_it_was_and_now_comes_back() -> Outcome {
    let (mut game, mut hashes) = (opened(level_game()).await?, vec![0]);
    for _ in 1..100 {
        hashes.push(game.state_hash().await?);
        game.step(1).await?;
    }
    let present = game.state_hash().await?;
    for (button, frame) in [("Step back", 99), ("Step back", 98), ("Step", 99)] {
        game.click(button).await?;
        assert_eq!(
            (shown_frame(&game), game.state_hash().await?),
            (frame, hashes[usize::try_from(frame).unwrap()])
        );
    }
    game.point_at(on_timeline(0.9));
    game.press(Mouse::Left);
    for frame in [90, 31, 2, 64_u8] {
        game.point_at(on_timeline(f32::from(frame) / 100.0));
        game.step(1).await?;
        assert_eq!(
            (&game.texts()[0], game.state_hash().await?),
            (&format!("tick {frame}"), hashes[usize::from(frame)])
        );
    }
    game.release(Mouse::Left);
    game.click("Now").await?;
    assert_eq!((game.frames(), game.state_hash().await?), (100, present));
    game.click("Step").await?;
    game.step(5).await?;
    assert_eq!((game.frames(), shown_frame(&game)), (101, 101));
    Ok(())
}

#[tokio::test]
async fn it_goes_back_through_the_games_history_or_else_to_where_it_was_first_opened() -> Outcome {
    for (seconds, first) in [(0.0, 50), (10.0, 0)] {
        let mut game = level_game().history(seconds).headless(Level::default()).await?;
        game.step(50).await?;
        for _ in 0..3 {
            game.tap(Key::F4).await?;
            game.step(5).await?;
        }
        game.click_at(on_timeline(0.0)).await?;
        assert_eq!((shown_frame(&game), &game.texts()[0]), (first, &format!("tick {first}")));
        game.tap(Key::F4).await?;
        assert_eq!(game.texts(), ["tick 69"]);
    }
    Ok(())
}

#[tokio::test]
async fn the_inspectors_history_is_none_for_the_game_to_rewind() -> Outcome {
    let mut game = opened(level_game()).await?;
    let rewound = game.with(|_: &mut Level, cx| cx.game.rewind(1.0)).await;
    crate::support::assert_fails(rewound, &["keeps no past"]);
    Ok(())
}

#[tokio::test]
async fn playing_on_or_editing_in_the_past_drops_the_later_frames_and_is_replayed() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("back.replay");
    let mut game = opened(level_game().record(&path)).await?;
    game.step(49).await?;
    game.tap(Key::M).await?;
    game.step(49).await?;
    game.click_at(on_timeline(0.4)).await?;
    game.click("Play from here").await?;
    assert_eq!((game.stack(), &*game.texts()[0]), (vec!["level", "hud"], "tick 41"));

    game.step(9).await?;
    game.click_at(on_timeline(0.5)).await?;
    edit(&mut game, "ticks", "-1").await?;
    assert_shows(&game, &["Play from here"]);
    game.tap(Key::Escape).await?;
    edit(&mut game, "ticks", "1000").await?;
    game.click("Play").await?;
    game.step(9).await?;
    assert_eq!(game.texts()[0], "tick 1010");

    let mut replayed = level_game().replay(&path).headless(Level::default()).await?;
    replayed.finish_replay().await?;
    assert_eq!(replayed.state_hash().await?, game.state_hash().await?);
    Ok(())
}

#[tokio::test]
async fn last_change_goes_to_each_change_of_a_field_even_one_that_was_undone() -> Outcome {
    let mut game = opened(level_game()).await?;
    for (key, frames) in [(Key::X, 9), (Key::H, 700), (Key::H, 1), (Key::E, 50)] {
        game.tap(key).await?;
        game.step(frames).await?;
    }
    game.click_at(HERO).await?;
    game.click("health").await?;
    for (frame, health) in [(715, "8"), (713, "7"), (12, "8")] {
        game.click("Last change").await?;
        assert_eq!((shown_frame(&game), &*value_of(&game, "health")), (frame, health));
    }
    game.click("Last change").await?;
    assert_shows(&game, &["frame 12 It has no earlier change"]);
    Ok(())
}

#[tokio::test]
async fn only_keys_that_are_still_held_reach_a_frame_that_is_stepped() -> Outcome {
    let mut game = opened(level_game()).await?;
    game.click_at(HERO).await?;
    game.click("Pause").await?;
    game.tap(Key::E).await?;
    game.press(Key::H);
    game.step(3).await?;
    assert_eq!(value_of(&game, "health"), "9");
    game.click("Step").await?;
    assert_eq!(value_of(&game, "health"), "8");

    for is_focused in [false, true] {
        game.set_focus(is_focused);
        game.step(1).await?;
    }
    game.click("Step").await?;
    assert!(
        !game.with(|_: &mut Level, cx| cx.input.is_down(Key::H)).await?,
        "a blur lets go of it"
    );
    Ok(())
}

#[tokio::test]
async fn looking_back_leaves_even_the_presents_skipped_fields_as_they_were() -> Outcome {
    let mut game = opened(level_game()).await?;
    game.step(5).await?;
    game.click("Step back").await?;
    game.click("Now").await?;
    assert!(!level(&mut game, |it| it.is_restored).await?);
    Ok(())
}

#[tokio::test]
async fn a_task_that_was_running_at_the_end_of_a_replay_finishes_if_play_goes_on() -> Outcome {
    #[derive(Serialize, Deserialize)]
    struct Waiter(u32);

    impl Scene for Waiter {
        const NAME: &str = "waiter";

        fn wire(wire: &mut Wire<Self>) {
            wire.on_press(Key::T, |_, cx| cx.tasks.spawn(async { Scored(1) }));
            wire.on(|waiter, _, scored: &Scored| waiter.0 += scored.0);
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("task.replay");
    let mut recorded = game().patience(60.0).record(&path).headless(Waiter(0)).await?;
    recorded.tap(Key::T).await?;
    recorded.tap(Key::T).await?;
    let mut game = game().patience(60.0).replay(&path).headless(Waiter(0)).await?;
    game.finish_replay().await?;
    game.step(2).await?;
    assert_eq!(game.with(|waiter: &mut Waiter, _| waiter.0).await?, 2);
    Ok(())
}

#[tokio::test]
async fn a_crash_report_opens_at_its_fault_and_steps_back_from_it() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let crashing = level_game().collect_faults().crash_reports(&folder);
    let mut game = crashing.headless(Level::default()).await?;
    game.step(39).await?;
    game.tap(Key::P).await?;
    let report = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();

    let mut game = opened(level_game().collect_faults().replay(report)).await?;
    game.finish_replay().await?;
    game.step(5).await?;
    assert_shows(&game, &["frame 40", "the floor is missing"]);
    let is_mark = |it: &Drawn| it.color == Color::hex(0xff8a80) && it.text.is_none();
    assert!(game.drawn().into_iter().find(is_mark).unwrap().bounds.center().x > 940.0);
    game.click("Step back").await?;
    assert!(value_of(&game, "ticks") == "39" && hides(&game, "the floor"));
    game.click("Fault").await?;
    assert_shows(&game, &["frame 40", "the floor is missing"]);
    game.click("Step back").await?;
    game.click("Play from here").await?;
    game.step(10).await?;
    assert_eq!((&*game.texts()[0], game.take_faults().len()), ("tick 50", 1));
    Ok(())
}

#[tokio::test]
async fn a_closure_that_stands_in_the_way_is_named_and_the_game_stays_where_it_was() -> Outcome {
    let mut game = level_game().headless(Level::default()).await?;
    game.with(|_: &mut Level, cx| cx.timers.call_every_frame(|_| ())).await?;
    game.tap(Key::F4).await?;
    game.step(9).await?;
    game.click("Step back").await?;
    assert_shows(&game, &["tick 10", "frame 10 Cannot go there: a closure timer"]);
    game.click("Play").await?;
    assert_eq!(game.texts()[0], "tick 11");
    Ok(())
}

#[tokio::test]
async fn quitting_in_the_past_ends_the_game_in_the_present() -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("quit.replay");
    let mut game = opened(level_game().record(&path)).await?;
    game.step(20).await?;
    game.click_at(on_timeline(0.2)).await?;
    game.quit().await?;
    level_game().replay(&path).headless(Level::default()).await?.finish_replay().await
}
