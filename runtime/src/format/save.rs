//! The save file of one game.

use std::{collections::BTreeMap, sync::Arc};

use greenroom_protocol::{
    Capture, SaveDocument,
    store::{SlotInfo, slot_info},
    value::Json,
};
use serde::Deserialize;
use serde_json::json;

use super::{
    ENGINE,
    capture::GameCapture,
    container::{self, Author, Origin, Unreadable, Versions},
    data::DataFormat,
    migration::{OldSave, run_migration},
};

const SAVE: &str = "save";

/// Reads and writes the saves of one game. An error is a clause about the file, such as "it is
/// empty".
#[derive(Clone)]
pub(crate) struct SaveFormat {
    pub(crate) game: String,
    pub(crate) version: u32,
    /// The migrations, keyed by the version of the game that each one upgrades from.
    pub(crate) migrations: BTreeMap<u32, Arc<Migration>>,
    pub(crate) data: DataFormat,
}

type Migration = dyn Fn(&mut OldSave<'_>) + Send + Sync;

/// What a list of saves shows.
#[derive(Deserialize)]
struct Heading {
    game: String,
    game_version: u32,
    timestamp: u64,
    label: String,
}

impl SaveFormat {
    /// Returns the bytes of a file, and what a load would parse them into.
    pub(crate) fn encode(
        &self,
        capture: &GameCapture,
        info: &SlotInfo,
        author: Author,
    ) -> Result<(Vec<u8>, SaveDocument), String> {
        let body = self.body(capture, info, capture.state(Capture::to_outline));
        container::encode(SAVE, author, body, |scene| {
            Some(capture.scenes[scene].capture.entities.reader())
        })
    }

    /// The save as a replay holds it, with no format header or checksum.
    pub(crate) fn document(&self, capture: &GameCapture) -> SaveDocument {
        self.body(capture, &SlotInfo::default(), capture.state(Capture::to_json)).into()
    }

    fn body(&self, capture: &GameCapture, info: &SlotInfo, state: Json) -> Json {
        let mut body = json!({
            "engine": ENGINE,
            "game": self.game,
            "game_version": self.version,
            "timestamp": info.timestamp,
            "label": info.label,
            "pointer": capture.pointer,
        });
        body["state"] = state;
        body
    }

    /// Checks that the file is whole and this game's, and does not migrate it.
    pub(crate) fn open(
        &self,
        slot: &str,
        bytes: &[u8],
    ) -> Result<(SaveDocument, SlotInfo), Unreadable> {
        let save = container::decode(SAVE, bytes)?;
        let heading = Heading::deserialize(save.outline())
            .map_err(|cause| format!("it is damaged: {cause}"))?;
        Ok((save, self.info(slot, heading)?))
    }

    /// Reads only what the list of saves shows, and checks no checksum, so it is quick on a large
    /// save.
    pub(crate) fn read_heading(&self, slot: &str, bytes: &[u8]) -> Result<SlotInfo, Unreadable> {
        let heading = serde_json::from_str(&crate::text::decode(bytes)?);
        self.info(slot, heading.map_err(|cause| cause.to_string())?)
    }

    pub(crate) fn origin(&self, bytes: &[u8]) -> Origin {
        let versions = Versions::of(bytes);
        versions.origin(versions.game_version > u64::from(self.version))
    }

    /// Brings an opened save up to this version of the game.
    pub(crate) fn migrate(&self, document: &mut SaveDocument) -> Result<(), String> {
        let from =
            document.outline()["game_version"].as_u64().and_then(|version| version.try_into().ok());
        let from: u32 = from.ok_or("it is damaged: it has no game version")?;
        let migrations = self.migrations.range(from.min(self.version)..self.version);
        if migrations.clone().next().is_some() {
            *document = document.to_json().into();
        }
        let save = document.outline_mut();
        for (&version, migration) in migrations {
            run_migration(version, || migration(&mut OldSave(save)))?;
        }
        if let Some(version) = save.get_mut("game_version") {
            *version = self.version.into();
        }
        Ok(())
    }

    fn info(&self, slot: &str, heading: Heading) -> Result<SlotInfo, Unreadable> {
        let Heading { game, game_version, timestamp, label } = heading;
        if game != self.game {
            return Err(format!("it is a save of another game, \"{game}\"").into());
        }
        if game_version > self.version {
            return Err(Unreadable::Incompatible(format!(
                "it is from version {game_version} of the game, which is newer than this version \
                 {} (update the game)",
                self.version
            )));
        }
        Ok(slot_info(slot, timestamp, game_version, label))
    }
}
