//! Where a game's saves are kept.

use std::{io, path::Path, sync::Arc};

use crate::platform::{folder_storage::FolderStorage, storage::Storage};

#[derive(Clone)]
pub(crate) struct SaveLocation(Arc<dyn Storage>);

impl SaveLocation {
    /// The storage that a game has chosen, or None if it cannot work on this platform.
    pub(crate) fn chosen(storage: impl Storage) -> Option<Self> {
        Some(Self(Arc::new(storage)))
    }

    /// The folder that `--save-dir` names, or else the game's folder in the user's data folder.
    /// `game` is its name, made safe as a file name.
    pub(crate) fn of_game(game: Option<&str>, folder: Option<&Path>) -> Self {
        let default = || Some(directories::BaseDirs::new()?.data_dir().join(game?));
        let folder = folder.map(Into::into).or_else(default).unwrap_or_else(|| "saves".into());
        Self(Arc::new(FolderStorage::new(folder)))
    }

    /// Use it only inside [`SaveLocation::transaction`].
    pub(crate) fn storage(&self) -> Arc<dyn Storage> {
        self.0.clone()
    }

    /// Runs `work`, which uses only the keys that start with the prefix. Here each of its writes
    /// lasts by itself.
    pub(crate) async fn transaction<R>(
        &self,
        _prefix: &str,
        work: impl FnOnce() -> R,
    ) -> io::Result<R> {
        Ok(work())
    }
}
