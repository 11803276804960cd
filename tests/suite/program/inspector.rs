//! The inspector and live assets in a real window, and their flags.

use std::fs;

use super::{Run, x11::Desktop};
use crate::assets::fake_source::png;

#[test]
fn a_real_mouse_and_keyboard_pause_the_game_step_it_back_and_edit_it() {
    let desktop = Desktop::start();
    let window = desktop.open(&[], &[("PROBE_TYPING", "1")]);
    let click =
        |x: u32, y: u32| window.xdotool(&format!("mousemove --window WINDOW {x} {y} click 1"));
    let has_panel = |picture: &super::Picture| picture.rgb[960 * 476 + 480][2] > 40;
    window.xdotool("key F4");
    window.wait_for_picture(has_panel);
    // The probe's scene is the second in the list, and `frames` its second row once `printed` is closed.
    for (x, y) in [(630, 84), (620, 253), (850, 273)] {
        click(x, y);
        window.wait_frames(3);
    }
    window.xdotool("type 900000");
    window.xdotool("key Return");
    window.wait_until("frames", |it| it.parse::<u64>().unwrap() > 900_000);

    click(20, 500);
    click(130, 522);
    window.wait_until("frames", |it| it.parse::<u64>().unwrap() < 900_000);
    window.wait_frames(30);
    window.xdotool("key F4");
    window.wait_for_picture(|it| !has_panel(it));
}

#[test]
fn an_image_that_is_saved_shows_in_the_window_although_the_game_has_it_embedded() {
    let desktop = Desktop::start();
    fs::create_dir_all(desktop.path("assets/invaders")).unwrap();
    let home = desktop.path("");
    let window = desktop
        .open(&["invaders", "--live-assets"], &[("CARGO_MANIFEST_DIR", home.to_str().unwrap())]);
    window.wait_frames(5);
    fs::write(desktop.path("copy"), png(256, 256, [255, 0, 0])).unwrap();
    fs::rename(desktop.path("copy"), desktop.path("assets/invaders/sprites.png")).unwrap();
    window.wait_for_picture(|it| {
        it.rgb.iter().filter(|[r, g, b]| *r > 60 && *g < 9 && *b < 9).count() > 5_000
    });
}

#[test]
fn a_replay_opens_paused_at_its_end_and_a_script_can_work_the_panel() {
    let recorded = Run::arcade("rally --headless --frames 40 --record run.replay --report r.json");
    let replay = recorded.folder.path().join("run.replay");
    let inspected =
        Run::arcade(&format!("--headless --inspect --replay {} --report r.json", replay.display()));
    assert_eq!(inspected.json("r.json"), recorded.json("r.json"));

    let stepped = Run::scripted(
        "rally --headless --inspect --script keys.txt --report r.json",
        "5 click Step\n9 click Step",
    );
    assert_eq!(stepped.json("r.json")["frames"], 2);
}

#[test]
fn a_window_stays_at_the_end_of_an_inspected_replay_and_playing_on_writes_no_save() {
    let recorded = Run::arcade("rally --headless --frames 40 --record run.replay");
    // The probe has a global scene of its own, so only another version's replay, which is unchecked, fits it.
    let replay = fs::read_to_string(recorded.folder.path().join("run.replay")).unwrap();
    let desktop = Desktop::start();
    fs::write(
        desktop.path("run.replay"),
        replay.replacen("\"game_version\":1", "\"game_version\":0", 1),
    )
    .unwrap();
    let mut window =
        desktop.launch(&["--replay", "run.replay", "--inspect", "--save-dir", "saves"], &[]);
    window.wait_for("frames", "40");
    window.wait_for_picture(|it| it.rgb[960 * 476 + 480] == [21, 25, 48]);
    assert_eq!(window.latest("frames").unwrap(), "40");
    window.activate();
    window.xdotool("key F4");
    window.wait_frames(5);
    window.xdotool("key F5");
    window.wait_frames(10);
    window.xdotool("key alt+F4");
    assert_eq!((window.exit_code(), desktop.path("saves").exists()), (Some(0), false));
}
