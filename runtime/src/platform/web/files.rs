//! Files that the user names. One that is read comes from beside the page, and one that is written
//! is offered as a download.

use std::{
    cell::RefCell,
    io::{self, BufRead, Cursor, Read, Seek, SeekFrom, Write},
    path::Path,
};

use js_sys::{Array, Uint8Array};

use super::{fetch::fetch, page};
use crate::platform::storage::LARGEST_FILE;

thread_local! {
    /// The bytes of each download. The page holds them, so that they outlast a panic.
    static DOWNLOADS: RefCell<Vec<Array>> = RefCell::default();
}

/// A download, which can only be added to.
pub(crate) struct File(usize);

/// The name may come from the page's address, which anyone can write. So it must not lead anywhere
/// else.
pub(crate) async fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let name = path.to_string_lossy();
    let name = name.strip_prefix("./").unwrap_or(&name);
    if name.trim_matches('.').is_empty() || name.contains(['/', '\\', ':']) {
        return Err(io::Error::other("a browser reads only a file beside index.html, by its name"));
    }
    fetch(name.into(), LARGEST_FILE).await
}

pub(crate) async fn open_file(path: &Path) -> io::Result<Box<dyn BufRead + Send + Sync>> {
    Ok(Box::new(Cursor::new(read_file(path).await?)))
}

pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create_file(path)?.write_all(bytes)
}

pub(crate) fn append_to_file(_path: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn create_file(path: &Path) -> io::Result<File> {
    let name = path.file_name().ok_or_else(|| io::Error::other("it names no file"))?;
    DOWNLOADS.with_borrow_mut(|all| {
        all.push(page::offer_download(&name.to_string_lossy()));
        Ok(File(all.len() - 1))
    })
}

pub(crate) fn create_temporary_file(_folder: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn create_file_atomically(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    fill(&mut create_file(path)?)
}

pub(crate) fn why_unwritable(_path: &Path) -> Option<&'static str> {
    None
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        DOWNLOADS.with_borrow(|all| all[self.0].push(&Uint8Array::from(bytes)));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for File {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl Seek for File {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
