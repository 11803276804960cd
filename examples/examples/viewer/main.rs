//! Shows a Tiled map, an LDtk project or an Aseprite file, and lists its objects or tags.
//!
//! `cargo run --example viewer -- ASSET_FOLDER PATH [--png OUT] [--level NAME] [--frame N]`

mod export;
pub(crate) mod scene;

use std::{path::PathBuf, process::ExitCode};

use greenroom::prelude::*;

use self::scene::Viewer;

const USAGE: &str = "Give ASSET_FOLDER PATH [--png OUT] [--level NAME] [--frame N].";

#[derive(Default)]
struct Arguments {
    folder: PathBuf,
    path: String,
    png: Option<PathBuf>,
    level: Option<String>,
    frame: Option<u32>,
}

fn parse(mut words: impl Iterator<Item = String>) -> Result<Arguments, String> {
    let (mut arguments, mut plain) = (Arguments::default(), Vec::new());
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or(format!("{word} needs a value. {USAGE}"));
        match &*word {
            "--png" => arguments.png = Some(value()?.into()),
            "--level" => arguments.level = Some(value()?),
            "--frame" => {
                let number = value()?.parse().map_err(|_| "--frame needs a number, from 0.")?;
                arguments.frame = Some(number);
            }
            _ if word.starts_with("--") => return Err(format!("there is no flag {word}. {USAGE}")),
            _ => plain.push(word),
        }
    }
    let [folder, path] =
        plain.try_into().map_err(|_| format!("it needs a folder and a path. {USAGE}"))?;
    let folder = std::path::absolute(folder).map_err(|error| format!("{error}. {USAGE}"))?;
    Ok(Arguments { folder, path, ..arguments })
}

impl Arguments {
    fn game(&self) -> Game {
        Game::new("viewer").asset_dir(&self.folder).filter(Filter::Nearest).patience(120.0)
    }

    /// Tiled and Aseprite both write JSON. Only a sheet has frames.
    fn viewer(&self) -> Viewer {
        let path = self.path.to_lowercase();
        let has_frames = || {
            let bytes = std::fs::read(self.folder.join(&self.path)).unwrap_or_default();
            serde_json::from_slice::<serde_json::Value>(&bytes)
                .is_ok_and(|it| it.get("frames").is_some())
        };
        let is_map =
            [".tmx", ".tmj", ".xml", ".world", ".ldtk"].iter().any(|it| path.ends_with(it))
                || path.ends_with(".json") && !has_frames();
        Viewer::new(&self.path, is_map, self.level.clone(), self.frame)
    }
}

pub(crate) fn run(
    words: impl Iterator<Item = String>,
) -> Result<ExitCode, Box<dyn std::error::Error>> {
    let arguments = parse(words)?;
    let Some(png) = &arguments.png else {
        return Ok(arguments.game().title(&arguments.path).run(arguments.viewer()));
    };
    pollster::block_on(export::write_png(|| arguments.game(), arguments.viewer(), png))?;
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run(std::env::args().skip(1)).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}
