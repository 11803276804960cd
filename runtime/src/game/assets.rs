//! The methods of [`Game`] that say where assets come from, and what is loaded first.

use std::{fmt::Display, path::Path, sync::Arc, time::Duration};

use greenroom_protocol::Data;
use greenroom_scenes::{api::Handle, key_of};

use super::Game;
use crate::{
    assets::{Preload, Source},
    platform::{AssetFolder, AssetSource},
};

/// Assets and other outside work.
impl Game {
    /// The folder that asset paths start from. The default is `assets`.
    ///
    /// A relative one is looked for in the package under `cargo run` and `cargo test`, then beside
    /// the program, then in the working folder.
    pub fn asset_dir(mut self, dir: impl AsRef<Path>) -> Self {
        self.options.sources.source = Source::Folder(AssetFolder::find(dir.as_ref()));
        self
    }

    /// Reads assets from this source, and not from a folder.
    pub fn asset_source(mut self, source: impl AssetSource) -> Self {
        self.options.sources.source = Source::Custom(Arc::new(source));
        self
    }

    /// Puts a file into the program: `.embed("hero.png", include_bytes!("../assets/hero.png"))`.
    /// It takes the place of a file with that path.
    pub fn embed(mut self, path: &str, bytes: &'static [u8]) -> Self {
        self.options.sources.embedded.insert(path.strip_prefix("./").unwrap_or(path).into(), bytes);
        self
    }

    /// Whether an asset is loaded again in the running game when its file changes. The default is yes
    /// in a debug build, and with the flag `--live-assets`.
    pub fn live_assets(mut self, are_live: bool) -> Self {
        self.options.sources.is_live = are_live;
        self
    }

    /// Holds the first scene behind a progress bar until this asset has loaded or failed:
    /// `.preload::<Texture>("hero.png")`.
    pub fn preload<H: Handle>(mut self, path: &str) -> Self {
        self.options.preloads.assets.push(key_of::<H>(path));
        self
    }

    /// Holds the first scene until this future has ended. Its value becomes the shared value of its
    /// type, and a replay supplies that without running it. A failure is a warning, and leaves
    /// whatever [`Game::shared`] gave.
    pub fn preload_with<T: Data + Clone, E: Display>(
        mut self,
        work: impl Future<Output = Result<T, E>> + Send + 'static,
    ) -> Self {
        self.options.preloads.futures.push(Preload::new(work));
        self
    }

    /// Without a window, a frame waits for the assets and tasks of the frame before, so that runs
    /// repeat exactly. After this many real seconds it goes on without them. The default is 2.
    pub fn patience(mut self, seconds: f32) -> Self {
        self.options.patience = Duration::try_from_secs_f32(seconds).ok();
        self.check_duration("the patience", seconds)
    }
}
