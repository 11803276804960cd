//! Toggles, sliders and the focus, by mouse, keyboard and gamepad.

use greenroom::prelude::*;

use super::harness::*;
use crate::support::{Outcome, assert_fails, assert_near, game};

#[tokio::test]
async fn a_toggle_is_switched_by_a_click_by_enter_and_by_the_gamepad() -> Outcome {
    let mut game = options().await?;
    assert_eq!(game.texts(), ["Music", "Volume", "Lives", "Done"]);
    game.click("Music").await?;
    assert!(game.options().await?.music);
    game.tap(Key::Enter).await?;
    assert!(!game.options().await?.music);
    game.tap(Pad::South).await?;
    assert!(game.options().await?.music);
    Ok(())
}

#[tokio::test]
async fn two_presses_in_one_frame_both_count() -> Outcome {
    let mut game = options().await?;
    game.press(Key::Space);
    game.tap_keys(&[Key::Enter, Key::Down]).await?;
    game.press(Pad::Right);
    game.tap(Key::Right).await?;
    let options = game.options().await?;
    assert_eq!((options.music, options.volume), (false, 0.2));
    Ok(())
}

#[tokio::test]
async fn clicking_a_slider_by_name_sets_its_middle_and_its_label_only_takes_the_focus() -> Outcome {
    let mut game = options().await?;
    game.click("Volume").await?;
    assert_eq!(game.options().await?.volume, 0.5);
    game.click_at(game.text("Lives").bounds.center()).await?;
    assert_eq!(game.options().await?.lives, 0.0);
    game.tap(Key::Right).await?;
    assert_eq!(game.options().await?.lives, 3.0);
    Ok(())
}

#[tokio::test]
async fn a_drag_goes_on_off_the_slider_until_the_button_comes_up() -> Outcome {
    let mut game = options().await?;
    let middle = game.grab_slider("Volume").await?;
    game.move_to(vec2(middle.x + 34.0, 5.0)).await?;
    assert_near(game.options().await?.volume, 0.75, 0.01);
    game.move_to(vec2(5000.0, -80.0)).await?;
    assert_eq!(game.options().await?.volume, 1.0);
    game.move_to(vec2(0.0, 530.0)).await?;
    game.release(Mouse::Left);
    game.move_to(middle).await?;
    assert_eq!(game.options().await?.volume, 0.0);
    Ok(())
}

#[tokio::test]
async fn a_drag_over_other_controls_neither_focuses_nor_clicks_them() -> Outcome {
    let mut game = options().await?;
    game.grab_slider("Volume").await?;
    game.move_to(game.text("Done").bounds.center()).await?;
    game.release(Mouse::Left);
    game.tap(Key::Enter).await?;
    assert_eq!(game.options().await?.done, 0);
    Ok(())
}

#[tokio::test]
async fn a_drag_ends_when_the_window_loses_focus_or_a_menu_opens() -> Outcome {
    for by_blur in [true, false] {
        let mut game = options().await?;
        let middle = game.grab_slider("Volume").await?;
        if by_blur {
            game.set_focus(false);
        } else {
            game.with(|_: &mut Options, cx| _ = cx.stack.push(Page::default())).await?;
            game.step(1).await?;
            game.with(|_: &mut Page, cx| cx.stack.pop()).await?;
        }
        game.move_to(middle + 40.0).await?;
        assert_eq!(game.options().await?.volume, 0.5);
    }
    Ok(())
}

#[tokio::test]
async fn left_and_right_move_a_slider_by_exact_tenths_and_only_changes_are_told() -> Outcome {
    let mut game = options().await?;
    game.tap_keys(&[Key::Right, Key::Left]).await?;
    for tenth in [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.0] {
        game.tap(Key::Right).await?;
        assert_eq!(game.options().await?.volume, tenth);
    }
    game.tap(Pad::Left).await?;
    let options = game.options().await?;
    assert_eq!((options.volume, options.slides), (0.9, 11));
    Ok(())
}

#[tokio::test]
async fn a_stepped_slider_stops_at_its_steps_and_at_its_end() -> Outcome {
    let mut game = options().await?;
    game.tap_keys(&[Key::Down, Key::Down]).await?;
    for (key, lives) in
        [3.0, 5.0, 7.0, 8.0].map(|it| (Key::Right, it)).into_iter().chain([(Key::Left, 7.0)])
    {
        game.tap(key).await?;
        assert_eq!(game.options().await?.lives, lives);
    }
    let (middle, mut stops) = (game.grab_slider("Lives").await?, Vec::new());
    for x in -10..=10 {
        game.move_to(middle + vec2(x as f32 * 9.0, 0.0)).await?;
        stops.push(game.options().await?.lives);
    }
    stops.dedup();
    assert_eq!(stops, [1.0, 3.0, 5.0, 7.0, 8.0]);
    Ok(())
}

#[tokio::test]
async fn a_menu_says_where_the_focus_starts_and_the_player_moves_it_from_there() -> Outcome {
    let mut game = game().headless(Options { starts_on_done: true, ..Options::default() }).await?;
    game.tap_keys(&[Key::Enter, Key::Down, Key::Enter]).await?;
    let options = game.options().await?;
    assert_eq!((options.done, options.music), (1, true));
    Ok(())
}

#[tokio::test]
async fn what_is_disabled_takes_no_focus_and_no_click_even_in_the_middle_of_a_drag() -> Outcome {
    let mut game = options().await?;
    let middle = game.grab_slider("Volume").await?;
    game.with(|options: &mut Options, _| options.locked = true).await?;
    game.move_to(middle + 30.0).await?;
    game.release(Mouse::Left);
    game.click("Music").await?;
    game.click("Lives").await?;
    game.tap_keys(&[Key::Up, Key::Enter]).await?;
    let Options { music, volume, lives, done, .. } = game.options().await?;
    assert_eq!((music, volume, lives, done), (false, 0.5, 0.0, 1));
    Ok(())
}

#[tokio::test]
async fn a_panic_in_a_handler_names_the_kind_of_control() -> Outcome {
    let mut game = page(|view| {
        view.toggle("Toggle", false, |_, _, on| assert!(!on));
        view.slider("Slider", 0.0, 0.0..=1.0, |_, _, value| assert_eq!(value, 0.0));
    })
    .await?;
    assert_fails(game.click("Toggle").await, &["a toggle panicked"]);
    assert_fails(game.click("Slider").await, &["a slider panicked"]);
    Ok(())
}
