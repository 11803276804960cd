use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, Mutex, MutexGuard},
};

use crate::sync::lock;

/// The most bytes that a save or a key's data may take.
pub(crate) const LARGEST_FILE: usize = 256 << 20;

/// Where a game's saves and keyed data are kept: bytes under keys.
///
/// Keys are safe as file names. greenroom calls these methods one at a time on a thread of its own,
/// so they may block. It adds checksums and keeps backups itself.
///
/// ```
/// # use greenroom::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// # pollster::block_on(async {
/// # #[derive(Serialize, Deserialize)] struct Level;
/// # impl Scene for Level { const NAME: &str = "level"; }
/// use greenroom::{MemoryStorage, Storage};
///
/// let storage = MemoryStorage::new();
/// let game = Game::new("quest").scene::<Level>().storage(storage.clone());
/// game.headless(Level).await?.save("quick").await?;
/// assert_eq!(storage.list().unwrap(), ["quick.json"]);
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
pub trait Storage: Send + Sync + 'static {
    /// The bytes under this key, or None if there are none.
    fn load(&self, key: &str) -> io::Result<Option<Vec<u8>>>;

    /// Replaces the bytes under this key. After a failure or a crash it should hold the old bytes or
    /// the new ones; after success, the new ones for good.
    fn save(&self, key: &str, bytes: &[u8]) -> io::Result<()>;

    /// Removes this key. One that is not there is no error.
    fn delete(&self, key: &str) -> io::Result<()>;

    /// Every key, in any order.
    fn list(&self) -> io::Result<Vec<String>>;
}

/// A [`Storage`] that lasts as long as the process. Clones share their contents.
///
/// ```
#[doc = in_a_test!()]
/// let disk = MemoryStorage::new();
/// let run = || Game::new("quest").storage(disk.clone()).headless(Level);
/// run().await?.set_data("best", &120).await?;
/// assert_eq!(run().await?.data("best")?, Some(120));
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryStorage(Arc<Mutex<BTreeMap<String, Vec<u8>>>>);

impl MemoryStorage {
    /// Creates an empty storage.
    pub fn new() -> Self {
        Self::default()
    }

    fn contents(&self) -> MutexGuard<'_, BTreeMap<String, Vec<u8>>> {
        lock(&self.0)
    }
}

impl Storage for MemoryStorage {
    fn load(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.contents().get(key).cloned())
    }

    fn save(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.contents().insert(key.into(), bytes.into());
        Ok(())
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        self.contents().remove(key);
        Ok(())
    }

    fn list(&self) -> io::Result<Vec<String>> {
        Ok(self.contents().keys().cloned().collect())
    }
}
