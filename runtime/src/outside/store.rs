//! Slots and keyed data on any storage, each with its last good copy.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, ErrorKind},
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

use greenroom_protocol::{
    store::slot_info,
    store::{SlotInfo, StoreOutcome, StoreResult, Stored},
};
use greenroom_scenes::contain;

use super::{
    Storage,
    keys::{self, BACKUP, DATA, SAVE},
};
use crate::{
    coordinator::{StoreJob, StoreWork},
    format::{self, SaveFormat},
};

pub(super) struct Store {
    storage: Arc<dyn Storage>,
    format: SaveFormat,
    slots: BTreeMap<String, SlotInfo>,
}

/// What a file held and, if that came from its backup, what is wrong with the file itself.
type Read<T> = (T, Option<String>);

impl Store {
    pub(super) fn new(storage: Arc<dyn Storage>, format: SaveFormat) -> Self {
        Self { storage, format, slots: BTreeMap::new() }
    }

    pub(super) fn slots(&self) -> Vec<SlotInfo> {
        self.slots.values().cloned().collect()
    }

    /// What a game starts with, and warnings about what could not be read.
    pub(super) fn contents(&mut self) -> (Stored, Vec<String>) {
        let (mut data, mut warnings) = (BTreeMap::new(), Vec::new());
        let all = self.call(|storage| storage.list()).unwrap_or_else(|cause| {
            warnings.push(format!("cannot list the saves: {cause}."));
            Vec::new()
        });
        let names =
            |ending| BTreeSet::from_iter(all.iter().filter_map(|key| keys::name_in(key, ending)));
        names(SAVE).iter().for_each(|slot| self.look_at(slot));
        for key in names(DATA) {
            match self.read(&key, DATA, |bytes| format::open_data(&bytes)) {
                Ok((value, fallback)) => {
                    warnings.extend(
                        fallback
                            .map(|why| format!("the data \"{key}\" is from its backup: {why}.")),
                    );
                    data.insert(key, Arc::new(value));
                }
                Err(cause) => warnings.push(format!("cannot read the data \"{key}\": {cause}.")),
            }
        }
        (Stored { slots: self.slots(), data }, warnings)
    }

    pub(super) fn run(&mut self, StoreJob { id, name, work }: StoreJob) -> StoreOutcome {
        let (verb, is_slot) = (work.verb(), !matches!(work, StoreWork::SetData(_)));
        let _span = tracing::info_span!("store", verb, name).entered();
        let result =
            self.work(&name, work).map_err(|cause| format!("cannot {verb} \"{name}\": {cause}."));
        if is_slot && result.is_err() {
            self.look_at(&name);
        }
        StoreOutcome { id, name, result }
    }

    fn work(&mut self, name: &str, work: StoreWork) -> Result<StoreResult, String> {
        match work {
            StoreWork::Save { label, snapshot } => {
                let info = slot_info(name, now(), self.format.version, label);
                self.write_slot(&self.format.write(&snapshot, &info)?, info)?;
                Ok(StoreResult::Saved { left_out: snapshot.left_out() })
            }
            StoreWork::Import(text) => {
                let (_, info) = self.format.open(name, text.as_bytes())?;
                self.write_slot(text.as_bytes(), info).map(|()| StoreResult::Imported)
            }
            StoreWork::Read => {
                let ((mut save, info), fallback) =
                    self.read(name, SAVE, |it| self.format.open(name, &it))?;
                self.slots.insert(name.into(), info);
                self.format.migrate(&mut save)?;
                Ok(StoreResult::Read { save: Arc::new(save), assets: Arc::default(), fallback })
            }
            StoreWork::Export => {
                let checked = |bytes: Vec<u8>| self.format.open(name, &bytes).map(|_| bytes);
                let (bytes, fallback) = self.read(name, SAVE, checked)?;
                Ok(StoreResult::Exported { json: crate::text::decode(&bytes).into(), fallback })
            }
            StoreWork::Delete => {
                self.delete(name, SAVE)?;
                self.slots.remove(name);
                Ok(StoreResult::Deleted)
            }
            StoreWork::SetData(None) => self.delete(name, DATA).map(|()| StoreResult::DataWritten),
            StoreWork::SetData(Some(value)) => {
                self.write(name, DATA, &format::seal_data(&value)?, |old| {
                    format::open_data(old).is_ok()
                })?;
                Ok(StoreResult::DataWritten)
            }
        }
    }

    /// Lists the slot if it has any file, so that a load can say what is wrong with a bad one.
    fn look_at(&mut self, slot: &str) {
        let mut has_file = false;
        let read = self.read(slot, SAVE, |bytes| {
            has_file = true;
            self.format.glance(slot, &bytes)
        });
        match read {
            Ok((info, _)) => self.slots.insert(slot.into(), info),
            Err(_) if has_file => {
                self.slots.insert(slot.into(), slot_info(slot, 0, 0, String::new()))
            }
            Err(_) => self.slots.remove(slot),
        };
    }

    fn read<T>(
        &self,
        name: &str,
        ending: &str,
        mut open: impl FnMut(Vec<u8>) -> Result<T, String>,
    ) -> Result<Read<T>, String> {
        let key = keys::escape(name)? + ending;
        let mut attempt = |key: &str| {
            let bytes =
                self.call(|storage| storage.load(key)).map_err(|cause| cause.to_string())?;
            bytes.map(&mut open).transpose()
        };
        let wrong = match attempt(&key) {
            Ok(Some(value)) => return Ok((value, None)),
            Ok(None) => None,
            Err(cause) => Some(cause),
        };
        match (attempt(&(key + BACKUP)), wrong) {
            (Ok(Some(value)), wrong) => {
                Ok((value, Some(wrong.unwrap_or("its own file is missing".into()))))
            }
            (Ok(None), None) => Err("there is no such save".into()),
            (Err(cause), None) => {
                Err(format!("its file is missing, and its backup is bad: {cause}"))
            }
            (_, Some(cause)) => {
                Err(format!("{cause}, and there is no good backup. Use another save"))
            }
        }
    }

    fn write_slot(&mut self, bytes: &[u8], info: SlotInfo) -> Result<(), String> {
        self.write(&info.slot, SAVE, bytes, |old| self.format.open(&info.slot, old).is_ok())?;
        self.slots.insert(info.slot.clone(), info);
        Ok(())
    }

    /// The old file becomes the backup, unless it is bad and would take the place of another.
    fn write(
        &self,
        name: &str,
        ending: &str,
        bytes: &[u8],
        is_good: impl Fn(&[u8]) -> bool,
    ) -> Result<(), String> {
        let key = keys::escape(name)? + ending;
        let backup = format!("{key}{BACKUP}");
        let written = self.call(|storage| {
            let old = match storage.load(&key) {
                Err(cause) if cause.kind() == ErrorKind::FileTooLarge => None,
                old => old?,
            };
            if let Some(old) = old
                && (is_good(&old) || matches!(storage.load(&backup), Ok(None)))
            {
                storage.save(&backup, &old)?;
            }
            storage.save(&key, bytes)
        });
        written.map_err(|cause| {
            format!("{cause}. Check that there is room, and that it may be written")
        })
    }

    /// The backup first, or a crash between the two would bring an older save back.
    fn delete(&self, name: &str, ending: &str) -> Result<(), String> {
        let key = keys::escape(name)? + ending;
        let deleted =
            self.call(|it| it.delete(&format!("{key}{BACKUP}")).and_then(|()| it.delete(&key)));
        deleted.map_err(|cause| cause.to_string())
    }

    /// The storage may be the game's own code.
    fn call<R>(&self, operation: impl FnOnce(&dyn Storage) -> io::Result<R>) -> io::Result<R> {
        contain("the storage", || operation(&*self.storage))
            .map_err(|it| io::Error::other(it.message))?
    }
}

#[expect(clippy::disallowed_methods, reason = "a timestamp reaches scenes only as a recorded fact")]
fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}
