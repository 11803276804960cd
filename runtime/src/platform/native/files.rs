//! Files that the user names by path: replays, scripts, reports, traces and screenshots.

use std::{fs, io, path::Path};

pub(crate) type File = fs::File;

pub(crate) async fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
}

pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes)
}

pub(crate) async fn open_file(path: &Path) -> io::Result<Box<dyn io::BufRead + Send + Sync>> {
    Ok(Box::new(io::BufReader::new(File::open(path)?)))
}

pub(crate) fn create_file(path: &Path) -> io::Result<File> {
    File::create(path)
}

pub(crate) fn append_to_file(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

/// Creates a file with no name, which is gone however the process ends. The folder is created if it
/// is missing.
pub(crate) fn create_temporary_file(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    tempfile::tempfile_in(folder)
}

/// The file gets its name only once `fill` has written all of it.
pub(crate) fn create_file_atomically(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let mut temporary = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    fill(temporary.as_file_mut())?;
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

/// Returns why a file cannot be written at this path, as far as that can be seen without writing.
pub(crate) fn why_unwritable(path: &Path) -> Option<&'static str> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    match folder {
        _ if path.is_dir() => Some("it is a folder"),
        Some(folder) if !folder.is_dir() => Some("its folder does not exist"),
        _ => None,
    }
}
