//! A whole program, on a machine that has no sound device.

use std::{fs, process::Command};

const BEEPER: &str = env!("CARGO_BIN_EXE_beeper");

/// Runs the program with this input script, and returns its stdout and stderr.
fn run(mut program: Command, flags: &str, script: &str) -> [String; 2] {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("pad.txt"), script).unwrap();
    fs::write(folder.path().join("no-devices.conf"), "").unwrap();
    program.current_dir(&folder).env("ALSA_CONFIG_PATH", folder.path().join("no-devices.conf"));
    program.args(["--save-dir", "saves", "--script", "pad.txt"]).args(flags.split(' '));
    let output = program.env_remove("WAYLAND_DISPLAY").output().unwrap();
    [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap())
}

#[tokio::test]
async fn a_script_presses_gamepad_buttons_and_moves_axes() {
    let headless = |script| run(Command::new(BEEPER), "--headless", script);
    let script = "1 tap PadSouth\n3 press padsouth\n5 release PadSouth\n5 axis lefty -0.5";
    assert_eq!(headless(script), ["3 beeps, stick [0, -0.5]\n", ""]);
    for bad in ["1 axis LeftZ 1", "1 axis LeftX 2", "1 axis LeftX"] {
        let [_, stderr] = headless(bad);
        assert!(stderr.contains("line 1") && stderr.contains("-1 to 1"), "{stderr}");
    }
}

#[tokio::test]
async fn a_window_that_cannot_be_heard_says_so_once_and_only_if_it_plays() {
    for (script, warnings) in [("1 press PadSouth", 1), ("", 0)] {
        let mut program = Command::new("xvfb-run");
        program.args(["--auto-servernum", BEEPER]);
        let all = run(program, "--frames 90", script).concat();
        assert!(all.contains(" beeps, stick"), "{all}");
        assert_eq!(all.matches("the game runs silent").count(), warnings, "{all}");
        // With the `gamepad` feature there may be no warning, since the machine may have a gamepad
        // plugged in.
        let least = usize::from(!cfg!(feature = "gamepad"));
        assert!((least..=1).contains(&all.matches("without a gamepad").count()), "{all}");
    }
}
