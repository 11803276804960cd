//! The last minutes of a game as a replay. They are kept on disk until a fault needs them.

use std::{
    io::{self, BufWriter, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use crate::{
    format::{ReplayHeader, Step, write_line},
    platform::{self, File},
};

pub(super) struct RollingReplay {
    folder: PathBuf,
    header: ReplayHeader,
    /// The previous segment. It is kept so that a report never begins only just before its fault.
    older: Option<Segment>,
    newer: Segment,
}

/// A whole replay of a stretch of the game, in a temporary file.
struct Segment {
    file: BufWriter<File>,
    /// The offset in the file at which the steps begin, after the header and the starting save.
    steps_at: u64,
}

impl RollingReplay {
    pub(super) fn create(folder: &Path, header: ReplayHeader) -> io::Result<Self> {
        let newer = Segment::begin(folder, &header, None)?;
        Ok(Self { folder: folder.into(), header, older: None, newer })
    }

    pub(super) fn write(&mut self, step: &Step) -> io::Result<()> {
        write_line(&mut self.newer.file, step)
    }

    /// Begins a new segment with this [`Step::Skip`], and drops the oldest segment.
    pub(super) fn begin_segment(&mut self, skip: &Step) -> io::Result<()> {
        let next = Segment::begin(&self.folder, &self.header, Some(skip))?;
        self.older = Some(std::mem::replace(&mut self.newer, next));
        Ok(())
    }

    /// Joins both segments in a new replay file, and returns its path.
    pub(super) fn report(&mut self, frame: u64) -> io::Result<PathBuf> {
        let now = platform::unix_time().as_millis();
        let path = self.folder.join(format!("crash-{now}-frame-{frame}.replay"));
        platform::create_file_atomically(&path, |report| match &mut self.older {
            Some(older) => {
                older.copy_from(0, report)?;
                self.newer.copy_from(self.newer.steps_at, report)
            }
            None => self.newer.copy_from(0, report),
        })?;
        Ok(path)
    }
}

impl Segment {
    fn begin(folder: &Path, header: &ReplayHeader, skip: Option<&Step>) -> io::Result<Self> {
        let mut file = BufWriter::new(platform::create_temporary_file(folder)?);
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
