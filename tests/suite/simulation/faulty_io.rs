//! A storage and an asset source that fail on demand.

use std::{
    io,
    sync::{Arc, Mutex},
    time::Duration,
};

use greenroom::{AssetSource, MemoryStorage, Storage};

use super::{checker::checker, hook::INJECTED};

named! {
    StorageFault: ALL [Unreadable Full CutShort Panics]
}

#[derive(Clone, Default)]
pub(super) struct FaultyStorage {
    files: MemoryStorage,
    pub(super) fault: Arc<Mutex<Option<StorageFault>>>,
}

impl FaultyStorage {
    fn fail_if(&self, fault: StorageFault) -> io::Result<()> {
        if *self.fault.lock().unwrap() != Some(fault) {
            return Ok(());
        }
        checker().count("storage", fault.name());
        if fault == StorageFault::Panics {
            std::panic::resume_unwind(Box::new(INJECTED));
        }
        Err(io::Error::other(INJECTED))
    }
}

impl Storage for FaultyStorage {
    fn load(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.fail_if(StorageFault::Unreadable)?;
        self.files.load(key)
    }

    fn save(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.fail_if(StorageFault::Full)?;
        self.fail_if(StorageFault::Panics)?;
        let cut = self.fail_if(StorageFault::CutShort);
        self.files.save(key, if cut.is_ok() { bytes } else { &bytes[..bytes.len() / 2] })?;
        cut
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        self.fail_if(StorageFault::Panics)?;
        self.files.delete(key)
    }

    fn list(&self) -> io::Result<Vec<String>> {
        self.files.list()
    }
}

/// An asset source in which the folder of a path decides how reading it fails.
pub(super) struct FaultyAssets {
    pub(super) is_slow: bool,
}

impl AssetSource for FaultyAssets {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if self.is_slow {
            checker().count("asset", "slow");
            std::thread::sleep(Duration::from_millis(15));
        }
        match path.split('/').next() {
            Some("good") => Ok("[1]".into()),
            Some("bad") => Ok("[1".into()),
            Some("panics") => std::panic::resume_unwind(Box::new(INJECTED)),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
