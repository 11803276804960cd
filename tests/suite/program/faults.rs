//! Panics, stalls, floods, a failing GPU and Ctrl-C, in a real window.

use std::{fs, process::Command, thread::sleep, time::Duration};

use super::{
    PROBE, Picture, Run, without_display,
    x11::{Desktop, Window, poll_until_some},
};

const GOLD: [u8; 3] = [255, 215, 0];
/// Sets the stall limit so high that no stalled scene is removed while a test runs.
const KEEP_STALLED: (&str, &str) = ("PROBE_MISHAPS", "3600");
/// Makes the probe remove a scene that has stalled for five seconds.
const REMOVE_STALLED: (&str, &str) = ("PROBE_MISHAPS", "5");

fn shows_the_victim(Picture { size: (width, height), rgb }: &Picture) -> bool {
    rgb[(height / 2 * width + width / 2) as usize] == GOLD
}

fn touch(desktop: &Desktop, file: &str) {
    fs::write(desktop.path(file), "").unwrap();
}

/// Calls `end` while a save is blocked on the disk, checks that the save is still written, and
/// returns the exit code.
fn end_with_a_pending_save(
    desktop: &Desktop,
    window: &mut Window<'_>,
    end: impl FnOnce(&Window<'_>),
) -> Option<i32> {
    touch(desktop, "hold-the-disk");
    window.xdotool("key s");
    window.wait_for("writing", "pending.json");
    end(window);
    // A process that did not wait for the disk would have exited by the end of this sleep.
    sleep(Duration::from_millis(1_500));
    fs::remove_file(desktop.path("hold-the-disk")).unwrap();
    let code = window.exit_code();
    assert!(desktop.path("saves/pending.json").exists());
    code
}

/// Resizes the window until `is_done`. A new size forces a redraw, even of a game that stands
/// still.
fn redraw_until(window: &Window<'_>, is_done: impl Fn() -> bool) {
    let mut width = 900;
    let resized = || {
        width += 2;
        window.try_xdotool(&format!("windowsize WINDOW {width} 540"));
        is_done().then_some(())
    };
    poll_until_some(resized).expect("it never came to that");
}

#[test]
fn a_panic_a_failed_start_a_flood_and_a_bad_body_are_faults_and_their_report_replays() {
    let desktop = Desktop::start();
    let mut window = desktop.open(&["--crash-dir", "crashes"], &[KEEP_STALLED]);
    for (key, kind, words) in [
        ("p", "Panic", "it broke"),
        ("e", "Panic", "it never began"),
        ("f", "Limit", "letters"),
        ("n", "Misuse", "NaN"),
    ] {
        window.xdotool(&format!("key {key}"));
        window.wait_until(&format!("fault-{kind}"), |fault| fault.contains(words));
        window.wait_frames(2);
    }
    window.wait_for("restarted", "victim");
    window.wait_for("stack", "bystander victim");
    window.wait_for_picture(shows_the_victim);
    window.xdotool("key alt+F4");
    assert_eq!(window.exit_code(), Some(0));

    let reports = fs::read_dir(desktop.path("crashes")).unwrap().map(|it| it.unwrap().path());
    let last = reports.max().unwrap().display().to_string();
    let arguments = format!("--headless --replay {last} --report r.json");
    let report =
        Run::of(without_display(PROBE).envs([KEEP_STALLED]), &arguments, "").json("r.json");
    assert!(last.ends_with(&format!("-frame-{}.replay", report["frames"])), "{last} {report}");
    assert!(report["faults"].as_array().unwrap().contains(&window.latest("fault-Misuse").into()));
}

#[test]
fn a_stuck_scene_is_named_keeps_its_picture_rejoins_and_is_at_last_removed() {
    let desktop = Desktop::start();
    let window = desktop.open(&[], &[REMOVE_STALLED]);
    window.xdotool("key h");
    window.wait_for("late", "1");
    touch(&desktop, "release");
    window.wait_for("late", "0");

    window.xdotool("key h");
    window.wait_for("late", "1");
    window.wait_for_picture(shows_the_victim);
    window.xdotool("keydown Up");
    window.wait_for("up", "true");
    window.wait_for("stack", "bystander");
    window.wait_until("fault-Stall", |fault| {
        fault.contains("\"victim\"") && fault.contains("removed")
    });
    window.wait_for_picture(|picture| !shows_the_victim(picture));
}

#[test]
fn closing_the_window_ends_the_process_even_when_a_scene_holds_the_only_worker() {
    for (workers, code) in [("3", 0), ("1", 1)] {
        let desktop = Desktop::start();
        let mut window = desktop.open(&["--workers", workers], &[REMOVE_STALLED]);
        let ended = end_with_a_pending_save(&desktop, &mut window, |window| {
            window.xdotool("key h");
            window.wait_for("stuck", "true");
            window.xdotool("key alt+F4");
        });
        assert_eq!((ended, desktop.path("saves/last.data").exists()), (Some(code), code == 0));
    }
}

#[test]
fn a_debuggers_stop_in_the_middle_of_a_hook_does_not_count() {
    let desktop = Desktop::start();
    let window = desktop.open(&[], &[REMOVE_STALLED]);
    window.xdotool("key h");
    window.wait_for("stuck", "true");
    window.signal("STOP");
    sleep(Duration::from_secs(6));
    window.signal("CONT");
    // The scene is still stuck, so waiting for frames on a busy machine would really use up its time.
    sleep(Duration::from_millis(500));
    touch(&desktop, "release");
    window.wait_for("late", "0");
    window.wait_frames(3);
    assert_eq!(window.latest("stack").unwrap(), "bystander victim");
}

#[test]
fn ctrl_c_and_a_request_to_terminate_end_the_game_in_order() {
    for signal in ["INT", "TERM"] {
        let desktop = Desktop::start();
        let mut window = desktop.open(&[], &[KEEP_STALLED]);
        let ended = end_with_a_pending_save(&desktop, &mut window, |window| {
            window.signal(signal);
            window.wait_for("exited", "true");
        });
        assert_eq!((ended, desktop.path("saves/last.data").exists()), (Some(0), true));
    }
}

#[test]
fn the_signals_of_a_closed_terminal_or_a_logout_are_no_second_ctrl_c() {
    for [first, second] in [["HUP", "HUP"], ["TERM", "HUP"], ["INT", "TERM"], ["TERM", "INT"]] {
        let desktop = Desktop::start();
        let mut window = desktop.open(&[], &[KEEP_STALLED]);
        let ended = end_with_a_pending_save(&desktop, &mut window, |window| {
            window.signal(first);
            window.wait_for("exited", "true");
            window.signal(second);
        });
        assert_eq!((ended, desktop.path("saves/last.data").exists()), (Some(0), true));
    }
}

#[test]
fn a_game_that_starts_with_signals_ignored_still_ends_in_order_on_the_others() {
    let mut desktop = Desktop::start();
    desktop.ignored_signals = Some("INT,HUP");
    let mut window = desktop.open(&[], &[KEEP_STALLED]);
    window.signal("INT");
    window.signal("HUP");
    window.wait_frames(3);
    let ended = end_with_a_pending_save(&desktop, &mut window, |window| window.signal("TERM"));
    assert_eq!(ended, Some(0));
}

#[test]
fn a_second_ctrl_c_does_not_wait_for_the_disk() {
    let desktop = Desktop::start();
    let mut window = desktop.open(&[], &[KEEP_STALLED]);
    touch(&desktop, "hold-the-disk");
    window.signal("INT");
    window.wait_for("writing", "last.data");
    window.signal("INT");
    assert_eq!(window.exit_code(), Some(130));
}

#[test]
fn a_dead_render_thread_ends_the_game_in_order() {
    let desktop = Desktop::start();
    let mut window = desktop.open(&[], &[KEEP_STALLED]);
    let ended = end_with_a_pending_save(&desktop, &mut window, |window| {
        touch(&desktop, "kill-the-renderer");
        redraw_until(window, || window.latest("exited").is_some());
    });
    assert_eq!((ended, desktop.path("saves/last.data").exists()), (Some(1), true));
}

#[test]
fn a_lost_gpu_device_is_replaced_and_one_that_stays_lost_ends_the_game_in_order() {
    let desktop = Desktop::start();
    let (library, manifest) = (desktop.path("failing_gpu.so"), desktop.path("failing_gpu.json"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/failing_gpu.c");
    let mut compiler = Command::new("gcc");
    assert!(
        compiler.args(["-shared", "-fPIC", source, "-o"]).arg(&library).status().unwrap().success()
    );
    let driver = serde_json::json!({"library_path": library, "api_version": "1.3.0"});
    fs::write(
        &manifest,
        serde_json::json!({"file_format_version": "1.0.0", "ICD": driver}).to_string(),
    )
    .unwrap();
    let failing = [
        KEEP_STALLED,
        ("WGPU_BACKEND", "vulkan"),
        ("VK_ICD_FILENAMES", manifest.to_str().unwrap()),
    ];

    let mut window = desktop.open(&[], &failing);
    window.wait_for_picture(shows_the_victim);
    ["only-once", "lose-the-gpu"].iter().for_each(|file| touch(&desktop, file));
    redraw_until(&window, || desktop.path("gpu-was-lost").exists());
    window.xdotool("windowsize WINDOW 400 800");
    window.wait_for_picture(|picture| picture.size == (400, 800) && shows_the_victim(picture));

    fs::remove_file(desktop.path("only-once")).unwrap();
    let ended = end_with_a_pending_save(&desktop, &mut window, |window| {
        touch(&desktop, "lose-the-gpu");
        redraw_until(window, || window.latest("exited").is_some());
    });
    assert_eq!(ended, Some(1));
}
