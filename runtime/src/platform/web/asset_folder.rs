//! The default source of assets: the folder `assets` beside the page.

use std::{io, path::Path, time::Duration};

use super::fetch::fetch;
use crate::platform::asset_source::{FileVersion, LARGEST_ASSET, asset_too_large};

/// Whatever folder the game names, greenroom-web publishes it as `assets`.
pub(crate) struct AssetFolder {
    is_default: bool,
}

impl AssetFolder {
    pub(crate) fn find(folder: &Path) -> Self {
        Self { is_default: folder == Path::new("assets") }
    }

    pub(crate) async fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        fetch(format!("assets/{path}"), LARGEST_ASSET).await.map_err(|cause| {
            io::Error::other(match cause.kind() {
                io::ErrorKind::FileTooLarge => asset_too_large(),
                io::ErrorKind::NotFound if self.is_default => {
                    format!("{cause}. Check the path and its letter case")
                }
                io::ErrorKind::NotFound => format!(
                    "{cause}. Check the path and its letter case, and give the folder of \
                     `Game::asset_dir` to `greenroom-web --assets`"
                ),
                _ => format!("{cause}. Check the connection, and reload the page"),
            })
        })
    }

    pub(crate) fn version(&self, _path: &str) -> Option<FileVersion> {
        None
    }

    pub(crate) fn watch(&self) -> Option<FolderWatcher> {
        None
    }
}

/// A server does not say when its files change, so a browser has no value of this type.
pub(crate) enum FolderWatcher {}

impl FolderWatcher {
    pub(crate) fn take_change_older_than(&self, _age: Duration) -> bool {
        match *self {}
    }
}
