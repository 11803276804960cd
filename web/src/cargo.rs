//! Compiling the game to WebAssembly.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

const TARGET: &str = "wasm32-unknown-unknown";

/// The crates that run for each entity or body. They are built for speed, as the game itself is.
const HOT_CRATES: [&str; 5] = ["glam", "glamx", "hecs", "parry2d", "rapier2d"];

/// The crates that run in every frame. They are built small but not slow, and all others smallest.
const WARM_CRATES: [&str; 3] = ["greenroom-protocol", "greenroom-render", "greenroom-scenes"];

/// The default of 1 MiB is less than a scene has on the desktop.
const STACK_BYTES: usize = 4 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "As for cargo")]
pub(crate) struct CargoFlags {
    /// Build this program of the package
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,

    /// Build this example
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    example: Option<String>,

    /// Build this package of the workspace
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,

    /// Turn on these features
    #[arg(short = 'F', long, value_name = "LIST")]
    features: Vec<String>,

    /// Leave out the package's default features
    #[arg(long)]
    no_default_features: bool,

    /// Use this Cargo.toml
    #[arg(long, value_name = "FILE")]
    manifest_path: Option<PathBuf>,

    /// Fail if Cargo.lock would change
    #[arg(long)]
    locked: bool,
}

/// A game as cargo has built it.
pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) wasm: PathBuf,
    pub(crate) package_folder: PathBuf,
}

/// The line of cargo's JSON output that tells of a program.
#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
    manifest_path: PathBuf,
    target: ArtifactTarget,
}

#[derive(Deserialize)]
struct ArtifactTarget {
    name: String,
}

pub(crate) fn build(flags: &CargoFlags, is_quick: bool) -> Result<Program> {
    install_target()?;
    let output = build_command(flags, is_quick).stderr(Stdio::inherit()).output();
    let output = output.context("cannot run cargo. Install Rust from https://rustup.rs")?;
    ensure!(
        output.status.success(),
        "cargo could not build the game, as it says above. If a dependency does not build for \
         {TARGET}, list it under `[target.'cfg(not(target_family = \"wasm\"))'.dependencies]`."
    );
    only_program(&output.stdout)
}

pub(crate) fn only_program(cargo_output: &[u8]) -> Result<Program> {
    let lines = cargo_output.split(|&byte| byte == b'\n');
    let programs: Vec<Artifact> = lines.filter_map(|it| serde_json::from_slice(it).ok()).collect();
    match &programs[..] {
        [] => bail!("this package has no program. Choose one with `--example` or `--package`."),
        [Artifact { executable, manifest_path, target }] => Ok(Program {
            name: target.name.clone(),
            wasm: executable.clone(),
            package_folder: manifest_path.with_file_name(""),
        }),
        several => {
            let mut names: Vec<_> = several.iter().map(|it| it.target.name.as_str()).collect();
            names.sort_unstable();
            bail!("there are several programs: {}. Choose one with `--bin`.", names.join(", "))
        }
    }
}

/// The name of the profile to build with, and the settings that define it.
fn profile(is_quick: bool) -> (&'static str, Vec<String>) {
    let (name, mut settings) = if is_quick {
        ("web-quick", vec!["opt-level=1".to_owned(), r#"lto="off""#.to_owned()])
    } else {
        let levels: [(&[&str], &str); 3] =
            [(&[r#""*""#, "greenroom"], r#""z""#), (&WARM_CRATES, r#""s""#), (&HOT_CRATES, "3")];
        let each = levels.iter().flat_map(|(crates, level)| {
            crates.iter().map(move |name| format!("package.{name}.opt-level={level}"))
        });
        ("web", each.chain(["lto=true".into(), "codegen-units=1".into()]).collect())
    };
    settings.push(r#"inherits="release""#.to_owned());
    (name, settings.iter().map(|setting| format!("profile.{name}.{setting}")).collect())
}

fn build_command(flags: &CargoFlags, is_quick: bool) -> Command {
    let (profile, mut settings) = profile(is_quick);
    settings
        .push(format!(r#"target.{TARGET}.rustflags=["-Clink-arg=-zstack-size={STACK_BYTES}"]"#));

    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--target", TARGET, "--profile", profile]);
    cargo.args(["--message-format", "json-render-diagnostics"]);
    cargo.args(settings.iter().flat_map(|setting| ["--config", setting]));
    let named = [("--bin", &flags.bin), ("--example", &flags.example), ("-p", &flags.package)];
    for (flag, name) in named {
        cargo.args(name.iter().flat_map(|name| [flag, name]));
    }
    cargo.args(flags.features.iter().flat_map(|list| ["--features", list]));
    cargo.args(flags.manifest_path.iter().flat_map(|it| [Path::new("--manifest-path"), it]));
    cargo.args(flags.no_default_features.then_some("--no-default-features"));
    cargo.args(flags.locked.then_some("--locked"));
    cargo
}

fn install_target() -> Result<()> {
    let folder = Command::new("rustc").args(["--print=target-libdir", "--target", TARGET]).output();
    let folder = folder.context("cannot run rustc. Install Rust from https://rustup.rs")?.stdout;
    if Path::new(String::from_utf8_lossy(&folder).trim()).is_dir() {
        return Ok(());
    }
    eprintln!("Installing Rust's {TARGET} target.");
    let added = Command::new("rustup").args(["target", "add", TARGET]).status();
    ensure!(
        added.is_ok_and(|status| status.success()),
        "Rust's {TARGET} target is missing, and `rustup target add {TARGET}` failed. Install it in \
         the way that you installed Rust."
    );
    Ok(())
}
