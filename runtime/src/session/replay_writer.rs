//! Writing a replay as the game runs.

use std::{io, path::PathBuf};

use crate::{
    coordinator::Coordinator,
    error::Error,
    format::{FrameInput, ReplayHeader, Step, write_line},
    platform::{self, File},
};

/// The average budget for hashing. A small game is hashed on every frame, and a larger one as often
/// as this allows.
const BYTES_HASHED_PER_FRAME: usize = 32 << 10;
/// A background scene has to skip a frame for its state to be hashed, so that is done seldom.
const FRAMES_PER_BACKGROUND_CHECK: u64 = 60;

pub(super) struct ReplayWriter {
    path: PathBuf,
    /// The file, or the error once a write has failed. The game goes on, and returns that error
    /// when it ends.
    file: io::Result<File>,
    has_warned: bool,
    has_missed_a_check: bool,
    /// The first frame after which the state may be hashed again.
    next_check: u64,
    /// The first frame that background scenes may skip again, in order to be hashed.
    next_background_check: u64,
}

impl ReplayWriter {
    pub(super) fn create(
        path: PathBuf,
        header: Result<ReplayHeader, String>,
    ) -> Result<Self, Error> {
        let failed = |cause: &dyn std::fmt::Display| Error::io("write the replay", &path, cause);
        let header = header.map_err(|cause| failed(&cause))?;
        let mut file = platform::create_file(&path).map_err(|cause| failed(&cause))?;
        write_line(&mut file, &header).map_err(|cause| failed(&cause))?;
        Ok(Self::new(Ok(file), path))
    }

    /// Adds steps to a replay that has its header already.
    pub(super) fn append_to(path: PathBuf) -> Self {
        Self::new(platform::append_to_file(&path), path)
    }

    fn new(file: io::Result<File>, path: PathBuf) -> Self {
        Self {
            path,
            file,
            has_warned: false,
            has_missed_a_check: false,
            next_check: 0,
            next_background_check: 0,
        }
    }

    pub(super) fn write(&mut self, step: &Step) {
        if let Some(Err(cause)) = self.file.as_mut().ok().map(|file| write_line(file, step)) {
            self.file = Err(cause);
        }
    }

    /// Whether background scenes should skip the frame that follows `frame`, to be hashed after it.
    pub(super) fn needs_all_scenes(&mut self, frame: u64, input: &FrameInput) -> bool {
        let is_due = !input.replied.is_empty()
            && frame + 1 >= self.next_background_check.max(self.next_check);
        if is_due {
            self.next_background_check = frame + FRAMES_PER_BACKGROUND_CHECK;
        }
        is_due
    }

    pub(super) async fn check_if_due(&mut self, game: &mut Coordinator) {
        match &self.file {
            Ok(_) if game.frames() >= self.next_check => self.check(game).await,
            Err(cause) if !std::mem::replace(&mut self.has_warned, true) => {
                game.warn(&format!("the recording has stopped: {cause}."));
            }
            _ => {}
        }
    }

    /// Writes the hash of the last frame, and returns any error that the recording has had.
    pub(super) async fn finish(mut self, game: &mut Coordinator) -> Result<(), Error> {
        self.check(game).await;
        self.file.map(drop).map_err(|cause| Error::io("write the replay", &self.path, cause))
    }

    /// Writes the state's hash. If the state cannot be serialised, it warns once and the game goes
    /// on.
    async fn check(&mut self, game: &mut Coordinator) {
        match game.state().await {
            Ok(state) => {
                self.next_check =
                    game.frames() + state.size().div_ceil(BYTES_HASHED_PER_FRAME) as u64;
                self.write(&Step::Check(state.hashes()));
            }
            Err(error) if !std::mem::replace(&mut self.has_missed_a_check, true) => {
                game.warn(&format!("the recording goes on without its check: {error}"));
            }
            Err(_) => {}
        }
    }
}
