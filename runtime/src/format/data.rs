//! The file of one key's data, and its migrations.

use std::{collections::BTreeMap, sync::Arc};

use greenroom_protocol::{store::Stored, value::Json};
use serde_json::json;

use super::{
    container::{self, Author, Origin, Unreadable, Versions},
    migration::run_migration,
    preferences::PREFERENCES_KEY,
};

const DATA: &str = "data";

type Migration = dyn Fn(&str, &mut Json) + Send + Sync;

/// Reads and writes the files of keyed data. An error is a clause about the file, such as "it is
/// empty".
#[derive(Clone, Default)]
pub(crate) struct DataFormat {
    /// The migrations, keyed by the version of the game that each one upgrades from.
    pub(crate) migrations: BTreeMap<u32, Arc<Migration>>,
}

impl DataFormat {
    /// The version of the game that last changed the data's shape, or 0. Files carry this in place
    /// of the game's own version, so that builds with the same shapes can share them.
    fn version(&self) -> u64 {
        self.migrations.last_key_value().map_or(0, |(&from, _)| u64::from(from) + 1)
    }

    pub(crate) fn write(&self, key: &str, value: &Json, author: Author) -> Result<Vec<u8>, String> {
        let body = match self.version() {
            version if version == 0 || key == PREFERENCES_KEY => json!({ "value": value }),
            version => json!({ "data_version": version, "value": value }),
        };
        container::encode(DATA, author, body, |_| None).map(|(bytes, _)| bytes)
    }

    /// Reads a file, and returns its value after any migrations.
    pub(crate) fn open(&self, key: &str, bytes: &[u8]) -> Result<Json, Unreadable> {
        let mut file = std::mem::take(container::decode(DATA, bytes)?.outline_mut());
        let version = file["data_version"].as_u64().unwrap_or(0);
        if version > self.version() {
            return Err(Unreadable::Incompatible(format!(
                "it was migrated for version {version} of the game, which is newer than this one \
                 (update the game)"
            )));
        }
        let mut value = file["value"].take();
        self.migrate(version, key, &mut value).map_err(Unreadable::Incompatible)?;
        Ok(value)
    }

    pub(crate) fn origin(&self, key: &str, bytes: &[u8]) -> Origin {
        let is_incompatible = matches!(self.open(key, bytes), Err(Unreadable::Incompatible(_)));
        Versions::of(bytes).origin(is_incompatible)
    }

    /// Migrates all the keyed data in a replay, which `version` of the game recorded.
    pub(crate) fn migrate_all(&self, version: u32, stored: &mut Stored) -> Result<(), String> {
        if u64::from(version) < self.version() {
            for (key, old) in &stored.data.clone() {
                let mut value = Json::clone(old);
                self.migrate(version.into(), key, &mut value)?;
                stored.data.insert_mut(key.clone(), Arc::new(value));
            }
        }
        Ok(())
    }

    fn migrate(&self, version: u64, key: &str, value: &mut Json) -> Result<(), String> {
        // The engine's own data is not the game's to migrate.
        if key == PREFERENCES_KEY {
            return Ok(());
        }
        let mut due = self.migrations.iter().filter(|&(&from, _)| u64::from(from) >= version);
        due.try_for_each(|(&from, migration)| run_migration(from, || migration(key, value)))
    }
}
