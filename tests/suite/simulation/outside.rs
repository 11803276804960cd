//! A storage and an asset source that fail.

use std::{
    io,
    sync::{Arc, Mutex},
    time::Duration,
};

use greenroom::{AssetSource, MemoryStorage, Storage};

use super::{hook::INJECTED, journal::journal};

named! {
    Trouble: ALL [Unreadable Full CutShort Panics]
}

#[derive(Clone, Default)]
pub(super) struct Disk {
    files: MemoryStorage,
    pub(super) trouble: Arc<Mutex<Option<Trouble>>>,
}

impl Disk {
    fn fail_if(&self, trouble: Trouble) -> io::Result<()> {
        if *self.trouble.lock().unwrap() != Some(trouble) {
            return Ok(());
        }
        journal().count("storage", trouble.name());
        if trouble == Trouble::Panics {
            std::panic::resume_unwind(Box::new(INJECTED));
        }
        Err(io::Error::other(INJECTED))
    }
}

impl Storage for Disk {
    fn load(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.fail_if(Trouble::Unreadable)?;
        self.files.load(key)
    }

    fn save(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.fail_if(Trouble::Full)?;
        self.fail_if(Trouble::Panics)?;
        let cut = self.fail_if(Trouble::CutShort);
        self.files.save(key, if cut.is_ok() { bytes } else { &bytes[..bytes.len() / 2] })?;
        cut
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        self.fail_if(Trouble::Panics)?;
        self.files.delete(key)
    }

    fn list(&self) -> io::Result<Vec<String>> {
        self.files.list()
    }
}

/// A file's folder says what is wrong with it.
pub(super) struct Files {
    pub(super) is_slow: bool,
}

impl AssetSource for Files {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if self.is_slow {
            journal().count("asset", "slow");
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
