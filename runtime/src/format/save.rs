//! The save file of one game.

use std::{collections::BTreeMap, sync::Arc};

use greenroom_protocol::{store::SlotInfo, store::slot_info, value::Json};
use greenroom_scenes::contain;
use serde::Deserialize;
use serde_json::json;

use super::{ENGINE, OldSave, Snapshot, sealed};

const SAVE: &str = "save";

/// What makes a save this game's. A failure is a clause about the file: "it is empty".
#[derive(Clone)]
pub(crate) struct SaveFormat {
    pub(crate) game: String,
    pub(crate) version: u32,
    /// By the version that each one upgrades from.
    pub(crate) migrations: BTreeMap<u32, Arc<Migration>>,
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
    pub(crate) fn write(&self, snapshot: &Snapshot, info: &SlotInfo) -> Result<Vec<u8>, String> {
        sealed::seal(SAVE, self.body(snapshot, info))
    }

    /// All of the file but its format and checksum.
    pub(crate) fn body(&self, snapshot: &Snapshot, info: &SlotInfo) -> Json {
        let mut body = json!({
            "engine": ENGINE,
            "game": self.game,
            "game_version": self.version,
            "timestamp": info.timestamp,
            "label": info.label,
            "pointer": snapshot.pointer,
        });
        body["state"] = snapshot.state();
        body
    }

    /// Checks that the file is whole and this game's, and does not migrate it.
    pub(crate) fn open(&self, slot: &str, bytes: &[u8]) -> Result<(Json, SlotInfo), String> {
        let save = sealed::open(SAVE, bytes)?;
        let heading =
            Heading::deserialize(&save).map_err(|cause| format!("it is damaged: {cause}"))?;
        Ok((save, self.info(slot, heading)?))
    }

    /// For listing: it builds no tree and checks no checksum, so it is quick on a large save.
    pub(crate) fn glance(&self, slot: &str, bytes: &[u8]) -> Result<SlotInfo, String> {
        let heading = serde_json::from_str(&crate::text::decode(bytes));
        self.info(slot, heading.map_err(|cause| cause.to_string())?)
    }

    /// Brings an opened save up to this version of the game.
    pub(crate) fn migrate(&self, save: &mut Json) -> Result<(), String> {
        let from = save["game_version"].as_u64().and_then(|version| version.try_into().ok());
        let from: u32 = from.ok_or("it is damaged: it has no game version")?;
        for (version, migration) in self.migrations.range(from.min(self.version)..self.version) {
            let what = format!("the migration from version {version}");
            contain(&what, || migration(&mut OldSave(save))).map_err(|fault| {
                format!("{} (at {})", fault.message, fault.location.unwrap_or_default())
            })?;
        }
        if let Some(version) = save.get_mut("game_version") {
            *version = self.version.into();
        }
        Ok(())
    }

    fn info(&self, slot: &str, heading: Heading) -> Result<SlotInfo, String> {
        let Heading { game, game_version, timestamp, label } = heading;
        if game != self.game {
            return Err(format!("it is a save of another game, \"{game}\""));
        }
        if game_version > self.version {
            return Err(format!(
                "it is from version {game_version} of the game, which is newer than this version \
                 {} (update the game)",
                self.version
            ));
        }
        Ok(slot_info(slot, timestamp, game_version, label))
    }
}
