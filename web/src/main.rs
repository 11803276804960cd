//! Builds a greenroom game for the browser, and serves it or packs it for itch.io.

mod cargo;
mod export;
mod page;
mod server;
mod site;
#[cfg(test)]
mod tests;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::Parser;

use self::{cargo::CargoFlags, site::Site};

/// Builds the game in this folder for the browser, and serves it on this machine.
#[derive(Parser)]
#[command(version)]
struct Flags {
    /// Write the game to DIR and to DIR.zip, which itch.io accepts, and do not serve it
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Serve on this port, or with 0, on any free one. A browser keeps saves apart for each port
    #[arg(long, value_name = "N", default_value_t = 4000, conflicts_with = "out")]
    port: u16,

    /// The game's asset folder [default: `assets`, beside its Cargo.toml]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,

    /// Build sooner, with few optimisations and no wasm-opt. The game is larger and slower
    #[arg(long)]
    quick: bool,

    #[command(flatten)]
    cargo: CargoFlags,
}

fn main() -> ExitCode {
    match run(Flags::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(flags: Flags) -> Result<()> {
    // These fail now, and not after minutes of building.
    flags.assets.as_deref().map(site::check_asset_folder).transpose()?;
    flags.out.as_deref().map(export::check_destination).transpose()?;
    match &flags.out {
        Some(out) => export::export(&build(&flags)?, out),
        None => {
            let server = server::listen(flags.port)?;
            server::serve(&server, &build(&flags)?)
        }
    }
}

fn build(flags: &Flags) -> Result<Site> {
    let program = cargo::build(&flags.cargo, flags.quick)?;
    // wasm-opt takes a minute or so, which is too long to wait for each time that a game is tried.
    let page = page::generate(&program, flags.out.is_some() && !flags.quick)?;
    let assets = flags.assets.clone().unwrap_or_else(|| program.package_folder.join("assets"));
    Ok(Site { page, assets })
}
