//! The store's operations on save slots and keyed data, over any storage.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use greenroom_protocol::{
    store::{SlotInfo, StoreOutcome, StoreResult, Stored, slot_info},
    value::Json,
};
use xxhash_rust::xxh3::xxh3_128;

use super::{
    backups::BackedUpStorage,
    job::{StoreJob, StoreWork},
    keys::{self, DATA, SAVE},
};
use crate::{
    format::{Author, Origin, SaveFormat},
    platform::{self, SaveLocation},
};

pub(super) struct Store {
    location: SaveLocation,
    files: BackedUpStorage,
    format: SaveFormat,
    slots: BTreeMap<String, SlotInfo>,
    /// The hashes of the last two saves that this run has written to each file. A file that still has
    /// one of them need not be parsed before it is replaced.
    written: BTreeMap<String, [Option<u128>; 2]>,
}

impl Store {
    pub(super) fn new(location: SaveLocation, format: SaveFormat, author: Author) -> Self {
        Self {
            files: BackedUpStorage::new(location.storage(), author),
            location,
            format,
            slots: BTreeMap::new(),
            written: BTreeMap::new(),
        }
    }

    pub(super) fn slots(&self) -> Vec<SlotInfo> {
        self.slots.values().cloned().collect()
    }

    /// Reads the list of slots and all keyed data, for the start of a game. Also returns warnings
    /// about what could not be read.
    pub(super) async fn contents(&mut self) -> (Stored, Vec<String>) {
        let read = self.location.clone().transaction("", || self.read_contents()).await;
        read.unwrap_or_else(|cause| {
            (Stored::default(), vec![format!("cannot list the saves: {cause}.")])
        })
    }

    fn read_contents(&mut self) -> (Stored, Vec<String>) {
        let (mut stored, mut warnings) = (Stored::default(), Vec::new());
        let all = self.files.list().unwrap_or_else(|cause| {
            warnings.push(format!("cannot list the saves: {cause}."));
            Vec::new()
        });
        let names = |ending| {
            BTreeSet::from_iter(all.iter().filter_map(|key| keys::name_from_key(key, ending)))
        };
        names(SAVE).iter().for_each(|slot| self.refresh_slot(slot));
        for name in names(DATA) {
            let open = |bytes: Vec<u8>| self.format.data.open(&name, &bytes);
            match keys::file_key(&name, DATA).and_then(|key| self.files.read(&key, open)) {
                Ok((value, fallback)) => {
                    let warning = |why| format!("the data \"{name}\" is from its backup: {why}.");
                    warnings.extend(fallback.map(warning));
                    stored.data.insert_mut(name, Arc::new(value));
                }
                Err(cause) => warnings.push(format!("cannot read the data \"{name}\": {cause}.")),
            }
        }
        (Stored { slots: Arc::new(self.slots()), ..stored }, warnings)
    }

    pub(super) async fn run(&mut self, StoreJob { id, name, work }: StoreJob) -> StoreOutcome {
        let verb = work.verb();
        let result = self
            .work_in_transaction(&name, work)
            .await
            .map_err(|cause| format!("cannot {verb} \"{name}\": {}.", cause.trim_end_matches('.')));
        StoreOutcome { id, name, result, warnings: self.files.take_warnings() }
    }

    async fn work_in_transaction(
        &mut self,
        name: &str,
        work: StoreWork,
    ) -> Result<StoreResult, String> {
        let is_slot = !matches!(work, StoreWork::SetData(_));
        let key = keys::file_key(name, if is_slot { SAVE } else { DATA })?;
        let (location, old_slot) = (self.location.clone(), self.slots.get(name).cloned());
        let written = location.transaction(&key, || {
            let _span = tracing::info_span!("store", verb = work.verb(), name).entered();
            let result = self.work(name, &key, work);
            if is_slot && result.is_err() {
                self.refresh_slot(name);
            }
            result
        });
        written.await.unwrap_or_else(|cause| {
            // Nothing was written, so neither the list nor a warning may say that it was.
            self.slots.remove(name);
            self.slots.extend(old_slot.map(|info| (name.into(), info)));
            self.files.take_warnings();
            Err(cause.to_string())
        })
    }

    fn work(&mut self, name: &str, key: &str, work: StoreWork) -> Result<StoreResult, String> {
        match work {
            StoreWork::Save { label, capture, check_loadable } => {
                let info =
                    slot_info(name, platform::unix_time().as_secs(), self.format.version, label);
                let (bytes, document) = self.format.encode(&capture, &info, self.files.author())?;
                check_loadable(Arc::new(document))?;
                self.write_slot(key, &bytes, info)?;
                let earlier = self.written.entry(key.into()).or_default();
                *earlier = [Some(xxh3_128(&bytes)), earlier[0]];
                Ok(StoreResult::Saved { left_out: capture.left_out() })
            }
            StoreWork::Import(text) => {
                let (_, info) = self.format.open(name, text.as_bytes())?;
                self.write_slot(key, text.as_bytes(), info).map(|()| StoreResult::Imported)
            }
            StoreWork::Read => {
                let ((mut save, info), fallback) =
                    self.files.read(key, |bytes| self.format.open(name, &bytes))?;
                self.slots.insert(name.into(), info);
                self.format.migrate(&mut save)?;
                Ok(StoreResult::Read { save: Arc::new(save), assets: Arc::default(), fallback })
            }
            StoreWork::Export => {
                let checked = |bytes: Vec<u8>| self.format.open(name, &bytes).map(|_| bytes);
                let (bytes, fallback) = self.files.read(key, checked)?;
                Ok(StoreResult::Exported { json: crate::text::decode(&bytes)?.into(), fallback })
            }
            StoreWork::Delete => {
                self.files.delete(key, |old| self.format.origin(old))?;
                self.slots.remove(name);
                Ok(StoreResult::Deleted)
            }
            StoreWork::SetData(value) => {
                self.set_data(name, key, value.as_deref()).map(|()| StoreResult::DataWritten)
            }
        }
    }

    /// Refreshes this slot in the list. A slot with a bad file is still listed, so that a load can
    /// say what is wrong with it.
    fn refresh_slot(&mut self, slot: &str) {
        let mut has_file = false;
        let heading = |bytes: Vec<u8>| {
            has_file = true;
            self.format.read_heading(slot, &bytes)
        };
        match keys::file_key(slot, SAVE).and_then(|key| self.files.read(&key, heading)) {
            Ok((info, _)) => self.slots.insert(slot.into(), info),
            Err(_) if has_file => {
                self.slots.insert(slot.into(), slot_info(slot, 0, 0, String::new()))
            }
            Err(_) => self.slots.remove(slot),
        };
    }

    fn write_slot(&mut self, key: &str, bytes: &[u8], info: SlotInfo) -> Result<(), String> {
        let (written, author) = (self.written.get(key), self.files.author());
        let is_own = |old: &[u8]| written.is_some_and(|it| it.contains(&Some(xxh3_128(old))));
        let is_good = |old: &[u8]| is_own(old) || self.format.open(&info.slot, old).is_ok();
        let origin = |old: &[u8]| match is_own(old) {
            true => Origin { author, is_incompatible: false },
            false => self.format.origin(old),
        };
        self.files.write(key, bytes, is_good, origin)?;
        self.slots.insert(info.slot.clone(), info);
        Ok(())
    }

    fn set_data(&mut self, name: &str, key: &str, value: Option<&Json>) -> Result<(), String> {
        let format = &self.format.data;
        let origin = |old: &[u8]| format.origin(name, old);
        let Some(value) = value else { return self.files.delete(key, origin) };
        let bytes = format.write(name, value, self.files.author())?;
        self.files.write(key, &bytes, |old| format.open(name, old).is_ok(), origin)
    }
}
