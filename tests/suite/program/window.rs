//! A real window, driven as a person would drive it.

use greenroom::prelude::*;
use greenroom_examples::{Rally, arcade};

use super::{
    ARCADE, Picture, Run, without_display,
    x11::{Desktop, Window, poll_until_some},
};
use crate::support::Outcome;

const LOGICAL_SIZE: Vec2 = vec2(960.0, 540.0);

fn pause(window: &Window<'_>) -> Picture {
    window.wait_for("stack", "rally");
    window.xdotool("key Escape");
    window.wait_for("stack", "rally pause");
    window.wait_for_picture(Picture::shows_a_paused_game)
}

/// Clicks where Resume is drawn in a window of this size.
async fn click_resume(window: &Window<'_>, size: Vec2) -> Outcome {
    let mut headless_copy = arcade().headless(Rally::default()).await?;
    headless_copy.tap(Key::Escape).await?;
    let label =
        headless_copy.drawn().into_iter().find(|it| it.text.as_deref() == Some("Resume")).unwrap();
    let scale = (size / LOGICAL_SIZE).min_element();
    let pixel = (size / 2.0 + (label.bounds.center() - LOGICAL_SIZE / 2.0) * scale).round();
    window.xdotool(&format!("mousemove --window WINDOW {} {} click 1", pixel.x, pixel.y));
    window.wait_for("stack", "rally");
    Ok(())
}

#[tokio::test]
async fn a_player_moves_pauses_resumes_resizes_and_closes() -> Outcome {
    let desktop = Desktop::start();
    let mut window = desktop.open(&["rally"], &[]);
    window.wait_for("paddle", "low");
    window.xdotool("keydown Up");
    window.wait_for("paddle", "high");
    window.xdotool("keyup Up");
    pause(&window);
    click_resume(&window, LOGICAL_SIZE).await?;

    window.xdotool("windowsize WINDOW 720 800");
    window.wait_for("window", "[720, 800]");
    let letterboxed = pause(&window);
    assert_eq!((letterboxed.size, letterboxed.rgb[0]), ((720, 800), [0; 3]));
    click_resume(&window, vec2(720.0, 800.0)).await?;

    window.xdotool("key alt+F4");
    window.wait_for("exited", "true");
    assert_eq!(window.exit_code(), Some(0));
    Ok(())
}

#[tokio::test]
async fn a_minimised_game_goes_on_and_is_drawn_again_when_it_returns() {
    let desktop = Desktop::start();
    let window = desktop.open(&["rally"], &[]);
    window.xdotool("windowminimize WINDOW");
    window.wait_for("focused", "false");
    window.wait_frames(10);
    window.activate();
    pause(&window);
}

#[tokio::test]
async fn a_held_key_is_released_when_another_window_takes_the_focus() {
    let desktop = Desktop::start();
    let window = desktop.open(&[], &[]);
    window.xdotool("keydown Up");
    window.wait_for("up", "true");
    let _other = desktop.open(&[], &[]);
    window.wait_for("focused", "false");
    window.wait_for("up", "false");
}

#[tokio::test]
async fn the_pointer_and_each_notch_of_the_wheel_are_seen() {
    let desktop = Desktop::start();
    let window = desktop.open(&[], &[]);
    window.xdotool("mousemove --window WINDOW 100 50");
    window.wait_for("pointer", "[100, 50]");
    window.xdotool("click 4");
    window.wait_for("wheel", "[0, 1]");
    window.xdotool("click 5 click 5 click 5");
    window.wait_for("wheel", "[0, -2]");
    window.xdotool("mousemove 1399 899");
    window.wait_for("pointer", "none");
}

#[tokio::test]
async fn a_locked_pointer_reports_motion_and_stays_in_the_window() {
    let desktop = Desktop::start();
    let window = desktop.open(&[], &[]);
    window.xdotool("mousemove --window WINDOW 100 50");
    window.wait_for("pointer", "[100, 50]");
    window.xdotool("key l");
    window.wait_for("pointer", "none");
    let can_leave = || window.xdotool("mousemove 1399 899 getmouselocation").starts_with("x:1399 ");
    poll_until_some(|| (!can_leave()).then_some(())).expect("the pointer is not held");
    window.xdotool("mousemove_relative -- -30 -20 mousemove_relative -- -30 -20 keydown Up");
    window.wait_for("up", "true");
    window.wait_frames(1);
    window.wait_for("locked_motion", "[-60, -40]");

    window.xdotool("key l");
    poll_until_some(|| can_leave().then_some(())).expect("the pointer is still held");
}

#[tokio::test]
async fn opengl_draws_the_window_too() {
    let desktop = Desktop::start();
    let mut window = desktop.open(&["rally"], &[("WGPU_BACKEND", "gl")]);
    pause(&window);
    window.xdotool("key alt+F4");
    assert_eq!(window.exit_code(), Some(0));
}

#[test]
fn drawing_on_the_cpu_is_one_warning_in_a_window_and_a_screenshot_says_nothing() {
    let software = [("VK_LOADER_DRIVERS_SELECT", "*lvp*"), ("LIBGL_ALWAYS_SOFTWARE", "1")];
    let desktop = Desktop::start();
    let run = Run::of(desktop.command(ARCADE).envs(software), "--frames 3", "");
    assert_eq!(run.stderr.matches("is drawn on the CPU").count(), 1, "{}", run.stderr);

    let mut container = without_display(ARCADE);
    container.envs(software).env_remove("XDG_RUNTIME_DIR");
    let run = Run::of(&mut container, "--headless --frames 1 --screenshot s.png", "");
    assert_eq!((run.code, &*run.stderr), (Some(0), ""));
}

#[test]
fn the_first_window_fits_on_the_monitor() {
    // The monitor is then 700 by 450 logical pixels, and the game is 960 by 540.
    let desktop = Desktop::start();
    desktop.open(&[], &[("WINIT_X11_SCALE_FACTOR", "2")]).wait_for("window", "[1316, 740]");
}

#[tokio::test]
async fn f1_opens_the_debug_overlay_where_f2_pauses_the_game() {
    let desktop = Desktop::start();
    let window = desktop.open(&["rally"], &[]);
    // Move the pointer away from the buttons, because a hover would change the picture.
    window.xdotool("mousemove 1399 899");
    window.wait_for("pointer", "none");
    let still = pause(&window);
    window.xdotool("key F1");
    window.wait_for_picture(|picture| *picture != still);
    window.xdotool("key F2");
    window.wait_for("paused", "true");
    window.xdotool("key F1");
    window.wait_for_picture(|picture| *picture == still);
}

fn shows_a_half_full_bar(picture: &Picture) -> bool {
    let middle = &picture.rgb[270 * 960..];
    middle[300] == [255; 3] && middle[470] == [255; 3] && (30..120).contains(&middle[490][0])
}

#[test]
fn the_first_scene_waits_behind_a_progress_bar_and_a_failed_load_does_not_block_it() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let gate = folder.path().join("gate");
    let window = desktop.launch(&[], &[("PROBE_LOADS_UNTIL", gate.to_str().unwrap())]);
    window.wait_for_picture(shows_a_half_full_bar);
    std::fs::write(gate, "").unwrap();
    window.wait_for("stack", "probe");
}

#[test]
fn the_window_can_be_closed_while_the_game_loads() {
    let desktop = Desktop::start();
    let mut window = desktop.launch(&[], &[("PROBE_LOADS_UNTIL", "never")]);
    window.wait_for_picture(shows_a_half_full_bar);
    window.xdotool("windowactivate --sync WINDOW key alt+F4");
    assert_eq!(window.exit_code(), Some(0));
}

#[tokio::test]
async fn f11_fills_the_screen_and_the_next_run_starts_so() -> Outcome {
    let desktop = Desktop::start();
    let mut window = desktop.open(&["rally"], &[]);
    window.xdotool("key v key c key F11");
    window.wait_for("window", "[1400, 900]");
    assert_eq!(pause(&window).size, (1400, 900));
    click_resume(&window, vec2(1400.0, 900.0)).await?;
    window.xdotool("key alt+F4");
    assert_eq!(window.exit_code(), Some(0));

    let window = desktop.open(&[], &[]);
    window.wait_for("window", "[1400, 900]");
    window.xdotool("key F11");
    window.wait_for("window", "[960, 540]");
    Ok(())
}

#[test]
fn the_window_has_its_title_and_icon_and_keys_are_named_by_the_layout_before_any_press() {
    let desktop = Desktop::start();
    desktop.try_run("setxkbmap", "fr").unwrap();
    let window = desktop.open(&[], &[]);
    window.wait_for("w_key", "Z");
    assert_eq!(window.xdotool("getwindowname WINDOW"), "Arcade");
    let icon = || {
        desktop.try_run("xprop", "-name Arcade _NET_WM_ICON").filter(|it| it.contains("64 x 64"))
    };
    poll_until_some(icon).expect("the window has no icon");

    desktop.try_run("setxkbmap", "us").unwrap();
    window.xdotool("key 25");
    window.wait_for("w_key", "W");
}
