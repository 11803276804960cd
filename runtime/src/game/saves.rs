//! The methods of [`Game`] for saves, migrations and replays.

use std::{path::Path, sync::Arc};

use greenroom_protocol::value::Json;

use super::Game;
use crate::{
    format::OldSave,
    platform::{FolderStorage, SaveLocation, Storage},
};

/// Saves and replays.
impl Game {
    /// The game's own version, which its saves carry. The default is 1. A newer save is refused.
    pub fn version(mut self, version: u32) -> Self {
        self.config.format.version = version;
        self
    }

    /// Edits a save of version `from` into one of the next version. An older save goes through each
    /// later migration in turn, and a version that needs none may be skipped. A panic fails the load.
    pub fn migration(
        mut self,
        from: u32,
        migrate: impl Fn(&mut OldSave<'_>) + Send + Sync + 'static,
    ) -> Self {
        let is_first = self.config.format.migrations.insert(from, Arc::new(migrate)).is_none();
        self.check(is_first, || format!("there are two migrations from version {from}. Join them."))
    }

    /// Edits keyed data that version `from` or an earlier one wrote, given its key and its value.
    ///
    /// It runs as the game starts, and the file changes when the key is next set. After a panic
    /// the key reads as missing, with a warning, and its file is not lost.
    pub fn data_migration(
        mut self,
        from: u32,
        migrate: impl Fn(&str, &mut Json) + Send + Sync + 'static,
    ) -> Self {
        let is_first = self.config.format.data.migrations.insert(from, Arc::new(migrate)).is_none();
        self.check(is_first, || {
            format!("there are two data migrations from version {from}. Join them.")
        })
    }

    /// Keeps saves in this folder. The default is the platform's data folder, under the game's
    /// name, and for [`Game::headless`] a private store in memory.
    pub fn save_dir(self, dir: impl AsRef<Path>) -> Self {
        self.storage(FolderStorage::new(dir))
    }

    /// Keeps saves in this storage.
    pub fn storage(mut self, storage: impl Storage) -> Self {
        self.options.saves = SaveLocation::chosen(storage);
        self
    }

    /// Writes a replay to this file as the game runs.
    pub fn record(mut self, file: impl AsRef<Path>) -> Self {
        self.options.record = Some(file.as_ref().into());
        self
    }

    /// Plays this replay in place of the player, with its seed and its first scene, and fails at the
    /// first checked frame that differs. It reads and writes no saves.
    pub fn replay(mut self, file: impl AsRef<Path>) -> Self {
        self.options.replay = Some(file.as_ref().into());
        self
    }

    /// On every frame, saves the game, loads it into a copy, and plays the frame in both. The first
    /// difference is an error that names its frame, scene and path. It is slow: use it in tests.
    pub fn verify_saves(mut self) -> Self {
        self.options.verifies_saves = true;
        self
    }
}
