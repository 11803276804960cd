//! Building the game, and learning from cargo where its program and its sources are.

use std::{
    ffi::OsString,
    fs,
    path::PathBuf,
    process::{Command, Stdio},
    time::SystemTime,
};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

pub(crate) struct Build {
    pub(crate) program: PathBuf,
    /// When the program's file was written.
    pub(crate) time: SystemTime,
    pub(crate) package_folder: PathBuf,
    /// The game's crates that are on this machine, and not from a registry or from git.
    pub(crate) crates: Vec<LocalCrate>,
}

pub(crate) struct LocalCrate {
    pub(crate) manifest: PathBuf,
    /// The file that its code starts at, such as `src/main.rs`.
    pub(crate) root_file: PathBuf,
}

/// The line of cargo's JSON output that tells of one crate.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    manifest_path: PathBuf,
    target: Target,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    src_path: PathBuf,
}

/// Returns None if the game does not compile. cargo has then said why.
pub(crate) fn build(flags: &[OsString]) -> Result<Option<Build>> {
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--message-format", "json-render-diagnostics"]).args(flags);
    let output = cargo.stderr(Stdio::inherit()).output();
    let output = output.context("cannot run cargo. Install Rust from https://rustup.rs")?;
    if !output.status.success() {
        return Ok(None);
    }
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let mut artifacts: Vec<Artifact> =
        lines.filter_map(|it| serde_json::from_slice(it).ok()).collect();
    artifacts.retain(|it| it.package_id.starts_with("path+"));
    let programs = artifacts.iter().filter_map(|it| Some((it.executable.clone()?, it)));
    let (program, package_folder) = match &Vec::from_iter(programs)[..] {
        [] => bail!("this package has no program. Choose one with `--example` or `--package`."),
        [(program, artifact)] => (program.clone(), artifact.manifest_path.with_file_name("")),
        several => {
            let mut names = Vec::from_iter(several.iter().map(|it| it.1.target.name.as_str()));
            names.sort_unstable();
            bail!("there are several programs: {}. Choose one with `--bin`.", names.join(", "))
        }
    };
    let time = fs::metadata(&program).and_then(|file| file.modified());
    let time = time.with_context(|| format!("cannot read {}", program.display()))?;
    let local =
        |it: Artifact| LocalCrate { manifest: it.manifest_path, root_file: it.target.src_path };
    Ok(Some(Build {
        program,
        time,
        package_folder,
        crates: artifacts.into_iter().map(local).collect(),
    }))
}
