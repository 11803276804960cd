//! Writing a replay as the game runs.

use std::{
    fs::File,
    io::{self, Write},
    path::PathBuf,
};

use greenroom_protocol::{SharedValues, store::Stored, value::Tape};
use serde::Serialize;

use crate::{
    Error,
    coordinator::{Coordinator, Opening},
    format::{ReplayHeader, Step},
};

/// A small game is checked on every frame, and a larger one as often as this average allows.
const BYTES_HASHED_PER_FRAME: usize = 32 << 10;

pub(super) struct Recorder {
    path: PathBuf,
    /// Or why it could not be written. The game goes on, and the failure is reported at its end.
    file: io::Result<File>,
    has_warned: bool,
    next_check: u64,
}

impl Recorder {
    pub(super) fn create(
        path: PathBuf,
        opening: &Opening,
        stored: &Stored,
        preloaded: &SharedValues,
    ) -> Result<Self, Error> {
        let Opening { config, first, .. } = opening;
        let failed = |cause: &dyn std::fmt::Display| Error::io("write the replay", &path, cause);
        let first = (first.of.name.into(), first.recipe().map_err(|cause| failed(&cause))?.value);
        let mut header =
            ReplayHeader::new(&config.format, config.settings.seed, first, stored.clone());
        for value in preloaded.values() {
            let mut tape = Tape::default();
            value.write(&mut tape).map_err(|cause| failed(&cause))?;
            header.preloaded.insert(value.name(), tape.to_json());
        }
        let mut file = File::create(&path).map_err(|cause| failed(&cause))?;
        write_line(&mut file, &header).map_err(|cause| failed(&cause))?;
        Ok(Self { path, file: Ok(file), has_warned: false, next_check: 0 })
    }

    pub(super) fn write(&mut self, step: &Step) {
        if let Some(Err(cause)) = self.file.as_mut().ok().map(|file| write_line(file, step)) {
            self.file = Err(cause);
        }
    }

    pub(super) async fn check_if_due(&mut self, game: &mut Coordinator) -> Result<(), Error> {
        match &self.file {
            Ok(_) if game.frames >= self.next_check => return self.check(game).await,
            Err(cause) if !std::mem::replace(&mut self.has_warned, true) => {
                game.warn(&format!("the recording has stopped: {cause}."));
            }
            _ => {}
        }
        Ok(())
    }

    /// The last frame is always checked.
    pub(super) async fn finish(mut self, game: &mut Coordinator) -> Result<(), Error> {
        self.check(game).await?;
        self.file.map(drop).map_err(|cause| Error::io("write the replay", &self.path, cause))
    }

    async fn check(&mut self, game: &mut Coordinator) -> Result<(), Error> {
        let state = game.state().await?;
        self.next_check = game.frames + state.size().div_ceil(BYTES_HASHED_PER_FRAME) as u64;
        self.write(&Step::Check(state.hashes()));
        Ok(())
    }
}

/// In one write and with no buffer, so that a crash loses at most this line.
fn write_line(file: &mut File, line: &impl Serialize) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(line)?;
    bytes.push(b'\n');
    file.write_all(&bytes)
}
