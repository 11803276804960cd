//! The probe's window under a Wayland compositor of the test's own.

use std::{
    fs,
    os::unix::{
        fs::{MetadataExt, chown},
        process::CommandExt,
    },
    process::Command,
};

use tempfile::TempDir;

use super::{
    ARCADE, PROBE, Picture, Run,
    process::{Process, Reports, eventually},
    trace::{Trace, start},
    without_display,
};

/// The user and the group.
const NOBODY: u32 = 65_534;
const CONFIG: &str = "xwayland disable
swaybg_command -
default_border none
output HEADLESS-1 mode 960x540@144Hz position 0 0
output HEADLESS-2 mode 960x540@50Hz position 960 0
workspace 1 output HEADLESS-1
workspace 2 output HEADLESS-2
";

/// Two monitors, of 144 and 50 Hz.
struct Sway {
    _process: Process,
    home: TempDir,
}

impl Sway {
    fn start() -> Self {
        // Every user can reach this folder, and its path is short enough for a socket's.
        let home = tempfile::tempdir_in("/tmp").unwrap();
        let config = home.path().join("config");
        fs::write(&config, CONFIG).unwrap();
        let mut sway = without_display("sway");
        // It refuses to run as root.
        if fs::metadata(&home).unwrap().uid() == 0 {
            for path in [home.path(), &config] {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
            sway.uid(NOBODY).gid(NOBODY);
        }
        // It would also refuse to run beside NVIDIA's driver, though it uses no GPU here.
        sway.args(["--unsupported-gpu", "--config"]).arg(config).current_dir(&home);
        sway.envs([("WLR_BACKENDS", "headless"), ("WLR_HEADLESS_OUTPUTS", "2")]);
        sway.env("WLR_RENDERER", "pixman").env("SWAYSOCK", home.path().join("ipc"));
        sway.env("XDG_RUNTIME_DIR", home.path()).env("HOME", home.path());
        let mut process = Process::start(&mut sway);
        let is_listening = || {
            assert_eq!(process.0.try_wait().unwrap(), None, "sway ended");
            home.path().join("ipc").exists().then_some(())
        };
        eventually(is_listening).expect("sway did not start");
        let sway = Self { _process: process, home };
        sway.order("workspace 1");
        sway
    }

    fn command(&self, program: &str) -> Command {
        let (mut command, home) = (without_display(program), self.home.path());
        command.env("WAYLAND_DISPLAY", "wayland-1").env("SWAYSOCK", home.join("ipc"));
        command.env("XDG_RUNTIME_DIR", home).env("XDG_DATA_HOME", home).current_dir(home);
        command
    }

    #[track_caller]
    fn order(&self, words: &str) {
        let output = self.command("swaymsg").arg(words).output().unwrap();
        assert!(output.status.success(), "{words}: {output:?}");
    }

    /// Waits until the first monitor shows such a picture.
    #[track_caller]
    fn shows(&self, is_wanted: impl Fn(&Picture) -> bool) -> Picture {
        let capture = || {
            let grim = self.command("grim").args(["-o", "HEADLESS-1", "shot.png"]).output();
            assert!(grim.expect("cannot run grim. Use tests/run").status.success());
            Some(Picture::read(&self.home.path().join("shot.png"))).filter(&is_wanted)
        };
        eventually(capture).expect("the monitor never showed that")
    }

    /// Plays rally, and closes its window after `play`.
    fn traced(&self, script: &str, play: impl FnOnce(&Reports)) -> Trace {
        fs::write(self.home.path().join("keys.txt"), script).unwrap();
        let arguments = "rally --trace trace.json --script keys.txt --frames 1000000".split(' ');
        let mut probe = Process::start(self.command(PROBE).args(arguments));
        let reports = Reports::of(&mut probe);
        self.shows(has_a_window);
        play(&reports);
        self.order("[title=.] kill");
        assert_eq!(probe.exit_code(), Some(0));
        reports.sees("exited", "true");
        Trace(
            serde_json::from_slice(&fs::read(self.home.path().join("trace.json")).unwrap())
                .unwrap(),
        )
    }
}

/// An empty workspace has one colour.
fn has_a_window(picture: &Picture) -> bool {
    picture.rgb.iter().any(|pixel| *pixel != picture.rgb[0])
}

#[test]
fn a_paused_game_is_drawn_and_then_presents_nothing() {
    let (sway, mut still) = (Sway::start(), 0..0);
    let trace = sway.traced("5 tap Escape", |probe| {
        sway.shows(Picture::shows_a_paused_game);
        probe.runs_frames(30);
        still = probe.runs_frames(20);
        probe.runs_frames(1);
    });
    assert_eq!(trace.count_during("render", still), 0);
}

#[test]
fn the_refresh_rate_follows_the_window_from_one_monitor_to_another() {
    let sway = Sway::start();
    let trace = sway.traced("", |probe| {
        // The window asks four times in a second.
        probe.runs_frames(144);
        sway.order("move container to workspace 2");
        probe.runs_frames(144);
    });
    let changes = trace.events("i").filter(|event| event["name"] == "the refresh rate changed");
    let rates: Vec<_> = changes.map(|event| &event["args"]["millihertz"]).collect();
    assert_eq!(rates, ["144000", "50000"]);
}

#[test]
fn a_hidden_game_does_not_wait_for_its_window_is_drawn_on_its_return_and_closes_cleanly() {
    let (sway, mut hidden) = (Sway::start(), 0..0);
    let trace = sway.traced("", |probe| {
        sway.order("workspace 3");
        probe.runs_frames(20);
        hidden = probe.runs_frames(30);
        sway.order("workspace 1");
        let first = sway.shows(has_a_window);
        sway.shows(|picture| *picture != first);
        sway.order("workspace 3");
        probe.runs_frames(20);
    });
    // On a busy machine, the last pictures from before it was hidden may still be under way.
    for span in ["render", "await_present"] {
        assert!(trace.count_during(span, hidden.clone()) <= 3, "{span}");
    }
    // A thread that was left behind in the driver would never have ended its last span.
    let last_start = |name| trace.slices(name).map(start).fold(0.0, f64::max);
    assert!(last_start("acquire") < last_start("present"));
}

#[test]
fn without_an_adapter_the_message_gives_the_way_round_through_xwayland() {
    let sway = Sway::start();
    let mut arcade = sway.command(ARCADE);
    // Whether Mesa's own OpenGL starts depends on its version, so this hides it.
    arcade.envs([("WGPU_BACKEND", "gl"), ("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json")]);
    Run::of(&mut arcade, "--frames 1", "").assert_failed(1, &["Unset WAYLAND_DISPLAY", "XWayland"]);
}
