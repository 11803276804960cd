//! Reading, replacing and deleting one file so that nothing of value is lost.
//!
//! Each file has a backup, which is its last good version. A version that must never be lost, such
//! as one from a newer build, is also copied to a name that nothing writes again.

use std::{
    io::{self, ErrorKind},
    sync::Arc,
};

use greenroom_scenes::catch_panic;
use xxhash_rust::xxh3::xxh3_64;

use super::keys::BACKUP;
use crate::{
    format::{Author, Origin, Unreadable},
    platform::Storage,
};

pub(super) struct BackedUpStorage {
    storage: Arc<dyn Storage>,
    author: Author,
    has_warned_of_script: bool,
    warnings: Vec<String>,
}

/// The value that was read and, if it came from the backup, what is wrong with the main file.
pub(super) type Read<T> = (T, Option<String>);

impl BackedUpStorage {
    pub(super) fn new(storage: Arc<dyn Storage>, author: Author) -> Self {
        Self { storage, author, has_warned_of_script: false, warnings: Vec::new() }
    }

    pub(super) fn author(&self) -> Author {
        self.author
    }

    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub(super) fn list(&self) -> io::Result<Vec<String>> {
        self.call(|storage| storage.list())
    }

    pub(super) fn read<T>(
        &self,
        key: &str,
        mut open: impl FnMut(Vec<u8>) -> Result<T, Unreadable>,
    ) -> Result<Read<T>, String> {
        let mut attempt = |key: &str| {
            let bytes = self.call(|storage| storage.load(key)).map_err(|it| it.to_string())?;
            bytes.map(&mut open).transpose()
        };
        let damage = match attempt(key) {
            Ok(Some(value)) => return Ok((value, None)),
            Ok(None) => None,
            Err(Unreadable::Damaged(cause)) => Some(cause),
            Err(Unreadable::Incompatible(cause)) => return Err(cause),
        };
        match (attempt(&format!("{key}{BACKUP}")), damage) {
            (Ok(Some(value)), damage) => {
                Ok((value, Some(damage.unwrap_or("its own file is missing".into()))))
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

    /// Replaces a file. The old file becomes the backup, unless it is bad and there is already a
    /// backup or a permanent copy.
    pub(super) fn write(
        &mut self,
        key: &str,
        bytes: &[u8],
        is_good: impl Fn(&[u8]) -> bool,
        origin: impl Fn(&[u8]) -> Origin,
    ) -> Result<(), String> {
        let backup = format!("{key}{BACKUP}");
        let mut replace = || {
            if let Some(old) = self.load_to_replace(key)? {
                let is_copied = self.copy_if_irreplaceable(key, &old, &origin)?;
                let older = self.load_to_replace(&backup)?;
                if is_good(&old) || older.is_none() && !is_copied {
                    older.map_or(Ok(false), |it| self.copy_if_irreplaceable(key, &it, &origin))?;
                    self.call(|storage| storage.save(&backup, &old))?;
                }
            }
            self.call(|storage| storage.save(key, bytes))
        };
        replace().map_err(|cause| {
            format!("{cause}. Check that there is room, and that it may be written")
        })?;
        self.warn_of_script();
        Ok(())
    }

    /// Deletes a file and its backup. The backup goes first, or a crash between the two would bring
    /// an older save back.
    pub(super) fn delete(
        &mut self,
        key: &str,
        origin: impl Fn(&[u8]) -> Origin,
    ) -> Result<(), String> {
        let deleted = [&format!("{key}{BACKUP}"), key].into_iter().try_for_each(|file| {
            let old = self.load_to_replace(file)?;
            old.map_or(Ok(false), |old| self.copy_if_irreplaceable(key, &old, &origin))?;
            self.call(|storage| storage.delete(file))
        });
        deleted.map(|()| self.warn_of_script()).map_err(|cause| cause.to_string())
    }

    /// Reads a file that is about to be replaced. One that is too large for any build to have
    /// written counts as missing, since it is not worth keeping.
    fn load_to_replace(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        match self.call(|storage| storage.load(key)) {
            Err(cause) if cause.kind() == ErrorKind::FileTooLarge => Ok(None),
            loaded => loaded,
        }
    }

    /// Makes a permanent copy of `bytes`, the old contents of `key` or of its backup, if this run
    /// must not destroy them. Returns whether there is such a copy.
    fn copy_if_irreplaceable(
        &mut self,
        key: &str,
        bytes: &[u8],
        origin: impl Fn(&[u8]) -> Origin,
    ) -> io::Result<bool> {
        let why = match origin(bytes) {
            Origin { is_incompatible: true, .. } => "which this build cannot read",
            Origin { author: Author::Player, .. } if self.author == Author::Script => {
                "which the player wrote"
            }
            _ => return Ok(false),
        };
        // The copy is named after its contents, so that it never replaces a different copy.
        let copy = format!("{key}.kept-{:016x}", xxh3_64(bytes));
        if self.load_to_replace(&copy)?.as_deref() != Some(bytes) {
            self.call(|storage| storage.save(&copy, bytes))?;
            self.warnings.push(format!(
                "an earlier \"{key}\", {why}, is kept as \"{copy}\". Rename it to have it back."
            ));
        }
        Ok(true)
    }

    fn warn_of_script(&mut self) {
        if self.author == Author::Script && !std::mem::replace(&mut self.has_warned_of_script, true)
        {
            let warning = "this scripted run writes to the player's own saves. Give `--save-dir` \
                           to keep them apart.";
            self.warnings.insert(0, warning.into());
        }
    }

    /// Calls the storage, and turns a panic into an error, since the storage may be the game's own
    /// code.
    fn call<R>(&self, operation: impl FnOnce(&dyn Storage) -> io::Result<R>) -> io::Result<R> {
        catch_panic("the storage", || operation(&*self.storage))
            .map_err(|it| io::Error::other(it.message))?
    }
}
