//! The probe's window under a private Wayland compositor.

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
    process::{ProbeOutput, Process, poll_until_some},
    trace::{Trace, start},
    without_display,
};

/// The id of the user and of the group `nobody`.
const NOBODY: u32 = 65_534;
const CONFIG: &str = "xwayland disable
swaybg_command -
default_border none
output HEADLESS-1 mode 960x540@144Hz position 0 0
output HEADLESS-2 mode 960x540@50Hz position 960 0
workspace 1 output HEADLESS-1
workspace 2 output HEADLESS-2
";

/// A headless sway compositor with two monitors, of 144 and 50 Hz.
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
        // sway refuses to run as root.
        if fs::metadata(&home).unwrap().uid() == 0 {
            for path in [home.path(), &config] {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
            sway.uid(NOBODY).gid(NOBODY);
        }
        // Without the flag, sway refuses to run beside NVIDIA's driver, though it uses no GPU here.
        sway.args(["--unsupported-gpu", "--config"]).arg(config).current_dir(&home);
        sway.envs([("WLR_BACKENDS", "headless"), ("WLR_HEADLESS_OUTPUTS", "2")]);
        sway.env("WLR_RENDERER", "pixman").env("SWAYSOCK", home.path().join("ipc"));
        sway.env("XDG_RUNTIME_DIR", home.path()).env("HOME", home.path());
        let mut process = Process::start(&mut sway);
        let is_listening = || {
            assert_eq!(process.0.try_wait().unwrap(), None, "sway ended");
            home.path().join("ipc").exists().then_some(())
        };
        poll_until_some(is_listening).expect("sway did not start");
        let sway = Self { _process: process, home };
        sway.swaymsg("workspace 1");
        sway
    }

    fn command(&self, program: &str) -> Command {
        let (mut command, home) = (without_display(program), self.home.path());
        command.env("WAYLAND_DISPLAY", "wayland-1").env("SWAYSOCK", home.join("ipc"));
        command.env("XDG_RUNTIME_DIR", home).env("XDG_DATA_HOME", home).current_dir(home);
        command
    }

    #[track_caller]
    fn swaymsg(&self, message: &str) {
        let output = self.command("swaymsg").arg(message).output().unwrap();
        assert!(output.status.success(), "{message}: {output:?}");
    }

    /// Takes screenshots of the first monitor until `is_wanted` accepts one, and returns that one.
    #[track_caller]
    fn wait_for_picture(&self, is_wanted: impl Fn(&Picture) -> bool) -> Picture {
        let capture = || {
            let grim = self.command("grim").args(["-o", "HEADLESS-1", "shot.png"]).output();
            assert!(grim.expect("cannot run grim. Use tests/run").status.success());
            Some(Picture::read(&self.home.path().join("shot.png"))).filter(&is_wanted)
        };
        poll_until_some(capture).expect("the monitor never showed that")
    }

    /// Runs rally with this input script, calls `play`, closes the window, and returns the trace.
    fn traced(&self, script: &str, play: impl FnOnce(&ProbeOutput)) -> Trace {
        fs::write(self.home.path().join("keys.txt"), script).unwrap();
        let arguments = "rally --trace trace.json --script keys.txt --frames 1000000".split(' ');
        let mut probe = Process::start(self.command(PROBE).args(arguments));
        let probe_output = ProbeOutput::of(&mut probe);
        self.wait_for_picture(has_a_window);
        play(&probe_output);
        self.swaymsg("[title=.] kill");
        assert_eq!(probe.exit_code(), Some(0));
        probe_output.wait_for("exited", "true");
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
        sway.wait_for_picture(Picture::shows_a_paused_game);
        probe.wait_frames(30);
        still = probe.wait_frames(20);
        probe.wait_frames(1);
    });
    assert_eq!(trace.count_during("render", still), 0);
}

#[test]
fn the_refresh_rate_follows_the_window_from_one_monitor_to_another() {
    let sway = Sway::start();
    let trace = sway.traced("", |probe| {
        // The window checks its refresh rate four times a second.
        probe.wait_frames(144);
        sway.swaymsg("move container to workspace 2");
        probe.wait_frames(144);
    });
    let changes = trace.events("i").filter(|event| event["name"] == "the refresh rate changed");
    let rates: Vec<_> = changes.map(|event| &event["args"]["millihertz"]).collect();
    assert_eq!(rates, ["144000", "50000"]);
}

#[test]
fn a_hidden_game_does_not_wait_for_its_window_is_drawn_on_its_return_and_closes_cleanly() {
    let (sway, mut hidden) = (Sway::start(), 0..0);
    let trace = sway.traced("", |probe| {
        sway.swaymsg("workspace 3");
        probe.wait_frames(20);
        hidden = probe.wait_frames(30);
        sway.swaymsg("workspace 1");
        let first = sway.wait_for_picture(has_a_window);
        sway.wait_for_picture(|picture| *picture != first);
        sway.swaymsg("workspace 3");
        probe.wait_frames(20);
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
