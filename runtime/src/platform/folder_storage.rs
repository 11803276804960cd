use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read},
    path::{Component, Path, PathBuf},
};

use super::{
    atomic_write::{self, RealDisk, retry_while_in_use},
    storage::{LARGEST_FILE, Storage},
};

/// A [`Storage`] that keeps each key as a file in one folder, which it makes when it first writes.
///
/// A file is written under another name, flushed and then renamed, and the folder is flushed too.
/// Processes that share the folder take turns to write.
///
/// A browser has no folders. There, a game that is given one keeps its saves in IndexedDB.
///
/// ```
#[doc = in_a_test!()]
/// # let temporary = tempfile::tempdir().unwrap();
/// # let folder = temporary.path();
/// let game = Game::new("quest").scene::<Level>().storage(FolderStorage::new(folder));
/// game.headless(Level).await?.save("quick").await?;
/// assert!(folder.join("quick.json").exists());
/// # Ok::<_, Error>(()) }).unwrap();
/// ```
#[derive(Clone, Debug)]
pub struct FolderStorage {
    folder: PathBuf,
}

impl FolderStorage {
    /// Creates a storage in this folder. A relative path starts from the present working folder.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        let folder = Path::new(".").join(folder);
        Self { folder: std::path::absolute(&folder).unwrap_or(folder) }
    }

    /// Checks that the key stays in the folder, and names the file in any error.
    fn with_path<R>(
        &self,
        key: &str,
        operation: impl FnOnce(&Path) -> io::Result<R>,
    ) -> io::Result<R> {
        let path = self.folder.join(key);
        let result = match Path::new(key).components().collect::<Vec<_>>()[..] {
            [Component::Normal(name)] if name == key => operation(&path),
            _ => Err(io::Error::new(ErrorKind::InvalidInput, "a key must be a plain file name")),
        };
        result.map_err(|cause| io::Error::new(cause.kind(), format!("{}: {cause}", path.display())))
    }
}

impl Storage for FolderStorage {
    fn load(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.with_path(key, |path| match retry_while_in_use(|| fs::metadata(path)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(cause),
            Ok(found) if !found.is_file() => Err(io::Error::other("it is not a file")),
            Ok(found) if found.len() > LARGEST_FILE as u64 => {
                let message = format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20);
                Err(io::Error::new(ErrorKind::FileTooLarge, message))
            }
            Ok(_) => {
                let mut bytes = Vec::new();
                retry_while_in_use(|| File::open(path))?
                    .read_to_end(&mut bytes)
                    .map(|_| Some(bytes))
            }
        })
    }

    fn save(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.with_path(key, |_| atomic_write::replace(&RealDisk, &self.folder, key, bytes))
    }

    fn delete(&self, key: &str) -> io::Result<()> {
        self.with_path(key, |_| atomic_write::remove(&RealDisk, &self.folder, key))
    }

    fn list(&self) -> io::Result<Vec<String>> {
        let named = |cause: io::Error| {
            io::Error::new(cause.kind(), format!("{}: {cause}", self.folder.display()))
        };
        let entries = match fs::read_dir(&self.folder) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(named)?,
        };
        let names = entries.into_iter().filter_map(|entry| entry.file_name().into_string().ok());
        Ok(names.filter(|name| name != atomic_write::LOCK).collect())
    }
}
