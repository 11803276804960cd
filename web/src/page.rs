//! Making the page that runs a game: its HTML, its JavaScript bindings and its final wasm.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::cargo::Program;

const INDEX: &str = include_str!("index.html");

/// Returns the folder of the page's files, which is beside the program.
pub(crate) fn generate(program: &Program, optimises: bool) -> Result<PathBuf> {
    let folder = program.wasm.with_extension("page");
    if folder.exists() {
        fs::remove_dir_all(&folder)
            .with_context(|| format!("cannot clear {}", folder.display()))?;
    }
    Bindgen::new()
        .input_path(&program.wasm)
        .out_name("game")
        .web(true)?
        .typescript(false)
        .remove_name_section(optimises)
        .generate(&folder)
        .context(
            "wasm-bindgen failed. Install greenroom-web from the same version of greenroom as the \
             game uses",
        )?;
    let wasm = folder.join("game_bg.wasm");
    if optimises {
        optimise(&wasm)?;
    }
    let index = index_html(&program.name, fs::metadata(&wasm)?.len());
    fs::write(folder.join("index.html"), index)?;
    Ok(folder)
}

/// The loading bar is told the size, since a server that compresses the file does not say it.
/// Cargo allows no markup in a program's name.
pub(crate) fn index_html(name: &str, wasm_bytes: u64) -> String {
    INDEX.replace("{{name}}", name).replace("{{wasm_bytes}}", &wasm_bytes.to_string())
}

/// Whether greenroom-web wrote this `index.html`.
pub(crate) fn is_generated(index: &str) -> bool {
    index.contains(r#"<meta name="generator" content="greenroom-web">"#)
}

/// The game works without this, so a missing or an old wasm-opt is only a warning.
fn optimise(wasm: &Path) -> Result<()> {
    let optimised = wasm.with_extension("optimised");
    eprintln!("Running wasm-opt.");
    let ran = Command::new("wasm-opt").arg("-Os").arg(wasm).arg("-o").arg(&optimised).output();
    let problem = match ran {
        Ok(output) if output.status.success() => return Ok(fs::rename(optimised, wasm)?),
        Ok(output) => {
            format!(
                "failed ({})",
                String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("")
            )
        }
        Err(cause) => format!("cannot be run ({cause})"),
    };
    fs::remove_file(optimised).ok();
    eprintln!(
        "warning: wasm-opt {problem}, so the game is larger than it need be. Put a recent binaryen \
         on the PATH, from https://github.com/WebAssembly/binaryen/releases or a package manager."
    );
    Ok(())
}
