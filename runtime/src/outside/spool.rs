//! The last minutes of a game as a replay, on disk and not in memory, until a fault needs them.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    time::{SystemTime, UNIX_EPOCH},
};

use crate::format::{ReplayHeader, Step, write_line};

pub(crate) struct Spool {
    folder: PathBuf,
    header: ReplayHeader,
    /// The one before `newer`, so that a report never begins just before its fault.
    older: Option<Segment>,
    newer: Segment,
}

/// A whole replay, in a file with no name, which goes however the process ends.
struct Segment {
    file: BufWriter<File>,
    /// Where its steps begin, after the lines that bring a game to that point.
    steps_at: u64,
}

impl Spool {
    pub(crate) fn create(folder: &Path, header: ReplayHeader) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let newer = Segment::begin(folder, &header, None)?;
        Ok(Self { folder: folder.into(), header, older: None, newer })
    }

    pub(crate) fn write(&mut self, step: &Step) -> io::Result<()> {
        write_line(&mut self.newer.file, step)
    }

    /// Begins a segment with this [`Step::Skip`], and forgets the one before the last.
    pub(crate) fn turn(&mut self, skip: &Step) -> io::Result<()> {
        let next = Segment::begin(&self.folder, &self.header, Some(skip))?;
        self.older = Some(std::mem::replace(&mut self.newer, next));
        Ok(())
    }

    /// Writes all that it has to a new file, and returns its path.
    #[expect(clippy::disallowed_methods, reason = "the time only names the file")]
    pub(crate) fn report(&mut self, frame: u64) -> io::Result<PathBuf> {
        let mut report = tempfile::NamedTempFile::new_in(&self.folder)?;
        if let Some(older) = &mut self.older {
            older.copy_from(0, &mut report)?;
        }
        let from = if self.older.is_some() { self.newer.steps_at } else { 0 };
        self.newer.copy_from(from, &mut report)?;
        report.as_file().sync_all()?;

        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        let path = self.folder.join(format!("crash-{now}-frame-{frame}.replay"));
        report.persist(&path)?;
        Ok(path)
    }
}

impl Segment {
    fn begin(folder: &Path, header: &ReplayHeader, skip: Option<&Step>) -> io::Result<Self> {
        let mut file = BufWriter::new(tempfile::tempfile_in(folder)?);
        write_line(&mut file, header)?;
        skip.map_or(Ok(()), |skip| write_line(&mut file, skip))?;
        Ok(Self { steps_at: file.stream_position()?, file })
    }

    fn copy_from(&mut self, start: u64, to: &mut impl Write) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(start))?;
        let copied = io::copy(self.file.get_mut(), to);
        self.file.seek(SeekFrom::End(0))?;
        copied.map(drop)
    }
}
