//! Saves in IndexedDB.
//!
//! A [`Storage`] is synchronous and IndexedDB is not. So each job of the store works on a copy in
//! memory of the files that it concerns, inside one transaction. A job is therefore written whole or
//! not at all, and two tabs of one game take turns.

use std::{any::Any, collections::BTreeMap, io, path::Path, sync::Arc};

use js_sys::{Map, Uint8Array};
use wasm_bindgen::prelude::*;

use super::page::io_error;
use crate::platform::{
    folder_storage::FolderStorage,
    storage::{MemoryStorage, Storage},
};

#[wasm_bindgen(module = "/src/platform/web/database.js")]
extern "C" {
    type Transaction;

    #[wasm_bindgen(catch)]
    async fn begin(database: &str, prefix: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, getter)]
    fn files(this: &Transaction) -> Map;

    #[wasm_bindgen(method, catch)]
    async fn commit(this: &Transaction, changes: Map) -> Result<JsValue, JsValue>;
}

#[derive(Clone)]
pub(crate) struct SaveLocation {
    storage: Arc<dyn Storage>,
    /// The database that `storage` is the copy of. None if the game has a storage of its own.
    database: Option<String>,
}

impl SaveLocation {
    /// The storage that a game has chosen, or None if it cannot work on this platform.
    pub(crate) fn chosen(storage: impl Storage) -> Option<Self> {
        let is_folder = (&storage as &dyn Any).is::<FolderStorage>();
        (!is_folder).then(|| Self { storage: Arc::new(storage), database: None })
    }

    /// Many games may share a site, so each has a database, and another for each `save-dir`.
    /// `game` is its name, made safe as a file name.
    pub(crate) fn of_game(game: Option<&str>, folder: Option<&Path>) -> Self {
        let folder = folder.map(|it| format!("/{}", it.display())).unwrap_or_default();
        let database = format!("greenroom/{}{folder}", game.unwrap_or_default());
        Self { storage: Arc::new(MemoryStorage::new()), database: Some(database) }
    }

    /// Use it only inside [`SaveLocation::transaction`].
    pub(crate) fn storage(&self) -> Arc<dyn Storage> {
        self.storage.clone()
    }

    /// Runs `work`, which uses only the keys that start with `prefix`, and returns once the browser
    /// has what it wrote. After an error, nothing has changed.
    pub(crate) async fn transaction<R>(
        &self,
        prefix: &str,
        work: impl FnOnce() -> R,
    ) -> io::Result<R> {
        let Some(database) = &self.database else { return Ok(work()) };
        let transaction: Transaction =
            begin(database, prefix).await.map_err(io_error)?.unchecked_into();
        let mut before = BTreeMap::new();
        transaction.files().for_each(&mut |bytes, key| {
            before.insert(key.as_string().unwrap_or_default(), Uint8Array::new(&bytes).to_vec());
        });
        before.iter().try_for_each(|(key, bytes)| self.storage.save(key, bytes))?;
        let result = work();
        transaction.commit(self.take_changes(before)?).await.map_err(io_error)?;
        Ok(result)
    }

    /// Empties the copy. Returns the new bytes of each file that has changed, or `undefined` for one
    /// that has been deleted.
    fn take_changes(&self, mut before: BTreeMap<String, Vec<u8>>) -> io::Result<Map> {
        let changes = Map::new();
        for key in self.storage.list()? {
            let (old, new) = (before.remove(&key), self.storage.load(&key)?);
            self.storage.delete(&key)?;
            if let Some(bytes) = new.filter(|new| old.as_ref() != Some(new)) {
                changes.set(&key.into(), &Uint8Array::from(&bytes[..]));
            }
        }
        for key in before.into_keys() {
            changes.set(&key.into(), &JsValue::UNDEFINED);
        }
        Ok(changes)
    }
}
