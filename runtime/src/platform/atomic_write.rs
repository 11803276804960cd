//! Replacing and removing a file so that a crash at any point leaves the old state or the new.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    time::Duration,
};

/// The file that is locked in place of its folder on systems that cannot lock a folder, such as
/// Windows.
pub(super) const LOCK: &str = ".lock";

/// The file operations that a write is made of, so that a test can fail each one.
pub(crate) trait Disk {
    fn create_folder(&self, path: &Path) -> io::Result<()>;
    fn is_folder(&self, path: &Path) -> bool;
    /// Waits until no other writer holds the folder, and holds it until the result is dropped.
    fn lock_folder(&self, path: &Path) -> Option<File>;
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;
    fn flush_file(&self, path: &Path) -> io::Result<()>;
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn remove(&self, path: &Path) -> io::Result<()>;
    fn flush_folder(&self, path: &Path) -> io::Result<()>;
}

pub(crate) fn replace(disk: &impl Disk, folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let missing: Vec<_> = folder.ancestors().take_while(|it| !disk.is_folder(it)).collect();
    for new in missing.into_iter().rev() {
        disk.create_folder(new)?;
        new.parent().map_or(Ok(()), |parent| disk.flush_folder(parent))?;
    }
    // Without the lock, two copies of a game could write the same temporary file at once.
    let _lock = disk.lock_folder(folder);
    let temporary = folder.join(format!("{name}.tmp"));
    let written = disk.write(&temporary, bytes).and_then(|()| disk.flush_file(&temporary));
    if let Err(cause) = written.and_then(|()| disk.rename(&temporary, &folder.join(name))) {
        // Remove the temporary file, since it may be what filled the disk.
        disk.remove(&temporary).ok();
        return Err(cause);
    }
    disk.flush_folder(folder)
}

pub(crate) fn remove(disk: &impl Disk, folder: &Path, name: &str) -> io::Result<()> {
    match disk.remove(&folder.join(name)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.and_then(|()| disk.flush_folder(folder)),
    }
}

/// Windows may refuse to open, replace or remove a file that another program has open, such as a
/// virus scanner or a second copy of the game. This tries again for about a second.
pub(super) fn retry_while_in_use<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let retries = if cfg!(windows) { 100 } else { 0 };
    for _ in 0..retries {
        match operation() {
            Err(cause)
                if matches!(cause.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) =>
            {
                std::thread::sleep(Duration::from_millis(10));
            }
            result => return result,
        }
    }
    operation()
}

pub(super) struct RealDisk;

impl Disk for RealDisk {
    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    /// Returns None on a file system that has no locks, and the write goes ahead without one.
    fn lock_folder(&self, path: &Path) -> Option<File> {
        let file = match cfg!(unix) {
            true => File::open(path),
            false => File::options().create(true).truncate(false).write(true).open(path.join(LOCK)),
        };
        file.ok().filter(|file| file.lock().is_ok())
    }

    /// Always creates a new file, so that a link left under this name is not followed.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        fs::remove_file(path).ok();
        File::create_new(path)?.write_all(bytes)
    }

    fn flush_file(&self, path: &Path) -> io::Result<()> {
        retry_while_in_use(|| File::options().write(true).open(path))?.sync_all()
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        retry_while_in_use(|| fs::rename(from, to))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        retry_while_in_use(|| fs::remove_file(path))
    }

    /// Windows cannot open a folder this way, and some network file systems cannot flush one.
    fn flush_folder(&self, path: &Path) -> io::Result<()> {
        use io::ErrorKind::{InvalidInput, Unsupported};
        match cfg!(unix).then(|| File::open(path)?.sync_all()) {
            Some(Err(cause)) if !matches!(cause.kind(), InvalidInput | Unsupported) => Err(cause),
            _ => Ok(()),
        }
    }
}
