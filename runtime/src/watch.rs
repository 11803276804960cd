//! The game's side of `greenroom-watch`: the files in which one build leaves the game for the next.

use std::{
    io,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    error::Error,
    platform::{self, FolderStorage, IS_BROWSER, Instant, SaveLocation, Storage},
};

const INPUT_LOG: &str = "input.replay";

/// A folder that is empty when the first build starts. Clones share their state.
#[derive(Clone)]
pub(crate) struct Watch {
    folder: PathBuf,
    /// When the tool said that a new build is ready.
    replaced_at: Arc<OnceLock<Instant>>,
}

impl Watch {
    /// None unless the tool has started this program.
    pub(crate) fn find() -> Option<Self> {
        let watch = Self {
            folder: platform::watch_folder().filter(|_| !IS_BROWSER)?,
            replaced_at: Arc::default(),
        };
        let replaced_at = watch.replaced_at.clone();
        platform::on_end_of_input(move || _ = replaced_at.set(platform::now()));
        Some(watch)
    }

    pub(crate) fn replaced_at(&self) -> Option<Instant> {
        self.replaced_at.get().copied()
    }

    /// All the input since the first build started.
    pub(crate) fn input_log(&self) -> PathBuf {
        self.folder.join(INPUT_LOG)
    }

    /// Whether an earlier build has played.
    pub(crate) async fn is_rebuilt(&self) -> bool {
        platform::open_file(&self.input_log()).await.is_ok()
    }

    /// The saves that the game uses instead of the player's. With `players`, they are first copied
    /// from there.
    pub(crate) fn saves(
        &self,
        players: Option<&SaveLocation>,
    ) -> Result<Option<SaveLocation>, Error> {
        let folder = self.folder.join("saves");
        let own = FolderStorage::new(&folder);
        let copy = |players: Arc<dyn Storage>| -> io::Result<()> {
            for key in players.list()? {
                // What cannot be read here could not be loaded there either.
                if let Ok(Some(bytes)) = players.load(&key) {
                    own.save(&key, &bytes)?;
                }
            }
            Ok(())
        };
        let copied = players.map_or(Ok(()), |it| copy(it.storage()));
        copied.map_err(|cause| Error::io("copy the saves to", &folder, cause))?;
        Ok(SaveLocation::chosen(own))
    }

    /// Leaves a value for the next build.
    pub(crate) fn leave(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        platform::write_file(&self.folder.join(name), &serde_json::to_vec(value)?)
    }

    /// What an earlier build has left under this name.
    pub(crate) async fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&platform::read_file(&self.folder.join(name)).await.ok()?).ok()
    }
}
