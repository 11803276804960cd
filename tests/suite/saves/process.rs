//! Running a game as a program, several times in one folder.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use greenroom::Json;
use tempfile::TempDir;

pub(super) const ARCADE: &str = env!("CARGO_BIN_EXE_tested_arcade");
pub(super) const YARD: &str = env!("CARGO_BIN_EXE_yard");

pub(super) struct Desk {
    program: &'static str,
    folder: TempDir,
}

impl Desk {
    pub(super) fn new(program: &'static str) -> Self {
        Self { program, folder: tempfile::tempdir().unwrap() }
    }

    pub(super) fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub(super) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Writes `keys.txt`: the lines after frame `played`, for a run that starts there.
    pub(super) fn script(&self, lines: &[(u32, &str)], played: u32) {
        let later = lines.iter().filter(|(frame, _)| *frame > played);
        let later = later.map(|(frame, line)| format!("{} {line}\n", frame - played));
        fs::write(self.path("keys.txt"), String::from_iter(later)).unwrap();
    }

    /// With no window, and with `data` in this folder as the platform's data folder.
    pub(super) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.program);
        command.arg("--headless").args(arguments.split_whitespace()).current_dir(&self.folder);
        command.env("XDG_DATA_HOME", self.path("data"));
        command
    }

    /// The report of a run that must succeed with no fault and no warning.
    #[track_caller]
    pub(super) fn run(&self, arguments: &str) -> Json {
        let (code, stderr) = self.attempt(&format!("{arguments} --report report.json"));
        assert_eq!((code, stderr.as_str()), (Some(0), ""), "{arguments}");
        serde_json::from_str(&self.read("report.json")).unwrap()
    }

    /// Its exit code, and what it printed as errors and warnings.
    pub(super) fn attempt(&self, arguments: &str) -> (Option<i32>, String) {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        (status.code(), String::from_utf8(stderr).unwrap())
    }
}

#[test]
fn a_good_replay_and_good_saves_say_what_was_checked() {
    let desk = Desk::new(YARD);
    let printed = |arguments| String::from_utf8(desk.command(arguments).output().unwrap().stdout);
    assert_eq!(printed("--frames 12 --record replay").unwrap(), "");
    for (arguments, expected) in [
        ("--replay replay", "to frame 12, its end. Every check matched, the last at frame 12."),
        ("--replay replay --frames 5", "to frame 5, before its end."),
        ("--verify-saves --frames 7", "verified on 7 of 7 frames."),
    ] {
        let printed = printed(arguments).unwrap();
        assert!(printed.contains(expected) && printed.lines().count() == 1, "{printed}");
    }
}

#[test]
fn a_save_is_written_when_nobody_reads_the_warnings_any_more() {
    let desk = Desk::new(YARD);
    desk.script(&[(1, "tap B"), (5, "tap F5")], 0);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = desk.command("--script keys.txt --frames 8").stderr(writer).status().unwrap();
    assert!(status.success() && desk.path("data/yard/quick.json").exists());
}
