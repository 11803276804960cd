use std::{
    env, fs, io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use super::{LARGEST_FILE, too_large};

/// Where a game's assets come from, in place of the asset folder: an archive, say.
///
/// Paths are relative, use `/`, and never hold `..`. Its methods may block.
pub trait AssetSource: Send + Sync + 'static {
    /// The whole file.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// When the file last changed. In a debug build, a texture is loaded again when this does.
    #[expect(unused_variables, reason = "the name documents the method")]
    fn changed_at(&self, path: &str) -> Option<SystemTime> {
        None
    }
}

/// The path without a leading `./`, if it stays in the folder on every platform.
pub(super) fn checked(path: &str) -> Result<&str, String> {
    let path = path.strip_prefix("./").unwrap_or(path);
    let is_odd = |part: &str| {
        part.trim_end_matches([' ', '.']).is_empty() || part.contains(['\\', ':', '\0'])
    };
    if path.split('/').any(is_odd) {
        return Err("the path must stay inside the asset folder. Give a relative one, with `/` \
                    between its parts and no `..`"
            .into());
    }
    Ok(path)
}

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
        } else if found.len() > LARGEST_FILE as u64 {
            Err(io::Error::other(too_large()))
        } else {
            fs::read(file)
        }
    }
}

impl AssetSource for AssetFolder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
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

    fn changed_at(&self, path: &str) -> Option<SystemTime> {
        fs::metadata(self.0.join(path)).and_then(|file| file.modified()).ok()
    }
}
