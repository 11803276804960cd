//! Keys, the mouse and actions, as scenes see them.

use greenroom::prelude::*;

use crate::{
    probes::*,
    support::{Outcome, assert_fails, game},
};

/// Records the button's state in each call of this hook of the level, as those of the words "down",
/// "pressed" and "released" that are true.
fn record_states(game: &ProbeGame, hook: Hook, button: impl Into<Button>) -> Readings<String> {
    let button = button.into();
    game.always("level", hook, move |cx| {
        let states = [
            cx.input.is_down(button.clone()).then_some("down"),
            cx.input.just_pressed(button.clone()).then_some("pressed"),
            cx.input.just_released(button.clone()).then_some("released"),
        ];
        states.into_iter().flatten().collect::<Vec<_>>().join(" ")
    })
}

#[tokio::test]
async fn a_key_or_a_mouse_button_is_pressed_held_and_released() -> Outcome {
    for button in [Button::from(Key::A), Mouse::Left.into(), Mouse::Right.into()] {
        let mut game = ProbeGame::level_under(&[]).await?;
        let seen = record_states(&game, Hook::Update, button.clone());
        game.press(button.clone());
        game.step(2).await?;
        game.release(button);
        game.step(2).await?;
        assert_eq!(seen.take(), ["down pressed", "down", "released", ""]);
    }
    Ok(())
}

#[tokio::test]
async fn holding_the_key_that_toggles_a_menu_toggles_it_once() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    game.always("level", Hook::Press, |cx| cx.stack.push(Menu));
    game.always("menu", Hook::Press, |cx| cx.stack.close());

    for hooks in [["enter menu", "pause level"], ["exit menu", "resume level"]] {
        for _repeat in 0..10 {
            game.press(Key::Space);
            game.step(1).await?;
        }
        game.release(Key::Space);
        assert_eq!(game.take_hooks(), hooks);
    }
    Ok(())
}

#[tokio::test]
async fn after_a_pause_a_key_is_as_the_player_holds_it_with_no_new_press() -> Outcome {
    for (releases, after) in [(true, ""), (false, "down")] {
        let mut game = ProbeGame::level_under(&[]).await?;
        game.press(Key::Right);
        game.step_with("level", |cx| cx.stack.push(Menu)).await?;
        let seen =
            [Hook::Update, Hook::FixedUpdate].map(|hook| record_states(&game, hook, Key::Right));
        if releases {
            game.release(Key::Right);
        }
        game.step_with("menu", |cx| cx.stack.close()).await?;
        game.step(1).await?;
        assert_eq!(seen.map(|it| it.take()), [[after], [after]]);
    }
    Ok(())
}

#[tokio::test]
async fn taps_during_any_kind_of_pause_never_reach_the_level() -> Outcome {
    let pauses: [fn(&mut Cx, bool); 3] = [
        |cx, on| if on { _ = cx.stack.push(Menu) } else { cx.stack.pop() },
        |cx, on| if on { cx.stack.pause("level") } else { cx.stack.resume("level") },
        |cx, on| cx.game.set_paused(on),
    ];
    for pause in pauses {
        let mut game = ProbeGame::level_under(&[]).await?;
        let seen =
            [Hook::Update, Hook::FixedUpdate].map(|hook| record_states(&game, hook, Key::Space));
        game.in_level(move |cx| pause(cx, true)).await?;
        for _ in 0..5 {
            game.tap(Key::Space).await?;
        }
        game.step(1).await?;
        game.in_level(move |cx| pause(cx, false)).await?;
        game.step(1).await?;
        assert_eq!(seen.map(|it| it.take()), [[""], [""]]);
        assert_eq!(game.take_calls("level", Hook::Press), NOTHING);
    }
    Ok(())
}

#[tokio::test]
async fn a_tap_between_two_frames_has_both_edges_and_is_not_down() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    let seen = record_states(&game, Hook::Update, Key::Space);
    game.press(Key::Space);
    game.release(Key::Space);
    game.step(2).await?;
    assert_eq!(seen.take(), ["pressed released", ""]);
    assert_eq!(game.take_calls("level", Hook::Press).len(), 1);
    Ok(())
}

#[tokio::test]
async fn exactly_one_fixed_step_sees_a_press_however_many_its_frame_has() -> Outcome {
    for frames in [[0.001, 0.001, 0.048], [0.05, 0.0, 0.0]] {
        let mut game = ProbeGame::level_under(&[]).await?;
        let seen = record_states(&game, Hook::FixedUpdate, Key::A);
        game.press(Key::A);
        for seconds in frames {
            game.step_by(seconds).await?;
        }
        assert_eq!(seen.take(), ["down pressed", "down", "down"]);
    }
    Ok(())
}

#[tokio::test]
async fn losing_focus_releases_each_held_button_once() -> Outcome {
    for pauses in [false, true] {
        let game = game().action("jump", [Key::W]).pause_on_blur(pauses);
        let mut game = ProbeGame::start(game, Level).await?;
        let buttons = [Button::from(Key::A), Mouse::Left.into(), "jump".into()];
        let seen = buttons.map(|button| record_states(&game, Hook::Update, button));
        [Key::A, Key::W].into_iter().for_each(|key| game.press(key));
        game.press(Mouse::Left);
        game.step(1).await?;

        game.set_focus(false);
        game.step(1).await?;
        game.set_focus(true);
        game.release(Key::A);
        game.step(2).await?;
        for mut states in seen.map(|it| it.take()) {
            states.retain(|state| !state.is_empty());
            assert_eq!(states, ["down pressed", "released"]);
        }
    }
    Ok(())
}

#[tokio::test]
async fn an_action_is_held_while_any_of_its_buttons_is() -> Outcome {
    let game = game().action("fire", [Key::F]).action("fire", [Mouse::Right]);
    let mut game = ProbeGame::start(game, Level).await?;
    let seen = record_states(&game, Hook::Update, "fire");
    game.press(Key::F);
    game.step(1).await?;
    game.press(Mouse::Right);
    game.release(Key::F);
    game.step(1).await?;
    game.release(Mouse::Right);
    game.step(1).await?;
    game.tap("fire").await?;
    assert_eq!(seen.take(), ["down pressed", "down", "released", "down pressed"]);
    Ok(())
}

#[tokio::test]
async fn an_action_that_was_never_declared_is_an_error_to_read_or_to_press() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    let read = game.step_with("level", |cx| cx.input.is_down("jmup")).await;
    assert_fails(read, &["jmup", "Game::action", file!()]);
    assert_fails(game.tap("jmup").await, &["jmup", "Game::action"]);
    Ok(())
}

#[tokio::test]
async fn an_axis_is_zero_with_both_keys_or_neither() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    let axis = game.always("level", Hook::Update, |cx| cx.input.axis(Key::Left, Key::Right));
    game.press(Key::Left);
    game.step(1).await?;
    game.press(Key::Right);
    game.step(1).await?;
    for key in [Key::Left, Key::Right] {
        game.release(key);
        game.step(1).await?;
    }
    assert_eq!(axis.take(), [-1.0, 0.0, 1.0, 0.0]);
    Ok(())
}

#[tokio::test]
async fn the_wheel_is_summed_over_a_frame_and_routed_like_keys() -> Outcome {
    let mut game = ProbeGame::level_under(&["banner"]).await?;
    let [level, banner] =
        ["level", "banner"].map(|scene| game.always(scene, Hook::Update, |cx| cx.input.wheel()));
    for notches in [vec2(0.0, 1.0), vec2(f32::NAN, 0.0), vec2(-1.0, 2.0)] {
        game.scroll(notches);
    }
    game.step(2).await?;
    assert_eq!(level.take(), [vec2(-1.0, 3.0), Vec2::ZERO]);
    assert_eq!(banner.take(), [Vec2::ZERO; 2]);
    Ok(())
}

#[tokio::test]
async fn under_pointer_lock_there_is_motion_and_no_position() -> Outcome {
    let mut game = ProbeGame::level_under(&[]).await?;
    let seen = game.always("level", Hook::Update, |cx| {
        (cx.game.is_pointer_locked(), cx.input.pointer(), cx.input.motion())
    });
    let (at, by) = (vec2(10.0, 20.0), vec2(3.0, -4.0));
    game.point_at(at);
    game.step_with("level", |cx| cx.game.set_pointer_lock(true)).await?;
    game.move_mouse(by);
    game.move_mouse(by);
    game.step_with("level", |cx| cx.game.set_pointer_lock(false)).await?;
    game.step(1).await?;
    let free = (false, Some(at), Vec2::ZERO);
    assert_eq!(seen.take(), [free, (true, None, by * 2.0), free]);
    Ok(())
}
