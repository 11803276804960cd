//! Running one build of the game after another.
//!
//! The builds share a folder, which the variable `GREENROOM_WATCH` names. When its standard input is
//! closed, a build leaves its state there and ends.

use std::{
    env::consts::EXE_SUFFIX,
    ffi::OsString,
    fs::{self, File},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, Result, bail};

use crate::cargo::Build;

/// A game that has not ended after this long is stuck, and is killed.
const TIME_TO_HAND_OVER: Duration = Duration::from_secs(15);

pub(crate) struct Game {
    folder: PathBuf,
    flags: Vec<OsString>,
    /// None after a build has failed while it ran.
    process: Option<Child>,
    /// The time of the build that was started last.
    started: Option<SystemTime>,
    has_quit: bool,
    _lock: File,
}

impl Game {
    /// Makes the shared folder beside the program, or empties it.
    pub(crate) fn new(build: &Build, flags: &[OsString]) -> Result<Self> {
        let folder = build.program.with_extension("watch");
        let failed = || format!("cannot make the folder {}", folder.display());
        let lock = File::create(build.program.with_extension("watch-lock")).with_context(failed)?;
        if lock.try_lock().is_err() {
            bail!("this game is being watched already. Close that one first.");
        }
        if folder.exists() {
            fs::remove_dir_all(&folder).with_context(failed)?;
        }
        fs::create_dir(&folder).with_context(failed)?;
        Ok(Self {
            folder,
            flags: flags.into(),
            process: None,
            started: None,
            has_quit: false,
            _lock: lock,
        })
    }

    pub(crate) fn has_started(&self, build: &Build) -> bool {
        self.started == Some(build.time)
    }

    /// Whether the game has ended of its own accord. After a failure, the watch waits for the fix.
    pub(crate) fn has_quit(&mut self) -> Result<bool> {
        if let Some(status) = self.process.as_mut().map(Child::try_wait).transpose()?.flatten() {
            (self.process, self.has_quit) = (None, status.success());
            if !status.success() {
                eprintln!(
                    "The game has failed ({status}). It starts again when its source changes."
                );
            }
        }
        Ok(self.has_quit)
    }

    /// Has the running build hand over, and starts this one.
    pub(crate) fn start(&mut self, build: &Build) -> Result<()> {
        if let Some(old) = self.process.take() {
            end(old)?;
        }
        let mut program = build.program.clone();
        // Windows does not let cargo replace a program that is running.
        if cfg!(windows) {
            program = self.folder.join(format!("game{EXE_SUFFIX}"));
            fs::copy(&build.program, &program).context("cannot copy the game")?;
        }
        let mut command = Command::new(&program);
        command.args(&self.flags).stdin(Stdio::piped()).env("GREENROOM_WATCH", &self.folder);
        // As under `cargo run`, this is where the game looks for its assets.
        command.env("CARGO_MANIFEST_DIR", &build.package_folder);
        let process =
            command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
        (self.process, self.started) = (Some(process), Some(build.time));
        Ok(())
    }
}

#[expect(clippy::disallowed_methods, reason = "this is a tool, and no game")]
fn end(mut process: Child) -> Result<()> {
    drop(process.stdin.take());
    let deadline = Instant::now() + TIME_TO_HAND_OVER;
    while process.try_wait()?.is_none() {
        if Instant::now() >= deadline {
            eprintln!("The game does not answer, and is killed.");
            process.kill().and_then(|()| process.wait())?;
        }
        thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}
