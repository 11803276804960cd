//! An X server and a window manager of the test's own, and the probe in a window there.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use tempfile::TempDir;

use super::{PROBE, Picture, without_display};

/// Asks until there is an answer. The limit only keeps a failure from hanging the suite.
pub(super) fn eventually<T>(mut answer: impl FnMut() -> Option<T>) -> Option<T> {
    (0..1_200).find_map(|_| {
        answer().or_else(|| {
            thread::sleep(Duration::from_millis(50));
            None
        })
    })
}

/// Ends with the test, even one that fails.
struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Self {
        let child = command.stdout(Stdio::piped()).spawn();
        Self(
            child.unwrap_or_else(|cause| panic!("cannot run {command:?}: {cause}. Use tests/run.")),
        )
    }

    fn lines(&mut self) -> impl Iterator<Item = String> + use<> {
        BufReader::new(self.0.stdout.take().unwrap()).lines().map_while(Result::ok)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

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
        let mut server = Process::start(Command::new("Xvfb").args(arguments).stderr(Stdio::null()));
        let display = format!(":{}", server.lines().next().expect("Xvfb did not start"));
        let home = tempfile::tempdir().unwrap();
        let mut desktop = Self { display, home, processes: vec![server], ignored_signals: None };

        let mut openbox = desktop.command("openbox");
        openbox.args(["--sm-disable", "--startup", "echo ready"]).stderr(Stdio::null());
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
        let (lines, seen) = (process.lines(), Arc::new(Mutex::new(BTreeMap::new())));
        let news = seen.clone();
        thread::spawn(move || {
            for line in lines {
                let (topic, value) = line.split_once(' ').unwrap_or((&line, ""));
                news.lock().unwrap().insert(topic.to_owned(), value.to_owned());
            }
        });
        let search = format!("search --onlyvisible --pid {}", process.0.id());
        let id = eventually(|| {
            assert_eq!(process.0.try_wait().unwrap(), None, "the probe ended");
            self.try_run("xdotool", &search)
        });
        Window { desktop: self, id: id.expect("no window opened"), process, seen }
    }
}

pub(super) struct Window<'a> {
    desktop: &'a Desktop,
    id: String,
    process: Process,
    seen: Arc<Mutex<BTreeMap<String, String>>>,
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

    /// The probe's last word on the topic so far.
    pub(super) fn has_said(&self, topic: &str) -> Option<String> {
        self.seen.lock().unwrap().get(topic).cloned()
    }

    pub(super) fn activate(&self) {
        let is_active = || {
            self.xdotool("windowactivate WINDOW");
            self.desktop.try_run("xdotool", "getwindowfocus").filter(|id| *id == self.id)
        };
        eventually(is_active).expect("the window never got the focus");
        self.sees("focused", "true");
    }

    /// Waits until this is the probe's last word on the topic.
    #[track_caller]
    pub(super) fn sees(&self, topic: &str, value: &str) {
        self.sees_such(topic, |seen| seen == value);
    }

    #[track_caller]
    pub(super) fn sees_such(&self, topic: &str, is_wanted: impl Fn(&str) -> bool) -> String {
        let wanted =
            eventually(|| self.seen.lock().unwrap().get(topic).filter(|it| is_wanted(it)).cloned());
        let Some(wanted) = wanted else { panic!("waited for {topic}, and saw {:?}", self.seen) };
        wanted
    }

    #[track_caller]
    pub(super) fn runs_frames(&self, count: u64) {
        let first: u64 = self.sees_such("frames", |_| true).parse().unwrap();
        self.sees_such("frames", |now| now.parse::<u64>().unwrap() >= first + count);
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
        eventually(|| self.process.0.try_wait().unwrap()).expect("the probe never ended").code()
    }
}
