//! A loading screen: one scene asks for the files and shows progress, and the next one uses them.

use std::{io, path::Path, time::Duration};

use greenroom::{AssetSource, JsonFile, prelude::*};
use serde::{Deserialize, Serialize};

/// An asset source that is slow on purpose, so that the loading screen can be seen. A real game
/// would use the asset folder.
struct SlowDisk;

impl AssetSource for SlowDisk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (name, wait) = match Path::new(path).file_stem().and_then(|stem| stem.to_str()) {
            Some("1") => ("Mill Pond", 200),
            Some("2") => ("Old Quarry", 500),
            _ => ("Summit", 900),
        };
        #[allow(clippy::disallowed_methods, reason = "it stands in for a slow disk")]
        std::thread::sleep(Duration::from_millis(wait));
        Ok(format!(r#"{{ "name": "{name}" }}"#).into())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Loading(Vec<JsonFile>);

impl Scene for Loading {
    const NAME: &str = "loading";

    fn enter(&mut self, cx: &mut Cx) {
        self.0 = (1..=3).map(|number| cx.assets.json(&format!("levels/{number}.json"))).collect();
    }

    fn update(&mut self, cx: &mut Cx) {
        if cx.assets.is_loaded() {
            let levels = self.0.iter().filter_map(|file| cx.assets.parse(file)).collect();
            cx.stack.with(Transition::fade(0.5).frozen()).change(Levels(levels));
        }
    }

    fn view(&self, cx: &Cx, view: &mut View<Self>) {
        view.anchored(Anchor::Center, |view| {
            view.text(format!("Loading {:.0}%", cx.assets.progress() * 100.0)).size(32.0);
        });
    }
}

#[derive(Serialize, Deserialize)]
struct Level {
    name: String,
}

#[derive(Serialize, Deserialize)]
struct Levels(Vec<Level>);

impl Scene for Levels {
    const NAME: &str = "levels";

    fn view(&self, _: &Cx, view: &mut View<Self>) {
        view.panel(Anchor::Center, |view| {
            for level in &self.0 {
                view.text(&level.name);
            }
        });
    }
}

pub(crate) fn game() -> Game {
    Game::new("loading").standard_flags().asset_source(SlowDisk).patience(60.0)
}

fn main() -> std::process::ExitCode {
    game().run(Loading::default())
}
