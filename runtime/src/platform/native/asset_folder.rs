//! The default source of assets: a folder.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use crate::platform::asset_source::{LARGEST_ASSET, asset_too_large};

pub(crate) struct AssetFolder(PathBuf);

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

    pub(crate) fn changed_at(&self, path: &str) -> Option<SystemTime> {
        fs::metadata(self.0.join(path)).and_then(|file| file.modified()).ok()
    }
}
