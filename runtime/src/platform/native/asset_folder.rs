//! The default source of assets: a folder.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::time::now;
use crate::{
    platform::asset_source::{FileVersion, LARGEST_ASSET, asset_too_large},
    sync::lock,
};

pub(crate) struct AssetFolder(PathBuf);

/// Hears from the system when anything in a folder changes.
pub(crate) struct FolderWatcher {
    /// The time of the oldest change that has not been taken.
    change: Arc<Mutex<Option<Instant>>>,
    _watcher: RecommendedWatcher,
}

impl AssetFolder {
    /// A relative folder is looked for in the package under `cargo run` and `cargo test`, then
    /// beside the program, then in the working folder.
    pub(crate) fn find(folder: &Path) -> Self {
        let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
        let program = env::current_exe().ok().and_then(|it| Some(it.parent()?.to_owned()));
        let bases = [package, program, env::current_dir().ok()].into_iter().flatten();
        let places: Vec<_> = bases.map(|base| base.join(folder)).collect();
        let found = places.iter().find(|place| place.is_dir()).or(places.first());
        Self(found.map_or(folder, PathBuf::as_path).into())
    }

    fn open(&self, path: &str) -> io::Result<Vec<u8>> {
        let file = self.0.join(path).canonicalize()?;
        let found = fs::metadata(&file)?;
        if !file.starts_with(self.0.canonicalize()?) {
            Err(io::Error::other("it is a link out of the asset folder. Copy the file in"))
        } else if !found.is_file() {
            Err(io::Error::other("it is not a file. Check the path"))
        } else if found.len() > LARGEST_ASSET as u64 {
            Err(io::Error::other(asset_too_large()))
        } else {
            fs::read(file)
        }
    }

    pub(crate) async fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.open(path).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound if !self.0.is_dir() => io::Error::other(format!(
                "there is no such file, and no folder {}. Make it, or set `Game::asset_dir`",
                self.0.display()
            )),
            io::ErrorKind::NotFound => io::Error::other(format!(
                "there is no such file in {}, where paths start. Check the path and its letter case",
                self.0.display()
            )),
            _ => cause,
        })
    }

    pub(crate) fn version(&self, path: &str) -> Option<FileVersion> {
        let file = fs::metadata(self.0.join(path)).ok()?;
        Some(FileVersion { changed_at: file.modified().ok()?, length: file.len() })
    }

    /// None if the folder is missing, or the system will watch no more.
    pub(crate) fn watch(&self) -> Option<FolderWatcher> {
        let change = Arc::new(Mutex::new(None));
        let noted = change.clone();
        let note = move |_| {
            lock(&noted).get_or_insert_with(now);
        };
        // The default would also tell of each file that the game itself opens.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(note, config).ok()?;
        watcher.watch(&self.0, RecursiveMode::Recursive).ok()?;
        Some(FolderWatcher { change, _watcher: watcher })
    }
}

impl FolderWatcher {
    pub(crate) fn take_change_older_than(&self, age: Duration) -> bool {
        let mut change = lock(&self.change);
        change.take_if(|time| time.elapsed() >= age).is_some()
    }
}
