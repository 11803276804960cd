//! An X server and a window manager of the test's own, and the probe in a window there.

use std::{ops::Deref, path::PathBuf, process::Command};

use tempfile::TempDir;

pub(super) use super::process::eventually;
use super::{
    PROBE, Picture,
    process::{Process, Reports},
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

    /// In the folder that the probe runs in.
    pub(super) fn path(&self, file: &str) -> PathBuf {
        self.home.path().join(file)
    }

    fn try_run(&self, program: &str, arguments: &str) -> Option<String> {
        let mut command = self.command(program);
        let output = command.args(arguments.split(' ')).current_dir(&self.home).output();
        let output = output.unwrap_or_else(|cause| panic!("cannot run {program}: {cause}"));
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    /// Starts the probe with these arguments and variables, and waits until it has the keyboard.
    pub(super) fn open(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Window<'_> {
        let window = self.launch(arguments, variables);
        window.activate();
        window
    }

    /// The same, but it waits only until there is a window.
    pub(super) fn launch(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Window<'_> {
        // It would otherwise ignore the signals that the tests were started with ignored.
        let mut probe = self.command("env");
        probe.arg("--default-signal");
        probe.args(self.ignored_signals.map(|signals| format!("--ignore-signal={signals}")));
        probe.arg(PROBE).args(arguments).envs(variables.to_vec()).current_dir(&self.home);
        let mut process = Process::start(&mut probe);
        let reports = Reports::of(&mut process);
        let search = format!("search --onlyvisible --pid {}", process.0.id());
        let id = eventually(|| {
            assert_eq!(process.0.try_wait().unwrap(), None, "the probe ended");
            self.try_run("xdotool", &search)
        });
        Window { desktop: self, id: id.expect("no window opened"), process, reports }
    }
}

pub(super) struct Window<'a> {
    desktop: &'a Desktop,
    id: String,
    process: Process,
    reports: Reports,
}

impl Deref for Window<'_> {
    type Target = Reports;

    fn deref(&self) -> &Reports {
        &self.reports
    }
}

impl Window<'_> {
    /// `WINDOW` stands for this window's id.
    #[track_caller]
    pub(super) fn xdotool(&self, arguments: &str) -> String {
        self.try_xdotool(arguments).unwrap_or_else(|| panic!("xdotool {arguments} failed"))
    }

    pub(super) fn try_xdotool(&self, arguments: &str) -> Option<String> {
        self.desktop.try_run("xdotool", &arguments.replace("WINDOW", &self.id))
    }

    /// `name` is as `kill` takes it: `INT`.
    pub(super) fn signal(&self, name: &str) {
        let command = format!("kill -{name} {}", self.process.0.id());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    pub(super) fn activate(&self) {
        let is_active = || {
            self.xdotool("windowactivate WINDOW");
            self.desktop.try_run("xdotool", "getwindowfocus").filter(|id| *id == self.id)
        };
        eventually(is_active).expect("the window never got the focus");
        self.sees("focused", "true");
    }

    /// Waits until the X server shows such a picture in the window.
    #[track_caller]
    pub(super) fn shows(&self, is_wanted: impl Fn(&Picture) -> bool) -> Picture {
        let capture = || {
            self.desktop
                .try_run("import", &format!("-silent -window {} PNG24:shot.png", self.id))?;
            Some(Picture::read(&self.desktop.home.path().join("shot.png"))).filter(&is_wanted)
        };
        eventually(capture).expect("the window never showed that")
    }

    pub(super) fn exit_code(&mut self) -> Option<i32> {
        self.process.exit_code()
    }
}
