//! Runs the probe program in a window, on a private X server with a window manager.

use std::{ops::Deref, path::PathBuf, process::Command};

use tempfile::TempDir;

pub(super) use super::process::poll_until_some;
use super::{
    PROBE, Picture,
    process::{ProbeOutput, Process},
    without_display,
};

pub(super) struct Desktop {
    display: String,
    home: TempDir,
    processes: Vec<Process>,
    /// The signals that the probe starts with ignored, as in `INT,HUP`.
    pub(super) ignored_signals: Option<&'static str>,
}

impl Desktop {
    pub(super) fn start() -> Self {
        let arguments = "-displayfd 1 -screen 0 1400x900x24 -nolisten tcp -noreset".split(' ');
        let mut server = Process::start(Command::new("Xvfb").args(arguments));
        let display = format!(":{}", server.lines().next().expect("Xvfb did not start"));
        let home = tempfile::tempdir().unwrap();
        let mut desktop = Self { display, home, processes: vec![server], ignored_signals: None };

        let mut openbox = desktop.command("openbox");
        openbox.args(["--sm-disable", "--startup", "echo ready"]);
        let mut manager = Process::start(&mut openbox);
        assert!(manager.lines().any(|line| line == "ready"), "openbox did not start");
        desktop.processes.push(manager);
        desktop
    }

    pub(super) fn command(&self, program: &str) -> Command {
        let mut command = without_display(program);
        command.env("DISPLAY", &self.display).env("XDG_CONFIG_HOME", self.home.path());
        command.env("XDG_DATA_HOME", self.home.path());
        command.env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    /// The path of a file in the folder that the probe runs in.
    pub(super) fn path(&self, file: &str) -> PathBuf {
        self.home.path().join(file)
    }

    pub(super) fn try_run(&self, program: &str, arguments: &str) -> Option<String> {
        let mut command = self.command(program);
        let output = command.args(arguments.split(' ')).current_dir(&self.home).output();
        let output = output.unwrap_or_else(|cause| panic!("cannot run {program}: {cause}"));
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    /// Starts the probe with these arguments and environment variables, and waits until it has the
    /// keyboard focus.
    pub(super) fn open(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Window<'_> {
        let window = self.launch(arguments, variables);
        window.activate();
        window
    }

    /// Starts the probe like [`Desktop::open`], but waits only until its window exists.
    pub(super) fn launch(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Window<'_> {
        // `env` resets the signals. The probe would otherwise inherit those that the test process
        // ignores.
        let mut probe = self.command("env");
        probe.arg("--default-signal");
        probe.args(self.ignored_signals.map(|signals| format!("--ignore-signal={signals}")));
        probe.arg(PROBE).args(arguments).envs(variables.to_vec()).current_dir(&self.home);
        let mut process = Process::start(&mut probe);
        let probe_output = ProbeOutput::of(&mut process);
        let search = format!("search --onlyvisible --pid {}", process.0.id());
        let id = poll_until_some(|| {
            assert_eq!(process.0.try_wait().unwrap(), None, "the probe ended");
            self.try_run("xdotool", &search)
        });
        Window { desktop: self, id: id.expect("no window opened"), process, probe_output }
    }
}

pub(super) struct Window<'a> {
    desktop: &'a Desktop,
    id: String,
    process: Process,
    probe_output: ProbeOutput,
}

impl Deref for Window<'_> {
    type Target = ProbeOutput;

    fn deref(&self) -> &ProbeOutput {
        &self.probe_output
    }
}

impl Window<'_> {
    /// Runs xdotool and returns its output. `WINDOW` in the arguments stands for this window's id.
    #[track_caller]
    pub(super) fn xdotool(&self, arguments: &str) -> String {
        self.try_xdotool(arguments).unwrap_or_else(|| panic!("xdotool {arguments} failed"))
    }

    pub(super) fn try_xdotool(&self, arguments: &str) -> Option<String> {
        self.desktop.try_run("xdotool", &arguments.replace("WINDOW", &self.id))
    }

    /// Sends the probe a signal, named as `kill` takes it, such as `INT`.
    pub(super) fn signal(&self, name: &str) {
        let command = format!("kill -{name} {}", self.process.0.id());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    pub(super) fn activate(&self) {
        let is_active = || {
            self.xdotool("windowactivate WINDOW");
            self.desktop.try_run("xdotool", "getwindowfocus").filter(|id| *id == self.id)
        };
        poll_until_some(is_active).expect("the window never got the focus");
        self.wait_for("focused", "true");
    }

    /// Takes screenshots of the window until `is_wanted` accepts one, and returns that one.
    #[track_caller]
    pub(super) fn wait_for_picture(&self, is_wanted: impl Fn(&Picture) -> bool) -> Picture {
        let capture = || {
            self.desktop
                .try_run("import", &format!("-silent -window {} PNG24:shot.png", self.id))?;
            Some(Picture::read(&self.desktop.home.path().join("shot.png"))).filter(&is_wanted)
        };
        poll_until_some(capture).expect("the window never showed that")
    }

    pub(super) fn exit_code(&mut self) -> Option<i32> {
        self.process.exit_code()
    }
}
