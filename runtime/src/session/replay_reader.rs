//! Reading the lines of a replay file.

use std::{
    io::{BufRead, Read},
    path::PathBuf,
};

use crate::{
    error::{Error, ErrorKind},
    format::{ReplayHeader, SaveFormat, Stall, Step},
    platform::{self, LARGEST_FILE},
};

/// The limit on one line of the file, which may hold a whole save.
const LONGEST_LINE: usize = LARGEST_FILE + (1 << 20);

pub(super) struct ReplayReader {
    path: PathBuf,
    file: Box<dyn BufRead + Send + Sync>,
    line_number: u64,
    /// A step that `stalls` read ahead, and that turned out not to be a list of stalls.
    peeked: Option<Result<Option<Step>, Error>>,
    is_cut_short: bool,
}

impl ReplayReader {
    pub(super) async fn open(
        path: PathBuf,
        format: &SaveFormat,
    ) -> Result<(Self, ReplayHeader), Error> {
        let file = platform::open_file(&path)
            .await
            .map_err(|cause| Error::io("read the replay", &path, cause))?;
        let mut reader = Self { path, file, line_number: 0, peeked: None, is_cut_short: false };
        let header = ReplayHeader::read(&reader.read_line()?, format);
        let header = header.map_err(|why| reader.error(&why))?;
        Ok((reader, header))
    }

    /// Returns None at the end of the file.
    pub(super) fn read_step(&mut self) -> Result<Option<Step>, Error> {
        if let Some(peeked) = self.peeked.take() {
            return peeked;
        }
        let mut line = self.read_line()?;
        while line.ends_with(b"\n") && line.trim_ascii().is_empty() {
            line = self.read_line()?;
        }
        match serde_json::from_slice(&line) {
            Ok(step) => Ok(Some(step)),
            Err(_) if line.trim_ascii().is_empty() => Ok(None),
            // A crash can leave half a line at the end.
            Err(_) if !line.ends_with(b"\n") => {
                self.is_cut_short = true;
                Ok(None)
            }
            Err(cause) => {
                let cause = cause.to_string();
                let cause = cause.split(" at line ").next().unwrap_or_default();
                Err(self.error(&format!("line {} is damaged: {cause}", self.line_number)))
            }
        }
    }

    /// Reads the stalls that were recorded for the step that has just been read.
    pub(super) fn stalls(&mut self) -> Vec<Stall> {
        match self.read_step() {
            Ok(Some(Step::Late(stalls))) => return stalls,
            other => self.peeked = Some(other),
        }
        Vec::new()
    }

    pub(super) fn line_number(&self) -> u64 {
        self.line_number
    }

    /// Whether the file has turned out to end in half a line.
    pub(super) fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// `why` is a clause about the replay.
    pub(super) fn error(&self, why: &str) -> Error {
        let why = why.trim_end_matches('.');
        Error::new(ErrorKind::Save, format!("cannot replay {}: {why}.", self.path.display()))
    }

    fn read_line(&mut self) -> Result<Vec<u8>, Error> {
        let mut line = Vec::new();
        self.line_number += 1;
        let read = self.file.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line);
        match read.map_err(|cause| Error::io("read the replay", &self.path, cause))? {
            LONGEST_LINE => {
                Err(self.error(&format!("a line is longer than {} MiB", LONGEST_LINE >> 20)))
            }
            _ => Ok(line),
        }
    }
}
