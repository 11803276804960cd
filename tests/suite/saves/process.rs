//! Running a game as a program, several times in one folder.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
    sync::{Mutex, MutexGuard, PoisonError},
};

use greenroom::Json;
use tempfile::TempDir;

pub(super) const ARCADE: &str = env!("CARGO_BIN_EXE_tested_arcade");
pub(super) const YARD: &str = env!("CARGO_BIN_EXE_yard");

/// A game's executable, and the temporary folder that all its runs share.
pub(super) struct GameProgram {
    program: &'static str,
    folder: TempDir,
    /// Windows has no variable that moves the data folder, so there the tests take turns with it.
    _data_folder_lock: Option<MutexGuard<'static, ()>>,
}

impl GameProgram {
    pub(super) fn new(program: &'static str) -> Self {
        static DATA_FOLDER: Mutex<()> = Mutex::new(());
        let lock =
            cfg!(windows).then(|| DATA_FOLDER.lock().unwrap_or_else(PoisonError::into_inner));
        let this = Self { program, folder: tempfile::tempdir().unwrap(), _data_folder_lock: lock };
        fs::remove_dir_all(this.default_save_folder()).ok();
        this
    }

    /// Where the yard game saves when it is given no `--save-dir`.
    pub(super) fn default_save_folder(&self) -> PathBuf {
        match cfg!(windows) {
            true => PathBuf::from(std::env::var_os("APPDATA").unwrap()).join("yard"),
            false => self.path("data/yard"),
        }
    }

    pub(super) fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub(super) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    /// Writes the input script `keys.txt` for a run that starts after frame `played`. It keeps the
    /// later lines, and counts their frames from there.
    pub(super) fn script(&self, lines: &[(u32, &str)], played: u32) {
        let later = lines.iter().filter(|(frame, _)| *frame > played);
        let later = later.map(|(frame, line)| format!("{} {line}\n", frame - played));
        fs::write(self.path("keys.txt"), String::from_iter(later)).unwrap();
    }

    /// A command that runs the game headless, with `data` in the temporary folder as the platform's
    /// data folder.
    pub(super) fn command(&self, arguments: &str) -> Command {
        let mut command = crate::support::program(self.program);
        command.arg("--headless").args(arguments.split_whitespace()).current_dir(&self.folder);
        command.env("XDG_DATA_HOME", self.path("data"));
        command
    }

    /// Runs the game, checks that it succeeds with no fault and no warning, and returns its report.
    #[track_caller]
    pub(super) fn run(&self, arguments: &str) -> Json {
        let (code, stderr) = self.try_run(&format!("{arguments} --report report.json"));
        assert_eq!((code, stderr.as_str()), (Some(0), ""), "{arguments}");
        serde_json::from_str(&self.read("report.json")).unwrap()
    }

    /// Runs the game, and returns its exit code and its stderr.
    pub(super) fn try_run(&self, arguments: &str) -> (Option<i32>, String) {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        (status.code(), String::from_utf8(stderr).unwrap())
    }
}

#[test]
fn a_good_replay_and_good_saves_say_what_was_checked() {
    let program = GameProgram::new(YARD);
    let printed =
        |arguments| String::from_utf8(program.command(arguments).output().unwrap().stdout);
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
    let program = GameProgram::new(YARD);
    program.script(&[(1, "tap B"), (5, "tap F5")], 0);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = program.command("--script keys.txt --frames 8").stderr(writer).status().unwrap();
    assert!(status.success() && program.default_save_folder().join("quick.json").exists());
}
